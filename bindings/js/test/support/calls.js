// One valid call of everything in the API, for tests that spoil each in turn.
import * as rayprobe from 'rayprobe'

const { Boom, Camera, Grab, History, Shape, Tracer, World } = rayprobe

export function makeObjects() {
  const shape = Shape.sphere({ radius: 1 })
  const mesh = Shape.mesh({ vertices: [0, 0, 0, 1, 0, 0, 0, 1, 0] })
  const world = new World()
  world.addBatch([{ id: 1, shape, position: [0, 0, 2] }, { id: 2, shape: mesh }])
  const history = new History(world)
  history.record(0)
  const getProp = () => ({ position: [0, 0, 2], velocity: [0, 0, 0], shape })
  return {
    shape, mesh, world, history,
    snapshot: world.snapshot(),
    grab: new Grab({ world, getProp, setVelocity() {} }),
    boom: new Boom(),
    tracer: new Tracer([{ shape }])
  }
}

/** Each is the object or class that is called, the method or `new`, and the arguments. */
export function listCalls({ shape, mesh, world, history, snapshot, grab, boom, tracer }) {
  const [point, way] = [[0, 0, 0], [0, 0, 1]]
  const ray = { origin: point, direction: way, minDistance: 0, maxDistance: 9, ignoreId: 5 }
  const rays = { origins: point, directions: [0, 0, 1, 0, 1, 0], mask: [1, 1], maxDistance: 9 }
  const options = { mask: 1, ignoredIds: [7], inside: 'exit', predicate: () => true }
  const transform = { position: way, rotation: [0, 0, 0, 1], scale: 2 }
  const probe = { shape, ...transform }
  const triangle = { vertices: [0, 0, 0, 2, 0, 0, 0, 2, 0], stride: 3, indices: [0, 1, 2] }
  const viewport = { width: 4, height: 4 }
  const lens = { viewport, eye: point, target: way, fovDegrees: 60, nearDepth: 0.1 }
  const camera = Camera.lookAt(lens)
  const identity = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]
  const holder = { id: 9, center: point, radius: 0.3, height: 1 }
  const view = { eye: point, forward: way, holder }
  const lights = [{ type: 'spot', position: point, direction: way, halfAngleDegrees: 9 }]
  const frame = { eye: [0, 0, 3], target: point, ...viewport, lights, samplesPerAxis: 1 }
  const surfaces = [{ firstTriangle: 0, triangleCount: 1, color: way }]
  const each = (target, names, ...args) => names.split(' ').map((name) => [target, name, ...args])

  const queries = [world, snapshot].flatMap((it) => [
    ...each(it, 'cast castAny castAll castThrough', ray, options),
    ...each(it, 'castBatch castAnyBatch castAllBatch', rays, options),
    ...each(it, 'sweep sweepAny sweepAll', { ...probe, gap: 0.1 }, ray, options),
    ...each(it, 'pick pickAll', camera, [2, 2], options),
    ...each(it, 'has get getShape', { id: 1, part: 0 }),
    [it, 'keys'],
    ...each(it, 'overlap overlapAny overlapTriangles', probe, options),
    [it, 'sweepBatch', probe, rays, options],
    [it, 'findContacts', probe, 1, options],
    [it, 'findClosestBatch', point, 9, options],
    [it, 'surfaceNormal', ray, { position: point, normal: way, distance: 1 }, options],
    ...each(it, 'findContaining contains signedDistance', point, options),
    ...each(it, 'containsBatch signedDistanceBatch', point, options),
    [it, 'findClosest', point, 9, options],
    [it, 'pickTriangles', camera, { points: [[0, 0], [4, 0], [4, 4]], byCentroid: true }, options],
    [it, 'pickTriangles', camera, { points: [0, 0, 4, 0, 4, 4], whollyInside: true }],
    [it, 'pickMarquee', camera, { from: [0, 0], to: [4, 4] }, options]
  ])
  return [
    ...queries,
    ...each(Shape, 'box wedge cornerWedge', { size: [1, 1, 1] }),
    ...each(Shape, 'capsule cylinder cone', { radius: 1, height: 1 }),
    [Shape, 'sphere', { radius: 1 }],
    [Shape, 'hull', { points: [0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1] }],
    [Shape, 'convex', { support: (direction) => direction }],
    [Shape, 'mesh', triangle],
    [mesh, 'refit', triangle],
    [mesh, 'getTriangles'],
    [mesh, 'save'],
    [Shape, 'load', mesh.save()],
    [shape, 'getSupport', way],
    [world, 'add', { id: 3, part: 1, layers: 1, ...probe }],
    [world, 'addBatch', [{ id: 3, shape, matrix: identity }]],
    ...each(world, 'move teleport', 1, transform),
    [world, 'moveBatch', { ids: [1], parts: [0], positions: way, teleports: [1] }],
    [world, 'setShape', 1, mesh],
    [world, 'setLayers', 1, 2],
    ...each(world, 'remove removeId', 1),
    [world, 'removeBatch', [1, { id: 2 }]],
    ...each(world, 'optimize snapshot'),
    [History, 'new', world, { maxTicks: 2, maxMemory: 1000 }],
    [history, 'record', 1],
    [history, 'clear'],
    [history, 'snapshot', 0],
    ...each(history, 'cast castThrough', 0, ray, options),
    [history, 'sweep', 0, probe, ray, options],
    ...each(history, 'castBatch castAnyBatch', [0, 0], rays, options),
    [Camera, 'lookAt', lens],
    [Camera, 'fromMatrices', { viewport, view: identity, projection: identity }],
    [camera, 'ray', [1, 1]],
    [camera, 'toWorld', [1, 1], 2],
    [camera, 'toScreen', way],
    ...each(camera, 'dragOnPlane dragAlongAxis', [1, 1], way, [1, 0, 1]),
    [Grab, 'new', { world, reach: 1, getProp() {}, setVelocity() {} }],
    [grab, 'press', view, 'key'],
    [grab, 'tick', view, 0.1],
    [grab, 'drop'],
    [grab, 'ignores', 1, 9],
    ...each(grab, 'findTarget holdPoint', view),
    [Boom, 'new', { distance: 2, mask: 1 }],
    [boom, 'place', world, holder, way, { ignoredIds: [1] }],
    [Tracer, 'new', [{ ...probe, shape: mesh, id: 1, material: { albedo: way }, surfaces }]],
    [tracer, 'pack', { tolerance: 0.1 }],
    [tracer, 'packFrame', frame],
    [tracer, 'render', frame, { x: 0, y: 0, width: 1, height: 1 }],
    [rayprobe, 'holderExit', holder, point, way, 3],
    [rayprobe, 'clipToBounds', ray, { min: point, max: way }],
    [rayprobe, 'clipToBox', ray, { size: way, ...transform }]
  ]
}

/** Makes a call, and disposes what it returns. */
export function perform([target, name, ...args]) {
  const result = name === 'new' ? new target(...args) : target[name](...args)
  result?.dispose?.()
}
