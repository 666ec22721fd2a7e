// Says what a click or a hover came to, and if it did nothing, why.
import type { Finding } from '../inspector.js'
import { hears, isPress, type Listener, listenersOf, reaches } from './listeners.js'
import { ANY_BUTTON, Layer, nameOfAction } from './protocol.js'
import type { Session } from './session.js'
import { distance, metres } from './vectors.js'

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

function findColliderFault(session: Session, entity: number, findings: Finding[]): Fault | null {
  const { inspector, components } = session
  const masks = inspector.keysOf(entity).map((key) => inspector.world.get(key).layers)
  if (masks.length === 0) return { reason: 'no collider', message: whyNoCollider(session, entity) }
  const own = findings.filter((finding) => finding.entity === entity)
  const pointed = own.length > 0 ? own.map(({ layers }) => layers) : masks
  if (pointed.every((layers) => !(layers & Layer.Pointer))) {
    const mask = pointed.reduce((all, layers) => (all | layers) >>> 0)
    const advice = components.peek(entity, 'GltfContainer')
      ? "its GltfContainer's visibleMeshesCollisionMask or invisibleMeshesCollisionMask"
      : "its MeshCollider's collisionMask"
    return { reason: 'wrong layer', message: `its mask is ${mask}; add CL_POINTER to ${advice}` }
  }
  const hit = findings.find(({ verdict }) => verdict === 'hit')
  if (hit?.entity === entity) return null
  const verdicts = own.map(({ verdict }) => verdict)
  if (hit && verdicts.includes('hit')) {
    const blocker = components.describe(hit.entity, hit.meshName)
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

function whyNotListening(listeners: Listener[]): string {
  if (listeners.length === 0) return 'it has no PointerEvents'
  const buttons = new Set(listeners.filter(isPress).map(({ action }) => action))
  if (buttons.size === 0) return 'its PointerEvents are for no button'
  if (buttons.has(ANY_BUTTON)) return 'its PointerEvents are only for proximity'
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

function findFault(
  session: Session,
  entity: number,
  seen: Finding[],
  action?: number
): Fault | null {
  const all = listenersOf(session.components, entity)
  const hearing = all.filter((listener) => hears(listener, action))
  if (hearing.length > 0 && hearing.every(({ isProximity }) => isProximity)) {
    const limit = Math.max(...hearing.map(({ fromPlayer = 0 }) => fromPlayer))
    const message =
      `it listens by proximity, so it must be ahead of the player, within ${metres(limit)}, ` +
      'in plain sight, and not outranked by another'
    return { reason: 'out of reach', message }
  }
  const fault = findColliderFault(session, entity, seen)
  if (fault) return fault
  if (hearing.length === 0) return { reason: 'not listening', message: whyNotListening(all) }

  const byCursor = hearing.filter(({ isProximity }) => !isProximity)
  const hit = seen.find(({ verdict }) => verdict === 'hit') as Finding
  const away = distance(hit.position, session.player.body.feet)
  if (byCursor.some((listener) => reaches(listener, away, hit.distance))) return null
  return { reason: 'out of reach', message: whyOutOfReach(byCursor, away, hit.distance) }
}

export function landedOn({ components }: Session, entity: number): Outcome {
  return { landed: true, entity, message: `it landed on ${components.describe(entity)}` }
}

/**
 * What the pointer comes to, as the last tick left the scene.
 * @param target Without one, it is meant for the first collider on the pointer's ray.
 * @param action The button that is pressed, or none for a hover.
 */
export function judge(session: Session, target: number | undefined, action?: number): Outcome {
  const { inspector, player, components } = session
  const findings = inspector.explain({ ...player.pointer(inspector), mask: Layer.Pointer })
  const isMeant = ({ entity, verdict }: Finding): boolean =>
    verdict === 'hit' ||
    (verdict === 'masked' && entity !== null && listenersOf(components, entity).length > 0)
  const first = findings.find(isMeant)
  const entity = target ?? first?.entity ?? null
  if (entity === null) {
    return { landed: false, entity, reason: 'missed', message: 'missed: the pointer is on nothing' }
  }
  const fault = findFault(session, entity, findings, action)
  if (!fault) return landedOn(session, entity)
  const message = `${components.describe(entity)}: ${fault.reason}: ${fault.message}`
  return { landed: false, entity, ...fault, message }
}
