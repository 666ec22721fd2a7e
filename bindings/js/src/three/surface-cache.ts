// Shares one surface among all who use the same triangles of a geometry, and owns every shape.
import type { BufferGeometry, Mesh } from 'three'
import type { Range } from './ranges.js'
import { Stamp } from './stamp.js'
import { Surface } from './surface.js'

/** Merged ranges, with a name that equal ones share. */
export interface Selection {
  readonly ranges: readonly Range[]
  readonly name: string
}

export function select(ranges: readonly Range[]): Selection {
  return { ranges, name: ranges.map(({ start, end }) => `${start}-${end}`).join() }
}

interface Entry {
  readonly stamp: Stamp
  readonly surfaces: Map<string, Surface>
  round: number
}

/** Works in rounds, each ended by `sweep`. A surface lives while every round asks for it. */
export class SurfaceCache {
  readonly #entries = new Map<BufferGeometry, Entry>()
  readonly #lastUsed = new Map<Surface, number>()
  #round = 0

  /** Those triangles at rest, as the geometry is now. */
  get(geometry: BufferGeometry, { ranges, name }: Selection): Surface {
    const { surfaces } = this.#refresh(geometry)
    let surface = surfaces.get(name)
    if (!surface) surfaces.set(name, (surface = new Surface(geometry, ranges)))
    return this.keep(surface)
  }

  /** A new surface, which the caller must `keep` in each later round that it wants it. */
  pose(rest: Surface, mesh: Mesh): Surface {
    return this.keep(rest.posed(mesh))
  }

  keep(surface: Surface): Surface {
    this.#lastUsed.set(surface, this.#round)
    return surface
  }

  /** Frees whatever was not asked for since the last sweep. */
  sweep(): void {
    const before = this.#lastUsed.size
    this.#lastUsed.forEach((round, surface) => {
      if (round === this.#round) return
      surface.shape?.dispose()
      this.#lastUsed.delete(surface)
    })
    if (this.#lastUsed.size < before) this.#dropFreed()
    this.#round++
  }

  /** Frees everything. */
  clear(): void {
    this.#round++
    this.sweep()
  }

  #dropFreed(): void {
    for (const [geometry, { surfaces }] of this.#entries) {
      for (const [name, surface] of surfaces) {
        if (!this.#lastUsed.has(surface)) surfaces.delete(name)
      }
      if (surfaces.size === 0) this.#entries.delete(geometry)
    }
  }

  #refresh(geometry: BufferGeometry): Entry {
    let entry = this.#entries.get(geometry)
    if (!entry) {
      entry = { stamp: new Stamp(), surfaces: new Map(), round: -1 }
      this.#entries.set(geometry, entry)
    }
    if (entry.round === this.#round) return entry
    entry.round = this.#round
    entry.stamp.noteAttribute(geometry.attributes.position)
    entry.stamp.noteAttribute(geometry.index)
    if (entry.stamp.finish()) entry.surfaces.clear()
    return entry
  }
}
