// Draws a scene's colliders, its player and its rays.
import { Camera, type Color, type Occluder, Tracer } from '../../index.js'
import type { Vector3 } from '../inputs.js'
import { cornersOf } from './aim.js'
import { GROUND } from './body.js'
import { Layer, Reserved } from './protocol.js'
import type { Session } from './session.js'
import { type Ink, Sketch } from './sketch.js'
import { add, distance, pointOf, scale, vector, withLength } from './vectors.js'

export interface PictureOptions {
  /** Where it is seen from, and towards. By default it shows everything, from the south-west. */
  from?: Vector3
  to?: Vector3
  /** In pixels. Default 960 by 640. */
  width?: number
  height?: number
}

const FOV_DEGREES = 40
const OVERVIEW = vector(-0.35, 0.75, -0.8)
const LIGHTS = [
  { type: 'directional', direction: [-0.5, 1, -0.25], intensity: 0.5 },
  { type: 'directional', direction: [0.05, 1, 0.6], intensity: 0.15 },
  { type: 'directional', direction: [-1, 0.3, 0.3], intensity: 0.15 },
  { type: 'directional', direction: [0.6, 0.5, -1], intensity: 0.35 }
] as const
const LONGEST_RAY = 1000

const PAINT: Record<string, Color> = {
  ground: [0.2, 0.22, 0.2],
  player: [0.9, 0.2, 0.7],
  other: [0.55, 0.3, 0.9],
  [Layer.Pointer]: [0.08, 0.3, 1],
  [Layer.Physics]: [0.8, 0.8, 0.8],
  [Layer.Pointer | Layer.Physics]: [0.1, 0.7, 0.65]
}
const INK = {
  parcel: [20, 20, 20],
  trigger: [40, 255, 60],
  hit: [255, 30, 30],
  miss: [255, 215, 0],
  pointer: [255, 255, 255]
} satisfies Record<string, Ink>

function listOccluders({ inspector }: Session): Occluder[] {
  const { world } = inspector
  return world.keys().flatMap((key) => {
    const { layers, matrix } = world.get(key)
    if (layers === 0) return []
    const isPlayer = key.id !== GROUND && inspector.ownerOf(key).entity === Reserved.Player
    const paint = key.id === GROUND ? 'ground' : isPlayer ? 'player' : layers & 3 || 'other'
    return [{ shape: world.getShape(key), matrix, material: { albedo: PAINT[paint] } }]
  })
}

/** A ball around all that is on the scene's land, or around that land if nothing is. */
function findSubject(session: Session): { centre: Vector3; radius: number } {
  const { inspector, folder, player, traffic } = session
  const { world } = inspector
  const land = folder.parcels.flatMap((corner) => [corner, add(corner, vector(16, 0, 16))])
  const keys = world.keys().filter((key) => key.id !== GROUND && world.get(key).layers !== 0)
  const points = [
    ...keys.flatMap((key) => cornersOf(world, key)),
    ...traffic.rays.flatMap(({ origin, hits }) => [origin, ...hits]),
    player.body.feet
  ]
  const extreme = (of: Vector3[], pick: typeof Math.min): Vector3 =>
    of.reduce((a, b) => vector(pick(a.x, b.x), pick(a.y, b.y), pick(a.z, b.z)))
  const [landMin, landMax] = [extreme(land, Math.min), extreme(land, Math.max)]
  const roof = add(landMax, vector(0, distance(landMin, landMax), 0))
  const clamped = (point: Vector3): Vector3 =>
    extreme([landMin, extreme([roof, point], Math.min)], Math.max)
  const [min, max] = [clamped(extreme(points, Math.min)), clamped(extreme(points, Math.max))]
  return { centre: scale(add(min, max), 0.5), radius: distance(min, max) / 2 + 2 }
}

function drawRays(sketch: Sketch, { traffic, player, inspector }: Session): void {
  const pointer = player.pointer(inspector)
  const pointed = inspector.explain({ ...pointer, mask: Layer.Pointer })
  const end = pointed.find(({ verdict }) => verdict === 'hit')?.position
  sketch.line(pointer.origin, end ?? add(pointer.origin, scale(pointer.direction, 10)), INK.pointer)
  if (end) sketch.dot(end, INK.pointer)
  for (const { origin, direction, maxDistance, hits } of traffic.rays) {
    const reach = withLength(direction, Math.min(Math.max(maxDistance, 0), LONGEST_RAY))
    sketch.line(origin, hits.at(-1) ?? add(origin, reach), hits.length > 0 ? INK.hit : INK.miss)
    for (const hit of hits) sketch.dot(hit, INK.hit)
  }
}

function drawAreas(sketch: Sketch, { folder, components, inspector }: Session): void {
  for (const corner of folder.parcels) {
    sketch.loop([[0, 0], [16, 0], [16, 16], [0, 16]].map(([x = 0, z = 0]) =>
      add(corner, vector(x, 0, z))), INK.parcel)
  }
  for (const [entity, { mesh }] of components.peekAll<{ mesh?: number }>('TriggerArea')) {
    const matrix = inspector.placeOf(entity)?.matrix
    if (matrix) sketch[mesh === 1 ? 'ball' : 'box'](matrix, INK.trigger)
  }
}

/** Returns RGBA pixels. */
export function drawScene(
  session: Session,
  { from, to, width = 960, height = 640 }: PictureOptions
): { width: number; height: number; data: Buffer } {
  if (![width, height].every((size) => Number.isInteger(size) && size > 0)) {
    throw new RangeError(`a picture's size must be in whole pixels, not ${width} by ${height}`)
  }
  const { centre, radius } = findSubject(session)
  const target = to ? pointOf(to, 'to') : centre
  const halfAngle = Math.atan(Math.tan((FOV_DEGREES * Math.PI) / 360) * Math.min(width / height, 1))
  const back = withLength(OVERVIEW, (0.9 * radius) / Math.sin(halfAngle))
  const eye = from ? pointOf(from, 'from') : add(target, back)
  if (distance(eye, target) === 0) throw new RangeError('from and to must be different points')
  const isPlumb = eye.x === target.x && eye.z === target.z
  const view = { eye, target, up: isPlumb ? [0, 0, 1] : [0, 1, 0], fovDegrees: FOV_DEGREES }

  const occluders = listOccluders(session)
  const tracer = new Tracer(occluders)
  try {
    const frame = { width, height, lights: LIGHTS, ambient: [0.04, 0.04, 0.05], samplesPerAxis: 2 }
    const pixels = tracer.render({ ...view, ...frame, bias: 0.005, nearDistance: 0.05 })
    const camera = Camera.lookAt({ ...view, viewport: { width, height } })
    const sketch = new Sketch({ pixels, width, height, camera, eye }, session.inspector.world)
    drawAreas(sketch, session)
    drawRays(sketch, session)
    return { width, height, data: sketch.mirrored() }
  } finally {
    tracer.dispose()
    for (const { shape } of occluders) shape.dispose()
  }
}
