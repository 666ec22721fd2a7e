// What the renderer moves or loads: tweens, models, the camera and the player.
import { ColliderLayer, EasingFunction, engine, Transform } from '@dcl/sdk/ecs'
import { GltfContainer, GltfContainerLoadingState, LoadingState } from '@dcl/sdk/ecs'
import { type PBTween, Tween, TweenSequence } from '@dcl/sdk/ecs'
import { Quaternion, Vector3 } from '@dcl/sdk/math'
import { getPlayer } from '@dcl/sdk/players'
import { assertEquals } from '@dcl/sdk/testing/assert'
import { movePlayerTo } from '~system/RestrictedActions'
import { box, cast, entitiesHit, local, place, staged, until, v } from './stage'

function slide(start: Vector3, end: Vector3): PBTween {
  const easingFunction = EasingFunction.EF_LINEAR
  return { mode: Tween.Mode.Move({ start, end }), duration: 200, easingFunction }
}

staged('a sequence of tweens carries a collider into a ray', function* () {
  const [start, corner, end] = [v(2, 1, 8), v(2, 5, 8), v(8, 5, 8)]
  const [caster, lift] = [place(v(8, 5, 1)), box(start)]
  Tween.create(lift, slide(start, corner))
  TweenSequence.create(lift, { sequence: [slide(corner, end)] })
  assertEquals(entitiesHit(yield* cast(caster, {})), [])
  yield* until(() => Vector3.equals(Transform.get(lift).position, corner), 'the first tween')
  yield* until(() => Vector3.equals(Transform.get(lift).position, end), 'the second tween')
  assertEquals((yield* cast(caster, {})).hits[0].length, 6.5)
})

staged('a model says how its loading went, and is hit by name', function* () {
  const [wall, missing] = [place(v(8, 1, 4)), place(v(0, 0, 0))]
  GltfContainer.create(wall, { src: 'models/wall.gltf' })
  GltfContainer.create(missing, { src: 'models/missing.glb' })
  const state = GltfContainerLoadingState.getOrNull
  yield* until(() => state(wall)?.currentState === LoadingState.FINISHED, 'the wall')
  assertEquals(state(missing)?.currentState, LoadingState.NOT_FOUND)
  // In the file the wall spans x from 1 to 3 and faces +Z. The scene mirrors x.
  const [hit] = (yield* cast(place(v(6, 1.5, 9)), { direction: local(v(0, 0, -1)) })).hits
  assertEquals([hit.meshName === 'wall_collider', hit.entityId, hit.length], [true, wall, 5])
})

staged('a ray from the camera follows setCameraTransform', function* (helpers) {
  const target = box(v(12, 2, 8))
  const eye = place(v(0, 0, 0), { parent: engine.CameraEntity })
  const rotation = Quaternion.fromEulerDegrees(0, 90, 0)
  yield helpers.setCameraTransform({ position: v(8, 2, 8), rotation })
  assertEquals(entitiesHit(yield* cast(eye, { direction: local(v(0, 0, 1)) })), [target])
})

staged('movePlayerTo puts the player in the way of a ray', function* () {
  yield movePlayerTo({ newRelativePosition: v(8, 0, 6) }).then(() => undefined)
  const result = yield* cast(place(v(8, 1, 1)), { collisionMask: ColliderLayer.CL_PLAYER })
  assertEquals(entitiesHit(result), [engine.PlayerEntity])
  assertEquals(getPlayer()?.position, v(8, 0, 6))
})
