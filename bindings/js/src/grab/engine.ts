// Passes the C controller's callbacks on to the game whose controller is being driven.
import { shapeAddress } from '../shape.js'
import type { Id } from '../types.js'
import { callBack } from '../wasm/call.js'
import type { Address } from '../wasm/exports.js'
import type { Ids } from '../wasm/ids.js'
import * as C from '../wasm/layout.js'
import { getUint, setBool, setUint } from '../wasm/memory.js'
import { callbacks } from '../wasm/module.js'
import { getRay, RAY_IGNORE_ID } from '../wasm/query.js'
import { bits, getVec3, object, setLimits, setQuat, setVec3 } from '../wasm/values.js'
import type { GrabOptions, GrabView, Hold, Prop } from './types.js'

/** Whom the callbacks of the current call are for. */
export interface Engine<I extends Id> {
  readonly options: GrabOptions<I>
  readonly ids: Ids<I>
  readonly view: GrabView<I> | undefined
}

// Not kept by controller, since the game's callbacks would then keep that from being collected. A
// controller that is collected has none, and calls nothing.
let current: Engine<Id> | undefined

export function withEngine<I extends Id, T>(engine: Engine<I>, work: () => T): T {
  const outer = current
  current = engine as unknown as Engine<Id>
  try {
    return work()
  } finally {
    current = outer
  }
}

function ask(work: (engine: Engine<Id>) => unknown): boolean {
  const engine = current
  return engine !== undefined && callBack('edits', () => work(engine))
}

const LIMITS = {
  followStrength: C.prop.follow_strength,
  maxSpeed: C.prop.max_speed,
  maxAcceleration: C.prop.max_acceleration,
  angularDamping: C.prop.angular_damping,
  maxHoldDistance: C.prop.max_hold_distance,
  stuckDistance: C.prop.stuck_distance,
  stuckTime: C.prop.stuck_time
}

// The struct comes holding the defaults.
function setProp(at: Address, prop: Prop): void {
  const { angularVelocity = [0, 0, 0], gravity = [0, 0, 0], wallLayers } = object(prop, 'a prop')
  setVec3(at + C.prop.position, prop.position, "the prop's position")
  setVec3(at + C.prop.velocity, prop.velocity, "the prop's velocity")
  setVec3(at + C.prop.angular_velocity, angularVelocity, "the prop's angularVelocity")
  setVec3(at + C.prop.gravity, gravity, "the prop's gravity")
  setUint(at + C.prop.groups, bits(prop.groups ?? 0, 'groups'))
  setUint(at + C.prop.ignored_groups, bits(prop.ignoredGroups ?? 0, 'ignoredGroups'))
  setBool(at + C.prop.can_grab, prop.canGrab ?? true)
  setLimits(at, prop, LIMITS)
  if (prop.shape) setUint(at + C.prop.shape, shapeAddress(prop.shape))
  if (prop.rotation) setQuat(at + C.prop.rotation, prop.rotation, "the prop's rotation")
  if (wallLayers !== undefined) setUint(at + C.prop.wall_layers, bits(wallLayers, 'wallLayers'))
}

export function getHold(at: Address): Hold {
  return {
    point: getVec3(at + C.hold.point),
    seenFrom: getVec3(at + C.hold.seen_from),
    throwDirection: getVec3(at + C.hold.throw_direction)
  }
}

function setFound(at: Address, id: Id | null | undefined, ids: Ids<Id>): boolean {
  if (id === null || id === undefined) return false
  ids.set(at, id, 'the id that was found')
  return true
}

callbacks.get_prop = (_context, id, at): boolean =>
  ask(({ options, ids }) => {
    const prop = options.getProp(ids.fromArgument(id))
    if (prop) setProp(at, prop)
    return prop
  })

callbacks.set_velocity = (_context, id, linear, angular): boolean =>
  ask(({ options, ids }) =>
    options.setVelocity(ids.fromArgument(id), getVec3(linear), getVec3(angular))
  )

callbacks.set_groups = (_context, id, groups): boolean =>
  ask(({ options, ids }) => options.setGroups?.(ids.fromArgument(id), groups >>> 0))

callbacks.set_ignored = (_context, holder, prop, isIgnored): boolean =>
  ask(({ options, ids }) =>
    options.setIgnored?.(ids.fromArgument(holder), ids.fromArgument(prop), isIgnored !== 0)
  )

callbacks.cast = (_context, at, found): boolean =>
  ask(({ options, ids }) => {
    const ignores = getUint(at + C.ray.flags) & RAY_IGNORE_ID
    const ignoreId = ignores ? ids.get(at + C.ray.ignore_id) : undefined
    const ray = { ...getRay(at), mask: getUint(at + C.ray.mask), ignoreId }
    return setFound(found, options.cast?.(ray), ids)
  })

callbacks.find_target = (_context, _grab, _view, found): boolean =>
  ask(({ options, ids, view }) => setFound(found, view && options.findTarget?.(view), ids))

callbacks.hold_point = (_context, _grab, _view, at): boolean =>
  ask(({ options, view }) => {
    const hold = object(view && options.holdPoint?.(view, getHold(at)), 'the hold') as Hold
    setVec3(at + C.hold.point, hold.point, 'point')
    setVec3(at + C.hold.seen_from, hold.seenFrom, 'seenFrom')
    setVec3(at + C.hold.throw_direction, hold.throwDirection, 'throwDirection')
  })
