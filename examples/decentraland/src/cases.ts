// Eight cases that Decentraland's own test scenes check in every renderer.
import { engine, EngineInfo, MeshCollider, RaycastQueryType, Transform } from '@dcl/sdk/ecs'
import { Quaternion, Vector3 } from '@dcl/sdk/math'
import { assertEquals } from '@dcl/sdk/testing/assert'
import { box, cast, entitiesHit, local, place, staged, v } from './stage'

const yaw = (degrees: number): Quaternion => Quaternion.fromEulerDegrees(0, degrees, 0)

staged('1: masks, query types and the turn of the caster decide the hits', function* () {
  const caster = place(v(1, 1, 1))
  const [near, far] = [box(v(4, 1, 1), 1), box(v(6, 1, 1), 2)]
  const ray = { direction: local(v(1, 0, 0)), collisionMask: 1 }
  assertEquals(entitiesHit(yield* cast(caster, ray)), [near])
  MeshCollider.setBox(far, 1)
  assertEquals(entitiesHit(yield* cast(caster, ray)), [near, far])
  const first = { ...ray, queryType: RaycastQueryType.RQT_HIT_FIRST }
  assertEquals(entitiesHit(yield* cast(caster, first)), [near])
  Transform.getMutable(caster).rotation = yaw(-90)
  assertEquals(entitiesHit(yield* cast(caster, ray)), [])
})

staged('2: a full mask sees every layer', function* () {
  const caster = place(v(1, 1, 1), { rotation: yaw(-90) })
  const boxes = [box(v(1, 1, 4), 1), box(v(1, 1, 6), 2)]
  const result = yield* cast(caster, { direction: local(v(1, 0, 0)), collisionMask: 0xffffffff })
  assertEquals(entitiesHit(result), boxes)
})

staged('3: a global target gives a unit direction, and the timestamp comes back', function* () {
  const direction = { $case: 'globalTarget', globalTarget: v(0, 10, 0) } as const
  const result = yield* cast(place(v(1, 1, 1)), { direction, timestamp: 37 })
  assertEquals(result.direction, Vector3.normalize(v(-1, 9, -1)))
  assertEquals(result.timestamp, 37)
})

staged('4: a ray aims at a target entity', function* () {
  const direction = { $case: 'targetEntity', targetEntity: place(v(0, 10, 10)) } as const
  assertEquals((yield* cast(place(v(0, 10, 0)), { direction })).direction, v(0, 0, 1))
})

staged('5: a global direction ignores the turn of the caster', function* () {
  const caster = place(v(1, 1, 1), { rotation: Quaternion.fromEulerDegrees(45, 45, 45) })
  const direction = { $case: 'globalDirection', globalDirection: v(0, -1, 0) } as const
  assertEquals((yield* cast(caster, { direction })).direction, v(0, -1, 0))
})

staged('6: the origin follows the parent', function* () {
  const child = place(v(10, 0, 10), { parent: place(v(10, 0, 10)) })
  assertEquals((yield* cast(child, { direction: local(v(0, 0, 1)) })).globalOrigin, v(20, 0, 20))
})

staged('7: the scale of a parent moves the origin and its offset', function* () {
  const parent = place(v(10, 0, 10), { scale: v(0.5, 0.5, 0.5) })
  const child = place(v(10, 0, 10), { parent, rotation: yaw(90) })
  const direction = local(v(0, 0, 1))
  const result = yield* cast(child, { direction })
  assertEquals(result.globalOrigin, v(15, 0, 15))
  assertEquals(result.direction, v(1, 0, 0))
  const offset = yield* cast(child, { direction, originOffset: v(0, 0, 1) })
  assertEquals(offset.globalOrigin, v(15.5, 0, 15))
})

staged('8: a result is from the tick after the one that asked', function* () {
  const asked = EngineInfo.get(engine.RootEntity).tickNumber
  assertEquals((yield* cast(place(v(1, 1, 1)), {})).tickNumber, asked + 1)
})
