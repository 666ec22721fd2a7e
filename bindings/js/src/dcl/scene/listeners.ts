// What an entity's PointerEvents listen for, and how far they reach.
import type { Components } from './components.js'
import { ANY_BUTTON, PointerEvent } from './protocol.js'

interface Entry {
  eventType: number
  interactionType?: number
  eventInfo?: Partial<
    Record<'button' | 'maxDistance' | 'maxPlayerDistance' | 'maxCameraDistance', number>
  >
}

export interface Listener {
  event: number
  action: number
  isProximity: boolean
  /** One that is left out lets nothing pass. */
  fromPlayer?: number
  fromCamera?: number
}

const DEFAULT_REACH = 10

function listenerOf({ eventType, interactionType, eventInfo = {} }: Entry): Listener {
  const { button = ANY_BUTTON, maxDistance, maxPlayerDistance, maxCameraDistance } = eventInfo
  const given = [maxDistance, maxPlayerDistance].filter((limit) => limit !== undefined)
  const fallback = maxCameraDistance === undefined ? DEFAULT_REACH : undefined
  return {
    event: eventType,
    action: button,
    isProximity: interactionType === 1,
    fromPlayer: given.length > 0 ? Math.max(...given) : fallback,
    fromCamera: maxCameraDistance
  }
}

export function listenersOf(components: Components, entity: number): Listener[] {
  const events = components.peek<{ pointerEvents: Entry[] }>(entity, 'PointerEvents')
  return events?.pointerEvents.map(listenerOf) ?? []
}

export const isPress = ({ event }: { event: number }): boolean =>
  event === PointerEvent.Down || event === PointerEvent.Up

/** @param action The button that is pressed, or none for a hover, which any listener shows. */
export function hears(listener: Listener, action?: number): boolean {
  if (action === undefined) return !listener.isProximity
  return isPress(listener) && (listener.action === action || listener.action === ANY_BUTTON)
}

export function reaches(listener: Listener, fromPlayer: number, fromCamera: number): boolean {
  return fromPlayer <= (listener.fromPlayer ?? -1) || fromCamera <= (listener.fromCamera ?? -1)
}
