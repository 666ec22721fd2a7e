// Chooses the point of an entity that a person would aim at.
import type { Key, World } from '../../index.js'
import type { Vector3 } from '../inputs.js'
import { type Listener, reaches } from './listeners.js'
import { Layer } from './protocol.js'
import type { Session } from './session.js'
import { add, distance, length, scale, subtract, transform, vector } from './vectors.js'

const SHARES = [0.5, 0.3, 0.7, 0.1, 0.9]
const MOST_PARTS = 32 // The nearest ones, of a model.

/** A grid through a collider's box, from the middle outwards. */
export function pointsIn(world: World, key: Key): [Vector3, ...Vector3[]] {
  const shape = world.getShape(key)
  const { min, max } = shape.info.bounds
  shape.dispose()
  const [size, { matrix }] = [subtract(max, min), world.get(key)]
  const grid = SHARES.flatMap((x) => SHARES.flatMap((y) => SHARES.map((z) => vector(x, y, z))))
  const middle = vector(0.5, 0.5, 0.5)
  return grid
    .sort((a, b) => distance(a, middle) - distance(b, middle))
    .map(({ x, y, z }) => add(min, vector(x * size.x, y * size.y, z * size.z)))
    .map((point) => transform(point, matrix)) as [Vector3, ...Vector3[]]
}

/** The grid alone would pass through a frame or a railing, so its surface is tried too. */
function* candidatesOn(world: World, key: Key, feet: Vector3): Generator<Vector3> {
  const predicate = (id: number, part: number): boolean => id === key.id && part === key.part
  const grid = pointsIn(world, key)
  yield* grid
  for (const point of [feet, ...grid]) {
    const onSurface = world.findClosest(point, Infinity, { predicate })?.position
    // A little way in, since a ray at an outline may miss.
    if (onSurface) yield add(onSurface, scale(subtract(grid[0], onSurface), 0.01))
    if (onSurface) yield add(onSurface, scale(subtract(onSurface, point), 0.01))
  }
}

/**
 * The middle of an entity or, failing that, another point that is in view and in reach of one of
 * `listeners`. If there is none, it is the point that best shows why.
 */
export function findAim(session: Session, entity: number, listeners: Listener[]): Vector3 {
  const { inspector, player, components } = session
  const { world } = inspector
  const [{ origin }, { feet }] = [player.pointer(inspector), player.body]
  const all = inspector.keysOf(entity)
  const clickable = all.filter((key) => world.get(key).layers & Layer.Pointer)
  const keys = (clickable.length > 0 ? clickable : all)
    .map((key) => ({ key, away: distance(pointsIn(world, key)[0], origin) }))
    .sort((a, b) => a.away - b.away)
    .slice(0, MOST_PARTS)

  let inView: { point: Vector3; away: number } | undefined
  let onIt: Vector3 | undefined
  for (const point of keys.flatMap(({ key }) => [...candidatesOn(world, key, feet)])) {
    const direction = subtract(point, origin)
    if (length(direction) === 0) continue
    const ray = { origin, direction }
    if (!onIt && world.castAny(ray, { predicate: (id) => id === keys[0]?.key.id })) onIt = point
    const hit = world.cast(ray, { mask: Layer.Pointer, cullBackFaces: true })
    if (!hit || inspector.ownerOf(hit).entity !== entity) continue
    const away = distance(hit.position, feet)
    const isReached = (listener: Listener): boolean => reaches(listener, away, hit.distance)
    if (listeners.length === 0 || listeners.some(isReached)) return point
    if (!inView || away < inView.away) inView = { point, away }
  }
  const point = inView?.point ?? onIt ?? inspector.placeOf(entity)?.position
  if (point) return point
  throw new Error(`${components.describe(entity)} is nowhere: it has no Transform or collider`)
}
