// Shares one surface among all who use the same triangles of a geometry, and frees every shape.
import type { BufferGeometry } from 'three'
import { type MeshDesc, Shape } from '../index.js'
import { Faces, type VertexReader } from './faces.js'
import { GeometryWatch } from './geometry-watch.js'
import { Neighbours } from './neighbours.js'
import type { Range } from './ranges.js'
import type { Attribute } from './stamp.js'
import { Surface } from './surface.js'

/** Merged ranges, with a name that equal ones share. */
export interface Selection {
  readonly ranges: readonly Range[]
  readonly name: string
  /** For a skin. It gives no shape if it cannot make one. */
  readonly bind?: (faces: Faces, mesh: MeshDesc) => Shape | undefined
}

export function select(ranges: readonly Range[]): Selection {
  return { ranges, name: ranges.map(({ start, end }) => `${start}-${end}`).join() }
}

/** A selection's surface, as of those numbers of its geometry's watch. */
interface Rest {
  readonly surface: Surface
  readonly topology: number
  readonly positions: number
  readonly neighbours: Neighbours | undefined
}

interface Entry {
  readonly watch: GeometryWatch
  readonly rests: Map<string, Rest>
  latest?: Surface
}

const FEWEST_WORTH_A_BUILD = 256 // No refit can make a tree of fewer triangles slow.

function restReader({ attributes }: BufferGeometry): VertexReader {
  const position = attributes.position as Attribute
  return (vertex, target) => void target.fromBufferAttribute(position, vertex)
}

/** Refits `old` if only positions have been edited, and not too much. */
function makeRest(watch: GeometryWatch, { ranges, bind }: Selection, old?: Rest): Rest {
  const { geometry, topology, positions } = watch
  const before = old?.topology === topology ? old : undefined
  let neighbours = before?.neighbours
  const surface = new Surface(() => {
    if (ranges.length === 0) return undefined
    const faces = before?.surface.faces ?? new Faces(geometry, ranges)
    const mesh = faces.describe(restReader(geometry))
    const tree = before?.surface.shape
    if (tree && neighbours?.areStillClose(mesh.vertices) !== false) {
      return { faces, shape: tree.refit(mesh) }
    }
    neighbours = faces.count < FEWEST_WORTH_A_BUILD ? undefined : new Neighbours(mesh.vertices)
    const shape = bind ? bind(faces, mesh) : Shape.mesh(mesh)
    return shape && { faces, shape }
  })
  return { surface, topology, positions, neighbours }
}

/** Works in rounds, each ended by `sweep`. A surface lives while any lease holds it. */
export class SurfaceCache {
  round = 0
  readonly #entries = new WeakMap<BufferGeometry, Entry>()
  readonly #released: Surface[] = []
  readonly #keepsLatest: boolean

  /** @param keepsLatest Each geometry also holds its latest surface, until it is collected. */
  constructor(keepsLatest = false) {
    this.#keepsLatest = keepsLatest
  }

  watch(geometry: BufferGeometry): GeometryWatch {
    return this.#entryOf(geometry).watch
  }

  /** Those triangles at rest, as the geometry is now. The caller must hold it. */
  get(geometry: BufferGeometry, selection: Selection): Surface {
    const entry = this.#entryOf(geometry)
    const { watch, rests } = entry
    const { name } = selection
    watch.refresh(this.round)
    if (selection.bind) watch.refreshWeights()
    const old = rests.get(name)
    if (old?.topology === watch.topology && old.positions === watch.positions) return old.surface

    const rest = makeRest(watch, selection, old)
    rests.set(name, rest)
    rest.surface.forget = () => void (rests.get(name) === rest && rests.delete(name))
    if (this.#keepsLatest) {
      if (entry.latest) this.release(entry.latest)
      entry.latest = rest.surface
      rest.surface.users++
    }
    return rest.surface
  }

  release(surface: Surface): void {
    if (--surface.users === 0) this.#released.push(surface)
  }

  /** Frees whatever has lost its last user. */
  sweep(): void {
    for (let surface; (surface = this.#released.pop()); ) {
      if (surface.users > 0) continue
      surface.shape?.dispose()
      surface.forget?.()
    }
    this.round++
  }

  #entryOf(geometry: BufferGeometry): Entry {
    let entry = this.#entries.get(geometry)
    if (!entry) {
      if (!geometry?.isBufferGeometry) throw new TypeError('it has no geometry')
      entry = { watch: new GeometryWatch(geometry), rests: new Map() }
      this.#entries.set(geometry, entry)
    }
    return entry
  }
}

/** The surfaces that one mesh uses. */
export class Lease {
  readonly #cache: SurfaceCache
  readonly #held: Surface[] = []

  constructor(cache: SurfaceCache) {
    this.#cache = cache
  }

  get(geometry: BufferGeometry, selection: Selection): Surface {
    return this.hold(this.#cache.get(geometry, selection))
  }

  hold(surface: Surface): Surface {
    surface.users++
    this.#held.push(surface)
    return surface
  }

  /** Lets go of them all. Those that are held again before the next sweep stay. */
  clear(): void {
    for (let surface; (surface = this.#held.pop()); ) this.#cache.release(surface)
  }
}
