// Chooses the point of an entity that a person would aim at.
import type { Key, World } from '../../index.js'
import type { Vector3 } from '../inputs.js'
import { type Listener, reaches } from './listeners.js'
import { Layer } from './protocol.js'
import type { Session } from './session.js'
import { add, distance, length, scale, subtract, transform, vector } from './vectors.js'

interface Aim {
  point: Vector3
  /** The collider that it is on, if there is one. */
  key?: Key
}

const SHARES = [0.5, 0.3, 0.7, 0.1, 0.9]
const MOST_PARTS = 32 // The nearest ones, of a model.
const MIDDLE = vector(0.5, 0.5, 0.5)
/** From the middle outwards. */
const GRID = SHARES.flatMap((x) => SHARES.flatMap((y) => SHARES.map((z) => vector(x, y, z))))
  .sort((a, b) => distance(a, MIDDLE) - distance(b, MIDDLE))

/** What goes farther than this in a tick, in metres, was put there and is not on its way. */
export const LONGEST_MOVE = 2

/** Points of a collider's box, each given by shares of its sides. */
function pointsIn(world: World, key: Key, shares: Vector3[]): Vector3[] {
  const shape = world.getShape(key)
  const { min, max } = shape.info.bounds
  shape.dispose()
  const [size, { matrix }] = [subtract(max, min), world.get(key)]
  return shares
    .map(({ x, y, z }) => add(min, vector(x * size.x, y * size.y, z * size.z)))
    .map((point) => transform(point, matrix))
}

export const middleOf = (world: World, key: Key): Vector3 =>
  pointsIn(world, key, [MIDDLE])[0] as Vector3

/** They are a little way inside its box. */
export const cornersOf = (world: World, key: Key): Vector3[] => pointsIn(world, key, GRID.slice(-8))

/** The grid alone would pass through a frame or a railing, so its surface is tried too. */
function* candidatesOn(world: World, key: Key, feet: Vector3): Generator<Vector3> {
  const predicate = (id: number, part: number): boolean => id === key.id && part === key.part
  const [grid, middle] = [pointsIn(world, key, GRID), middleOf(world, key)]
  yield* grid
  for (const point of [feet, ...grid]) {
    const onSurface = world.findClosest(point, Infinity, { predicate })?.position
    // A little way in, since a ray at an outline may miss.
    if (onSurface) yield add(onSurface, scale(subtract(middle, onSurface), 0.01))
    if (onSurface) yield add(onSurface, scale(subtract(onSurface, point), 0.01))
  }
}

function* candidates(world: World, keys: Key[], feet: Vector3): Generator<Aim> {
  for (const key of keys) for (const point of candidatesOn(world, key, feet)) yield { point, key }
}

/**
 * The middle of an entity or, failing that, another point that is in view and in reach of one of
 * `listeners`. If there is none, it is the point that best shows why.
 * @param lead Where a point will be by the next tick, which must be in view too.
 */
function findAim(
  session: Session,
  entity: number,
  listeners: Listener[],
  lead: (aim: Aim) => Vector3
): Aim | undefined {
  const { inspector, player } = session
  const { world } = inspector
  const [{ origin }, { feet }] = [player.pointer(inspector), player.body]
  const all = inspector.keysOf(entity)
  const clickable = all.filter((key) => world.get(key).layers & Layer.Pointer)
  const keys = (clickable.length > 0 ? clickable : all)
    .map((key) => ({ key, away: distance(middleOf(world, key), origin) }))
    .sort((a, b) => a.away - b.away)
    .slice(0, MOST_PARTS)
    .map(({ key }) => key)

  const filter = { mask: Layer.Pointer, cullBackFaces: true }
  let inView: { aim: Aim; away: number } | undefined
  let onIt: Aim | undefined
  for (const aim of candidates(world, keys, feet)) {
    const direction = subtract(aim.point, origin)
    if (length(direction) === 0) continue
    const ray = { origin, direction }
    if (!onIt && world.castAny(ray, { predicate: (id) => id === keys[0]?.id })) onIt = aim
    const hit = world.cast(ray, filter)
    if (!hit || inspector.ownerOf(hit).entity !== entity) continue
    const next = lead(aim)
    const ahead = { origin, direction: subtract(next, origin), maxDistance: hit.distance }
    const others = { ...filter, predicate: (id: number) => id !== hit.id }
    if (next !== aim.point && world.castAny(ahead, others)) continue
    const away = distance(hit.position, feet)
    const isReached = (listener: Listener): boolean => reaches(listener, away, hit.distance)
    if (listeners.length === 0 || listeners.some(isReached)) return aim
    if (!inView || away < inView.away) inView = { aim, away }
  }
  const point = inspector.placeOf(entity)?.position
  return inView?.aim ?? onIt ?? (point && { point })
}

export function nowhere({ components }: Session, entity: number): Error {
  return new Error(`${components.describe(entity)} is nowhere: it has no Transform or collider`)
}

/**
 * Returns a function to call before each tick, which gives the point to aim at. The entity moves
 * before the pointer's ray is cast, so the point leads it by as much as it moved in the last tick.
 */
export function track(session: Session, entity: number, listeners: Listener[]): () => Vector3 {
  const { inspector } = session
  const place = inspector.placeOf(entity)
  if (!place) throw nowhere(session, entity)
  let point = place.position
  let before = new Map<Key['part'], Vector3>()
  return () => {
    const { world } = inspector
    const now = new Map(inspector.keysOf(entity).map((key) => [key.part, middleOf(world, key)]))
    function lead({ point, key }: Aim): Vector3 {
      const [from, to] = [before, now].map((middles) => key && middles.get(key.part))
      const move = from && to && subtract(to, from)
      return move && length(move) > 0 && length(move) <= LONGEST_MOVE ? add(point, move) : point
    }
    const aim = findAim(session, entity, listeners, lead)
    if (aim) point = lead(aim) // Otherwise it has been deleted.
    before = now
    return point
  }
}
