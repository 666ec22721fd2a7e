// Grabbing, carrying and throwing the bodies of your own physics engine.
import { RayprobeError } from '../errors.js'
import { type ReadonlyWorld, worldAddress } from '../readonly-world.js'
import { create, Resource } from '../resource.js'
import type { Id } from '../types.js'
import { call, edit, reserve, reserveZeroed } from '../wasm/call.js'
import type { Address, Status } from '../wasm/exports.js'
import { type Ids, numberIds } from '../wasm/ids.js'
import * as C from '../wasm/layout.js'
import { setFloat, setUint } from '../wasm/memory.js'
import { wasm } from '../wasm/module.js'
import { check } from '../wasm/status.js'
import {
  bits, callable, choice, float, keysOf, object, options as checkOptions, setLimits, setVec3
} from '../wasm/values.js'
import { getHold, withEngine } from './engine.js'
import { putHolder } from './holder.js'
import type { GrabButton, GrabOptions, GrabView, Hold } from './types.js'

const SIZES = {
  reach: C.grab_desc.reach,
  holdDistance: C.grab_desc.hold_distance,
  throwSpeed: C.grab_desc.throw_speed,
  holderMargin: C.grab_desc.holder_margin
}
const OPTIONAL_CALLBACKS = [
  ['setGroups', C.grab_desc.set_groups],
  ['setIgnored', C.grab_desc.set_ignored],
  ['cast', C.grab_desc.cast],
  ['findTarget', C.grab_desc.find_target],
  ['holdPoint', C.grab_desc.hold_point]
] as const
const FIELDS = [
  'world', 'mask', ...keysOf(SIZES), 'getProp', 'setVelocity',
  ...OPTIONAL_CALLBACKS.map(([name]) => name)
] as const

function putOptions<I extends Id>(options: GrabOptions<I>, world?: ReadonlyWorld<I>): Address {
  const { mask } = options
  // An instance of a class has fields of its own.
  if (Object.getPrototypeOf(options) === Object.prototype) checkOptions(options, FIELDS)
  if (!world && !options.cast) throw new RayprobeError('argument', 'a Grab needs a world or a cast')
  const at = reserve(C.grab_desc.sizeof)
  wasm.rpb_grab_defaults(at)
  if (world) setUint(at + C.grab_desc.world, worldAddress(world))
  if (mask !== undefined) setUint(at + C.grab_desc.mask, bits(mask, 'mask'))
  setLimits(at, options, SIZES)
  callable(options.getProp, 'getProp')
  callable(options.setVelocity, 'setVelocity')
  wasm.connect_grab(at)
  for (const [name, offset] of OPTIONAL_CALLBACKS) {
    if (options[name] === undefined) setUint(at + offset, 0)
    else callable(options[name], name)
  }
  return at
}

function putView<I extends Id>(view: GrabView<I>, ids: Ids<I>): Address {
  const { eye, forward, right, minDistance = 0, holder } = object(view, 'the view')
  const at = reserveZeroed(C.grab_view)
  setVec3(at + C.grab_view.eye, eye, 'eye')
  setVec3(at + C.grab_view.forward, forward, 'forward')
  if (right !== undefined) setVec3(at + C.grab_view.right, right, 'right')
  setFloat(at + C.grab_view.min_distance, float(minDistance, 'minDistance'))
  if (holder) setUint(at + C.grab_view.holder, putHolder(holder, ids))
  return at
}

/** One player's hand. It only ever sets velocities, so the engine's contacts still hold. */
export class Grab<I extends Id = number> extends Resource {
  readonly #options: GrabOptions<I>
  readonly #world: ReadonlyWorld<I> | undefined
  readonly #ids: Ids<I>
  #isActive = true
  #isBusy = false

  /** An active, empty-handed controller. With no world, its ids are numbers. */
  constructor(options: GrabOptions<I>) {
    const { world } = object(options, 'the options')
    const make = (made: Address): Status => wasm.rpb_grab_create(putOptions(options, world), made)
    super('controller', create('the controller', wasm.rpb_grab_destroy, make))
    this.#options = options
    this.#world = world
    this.#ids = world?.ids ?? (numberIds as Ids<Id> as Ids<I>)
  }

  /** Acts on one press. Having nothing to grab, throw or drop is no error. */
  press(view: GrabView<I>, button: GrabButton): void {
    this.#drive(view, (grab) => {
      const index = choice(button ?? null, ['key', 'throw', 'drop'], 'button')
      check(wasm.rpb_grab_press(grab, this.#putView(view), index), 'the view or the prop')
    })
  }

  /**
   * Sets the held prop's velocity for a physics step of `seconds`, which should come next. Lets go
   * of a prop that is gone, too far away or stuck.
   */
  tick(view: GrabView<I>, seconds: number): void {
    this.#drive(view, (grab) => {
      const status = wasm.rpb_grab_tick(grab, this.#putView(view), float(seconds, 'seconds'))
      check(status, 'the view, the step or the prop')
    })
  }

  /** Ends any hold now, active or not, as when the prop leaves the game. */
  drop(): void {
    this.#drive(undefined, wasm.rpb_grab_drop)
  }

  /** An inactive controller ignores presses and ticks, and keeps what it holds. */
  get isActive(): boolean {
    return this.#isActive
  }

  set isActive(isActive: boolean) {
    this.#drive(undefined, (grab) => {
      check(wasm.rpb_grab_set_active(grab, isActive ? 1 : 0), 'the controller')
      this.#isActive = Boolean(isActive)
    })
  }

  /** The id of the prop that it holds. */
  get held(): I | null {
    return call(() => {
      const id = reserve(8)
      return wasm.rpb_grab_held(this.address, id) ? this.#ids.get(id) : null
    })
  }

  /** Whether two bodies, in either order, are the holder and its prop, and should not collide. */
  ignores(a: I, b: I): boolean {
    const { toArgument } = this.#ids
    return call(() =>
      Boolean(wasm.rpb_grab_ignores(this.address, toArgument(a, 'id'), toArgument(b, 'id')))
    )
  }

  /** The first thing in reach other than the holder, if it can be grabbed. */
  findTarget(view: GrabView<I>): I | null {
    return this.#run(view, call, (grab) => {
      const at = this.#putView(view)
      // Only this says why a view is invalid.
      check(wasm.rpb_grab_hold_point(grab, at, reserveZeroed(C.hold)), 'the view')
      const id = reserve(8)
      return wasm.rpb_grab_find_target(grab, at, id) ? this.#ids.get(id) : null
    })
  }

  /** `holdDistance` ahead of the eye, pushed sideways out of the holder. */
  holdPoint(view: GrabView<I>): Hold {
    return this.#run(view, call, (grab) => {
      const hold = reserveZeroed(C.hold)
      check(wasm.rpb_grab_hold_point(grab, this.#putView(view), hold), 'the view')
      return getHold(hold)
    })
  }

  /** Drops what it holds, and gives back its memory. */
  override dispose(): void {
    withEngine({ options: this.#options, ids: this.#ids, view: undefined }, () => super.dispose())
  }

  // Every C function that takes a view may look into the world, which must still be there.
  #putView(view: GrabView<I>): Address {
    if (this.#world) worldAddress(this.#world)
    return putView(view, this.#ids)
  }

  #run<T>(view: GrabView<I> | undefined, frame: typeof call, work: (grab: Address) => T): T {
    const engine = { options: this.#options, ids: this.#ids, view }
    return withEngine(engine, () => frame(() => work(this.address)))
  }

  #drive(view: GrabView<I> | undefined, work: (grab: Address) => void): void {
    if (this.#isBusy) throw new RayprobeError('busy', 'a callback cannot drive its own controller')
    this.#isBusy = true
    try {
      this.#run(view, edit, work)
    } finally {
      this.#isBusy = false
    }
  }
}
