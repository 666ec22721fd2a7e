// A scene's folder: its manifest, its compiled code and its other files.
import { readFileSync, realpathSync } from 'node:fs'
import { SceneFiles } from '../folder/files.js'
import { decodeText } from '../folder/json.js'
import { readLand } from '../folder/land.js'
import type { Vector3 } from '../inputs.js'

const unheard = (): void => undefined // The host warns of the same.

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
  readonly #files: SceneFiles
  readonly #manifest: Manifest

  constructor(path: string) {
    const notScene = `'${path}' is not a scene's folder`
    this.path = explained(notScene, () => realpathSync(path))
    this.#files = explained(notScene, () => new SceneFiles(this.path, (name) => name.toLowerCase()))
    this.manifestText = explained(notScene, () => this.#readText('scene.json'))
    this.#manifest = explained('scene.json is not JSON', () => JSON.parse(this.manifestText) ?? {})
    const { main } = this.#manifest
    if (typeof main !== 'string') throw new UsageError('scene.json has no "main"')
    this.code = explained('build the scene first', () => this.#readText(main))
    this.mainPath = this.#files.find(main)
  }

  /** Whether there is saved state, which the SDK then uses in place of main.composite. */
  get hasEntities(): boolean {
    return Boolean(this.#files.readIfPresent('main.crdt')?.bytes.length)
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

  /** The corner of each of its parcels. */
  get parcels(): Vector3[] {
    const { base, parcels } = readLand(this.#files.readIfPresent('scene.json'), unheard)
    const corners = parcels.length > 0 ? parcels : [base]
    return corners.map(([x, z]) => ({ x: 16 * (x - base[0]), y: 0, z: 16 * (z - base[1]) }))
  }

  /** Reads a file as a content server would: within the scene, whatever its letter case. */
  read(name: string): Uint8Array {
    return new Uint8Array(readFileSync(this.#files.find(name.replace(/^\/+/, ''))))
  }

  #readText(name: string): string {
    return decodeText(Buffer.from(this.read(name)), unheard)
  }
}
