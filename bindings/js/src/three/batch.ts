// Many rays at once. The world casts them as one batch, and the few whose nearest hit may not be
// Raycaster's first are then taken singly.
import { type Intersection, Layers, type Object3D, Ray, type Raycaster, Vector3 } from 'three'
import { type HitBatch, HitFlag, type RayBatch } from '../index.js'
import { numbers, options, refuse } from '../wasm/values.js'
import type { Colliders } from './colliders.js'
import { contactsOf, draws, isOnDrawnSide, makeIntersection } from './intersection.js'
import { Query } from './query.js'
import { emptyRay, readRay, type UnitRay } from './rays.js'
import type { Scope } from './scope.js'
import { mayBeFar, tieRange } from './search.js'
import type { TrackedMesh } from './tracked-mesh.js'
import type { TreeNode } from './tree-node.js'
import type { Tree } from './tree.js'

/** Those that are left out are the raycaster's `near`, `far` and `layers.mask`. */
export type Rays = Omit<RayBatch, 'ignoreId'>

const LIMITS = ['minDistance', 'maxDistance', 'mask'] as const

/** The first intersection of each ray. */
export class IntersectionBatch<T extends Object3D = Object3D> {
  readonly length: number
  /** How many are not misses. */
  hitCount = 0
  /** Null for a miss. */
  readonly objects: (T | null)[]
  /** Infinite for a miss. */
  readonly distances: Float64Array
  /** Three numbers each. */
  readonly points: Float64Array
  /** -1 where there is no face. */
  readonly faceIndices: Int32Array
  /** The `instanceId` or `batchId`, or -1. */
  readonly instanceIds: Int32Array
  readonly #expand: (index: number) => Intersection | null

  /** @internal */
  constructor(length: number, expand: (index: number) => Intersection | null) {
    this.length = length
    this.objects = new Array<T | null>(length).fill(null)
    this.distances = new Float64Array(length).fill(Infinity)
    this.points = new Float64Array(3 * length)
    this.faceIndices = new Int32Array(length).fill(-1)
    this.instanceIds = new Int32Array(length).fill(-1)
    this.#expand = expand
  }

  /** All that `intersectFirst` gives for one ray. Call it before the next update. */
  get(index: number): Intersection<T> | null {
    return this.objects[index] ? (this.#expand(index) as Intersection<T> | null) : null
  }
}

function countRays(rays: Rays): number {
  const { origins, directions } = options(rays, ['origins', 'directions', ...LIMITS], 'the rays')
  const lengths = [numbers(origins, 'origins').length, numbers(directions, 'directions').length]
  const count = Math.ceil((lengths.find((length) => length !== 3) ?? 3) / 3)
  for (const name of ['origins', 'directions'] as const) {
    const { length } = rays[name]
    if (length !== 3 && length !== 3 * count) refuse(name, `3 or ${3 * count} numbers`, rays[name])
  }
  for (const name of LIMITS) {
    const given = rays[name] ?? 0
    if (typeof given === 'number' || numbers(given, name).length === count) continue
    refuse(name, `a number or ${count} of them`, given)
  }
  return count
}

function valueFor(index: number, given: number | ArrayLike<number>): number {
  return typeof given === 'number' ? given : (given[index] as number)
}

export class BatchQuery {
  readonly length: number
  readonly #tree: Tree
  readonly #colliders: Colliders
  readonly #scope: Scope
  readonly #rays: Required<Rays>
  /** Like the caller's, but aimed along each ray in turn. */
  readonly #raycaster: Raycaster
  readonly #ray = emptyRay()
  /** As the world takes them. One that it is not to cast has no layers. */
  readonly #rounded: Record<Exclude<keyof Rays, 'mask'>, Float32Array> & { mask: Uint32Array }
  /** That of the world when it ran. */
  readonly #origin = new Vector3()
  readonly #singles = new Map<number, Intersection>()

  constructor(tree: Tree, colliders: Colliders, scope: Scope, rays: Rays, raycaster: Raycaster) {
    const count = (this.length = countRays(rays))
    const { near, far, layers } = raycaster
    const { origins, directions, minDistance = near, maxDistance = far, mask = layers.mask } = rays
    this.#tree = tree
    this.#colliders = colliders
    this.#scope = scope
    this.#rays = { origins, directions, minDistance, maxDistance, mask }
    const copy = Object.create(Object.getPrototypeOf(raycaster) as object) as Raycaster
    this.#raycaster = Object.assign(copy, raycaster, { ray: new Ray(), layers: new Layers() })
    this.#rounded = {
      origins: new Float32Array(3 * count),
      directions: new Float32Array(3 * count).fill(1),
      minDistance: new Float32Array(count),
      maxDistance: new Float32Array(count),
      mask: new Uint32Array(count)
    }
  }

  run(): IntersectionBatch {
    const { world, drawingBacks, far } = this.#colliders
    const { mask } = this.#rounded
    this.#origin.copy(this.#colliders.origin)
    for (let i = 0; i < mask.length; i++) this.#round(i)
    const hits = world.castBatch(this.#rounded, { cullBackFaces: drawingBacks.size === 0 })
    const ties = this.#findTies(hits)
    const result = new IntersectionBatch(mask.length, (i) => this.#expand(hits, i))
    const callsOut = this.#tree.castingThemselves.size + this.#scope.strangers.length > 0
    const isSimple = !callsOut && far.size === 0
    for (let i = 0; i < mask.length; i++) {
      const mayStand = mask[i] !== 0 && !ties?.[i]
      if (isSimple && mayStand && this.#takeHit(hits, i, result)) continue
      const ray = this.#aim(i)
      if (!ray) continue
      this.#raycaster.ray.direction.copy(ray.direction)
      const query = new Query(this.#tree, this.#scope, this.#raycaster)
      const distance = Math.min(hits.distances[i] as number, ray.maxDistance)
      const stands = mayStand && query.isUntouched && !mayBeFar(this.#colliders, ray, distance)
      if (stands && this.#takeHit(hits, i, result)) continue
      this.#takeSingle(query.first(this.#colliders, ray), i, result)
    }
    return result
  }

  #aim(index: number): UnitRay | null {
    const { origins, directions, minDistance, maxDistance, mask } = this.#rays
    const raycaster = this.#raycaster
    raycaster.ray.origin.fromArray(origins, origins.length === 3 ? 0 : 3 * index)
    raycaster.ray.direction.fromArray(directions, directions.length === 3 ? 0 : 3 * index)
    raycaster.near = valueFor(index, minDistance)
    raycaster.far = valueFor(index, maxDistance)
    raycaster.layers.mask = valueFor(index, mask)
    return readRay(raycaster, this.#colliders.origin, this.#ray)
  }

  #round(index: number): void {
    const ray = this.#aim(index)
    if (!ray || mayBeFar(this.#colliders, ray, 0)) return
    const rounded = this.#rounded
    ray.origin.toArray(rounded.origins, 3 * index)
    ray.direction.toArray(rounded.directions, 3 * index)
    rounded.minDistance[index] = ray.minDistance
    rounded.maxDistance[index] = ray.maxDistance
    rounded.mask[index] = ray.mask
  }

  /** Which rays meet another mesh as near, if the world might give that tie to the wrong one. */
  #findTies({ distances, ids }: HitBatch): Uint8Array | undefined {
    if (this.#scope.isWhole && this.#tree.isInIdOrder) return undefined
    const [minDistance, maxDistance] = ([0, 1] as const).map((end) =>
      distances.map((distance) => (distance < Infinity ? tieRange(distance)[end] : 0))
    )
    const rays = { ...this.#rounded, minDistance, maxDistance, ignoreId: ids }
    return this.#colliders.world.castAnyBatch(rays)
  }

  /** Returns whether the world's hit, or its miss, is what Raycaster would give. */
  #takeHit(hits: HitBatch, i: number, result: IntersectionBatch): boolean {
    const flags = hits.flags[i] as number
    if (flags & HitFlag.miss) return true
    const origin = this.#origin
    const { mesh, source } = this.#colliders.byId.get(hits.ids[i] as number) as TrackedMesh
    const part = hits.parts[i] as number
    const corner = source.surfaceOf(part)?.faces?.findCorner(hits.triangles[i] as number) as number
    const isBackFace = (flags & HitFlag.backFace) !== 0
    if (!source.coatsAt(corner).some((coat) => draws(coat, isBackFace))) return false
    if (!this.#scope.isWhole || this.#tree.castingThemselves.size > 0) {
      const node = this.#tree.nodes.get(mesh) as TreeNode
      if (node.castsItself || !this.#scope.includes(node)) return false
    }
    result.hitCount++
    result.objects[i] = mesh
    result.distances[i] = hits.distances[i] as number
    result.points[3 * i] = (hits.positions[3 * i] as number) + origin.x
    result.points[3 * i + 1] = (hits.positions[3 * i + 1] as number) + origin.y
    result.points[3 * i + 2] = (hits.positions[3 * i + 2] as number) + origin.z
    result.faceIndices[i] = Math.floor(corner / 3)
    if (source.partName) result.instanceIds[i] = part
    return true
  }

  #takeSingle(found: Intersection | null, i: number, result: IntersectionBatch): void {
    if (!found) return
    this.#singles.set(i, found)
    result.hitCount++
    result.objects[i] = found.object
    result.distances[i] = found.distance
    found.point?.toArray(result.points, 3 * i)
    result.faceIndices[i] = found.faceIndex ?? -1
    result.instanceIds[i] = found.instanceId ?? found.batchId ?? -1
  }

  #expand(hits: HitBatch, index: number): Intersection | null {
    const [single, hit] = [this.#singles.get(index), hits.get(index)]
    if (single || !hit) return single ?? null
    const contact = contactsOf(hit, this.#colliders.byId.get(hit.id)).find(isOnDrawnSide)
    const direction = this.#ray.direction.fromArray(this.#rounded.directions, 3 * index)
    if (!contact) return null
    const point = this.#origin.clone().add(hit.position)
    return Object.assign(makeIntersection(contact, direction), { point })
  }
}
