// The guest who visits a scene under test: who they are, and where they stand and look.
import type { Host } from '../host.js'
import type { Quaternion, Vector3 } from '../inputs.js'
import { putMessage } from './messages.js'

export const GUEST = {
  userId: '0x0000000000000000000000000000000000000001',
  displayName: 'Guest',
  hasConnectedWeb3: false,
  version: 1
}

const PLAYER_ENTITY = 1
const AVATAR_BASE = 1087
const PLAYER_IDENTITY_DATA = 1089
const EYE_HEIGHT = 1.6

// These are protocol buffers' fields, for numbers under 16 and texts under 128 bytes.
const textField = (field: number, text: string): number[] => [
  (field << 3) | 2,
  Buffer.byteLength(text),
  ...Buffer.from(text)
]
const trueField = (field: number): number[] => [field << 3, 1]

/** The components that the SDK's `getPlayer` and `onEnterScene` read. */
export function guestComponents(): Uint8Array {
  const identity = [...textField(1, GUEST.userId), ...trueField(3)]
  return Uint8Array.from([
    ...putMessage(PLAYER_ENTITY, PLAYER_IDENTITY_DATA, identity),
    ...putMessage(PLAYER_ENTITY, AVATAR_BASE, textField(5, GUEST.displayName))
  ])
}

/** The rotation, with no roll, that turns +Z from one point towards another. */
function facing(from: Vector3, to: Vector3): Quaternion {
  const [x, y, z] = [to.x - from.x, to.y - from.y, to.z - from.z]
  const halfYaw = Math.atan2(x, z) / 2
  const halfPitch = Math.atan2(-y, Math.hypot(x, z)) / 2
  return {
    x: Math.cos(halfYaw) * Math.sin(halfPitch),
    y: Math.sin(halfYaw) * Math.cos(halfPitch),
    z: -Math.sin(halfYaw) * Math.sin(halfPitch),
    w: Math.cos(halfYaw) * Math.cos(halfPitch)
  }
}

/** Puts the player's feet at `position`, and the camera at the eyes. With no target, none turns. */
export function placePlayer(
  host: Host,
  position: Vector3,
  cameraTarget?: Vector3,
  avatarTarget = cameraTarget
): void {
  const eyes = { x: position.x, y: position.y + EYE_HEIGHT, z: position.z }
  const rotation = avatarTarget && facing(position, { ...avatarTarget, y: position.y })
  host.setPlayer({ id: GUEST.userId, position, rotation })
  host.setCamera({ position: eyes, rotation: cameraTarget && facing(eyes, cameraTarget) })
}
