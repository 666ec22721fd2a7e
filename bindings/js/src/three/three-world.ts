/// <reference lib="esnext.disposable" preserve="true" />
// A world that is kept in step with a three.js object tree.
import type { Intersection, Mesh, Object3D, Raycaster } from 'three'
import {
  History, type HistoryOptions, type Hit, type KeyLike, RayprobeError, type ReadonlyWorld,
  type Vec3, World
} from '../index.js'
import { Edits } from './edits.js'
import { type Contact, contactsOf, isOnDrawnSide, makeIntersection } from './intersection.js'
import { findHits, type MaskedRay, rayOf } from './rays.js'
import { SurfaceCache } from './surface-cache.js'
import { TrackedMesh } from './tracked-mesh.js'

export interface ThreeWorldOptions {
  /** Whether a mesh takes part. Each update asks it of every mesh. */
  filter?: (mesh: Mesh) => boolean
}

function checkArguments(root: Object3D, options: ThreeWorldOptions): void {
  const refuse = (message: string): never => {
    throw new RayprobeError('argument', message)
  }
  if (!root?.isObject3D) refuse('root must be a three.js Object3D')
  if (typeof options !== 'object' || options === null) refuse('the options must be an object')
  for (const key in options) {
    if (key !== 'filter') refuse(`there is no option "${key}"; there is filter`)
  }
  if (options.filter !== undefined && typeof options.filter !== 'function') {
    refuse('filter must be a function')
  }
}

/** A wide line passes for a mesh, but a shader puts its triangles in place. */
function isMesh(object: Object3D): object is Mesh {
  return (object as Mesh).isMesh === true && !('isLineSegments2' in object)
}

/** The meshes of a tree, as they were at the last `update`. Points, lines and sprites are not. */
export class ThreeWorld {
  readonly #root: Object3D
  readonly #filter: ThreeWorldOptions['filter']
  readonly #world: World
  readonly #cache = new SurfaceCache()
  readonly #byMesh = new Map<Object3D, TrackedMesh>()
  readonly #byId = new Map<number, TrackedMesh>()
  #lastId = 0
  #updates = 0
  #isTorn = false

  /** Takes in `root` and all that is under it, with a first update. */
  constructor(root: Object3D, options: ThreeWorldOptions = {}) {
    checkArguments(root, options)
    this.#root = root
    this.#filter = options.filter
    this.#world = new World()
    try {
      this.update()
    } catch (error) {
      this.dispose()
      throw error
    }
  }

  /**
   * For every other query. Each mesh has an id, and each instance is the part of that number. Its
   * layers are the meshes' own, and it knows nothing of materials: both sides are hit.
   */
  get world(): ReadonlyWorld {
    this.#checkAlive()
    return this.#world
  }

  /** The meshes that the last update left out, wholly or some instances, and why. */
  get errors(): Map<Mesh, RayprobeError> {
    this.#checkAlive()
    const errors = new Map<Mesh, RayprobeError>()
    for (const { mesh, error } of this.#byId.values()) if (error) errors.set(mesh, error)
    return errors
  }

  get isDisposed(): boolean {
    return this.#world.isDisposed
  }

  /** Updates the tree's world matrices, and catches up with it. A bad mesh goes to `errors`. */
  update(): void {
    this.#checkAlive()
    // Whatever can refuse does so before anything has changed: the filter, or a busy world.
    const meshes = this.#findMeshes()
    this.#world.removeBatch(this.#isTorn ? this.#world.keys() : [])
    if (this.#isTorn) this.#startAfresh()

    // Only a lack of memory stops the rest, and the next update then starts from nothing.
    this.#isTorn = true
    this.#gatherEdits(meshes).applyTo(this.#world)
    this.#cache.sweep()
    this.#isTorn = false
  }

  /** What `raycaster.intersectObject(root)` gives for meshes: every crossing, nearest first. */
  intersect(raycaster: Raycaster): Intersection<Mesh>[] {
    this.#checkAlive()
    const ray = rayOf(raycaster)
    if (!ray) return []
    return this.#findContacts(ray).map((contact) => makeIntersection(contact, ray.direction))
  }

  /** The nearest of those, much sooner. */
  intersectFirst(raycaster: Raycaster): Intersection<Mesh> | null {
    this.#checkAlive()
    const ray = rayOf(raycaster)
    const nearest = ray && this.#world.cast(ray)
    if (!ray || !nearest) return null
    const contact = this.#contactsOf(nearest).find(isOnDrawnSide) ?? this.#findPastUndrawn(ray)
    return contact ? makeIntersection(contact, ray.direction) : null
  }

  /** A mesh's id in `world`, which it keeps while it stays. No id is used twice. */
  getId(mesh: Object3D): number | null {
    this.#checkAlive()
    return this.#byMesh.get(mesh)?.id ?? null
  }

  /** The mesh of an id, key or hit, unless it has left. A `part` is an instanceId or batchId. */
  getMesh(key: KeyLike): Mesh | null {
    this.#checkAlive()
    return this.#byId.get(typeof key === 'object' ? key?.id : key)?.mesh ?? null
  }

  /**
   * A hit of `world` in Raycaster's shape, or null for a miss or a collider that has left.
   * @param direction The ray's, to turn `normal` against. Without it, it is on the side hit.
   */
  toIntersection(hit: Hit | null, direction?: Vec3): Intersection<Mesh> | null {
    this.#checkAlive()
    const contacts = hit ? this.#contactsOf(hit) : []
    const contact = contacts.find(isOnDrawnSide) ?? contacts[0]
    return contact ? makeIntersection(contact, direction) : null
  }

  /** An empty history of `world`, for the caller to record after updates, and to dispose. */
  createHistory(options?: HistoryOptions): History {
    this.#checkAlive()
    return new History(this.#world, options)
  }

  /** Gives back its memory and leaves the tree alone. Any later use throws, but for this. */
  dispose(): void {
    this.#world.dispose()
    this.#cache.clear()
    this.#byMesh.clear()
    this.#byId.clear()
  }

  [Symbol.dispose](): void {
    this.dispose()
  }

  #checkAlive(): void {
    if (this.isDisposed) throw new RayprobeError('disposed', 'the ThreeWorld has been disposed')
  }

  #findMeshes(): Mesh[] {
    const { parent } = this.#root
    parent?.updateWorldMatrix(true, false)
    this.#root.updateMatrixWorld(parent !== null)
    const meshes: Mesh[] = []
    this.#root.traverse((object) => {
      if (isMesh(object)) meshes.push(object)
    })
    const filter = this.#filter
    return filter ? meshes.filter((mesh) => filter(mesh)) : meshes
  }

  #track(id: number, mesh: Mesh): TrackedMesh {
    const tracked = new TrackedMesh(id, mesh)
    this.#byMesh.set(mesh, tracked)
    this.#byId.set(id, tracked)
    return tracked
  }

  #startAfresh(): void {
    this.#cache.clear()
    for (const { id, mesh } of this.#byId.values()) this.#track(id, mesh)
  }

  #gatherEdits(meshes: Mesh[]): Edits {
    const edits = new Edits()
    const now = ++this.#updates
    for (const mesh of meshes) {
      const tracked = this.#byMesh.get(mesh) ?? this.#track(++this.#lastId, mesh)
      if (tracked.lastSeen !== now) tracked.update(this.#cache, edits)
      tracked.lastSeen = now
    }
    for (const tracked of this.#byId.values()) {
      if (tracked.lastSeen === now) continue
      tracked.removeFrom(0, edits)
      this.#byMesh.delete(tracked.mesh)
      this.#byId.delete(tracked.id)
    }
    return edits
  }

  #contactsOf(hit: Hit): Contact[] {
    return contactsOf(hit, this.#byId.get(hit.id))
  }

  #findContacts(ray: MaskedRay): Contact[] {
    return findHits(this.#world, ray).flatMap((hit) => this.#contactsOf(hit).filter(isOnDrawnSide))
  }

  // Most materials draw the front, so the nearest front nearly always cuts the search short.
  #findPastUndrawn(ray: MaskedRay): Contact | undefined {
    const hit = this.#world.cast(ray, { cullBackFaces: true })
    const front = hit ? this.#contactsOf(hit).find(isOnDrawnSide) : undefined
    const maxDistance = front?.hit.distance ?? ray.maxDistance
    return this.#findContacts({ ...ray, maxDistance })[0] ?? front
  }
}
