// The protocol's numbers that the runner uses.

export enum Reserved {
  Player = 1,
  Camera = 2
}

export enum Layer {
  Pointer = 1,
  Physics = 2
}

export enum ComponentId {
  PointerEventsResult = 1063,
  Raycast = 1067,
  RaycastResult = 1068,
  AvatarBase = 1087,
  PlayerIdentityData = 1089
}

export enum PointerEvent {
  Up = 0,
  Down = 1
}

/** By InputAction. */
const BUTTONS = [
  'pointer', 'primary', 'secondary', 'any', 'forward', 'backward', 'right', 'left', 'jump', 'walk',
  'action3', 'action4', 'action5', 'action6', 'modifier'
] as const

export type ButtonName = Exclude<(typeof BUTTONS)[number], 'any'>
/** A name, or an InputAction's number. */
export type Button = ButtonName | number

export const ANY_BUTTON = BUTTONS.indexOf('any')

export function actionOf(button: Button): number {
  const action = typeof button === 'number' ? button : BUTTONS.indexOf(button)
  if (action !== ANY_BUTTON && action in BUTTONS) return action
  const names = BUTTONS.filter((name) => name !== 'any').join(', ')
  throw new RangeError(`there is no button ${JSON.stringify(button)}; there are ${names}`)
}

export const nameOfAction = (action: number): string => BUTTONS[action] ?? String(action)
