// The queries, which a world and its snapshots share. Along a ray, equal distances go to the lower
// id, then part, then triangle.
import { type AllHits, HitBatch, type RayBatch } from './batch.js'
import { type Camera, putCamera } from './camera.js'
import { addressOf, type Handle, Resource } from './resource.js'
import { type Probe, putProbe, Shape } from './shape.js'
import { type Lasso, listTriangles, putLasso, type TriangleList } from './triangles.js'
import type {
  Hit, HitPlace, Id, Key, KeyLike, QueryOptions, Ray, Vec2Like, Vec3, Vec3Like
} from './types.js'
import { call, reserve, reserveZeroed } from './wasm/call.js'
import type { Address } from './wasm/exports.js'
import { describeKey, getKey, type Ids, keyOf } from './wasm/ids.js'
import * as C from './wasm/layout.js'
import { getFloat, getUint, setBool } from './wasm/memory.js'
import { wasm } from './wasm/module.js'
import {
  findAll, type Finder, getHit, listOf, oneHit, putHitPlace, putRay, query
} from './wasm/query.js'
import { castAny, castClosest, findForPoints, measurePoints, RaySource } from './wasm/ray-batch.js'
import { check } from './wasm/status.js'
import {
  getMatrix, getVec3, limit, object, refuse, setVec2, uint, vec2, vec3
} from './wasm/values.js'

/** A collider, as a world has it now. */
export interface ColliderInfo<I extends Id = number> extends Key<I> {
  layers: number
  /** 16 numbers, by columns. */
  matrix: Float32Array
}

/** A rectangle of the screen to select with. */
export interface Marquee {
  /** Any two opposite corners. What lies outside the viewport is cut off. */
  from: Vec2Like
  to: Vec2Like
  /** Leaves out the colliders that it only touches. */
  whollyInside?: boolean
}

function range(value: number, name: string): number {
  return limit(value, name) < 0 ? refuse(name, '0 or more', value) : value
}

/** What a World and a Snapshot can both be asked. */
export abstract class ReadonlyWorld<I extends Id = number> extends Resource {
  /** @internal */
  readonly ids: Ids<I>

  /** @internal */
  protected constructor(noun: string, handle: Handle, ids: Ids<I>) {
    super(noun, handle)
    this.ids = ids
  }

  /** How many colliders it has. */
  get size(): number {
    return call(() => wasm.rpb_world_list(this.address, 0, 0))
  }

  /** The name of each collider, in order of id and part. */
  keys(): Key<I>[] {
    return call(() => this.#keys((keys, room) => wasm.rpb_world_list(this.address, keys, room)))
  }

  has(key: KeyLike<I>): boolean {
    return call(() => this.#lookUp(key, reserveZeroed(C.collider_desc)) === 0)
  }

  get(key: KeyLike<I>): ColliderInfo<I> {
    return call(() => {
      const at = this.#find(key)
      const layers = getUint(at + C.collider_desc.layers)
      return { ...keyOf(key), layers, matrix: getMatrix(at + C.collider_desc.transform) }
    })
  }

  /** A collider's shape, as a new object for the caller to dispose. */
  getShape(key: KeyLike<I>): Shape {
    return call(() => Shape.retain(getUint(this.#find(key) + C.collider_desc.shape)))
  }

  /** From the space of a figure's joint to the world's: 16 numbers, by columns. */
  getJoint(id: I, joint: number): Float32Array<ArrayBuffer> {
    return call(() => {
      const [own, at] = [this.ids.toArgument(id, 'id'), reserve(C.transform.sizeof)]
      check(wasm.rpb_world_get_joint(this.address, own, uint(joint, 'joint'), at), `id ${id}`, {
        'not-found': 'it has no skin',
        index: `it has no pose with a joint ${joint}`
      })
      return getMatrix(at)
    })
  }

  /** The nearest hit. */
  cast(ray: Ray<I>, options?: QueryOptions<I>): Hit<I> | null {
    return query(this.ids, options, (q) => {
      const at = putRay(ray, q)
      return oneHit(q.ids, (hit) => wasm.rpb_cast(this.address, at, q.options, hit))
    })
  }

  /** Whether the ray hits anything: the same answer as `cast`, sooner. */
  castAny(ray: Ray<I>, options?: QueryOptions<I>): boolean {
    return query(this.ids, options, (q) =>
      Boolean(wasm.rpb_cast_any(this.address, putRay(ray, q), q.options))
    )
  }

  /** The nearest hit on each collider, nearest first. */
  castAll(ray: Ray<I>, options?: QueryOptions<I>): Hit<I>[] {
    return query(this.ids, options, (q) => {
      const at = putRay(ray, q)
      return this.#hits((hits, room) => wasm.rpb_cast_all(this.address, at, q.options, hits, room))
    })
  }

  /** Every surface that the ray crosses, nearest first: solids' entries and exits, and meshes. */
  castThrough(ray: Ray<I>, options?: QueryOptions<I>): Hit<I>[] {
    return query(this.ids, options, (q) => {
      const at = putRay(ray, q)
      return this.#hits((hits, room) =>
        wasm.rpb_cast_through(this.address, at, q.options, hits, room)
      )
    })
  }

  /**
   * `cast` for each ray, much faster.
   * @param into An earlier result. It is filled and returned if it has the right length.
   */
  castBatch(rays: RayBatch<I>, options?: QueryOptions<I>, into?: HitBatch<I>): HitBatch<I> {
    return query(this.ids, options, (q) => {
      const world = this.address
      return castClosest(new RaySource(rays, q), q, into, (part, count, hits) =>
        wasm.rpb_cast_batch(world, part, count, q.options, hits)
      )
    })
  }

  /** `castAny` for each ray: 1 if it is blocked, and else 0. `into` is as for `castBatch`. */
  castAnyBatch(rays: RayBatch<I>, options?: QueryOptions<I>, into?: Uint8Array): Uint8Array {
    return query(this.ids, options, (q) => {
      const world = this.address
      return castAny(new RaySource(rays, q), q, into, (part, count, blocked) =>
        wasm.rpb_cast_any_batch(world, part, count, q.options, blocked)
      )
    })
  }

  /** `castAll` for each ray. */
  castAllBatch(rays: RayBatch<I>, options?: QueryOptions<I>): AllHits<I> {
    return query(this.ids, options, (q) => {
      const source = new RaySource(rays, q)
      const { count } = source
      const at = source.reserve(count)
      source.copy(at, 0, count)
      const ranges = reserve(C.hit_range.sizeof, count)
      const found = findAll(C.hit.sizeof, 2 * count, (hits, room) =>
        wasm.rpb_cast_all_batch(this.address, at, count, q.options, hits, room, ranges)
      )
      const hits = HitBatch.reuse(found.count, q.ids)
      hits.fill(0, found.at, found.count, q.ids)
      const offsets = new Uint32Array(count + 1).fill(found.count)
      for (let i = 0; i < count; i++) {
        offsets[i] = getUint(ranges + i * C.hit_range.sizeof + C.hit_range.offset)
      }
      return { hits, offsets }
    })
  }

  /**
   * Carries a probe along a ray to the first thing that stops it. The distance is how far it got,
   * and the position and normal are the contact's. Sliding along a surface is no hit. If it starts
   * sunk, one move by the hit's depth along its normal frees it from everything.
   */
  sweep(probe: Probe, ray: Ray<I>, options?: QueryOptions<I>): Hit<I> | null {
    return query(this.ids, options, (q) =>
      oneHit(q.ids, (hit) =>
        wasm.rpb_sweep(this.address, putProbe(probe), putRay(ray, q), q.options, hit)
      )
    )
  }

  /** Whether anything stops it: the same answer as `sweep`, sooner. */
  sweepAny(probe: Probe, ray: Ray<I>, options?: QueryOptions<I>): boolean {
    return query(this.ids, options, (q) =>
      Boolean(wasm.rpb_sweep_any(this.address, putProbe(probe), putRay(ray, q), q.options))
    )
  }

  /** The probe's first hit on each collider, nearest first. */
  sweepAll(probe: Probe, ray: Ray<I>, options?: QueryOptions<I>): Hit<I>[] {
    return query(this.ids, options, (q) =>
      this.#hits((hits, room) =>
        wasm.rpb_sweep_all(this.address, putProbe(probe), putRay(ray, q), q.options, hits, room)
      )
    )
  }

  /** `sweep` for each ray, with one probe. `into` is as for `castBatch`. */
  sweepBatch(
    probe: Probe,
    rays: RayBatch<I>,
    options?: QueryOptions<I>,
    into?: HitBatch<I>
  ): HitBatch<I> {
    return query(this.ids, options, (q) => {
      const [world, at] = [this.address, putProbe(probe)]
      return castClosest(new RaySource(rays, q), q, into, (part, count, hits) =>
        wasm.rpb_sweep_batch(world, at, part, count, q.options, hits)
      )
    })
  }

  /**
   * The normal of the surface itself at a hit: on a stair's edge, that of the face which stands
   * more against the ray. Pass the sweep's own ray, or for a contact one that points down.
   */
  surfaceNormal(ray: Ray<I>, hit: HitPlace, options?: QueryOptions<I>): Vec3 {
    return query(this.ids, options, (q) => {
      const normal = reserve(12)
      wasm.rpb_surface_normal(normal, this.address, putRay(ray, q), q.options, putHitPlace(hit))
      return getVec3(normal)
    })
  }

  /** The colliders that a probe touches or overlaps, in order of id and part, with their depths. */
  overlap(probe: Probe, options?: QueryOptions<I>): Hit<I>[] {
    return query(this.ids, options, (q) =>
      this.#hits((hits, room) =>
        wasm.rpb_overlap(this.address, putProbe(probe), q.mask, q.options, hits, room)
      )
    )
  }

  /** Whether `overlap` would find any, much sooner. */
  overlapAny(probe: Probe, options?: QueryOptions<I>): boolean {
    return query(this.ids, options, (q) =>
      Boolean(wasm.rpb_overlap_any(this.address, putProbe(probe), q.mask, q.options))
    )
  }

  /** The triangles of meshes, height fields and skins that a probe touches or overlaps. */
  overlapTriangles(probe: Probe, options?: QueryOptions<I>): TriangleList<I> {
    return query(this.ids, options, (q) => {
      const at = putProbe(probe)
      return listTriangles(q.ids, (keys, room) =>
        wasm.rpb_overlap_triangles(this.address, at, q.mask, q.options, keys, room)
      )
    })
  }

  /**
   * The surfaces within `margin` of a probe, one hit for each plane and at most 16: a corner gives
   * floor and wall. Those that it is sunk in come first, and then the others by distance.
   */
  findContacts(probe: Probe, margin = 0, options?: QueryOptions<I>): Hit<I>[] {
    return query(this.ids, options, (q) => {
      const [at, reach] = [putProbe(probe), range(margin, 'margin')]
      return this.#hits((hits, room) =>
        wasm.rpb_find_contacts(this.address, at, reach, q.mask, q.options, hits, room)
      )
    })
  }

  /** The solids that hold a point, if only on their surface, in order of id and part. */
  findContaining(point: Vec3Like, options?: QueryOptions<I>): Key<I>[] {
    return query(this.ids, options, (q) =>
      this.#keys((keys, room) =>
        wasm.rpb_find_containing(this.address, vec3(point, 'point'), q.mask, q.options, keys, room)
      )
    )
  }

  /** The nearest point of any collider. Within a solid it is `point`, with a depth and normal. */
  findClosest(point: Vec3Like, maxDistance = Infinity, options?: QueryOptions<I>): Hit<I> | null {
    return query(this.ids, options, (q) => {
      range(maxDistance, 'maxDistance')
      const at = vec3(point, 'point')
      return oneHit(q.ids, (hit) =>
        wasm.rpb_find_closest(this.address, at, maxDistance, q.mask, q.options, hit)
      )
    })
  }

  /** `findClosest` for x, y and z of each point in turn. `into` is as for `castBatch`. */
  findClosestBatch(
    points: ArrayLike<number>,
    maxDistance = Infinity,
    options?: QueryOptions<I>,
    into?: HitBatch<I>
  ): HitBatch<I> {
    return query(this.ids, options, (q) => {
      const [world, reach] = [this.address, range(maxDistance, 'maxDistance')]
      return findForPoints(points, q, into, (part, count, hits) =>
        wasm.rpb_find_closest_batch(world, part, count, reach, q.mask, q.options, hits)
      )
    })
  }

  /**
   * Whether a point is in a solid or within the meshes, if only on a surface. It is exact for a
   * closed mesh. An open one holds what it surrounds in about two thirds of directions.
   */
  contains(point: Vec3Like, options?: QueryOptions<I>): boolean {
    return query(this.ids, options, (q) => {
      const at = vec3(point, 'point')
      return Boolean(wasm.rpb_contains_batch(this.address, at, 1, q.mask, q.options, reserve(1)))
    })
  }

  /** `contains` for x, y and z of each point: 1 if so, and else 0. `into` is as for `castBatch`. */
  containsBatch(
    points: ArrayLike<number>,
    options?: QueryOptions<I>,
    into?: Uint8Array
  ): Uint8Array {
    return query(this.ids, options, (q) => {
      const world = this.address
      return measurePoints(points, q, Uint8Array, into, (part, count, inside) =>
        wasm.rpb_contains_batch(world, part, count, q.mask, q.options, inside)
      )
    })
  }

  /** The distance to the nearest surface, negated where `contains` holds; or Infinity for none. */
  signedDistance(point: Vec3Like, options?: QueryOptions<I>): number {
    return query(this.ids, options, (q) => {
      const [at, distance] = [vec3(point, 'point'), reserve(4)]
      wasm.rpb_signed_distance_batch(this.address, at, 1, q.mask, q.options, distance)
      return getFloat(distance)
    })
  }

  /** `signedDistance` for x, y and z of each point in turn. `into` is as for `castBatch`. */
  signedDistanceBatch(
    points: ArrayLike<number>,
    options?: QueryOptions<I>,
    into?: Float32Array
  ): Float32Array {
    return query(this.ids, options, (q) => {
      const world = this.address
      return measurePoints(points, q, Float32Array, into, (part, count, distances) =>
        wasm.rpb_signed_distance_batch(world, part, count, q.mask, q.options, distances)
      )
    })
  }

  /** `cast` along the ray of a screen point. A point outside the viewport misses. */
  pick(camera: Camera, point: Vec2Like, options?: QueryOptions<I>): Hit<I> | null {
    return query(this.ids, options, (q) =>
      oneHit(q.ids, (hit) =>
        wasm.rpb_pick(this.address, putCamera(camera), vec2(point, 'point'), q.mask, q.options, hit)
      )
    )
  }

  /** The same for `castAll`. */
  pickAll(camera: Camera, point: Vec2Like, options?: QueryOptions<I>): Hit<I>[] {
    return query(this.ids, options, (q) => {
      const view = putCamera(camera)
      const at = vec2(point, 'point')
      return this.#hits((hits, room) =>
        wasm.rpb_pick_all(this.address, view, at, q.mask, q.options, hits, room)
      )
    })
  }

  /** The colliders within a rectangle, hidden ones too, by their true shapes and in order. */
  pickMarquee(camera: Camera, marquee: Marquee, options?: QueryOptions<I>): Key<I>[] {
    return query(this.ids, options, (q) => {
      const view = putCamera(camera)
      const at = reserveZeroed(C.marquee)
      setVec2(at + C.marquee.from, object(marquee, 'the marquee').from, 'from')
      setVec2(at + C.marquee.to, marquee.to, 'to')
      setBool(at + C.marquee.wholly_inside, marquee.whollyInside)
      const count = reserve(4)
      const world = this.address
      return this.#keys((keys, room) => {
        const status = wasm.rpb_pick_marquee(world, view, at, q.mask, q.options, keys, room, count)
        check(status, 'the marquee')
        return getUint(count)
      })
    })
  }

  /** The triangles within a lasso, hidden ones too. `cullBackFaces` drops those that face away. */
  pickTriangles(camera: Camera, lasso: Lasso, options?: QueryOptions<I>): TriangleList<I> {
    return query(this.ids, options, (q) => {
      const [view, at, count] = [putCamera(camera), putLasso(lasso), reserve(4)]
      return listTriangles(q.ids, (keys, room) => {
        check(
          wasm.rpb_pick_triangles(this.address, view, at, q.mask, q.options, keys, room, count),
          'the lasso'
        )
        return getUint(count)
      })
    })
  }

  #hits(find: Finder): Hit<I>[] {
    return listOf(C.hit, getHit, this.ids, find)
  }

  #keys(find: Finder): Key<I>[] {
    return listOf(C.key, getKey, this.ids, find)
  }

  #lookUp(key: KeyLike<I>, collider: Address): number {
    const { id, part } = keyOf(key)
    return wasm.rpb_world_get(this.address, this.ids.toArgument(id, 'id'), part, collider)
  }

  #find(key: KeyLike<I>): Address {
    const collider = reserveZeroed(C.collider_desc)
    check(this.#lookUp(key, collider), describeKey(key))
    return collider
  }
}

/** A world as it was at one moment, whatever becomes of it. Taking one copies nothing. */
export class Snapshot<I extends Id = number> extends ReadonlyWorld<I> {
  private constructor(handle: Handle, ids: Ids<I>) {
    super('snapshot', handle, ids)
  }

  /** @internal */
  static of<I extends Id>(handle: Handle, ids: Ids<I>): Snapshot<I> {
    return new Snapshot(handle, ids)
  }
}

/** @internal */
export function worldAddress<I extends Id>(world: ReadonlyWorld<I>): Address {
  return addressOf(world, ReadonlyWorld, 'world must be a World or a Snapshot')
}
