// Walks the player in a straight line, and says how that ended.
import type { Vector3 } from '../inputs.js'
import { LONGEST_MOVE, middleOf, nowhere } from './aim.js'
import { GROUND } from './body.js'
import { MAX_TICKS, type Session } from './session.js'
import { distance, length, level, metres, showPoint, subtract } from './vectors.js'

export interface Walk {
  arrived: boolean
  /** Of the feet. */
  position: Vector3
  /** Why it did not arrive. */
  reason?: 'blocked' | 'held still' | 'teleported' | 'too far'
  /** The entity in the way, when it is 'blocked'. */
  blockedBy?: number | null
  /** All that, in words. */
  message: string
}

const NEAR_ENOUGH = 0.005
const PATIENCE = 60 // Ticks with no headway, in which a door may yet open.

type Stop = Pick<Walk, 'reason' | 'blockedBy' | 'message'>

function whyStuck({ player, inspector, components }: Session, isMoving: boolean): Stop {
  if (player.locomotion.speed === 0) {
    return { reason: 'held still', message: "the scene's InputModifier or speeds forbid it" }
  }
  const { obstacle } = player.body
  if (isMoving && (!obstacle || obstacle.id === player.body.ground?.id)) {
    return { reason: 'too far', message: 'the target gets away as fast as the player follows' }
  }
  if (!obstacle || obstacle.id === GROUND) return { reason: 'blocked', message: 'it is stuck' }
  const { entity, meshName } = inspector.ownerOf(obstacle)
  const message = `${components.describe(entity, meshName)} is in the way`
  return { reason: 'blocked', blockedBy: entity, message }
}

/** Where an entity's collider or, with none, the entity itself is now. */
function whereIs({ inspector }: Session, entity: number): Vector3 | undefined {
  const keys = inspector.keysOf(entity)
  if (keys.length === 1 && keys[0]) return middleOf(inspector.world, keys[0])
  return inspector.placeOf(entity)?.position
}

async function follow(
  session: Session,
  target: Vector3 | number,
  within: number,
  step: () => Promise<void>
): Promise<Stop | null> {
  const { player, inspector } = session
  const locate = (): Vector3 | undefined =>
    typeof target === 'number' ? whereIs(session, target) : target
  player.goal = locate()
  if (!player.goal) throw nowhere(session, target as number)
  let [nearest, waited] = [Infinity, 0]
  for (let tick = 0; tick < 10 * MAX_TICKS; tick++) {
    const goal: Vector3 | undefined = player.goal
    if (!goal) return { reason: 'teleported', message: 'the scene moved the player' }
    const left = length(level(subtract(goal, player.body.feet)))
    const { obstacle } = player.body
    const isTouching = tick > 0 && obstacle && inspector.ownerOf(obstacle).entity === target
    if (left <= within + NEAR_ENOUGH || isTouching) return null
    // A pickup that is deleted, or put away elsewhere, is not followed.
    const now: Vector3 = locate() ?? goal
    const moved = distance(now, goal)
    if (moved <= LONGEST_MOVE) player.goal = now
    if (left < nearest - NEAR_ENOUGH) [nearest, waited] = [left, 0]
    else if (++waited > PATIENCE) return whyStuck(session, moved > 0 && moved <= LONGEST_MOVE)
    await step()
  }
  return { reason: 'too far', message: `it was still ${metres(nearest)} away after 20 minutes` }
}

/** It arrives above or below the point too, and at an entity once it touches it. */
export async function walk(
  session: Session,
  target: Vector3 | number,
  within: number,
  step: () => Promise<void>
): Promise<Walk> {
  const { player } = session
  const stop = await follow(session, target, within, step).finally(() => (player.goal = undefined))
  await step()
  const position = player.body.feet
  const where = showPoint(position)
  if (!stop) return { arrived: true, position, message: `arrived at ${where}` }
  const message = `${stop.reason} at ${where}: ${stop.message}`
  return { arrived: false, position, ...stop, message }
}
