// Says what a click or a hover came to, and if it did nothing, why.
import type { Key, World } from '../../index.js'
import type { Finding } from '../inspector.js'
import { AVATAR_HEIGHT } from './anchors.js'
import { hears, isPress, type Listener, listenersOf, reaches } from './listeners.js'
import { Layer, nameOfAction, Reserved } from './protocol.js'
import type { Session } from './session.js'
import { add, distance, metres, subtract, vector } from './vectors.js'

export type Reason =
  | 'out of reach'
  | 'blocked'
  | 'no collider'
  | 'wrong layer'
  | 'not listening'
  | 'missed'

export interface Outcome {
  /** Whether the entity took it. */
  landed: boolean
  /** What it was meant for: the target or, with a point or no target, what the pointer is on. */
  entity: number | null
  /** Why it did not land. */
  reason?: Reason
  /** The entity in the way, when it is 'blocked'. */
  blockedBy?: number | null
  /** All that, in words. */
  message: string
}

/** A button, and whether it goes down or up. */
export type Press = Pick<Listener, 'action' | 'event'>

type Fault = Pick<Outcome, 'reason' | 'blockedBy' | 'message'>

const LOADING_FAULTS = ['', 'is still loading', 'was not found', 'could not be read']

function whyNoCollider({ components, inspector }: Session, entity: number): string {
  if (components.peek(entity, 'UiTransform')) return 'it is UI, which cannot be clicked here'
  if (components.peek(entity, 'GltfContainer')) {
    const state = components.peek<{ currentState: number }>(entity, 'GltfContainerLoadingState')
    return `its model ${LOADING_FAULTS[state?.currentState ?? 0] || 'has no mesh'}`
  }
  if (components.peek(entity, 'MeshCollider')) return 'its MeshCollider has no size'
  const [child] = components
    .peekAll<{ parent?: number }>('Transform')
    .find(([other, { parent }]) => parent === entity && inspector.keysOf(other).length > 0) ?? []
  const lack = 'it has neither a MeshCollider nor a GltfContainer'
  if (child === undefined) return lack
  return `${lack}, and the collider of its child, ${components.describe(child)}, does not count`
}

/** Whether its matrix has an axis of no length. */
function isFlat(world: World, key: Key): boolean {
  const { matrix } = world.get(key)
  return [0, 4, 8].some((first) => [0, 1, 2].every((row) => matrix[first + row] === 0))
}

/** @param own What the pointer's ray meets of the entity. */
function findColliderFault(session: Session, entity: number, own: Finding[]): Fault | null {
  const { inspector, components } = session
  if (entity === Reserved.Player) {
    return { reason: 'wrong layer', message: 'it is the player, whom the pointer passes through' }
  }
  const keys = inspector.keysOf(entity)
  if (keys.length === 0) return { reason: 'no collider', message: whyNoCollider(session, entity) }
  if (own.length === 0 && keys.every((key) => isFlat(inspector.world, key))) {
    return { reason: 'no collider', message: "its scale, or a parent's, is 0" }
  }
  const masks = keys.map((key) => inspector.world.get(key).layers)
  const pointed = own.length > 0 ? own.map(({ layers }) => layers) : masks
  if (pointed.every((layers) => !(layers & Layer.Pointer))) {
    const mask = pointed.reduce((all, layers) => (all | layers) >>> 0)
    const advice = components.peek(entity, 'GltfContainer')
      ? "its GltfContainer's visibleMeshesCollisionMask or invisibleMeshesCollisionMask"
      : "its MeshCollider's collisionMask"
    return { reason: 'wrong layer', message: `its mask is ${mask}; add CL_POINTER to ${advice}` }
  }
  return null
}

function findSightFault(session: Session, entity: number, findings: Finding[]): Fault | null {
  const hit = findings.find(({ verdict }) => verdict === 'hit')
  if (hit?.entity === entity) return null
  const verdicts = findings.filter((one) => one.entity === entity).map(({ verdict }) => verdict)
  if (hit && verdicts.includes('hit')) {
    const blocker = session.components.describe(hit.entity, hit.meshName)
    const message = `${blocker} is in the way, ${metres(hit.distance)} from the camera`
    return { reason: 'blocked', blockedBy: hit.entity, message }
  }
  const message = verdicts.includes('started inside')
    ? 'the camera is inside its collider'
    : verdicts.includes('back face')
      ? 'the pointer meets only the backs of its triangles'
      : "the pointer's ray passes it by"
  return { reason: 'missed', message }
}

/** The host did not choose it, or it would have landed. */
function findProximityFault(session: Session, entity: number, listeners: Listener[]): Fault {
  const { inspector, player, components } = session
  const origin = add(player.body.feet, vector(0, AVATAR_HEIGHT / 2, 0))
  const filter = { mask: Layer.Pointer, predicate: (id: number) => id === entity }
  const nearest = inspector.world.findClosest(origin, Infinity, filter)?.position ?? origin
  const [away, fromCamera] = [origin, player.pointer(inspector).origin].map((from) =>
    distance(from, nearest)) as [number, number]
  const start = 'it listens by proximity, and'
  if (!listeners.some((listener) => reaches(listener, away, fromCamera))) {
    const message = `${start} ${whyOutOfReach(listeners, away, fromCamera)}`
    return { reason: 'out of reach', message }
  }
  const ray = { origin, direction: subtract(nearest, origin), maxDistance: away }
  const findings = away > 0 ? inspector.explain({ ...ray, mask: Layer.Pointer }) : []
  const hit = findings.find(({ verdict }) => verdict === 'hit')
  if (hit && hit.entity !== entity) {
    const message = `${start} ${components.describe(hit.entity, hit.meshName)} is in the way`
    return { reason: 'blocked', blockedBy: hit.entity, message }
  }
  const message = `${start} is not ahead of the player, or another is nearer or outranks it`
  return { reason: 'out of reach', message }
}

function whyNotListening(listeners: Listener[], action?: number): string {
  if (listeners.length === 0) {
    const rest = action === undefined ? '' : ", so only the scene's global input gets the press"
    return `it has no PointerEvents${rest}`
  }
  if (action === undefined) return 'its PointerEvents are only for proximity'
  const buttons = new Set(listeners.filter(isPress).map(({ action }) => action))
  if (buttons.size === 0) return 'its PointerEvents are only for entering and leaving'
  return `its PointerEvents are for ${[...buttons].map(nameOfAction).join(' and ')}`
}

function whyOutOfReach(listeners: Listener[], fromPlayer: number, fromCamera: number): string {
  const compare = (name: string, away: number, limits: (number | undefined)[]): string[] => {
    const limit = Math.max(...limits.filter((given) => given !== undefined))
    if (limit === -Infinity) return []
    return [`${metres(away)} from the ${name}, where it reaches ${metres(limit)}`]
  }
  return `it is ${[
    ...compare('player', fromPlayer, listeners.map((listener) => listener.fromPlayer)),
    ...compare('camera', fromCamera, listeners.map((listener) => listener.fromCamera))
  ].join(', and ')}`
}

function findFault(session: Session, entity: number, seen: Finding[], press?: Press): Fault | null {
  const all = listenersOf(session.components, entity)
  const forButton = all.filter((listener) => hears(listener, press?.action))
  const forEvent = forButton.filter(({ event }) => event === press?.event)
  const hearing = forEvent.length > 0 ? forEvent : forButton
  if (hearing.length > 0 && hearing.every(({ isProximity }) => isProximity)) {
    return findColliderFault(session, entity, []) ?? findProximityFault(session, entity, hearing)
  }
  const own = seen.filter((finding) => finding.entity === entity)
  const fault = findColliderFault(session, entity, own) ?? findSightFault(session, entity, seen)
  if (fault) return fault
  if (hearing.length === 0) {
    return { reason: 'not listening', message: whyNotListening(all, press?.action) }
  }

  const byCursor = hearing.filter(({ isProximity }) => !isProximity)
  const hit = seen.find(({ verdict }) => verdict === 'hit') as Finding
  const away = distance(hit.position, session.player.body.feet)
  if (byCursor.some((listener) => reaches(listener, away, hit.distance))) return null
  return { reason: 'out of reach', message: whyOutOfReach(byCursor, away, hit.distance) }
}

/** Nothing seems amiss, but the host has the last word on who took a press. */
function whyUntaken({ components }: Session, taker?: number): Fault {
  if (taker === undefined) return { reason: 'out of reach', message: 'it is just out of reach' }
  const message = `${components.describe(taker)} took the press, by proximity and priority`
  return { reason: 'blocked', blockedBy: taker, message }
}

function landedOn({ components }: Session, entity: number): Outcome {
  return { landed: true, entity, message: `it landed on ${components.describe(entity)}` }
}

/**
 * What the pointer comes to, as the last tick left the scene.
 * @param target Without one, it is meant for the first collider on the pointer's ray.
 * @param press None for a hover.
 */
export function judge(session: Session, target: number | undefined, press?: Press): Outcome {
  const { inspector, player, components, traffic } = session
  const taker = press && traffic.events.find((sent) => isPress(sent) && sent.entity !== 0)?.entity
  if (taker !== undefined && (target ?? taker) === taker) return landedOn(session, taker)
  const findings = inspector.explain({ ...player.pointer(inspector), mask: Layer.Pointer })
  const isMeant = ({ entity, verdict }: Finding): boolean =>
    verdict === 'hit' ||
    (verdict === 'masked' && entity !== null && listenersOf(components, entity).length > 0)
  const first = findings.find(isMeant)
  const entity = target ?? first?.entity ?? null
  if (entity === null) {
    return { landed: false, entity, reason: 'missed', message: 'missed: the pointer is on nothing' }
  }
  const fault = findFault(session, entity, findings, press) ?? (press && whyUntaken(session, taker))
  if (!fault) return landedOn(session, entity)
  const message = `${components.describe(entity)}: ${fault.reason}: ${fault.message}`
  return { landed: false, entity, ...fault, message }
}
