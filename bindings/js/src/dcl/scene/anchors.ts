// Where AvatarAttach's anchors are on a figure that stands with its arms hanging.
import type { Avatar, Vector3 } from '../inputs.js'
import { add, NO_ROTATION, rotate, scale, vector } from './vectors.js'

export const AVATAR_HEIGHT = 1.6

const mirrored = ({ x, y, z }: Vector3): Vector3 => vector(-x, y, z)

// It faces +Z, so its right is +X.
const HAND = vector(0.25, 0.88, 0.03)
const ARM = [
  vector(0.06, 1.43, 0), // The shoulder, at the collarbone.
  vector(0.18, 1.4, 0),
  vector(0.23, 1.13, 0),
  vector(0.25, 0.78, 0.05) // The index finger.
]
const LEG = [
  vector(0.1, 0.9, 0),
  vector(0.1, 0.5, 0),
  vector(0.1, 0.09, 0),
  vector(0.1, 0.02, 0.12) // The toes.
]

/** By AvatarAnchorPointType. */
const ANCHORS = [
  vector(0, 0, 0),
  vector(0, 2, 0), // The name tag.
  mirrored(HAND),
  HAND,
  ...[1.6, 1.49, 1.05, 1.18, 1.31, 0.95].map((y) => vector(0, y, 0)), // Head, neck, spine, hip.
  ...ARM.map(mirrored),
  ...ARM,
  ...LEG.map(mirrored),
  ...LEG
]

/** Gives an avatar the anchors that it lacks, each turned as the avatar is. */
export function standing(avatar: Avatar): Avatar {
  const { position = vector(0, 0, 0), rotation = NO_ROTATION, height = AVATAR_HEIGHT } = avatar
  const anchors = ANCHORS.map((offset, i) => {
    const turned = rotate(scale(offset, height / AVATAR_HEIGHT), rotation)
    return avatar.anchors?.[i] ?? { position: add(position, turned), rotation }
  })
  return { ...avatar, position, rotation, anchors }
}
