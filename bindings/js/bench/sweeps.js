// Races a character's sweeps through a level against jolt-physics and Rapier. Each peer sweeps at
// its one mesh directly, with no broad phase, and its arguments are made before it is timed.
import RAPIER from '@dimforge/rapier3d-simd-compat'
import initJolt from 'jolt-physics'
import { Shape, World } from 'rayprobe'
import { Vector3 } from 'three'
import { race } from './race.js'
import { sizedLevel, standingSweeps } from './workload.js'

const SWEEP_COUNT = 4096
const [RADIUS, HALF_CORE] = [0.4, 0.5]
const STRIDES = { step: { length: 0.15, rise: [-0.5, 0] }, far: { length: 10, rise: [-0.1, 0.5] } }

const eachSweep = (sweeps, sweep) => () => Float32Array.from(sweeps, sweep)

/** Jolt registers its casts only once it has a world, which is not otherwise used. */
async function startJolt() {
  const Jolt = await initJolt()
  const settings = new Jolt.JoltSettings()
  const [pairs, layers] = [
    new Jolt.ObjectLayerPairFilterTable(1), new Jolt.BroadPhaseLayerInterfaceTable(1, 1)
  ]
  settings.mObjectLayerPairFilter = pairs
  settings.mBroadPhaseLayerInterface = layers
  settings.mObjectVsBroadPhaseLayerFilter =
    new Jolt.ObjectVsBroadPhaseLayerFilterTable(layers, 1, pairs, 1)
  new Jolt.JoltInterface(settings)
  return Jolt
}

async function joltLevel({ vertices, indices }) {
  const Jolt = await startJolt()
  const settings = new Jolt.MeshShapeSettings()
  const [point, triangle] = [new Jolt.Float3(0, 0, 0), new Jolt.IndexedTriangle()]
  for (let i = 0; i < vertices.length; i += 3) {
    Object.assign(point, { x: vertices[i], y: vertices[i + 1], z: vertices[i + 2] })
    settings.mTriangleVertices.push_back(point)
  }
  for (let i = 0; i < indices.length; i += 3) {
    for (let k = 0; k < 3; k++) triangle.set_mIdx(k, indices[i + k])
    settings.mIndexedTriangles.push_back(triangle)
  }
  settings.Sanitize()
  const [one, zero] = [new Jolt.Vec3(1, 1, 1), new Jolt.RVec3(0, 0, 0)]
  const level = new Jolt.TransformedShape()
  level.mShape = settings.Create().Get()
  level.SetWorldTransform(zero, Jolt.Quat.prototype.sIdentity(), one)

  const rules = new Jolt.ShapeCastSettings()
  rules.mBackFaceModeTriangles = Jolt.EBackFaceMode_CollideWithBackFaces
  const closest = new Jolt.CastShapeClosestHitCollisionCollector()
  const filter = new Jolt.ShapeFilter()
  const shapes = {
    sphere: new Jolt.SphereShape(RADIUS),
    capsule: new Jolt.CapsuleShape(HALF_CORE, RADIUS),
    box: new Jolt.BoxShape(new Jolt.Vec3(RADIUS, RADIUS + HALF_CORE, RADIUS), 0)
  }
  return (kind, rays) => {
    const casts = rays.map(({ origin, direction, maxDistance }) => {
      const start = Jolt.RMat44.prototype.sTranslation(new Jolt.RVec3(...origin))
      const way = new Jolt.Vec3(...direction.clone().multiplyScalar(maxDistance))
      return new Jolt.RShapeCast(shapes[kind], one, start, way)
    })
    return eachSweep(casts, (cast, i) => {
      closest.Reset()
      level.CastShape(cast, rules, zero, closest, filter)
      return closest.HadHit() ? closest.mHit.mFraction * rays[i].maxDistance : Infinity
    })
  }
}

async function rapierLevel({ vertices, indices }) {
  await RAPIER.init()
  const world = new RAPIER.World({ x: 0, y: 0, z: 0 })
  const mesh = RAPIER.ColliderDesc.trimesh(vertices, Uint32Array.from(indices))
  const level = world.createCollider(mesh)
  const [still, unturned] = [new Vector3(), { x: 0, y: 0, z: 0, w: 1 }]
  const shapes = {
    sphere: new RAPIER.Ball(RADIUS),
    capsule: new RAPIER.Capsule(HALF_CORE, RADIUS),
    box: new RAPIER.Cuboid(RADIUS, RADIUS + HALF_CORE, RADIUS)
  }
  return (kind, rays) =>
    eachSweep(rays, ({ origin, direction, maxDistance }) => {
      const shape = shapes[kind]
      const hit = level.castShape(still, shape, origin, unturned, direction, 0, maxDistance, true)
      return hit?.time_of_impact ?? Infinity
    })
}

export async function raceSweeps(given) {
  const { geometry, mesh } = sizedLevel(given)
  const world = new World()
  world.add({ id: 1, shape: Shape.mesh(mesh) })
  const [jolt, rapier] = [await joltLevel(mesh), await rapierLevel(mesh)]
  const probes = {
    sphere: Shape.sphere({ radius: RADIUS }),
    capsule: Shape.capsule({ radius: RADIUS, height: 2 * HALF_CORE }),
    box: Shape.box({ size: [2 * RADIUS, 2 * (RADIUS + HALF_CORE), 2 * RADIUS] })
  }

  const table = {}
  for (const [kind, shape] of Object.entries(probes)) {
    const standing = {
      height: shape.info.bounds.max.y + 0.02,
      isFree: (position) => !world.overlapAny({ shape, position })
    }
    for (const [name, stride] of Object.entries(STRIDES)) {
      const rays = standingSweeps(geometry, SWEEP_COUNT, standing, stride)
      const peers = { Jolt: jolt(kind, rays), Rapier: rapier(kind, rays) }
      const batch = {
        origins: Float32Array.from(rays.flatMap((ray) => [...ray.origin])),
        directions: Float32Array.from(rays.flatMap((ray) => [...ray.direction])),
        maxDistance: stride.length
      }
      let hits
      const ways = {
        'one a call': eachSweep(rays, (ray) => world.sweep(shape, ray)?.distance ?? Infinity),
        'in a batch': () => (hits = world.sweepBatch(shape, batch, {}, hits)).distances
      }
      for (const [way, ours] of Object.entries(ways)) {
        table[`${kind}, ${name}, ${way}`] = race(ours, peers, () => 0.01)
      }
    }
  }
  return table
}
