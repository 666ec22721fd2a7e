// The guest who visits a scene under test, and the realm that they are in.
import type { Realm } from '../inputs.js'
import { putMessage } from './messages.js'
import { ComponentId, Reserved } from './protocol.js'

export const GUEST = {
  userId: '0x0000000000000000000000000000000000000001',
  displayName: 'Guest',
  hasConnectedWeb3: false,
  version: 1
}

export const PREVIEW: Realm = {
  baseUrl: '',
  realmName: 'rayprobe',
  networkId: 0,
  commsAdapter: 'offline',
  isPreview: true
}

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
    ...putMessage(Reserved.Player, ComponentId.PlayerIdentityData, identity),
    ...putMessage(Reserved.Player, ComponentId.AvatarBase, textField(5, GUEST.displayName))
  ])
}
