// A scene's folder: its manifest, its compiled code and its other files.
import { readdirSync, readFileSync, realpathSync, statSync } from 'node:fs'
import { join, posix, sep } from 'node:path'
import type { Vector3 } from '../inputs.js'

/** The command was asked for something that makes no sense. */
export class UsageError extends Error {}

type Range = number | number[]

interface SpawnPoint {
  default?: boolean
  position?: { x?: Range; y?: Range; z?: Range }
  cameraTarget?: Vector3
}

interface Manifest {
  main?: unknown
  spawnPoints?: (SpawnPoint | null)[]
}

function middle(range: Range = 0): number {
  const ends = [range].flat()
  const mean = ends.reduce((sum, end) => sum + Number(end), 0) / ends.length
  return Number.isFinite(mean) ? mean : 0
}

function middlePoint({ x, y, z }: { x?: Range; y?: Range; z?: Range }): Vector3 {
  return { x: middle(x), y: middle(y), z: middle(z) }
}

function explained<T>(advice: string, read: () => T): T {
  try {
    return read()
  } catch (error) {
    throw new UsageError(`${advice}: ${(error as Error).message}`)
  }
}

export class SceneFolder {
  readonly path: string
  readonly manifestText: string
  readonly mainPath: string
  readonly code: string
  readonly #manifest: Manifest

  constructor(path: string) {
    const notScene = `'${path}' is not a scene's folder`
    this.path = explained(notScene, () => realpathSync(path))
    this.manifestText = explained(notScene, () => this.#readText('scene.json'))
    this.#manifest = explained('scene.json is not JSON', () => JSON.parse(this.manifestText) ?? {})
    const { main } = this.#manifest
    if (typeof main !== 'string') throw new UsageError('scene.json has no "main"')
    this.code = explained('build the scene first', () => this.#readText(main))
    this.mainPath = this.#find(main)
  }

  /** Whether there is saved state, which the SDK then uses in place of main.composite. */
  get hasEntities(): boolean {
    try {
      return statSync(this.#find('main.crdt')).size > 0
    } catch {
      return false
    }
  }

  /** The middle of the default spawn point, or the origin, and what the player faces there. */
  get spawn(): { position: Vector3; target?: Vector3 } {
    const { spawnPoints } = this.#manifest
    const points = Array.isArray(spawnPoints) ? spawnPoints : []
    const point = points.find((candidate) => candidate?.default) ?? points[0]
    return {
      position: middlePoint(point?.position ?? {}),
      target: point?.cameraTarget ? middlePoint(point.cameraTarget) : undefined
    }
  }

  /** Reads a file as a content server would: within the scene, whatever its letter case. */
  read(name: string): Uint8Array {
    return new Uint8Array(readFileSync(this.#find(name)))
  }

  #readText(name: string): string {
    return new TextDecoder().decode(this.read(name))
  }

  #find(name: string): string {
    let path = this.path
    for (const part of posix.normalize(name.replaceAll('\\', '/')).split('/').filter(Boolean)) {
      const entries = readdirSync(path)
      const entry = entries.includes(part)
        ? part
        : entries.find((other) => other.toLowerCase() === part.toLowerCase())
      if (entry === undefined) throw new Error(`there is no '${name}' in ${this.path}`)
      path = realpathSync(join(path, entry))
    }
    if (!path.startsWith(join(this.path, sep))) throw new Error(`'${name}' is outside the scene`)
    return path
  }
}
