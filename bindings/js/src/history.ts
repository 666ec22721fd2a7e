// Queries into the past, for judging a shot against the world as the shooter saw it.
import type { HitBatch, PerRay, RayBatch } from './batch.js'
import { RayprobeError } from './errors.js'
import { Snapshot } from './readonly-world.js'
import { addressOf, create, Resource } from './resource.js'
import { type Probe, putProbe } from './shape.js'
import { type Hit, HitFlag, type Id, type QueryOptions, type Ray } from './types.js'
import { call, edit, reserve, reserveZeroed } from './wasm/call.js'
import type { Address, Status } from './wasm/exports.js'
import * as C from './wasm/layout.js'
import { getDouble, getUint, setDouble, setUint } from './wasm/memory.js'
import { wasm } from './wasm/module.js'
import { getHit, listOf, oneHit, putRay, type Query, query } from './wasm/query.js'
import { castAny, castClosest, RaySource } from './wasm/ray-batch.js'
import { check, codeOf } from './wasm/status.js'
import { limit, nonZero, options, refuse, uint } from './wasm/values.js'
import { World } from './world.js'

/** The oldest ticks are dropped to keep within both limits. The newest is always kept. */
export interface HistoryOptions {
  /** Default 64, and at most 2^20. */
  maxTicks?: number
  /** In bytes. Default 256 MiB. */
  maxMemory?: number
}

export interface HistoryInfo {
  tickCount: number
  /** Both are 0 if there are no ticks. */
  oldestTime: number
  newestTime: number
  /** At least the bytes that the ticks hold beyond what the world does. */
  memory: number
  /** The ticks that it has ever dropped early, for `maxMemory`. */
  droppedCount: number
}

function putOptions(given: HistoryOptions): Address {
  const { maxTicks, maxMemory } = options(given, ['maxTicks', 'maxMemory'])
  const at = reserveZeroed(C.history_options)
  setUint(at + C.history_options.max_ticks, uint(nonZero(maxTicks, 'maxTicks') ?? 0, 'maxTicks'))
  const bytes = uint(nonZero(maxMemory, 'maxMemory') ?? 0, 'maxMemory')
  setUint(at + C.history_options.max_memory, bytes)
  return at
}

/**
 * Records a world each tick, and answers for any time from its oldest tick to its newest. Between
 * two ticks, transforms and poses are blended. Any other time throws, with the code 'time'.
 */
export class History<I extends Id = number> extends Resource {
  readonly #world: World<I>

  /** An empty history. What it has recorded may outlive the world. */
  constructor(world: World<I>, options: HistoryOptions = {}) {
    addressOf(world, World, 'world must be a World')
    const make = (made: Address): Status => wasm.rpb_history_create(putOptions(options), made)
    const causes = { limit: 'maxTicks must be at most 2^20' }
    super('history', create('the history', wasm.rpb_history_destroy, make, causes))
    this.#world = world
  }

  /**
   * Records the world as it is now. The time is in any unit, and must be later than the last.
   * @returns How many ticks it had to drop early, to stay within `maxMemory`.
   */
  record(time: number): number {
    return edit(() => {
      const before = this.info.droppedCount
      const status = wasm.rpb_history_record(this.address, this.#world.address, limit(time, 'time'))
      const { droppedCount, newestTime } = this.info
      check(status, `time ${time}`, { time: `it must be later than ${newestTime}` })
      return droppedCount - before
    })
  }

  /** Forgets every tick. */
  clear(): void {
    edit(() => wasm.rpb_history_clear(this.address))
  }

  get info(): HistoryInfo {
    return call(() => {
      const at = reserveZeroed(C.history_info)
      check(wasm.rpb_history_get_info(this.address, at), 'the history')
      return {
        tickCount: getUint(at + C.history_info.tick_count),
        oldestTime: getDouble(at + C.history_info.oldest_time),
        newestTime: getDouble(at + C.history_info.newest_time),
        memory: getUint(at + C.history_info.memory),
        droppedCount: getUint(at + C.history_info.dropped_count)
      }
    })
  }

  /** The nearest hit at a time. */
  cast(time: number, ray: Ray<I>, options?: QueryOptions<I>): Hit<I> | null {
    return query(this.#world.ids, options, (q) =>
      this.#oneHit(time, ray, q, (at, hit) =>
        wasm.rpb_history_cast(this.address, at, q.options, hit)
      )
    )
  }

  /** Every surface that the ray crosses at a time, nearest first. */
  castThrough(time: number, ray: Ray<I>, options?: QueryOptions<I>): Hit<I>[] {
    return query(this.#world.ids, options, (q) => {
      const [at, count] = [putRay(ray, q), reserve(4)]
      setDouble(at + C.ray.time, limit(time, 'time'))
      return listOf(C.hit, getHit, q.ids, (hits, room) => {
        const status = wasm.rpb_history_cast_through(this.address, at, q.options, hits, room, count)
        check(this.#checked(status, time), 'the query')
        return getUint(count)
      })
    })
  }

  /** The first thing that stops a probe at a time. */
  sweep(time: number, probe: Probe, ray: Ray<I>, options?: QueryOptions<I>): Hit<I> | null {
    return query(this.#world.ids, options, (q) =>
      this.#oneHit(time, ray, q, (at, hit) =>
        wasm.rpb_history_sweep(this.address, putProbe(probe), at, q.options, hit)
      )
    )
  }

  /** A world's `castBatch`, with each ray at its own time. */
  castBatch(
    time: PerRay<number>,
    rays: RayBatch<I>,
    options?: QueryOptions<I>,
    into?: HitBatch<I>
  ): HitBatch<I> {
    return query(this.#world.ids, options, (q) =>
      castClosest(this.#source(time, rays, q), q, into, (part, count, hits) =>
        check(wasm.rpb_history_cast_batch(this.address, part, count, q.options, hits), 'the batch')
      )
    )
  }

  /** A world's `castAnyBatch`, with each ray at its own time. */
  castAnyBatch(
    time: PerRay<number>,
    rays: RayBatch<I>,
    options?: QueryOptions<I>,
    into?: Uint8Array
  ): Uint8Array {
    return query(this.#world.ids, options, (q) =>
      castAny(this.#source(time, rays, q), q, into, (part, count, blocked) => {
        const at = this.address
        check(wasm.rpb_history_cast_any_batch(at, part, count, q.options, blocked), 'the batch')
      })
    )
  }

  /** The world at a time, for every other query. It lasts whatever becomes of the history. */
  snapshot(time: number): Snapshot<I> {
    const make = (made: Address): Status =>
      this.#checked(wasm.rpb_history_snapshot(this.address, limit(time, 'time'), made), time)
    return Snapshot.of(create('the snapshot', wasm.rpb_snapshot_release, make), this.#world.ids)
  }

  #refuseTime(subject: string): never {
    const { tickCount, oldestTime, newestTime } = this.info
    const held = tickCount > 0 ? `runs from ${oldestTime} to ${newestTime}` : 'is empty'
    throw new RayprobeError('time', `${subject} is outside the history, which ${held}`)
  }

  #checked(status: Status, time: number): Status {
    return codeOf(status) === 'time' ? this.#refuseTime(`time ${time}`) : status
  }

  #oneHit(
    time: number,
    ray: Ray<I>,
    prepared: Query<I>,
    find: (ray: Address, hit: Address) => Status
  ): Hit<I> | null {
    const at = putRay(ray, prepared)
    setDouble(at + C.ray.time, limit(time, 'time'))
    return oneHit(prepared.ids, (hit) => {
      check(this.#checked(find(at, hit), time), 'the query')
      return !(getUint(hit + C.hit.flags) & HitFlag.miss)
    })
  }

  #source(time: PerRay<number>, rays: RayBatch<I>, prepared: Query<I>): RaySource<I> {
    if (time === undefined) refuse('time', 'a number or an array', time)
    const { tickCount, oldestTime, newestTime } = this.info
    const source = new RaySource(rays, prepared, time)
    for (let i = 0; i < source.count; i++) {
      const own = limit(typeof time === 'object' ? time[i] : time, 'time')
      if (tickCount > 0 && own >= oldestTime && own <= newestTime) continue
      this.#refuseTime(`ray ${i}: time ${own}`)
    }
    return source
  }
}
