/// <reference lib="esnext.disposable" preserve="true" />
// A world that is kept in step with a three.js object tree.
import {
  type Intersection, type Line, type Mesh, type Object3D, type Points, Raycaster, type Sprite,
  Vector3
} from 'three'
import {
  History, type HistoryOptions, type Hit, type KeyLike, RayprobeError, type ReadonlyWorld,
  type TriangleList, type Vec3, type Vec3Like, type World
} from '../index.js'
import { object as checkObject, options as checkOptions, refuse } from '../wasm/values.js'
import { BatchQuery, type IntersectionBatch, type Rays } from './batch.js'
import { Colliders } from './colliders.js'
import { FloatingOrigin } from './floating-origin.js'
import { contactsOf, isOnDrawnSide, makeIntersection } from './intersection.js'
import { Query } from './query.js'
import { checkRaycaster, emptyRay, readRay } from './rays.js'
import { type IntersectOptions, Scope } from './scope.js'
import { SurfaceCache } from './surface-cache.js'
import { Tree } from './tree.js'

export interface ThreeWorldOptions {
  /** Whether a mesh, points, a line or a sprite takes part. Each update asks it again. */
  filter?(object: Mesh | Points | Line | Sprite): boolean
  /** The point of the scene that is 0, 0, 0 in `world`. It is kept in doubles. */
  origin?: Vec3Like
}

export interface UpdateOptions {
  /** False leaves the world matrices as they are, as when a renderer has just updated them. */
  matrices?: boolean
}

export interface BatchOptions extends IntersectOptions {
  /** For all but its ray: the layers, the range, and what points, lines and sprites need. */
  raycaster?: Raycaster
}

/** Some triangles of a mesh, or of one of its instances. */
export interface MeshFaces {
  object: Mesh
  instanceId?: number
  batchId?: number
  faceIndices: number[]
}

type Answer = Intersection[] | Intersection | null

function checkObject3D(object: Object3D, name: string): void {
  if (!object?.isObject3D) refuse(name, 'a three.js Object3D', object)
}

function readOrigin(given: Vec3Like = [0, 0, 0]): Vector3 {
  const isArray = 0 in checkObject(given, 'origin')
  const origin = isArray
    ? new Vector3().fromArray(given as ArrayLike<number>)
    : new Vector3().copy(given as Vec3)
  return [...origin].every(Number.isFinite) ? origin : refuse('origin', 'a finite point', given)
}

/** A tree as it was at the last `update`. */
export class ThreeWorld {
  readonly #colliders: Colliders
  readonly #tree: Tree
  readonly #origin: FloatingOrigin

  /** Takes in `root` and all that is under it, with a first update. */
  constructor(root: Object3D, options: ThreeWorldOptions = {}) {
    checkObject3D(root, 'root')
    const { filter, origin } = checkOptions(options, ['filter', 'origin'])
    if (filter !== undefined && typeof filter !== 'function') refuse('filter', 'a function', filter)
    this.#colliders = new Colliders(readOrigin(origin), new SurfaceCache())
    this.#origin = new FloatingOrigin(this.#colliders)
    this.#tree = new Tree(root, this.#colliders, filter as (object: Object3D) => boolean)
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
    return this.#pinnedWorld
  }

  /** What the places in `world` are measured from. */
  get origin(): Vector3 {
    return this.#origin.home.clone()
  }

  /** The meshes that the last update left out, wholly or some instances, and why. */
  get errors(): Map<Mesh, RayprobeError> {
    const errors = new Map<Mesh, RayprobeError>()
    for (const { mesh, error } of this.#alive.byId.values()) if (error) errors.set(mesh, error)
    return errors
  }

  get isDisposed(): boolean {
    return this.#colliders.world.isDisposed
  }

  /** Updates the tree's world matrices, and catches up with it. A bad mesh goes to `errors`. */
  update(options?: UpdateOptions): void
  /** The same for one object and what is under it, even if it is static, or has come or gone. */
  update(object: Object3D, options?: UpdateOptions): void
  update(first?: Object3D | UpdateOptions, second?: UpdateOptions): void {
    const colliders = this.#alive
    const object = (first as Object3D)?.isObject3D ? (first as Object3D) : undefined
    // A frame's callback is given a time, and an event's listener the event.
    const given = object ? second : first?.constructor === Object ? first : undefined
    const { matrices = true } = checkOptions((given ?? {}) as UpdateOptions, ['matrices'])
    this.#tree.update(object, matrices)
    colliders.mergeIfWorthIt()
  }

  /** Lets `update()` skip an object and what is under it, unless something above it has moved. */
  setStatic(object: Object3D, isStatic = true): this {
    checkObject3D(object, 'object')
    void this.#alive
    this.#tree.setStatic(object, Boolean(isStatic))
    return this
  }

  /** Lets scenery that came piece by piece share one tree, without waiting for many rays. */
  optimize(): void {
    this.#alive.merge()
  }

  /** What `raycaster.intersectObject(root)` gives: every intersection, nearest first. */
  intersect<T extends Object3D = Mesh>(
    raycaster: Raycaster,
    options?: IntersectOptions
  ): Intersection<T>[] {
    return (this.#ask(raycaster, options, 'all') ?? []) as Intersection<T>[]
  }

  /** What `raycaster.intersectObjects(objects, recursive)` gives, with none twice. */
  intersectObjects<T extends Object3D = Mesh>(
    raycaster: Raycaster,
    objects: readonly Object3D[],
    recursive = true
  ): Intersection<T>[] {
    if (objects === undefined) refuse('objects', 'an array', objects)
    return this.intersect(raycaster, { objects, recursive })
  }

  /** The first of what `intersect` gives, much sooner. */
  intersectFirst<T extends Object3D = Mesh>(
    raycaster: Raycaster,
    options?: IntersectOptions
  ): Intersection<T> | null {
    return this.#ask(raycaster, options, 'first') as Intersection<T> | null
  }

  /** `intersectFirst` for each ray, several times as fast. */
  intersectBatch<T extends Object3D = Mesh>(
    rays: Rays,
    options: BatchOptions = {}
  ): IntersectionBatch<T> {
    const colliders = this.#alive
    const { raycaster = new Raycaster(), ...others } =
      checkOptions(options, ['raycaster', 'objects', 'recursive', 'filter'])
    checkRaycaster(raycaster)
    const scope = new Scope(this.#tree, others)
    const query = new BatchQuery(this.#tree, colliders, scope, rays, raycaster)
    const start = new Vector3().fromArray(rays.origins)
    colliders.countRays(query.length)
    return this.#origin.follow(start, query.length, () => query.run() as IntersectionBatch<T>)
  }

  /** A mesh's id in `world`, which it keeps while it stays. No id is used twice. */
  getId(mesh: Object3D): number | null {
    void this.#alive
    return this.#tree.nodes.get(mesh)?.tracked?.id ?? null
  }

  /** The mesh of an id, key or hit, unless it has left. A `part` is an instanceId or batchId. */
  getMesh(key: KeyLike): Mesh | null {
    return this.#alive.byId.get(typeof key === 'object' ? key?.id : key)?.mesh ?? null
  }

  /**
   * A hit of `world` in Raycaster's shape, or null for a miss or a collider that has left.
   * @param direction The ray's, to turn `normal` against. Without it, it is on the side hit.
   */
  toIntersection(hit: Hit | null, direction?: Vec3): Intersection<Mesh> | null {
    const { byId } = this.#alive
    const contacts = hit ? contactsOf(hit, byId.get(hit.id)) : []
    const contact = contacts.find(isOnDrawnSide) ?? contacts[0]
    return contact ? makeIntersection(contact, direction) : null
  }

  /** What a brush or a lasso found in `world`, for each mesh or instance in turn. */
  toFaces({ ids, parts, triangles }: TriangleList): MeshFaces[] {
    const { byId } = this.#alive
    const found: MeshFaces[] = []
    for (let start = 0, end = 0; start < ids.length; start = end) {
      const [id, part] = [ids[start] as number, parts[start] as number]
      while (ids[end] === id && parts[end] === part) end++
      const tracked = byId.get(id)
      const faces = tracked?.surfaceOf(part)?.faces
      if (!tracked || !faces) continue
      const corners = Array.from(triangles.subarray(start, end), (one) => faces.findCorner(one))
      const faceIndices = corners.filter((at) => at !== null).map((at) => Math.floor(at / 3))
      const { partName } = tracked.source
      found.push({ object: tracked.mesh, ...(partName && { [partName]: part }), faceIndices })
    }
    return found
  }

  /** An empty history of `world`, for the caller to record after updates, and to dispose. */
  createHistory(options?: HistoryOptions): History {
    return new History(this.#pinnedWorld, options)
  }

  /** Gives back its memory and leaves the tree alone. Any later use throws, but for this. */
  dispose(): void {
    this.#colliders.dispose()
  }

  [Symbol.dispose](): void {
    this.dispose()
  }

  get #alive(): Colliders {
    if (this.isDisposed) throw new RayprobeError('disposed', 'the ThreeWorld has been disposed')
    return this.#colliders
  }

  get #pinnedWorld(): World {
    const { world } = this.#alive
    this.#origin.pin()
    return world
  }

  #ask(raycaster: Raycaster, options: IntersectOptions | undefined, what: 'all' | 'first'): Answer {
    const colliders = this.#alive
    checkRaycaster(raycaster)
    const scope = new Scope(this.#tree, options)
    colliders.countRays(1)
    return this.#origin.follow(raycaster.ray.origin, 1, () => {
      const ray = readRay(raycaster, colliders.origin, emptyRay())
      return ray && new Query(this.#tree, scope, raycaster)[what](colliders, ray)
    })
  }
}
