// A world, and the meshes that its colliders stand for.
import type { Mesh, Vector3 } from 'three'
import { World } from '../index.js'
import { Edits } from './edits.js'
import { Bench, FAR } from './far.js'
import type { SurfaceCache } from './surface-cache.js'
import { TrackedMesh } from './tracked-mesh.js'

function include<T>(set: Set<T>, item: T, isIn: boolean): void {
  if (isIn) set.add(item)
  else if (set.size > 0) set.delete(item)
}

function countTriangles(meshes: Iterable<TrackedMesh>): number {
  return [...meshes].reduce((sum, { triangleCount }) => sum + triangleCount, 0)
}

/** Its edits go between `begin` and `commit`. */
export class Colliders {
  readonly world = new World()
  readonly origin: Vector3
  readonly cache: SurfaceCache
  readonly byId = new Map<number, TrackedMesh>()
  /** Those that are beyond FAR, and the greatest reach that any has had since there were none. */
  readonly far = new Set<TrackedMesh>()
  farReach = 0
  readonly drawingBacks = new Set<TrackedMesh>()
  /** Those that have been still since they came, which was after the world last merged. */
  readonly #newcomers = new Set<TrackedMesh>()
  #raysAtNewcomers = 0
  #nextReview = 0
  #isLoaded = false
  #bench: Bench | undefined
  #edits = new Edits()
  #lastId = 0
  #isTorn = false

  constructor(origin: Vector3, cache: SurfaceCache) {
    this.origin = origin
    this.cache = cache
  }

  get bench(): Bench {
    return (this.#bench ??= new Bench())
  }

  /** Throws, having changed nothing, if the world is busy. */
  begin(): void {
    this.world.removeBatch(this.#isTorn ? this.world.keys() : [])
    // Only a lack of memory stops a commit, and the world then starts from nothing.
    if (this.#isTorn) {
      for (const tracked of this.byId.values()) tracked.remove(this.#edits)
      this.#edits = new Edits()
      for (const tracked of this.byId.values()) this.update(tracked)
      this.commit()
    }
    this.#isTorn = true
  }

  add(mesh: Mesh): TrackedMesh {
    const tracked = new TrackedMesh(++this.#lastId, mesh, this.origin, this.cache)
    this.byId.set(tracked.id, tracked)
    tracked.update(this.#edits)
    this.#classify(tracked)
    if (this.#isLoaded) this.#newcomers.add(tracked)
    return tracked
  }

  update(tracked: TrackedMesh): void {
    const changes = this.#edits.changeCount
    tracked.update(this.#edits)
    this.#classify(tracked)
    if (this.#edits.changeCount > changes) include(this.#newcomers, tracked, false)
  }

  move(tracked: TrackedMesh): void {
    tracked.move(this.#edits)
    this.#noteReach(tracked)
    include(this.#newcomers, tracked, false)
  }

  remove(tracked: TrackedMesh): void {
    tracked.remove(this.#edits)
    this.byId.delete(tracked.id)
    for (const set of [this.far, this.drawingBacks, this.#newcomers]) set.delete(tracked)
  }

  commit(): void {
    const edits = this.#edits
    this.#edits = new Edits()
    edits.applyTo(this.world)
    this.cache.sweep()
    this.#isTorn = false
    this.#isLoaded ||= this.byId.size > 0
  }

  moveOrigin(to: Vector3): void {
    this.begin()
    const offset = this.origin.clone().sub(to)
    this.origin.copy(to)
    this.far.clear()
    for (const tracked of this.byId.values()) {
      tracked.shift(offset, this.#edits)
      this.#noteReach(tracked)
      this.#newcomers.add(tracked)
    }
    this.commit()
  }

  /** Lets the meshes share one tree. The first ones do from the start, as one batch. */
  merge(): void {
    this.world.optimize()
    this.#newcomers.clear()
    this.#raysAtNewcomers = this.#nextReview = 0
  }

  countRays(count: number): void {
    if (this.#newcomers.size > 0) this.#raysAtNewcomers += count
  }

  /**
   * Merging costs about as much for a triangle as it saves on a ray. So it waits for as many rays
   * as there are triangles, and for a quarter of those to be new.
   */
  mergeIfWorthIt(): void {
    if (this.#raysAtNewcomers <= Math.max(this.#nextReview, this.byId.size)) return
    const total = countTriangles(this.byId.values())
    this.#nextReview = total
    if (this.#raysAtNewcomers < total) return
    if (4 * countTriangles(this.#newcomers) >= total) this.merge()
    this.#raysAtNewcomers = 0
  }

  dispose(): void {
    this.world.dispose()
    this.#bench?.dispose()
    for (const tracked of this.byId.values()) this.remove(tracked)
    this.cache.sweep()
  }

  #classify(tracked: TrackedMesh): void {
    include(this.drawingBacks, tracked, tracked.source.drawsBacks)
    this.#noteReach(tracked)
  }

  #noteReach(tracked: TrackedMesh): void {
    this.farReach = Math.max(this.far.size > 0 ? this.farReach : 0, tracked.reach)
    include(this.far, tracked, tracked.reach > FAR)
  }
}
