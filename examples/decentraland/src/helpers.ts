// The SDK's raycastSystem helpers.
import { RaycastResult, raycastSystem, type RaycastSystemCallback } from '@dcl/sdk/ecs'
import { assert, assertEquals } from '@dcl/sdk/testing/assert'
import { box, entitiesHit, place, staged, type Steps, until, v } from './stage'

function* answer(register: (callback: RaycastSystemCallback) => void): Steps<unknown[]> {
  const answers: unknown[][] = []
  register((result) => answers.push(entitiesHit(result)))
  yield* until(() => answers.length, 'the callback')
  return answers[0]
}

staged('raycastSystem answers each kind of direction', function* () {
  const entity = place(v(8, 4, 8))
  const [ahead, below, left, right] = [v(8, 4, 12), v(8, 1, 8), v(4, 4, 8), v(12, 4, 8)].map((at) =>
    box(at)
  )
  const down = { entity, opts: { direction: v(0, -1, 0) } }
  const atPoint = { entity, opts: { target: v(0, 4, 8) } }
  const atEntity = { entity, opts: { targetEntity: right } }
  const answers = [
    yield* answer((done) => raycastSystem.registerLocalDirectionRaycast({ entity }, done)),
    yield* answer((done) => raycastSystem.registerGlobalDirectionRaycast(down, done)),
    yield* answer((done) => raycastSystem.registerGlobalTargetRaycast(atPoint, done)),
    yield* answer((done) => raycastSystem.registerTargetEntityRaycast(atEntity, done))
  ]
  assertEquals(answers, [[ahead], [below], [left], [right]])
})

staged('a one-shot fires again after the SDK deletes its result', function* () {
  const [entity, target] = [place(v(8, 1, 1)), box(v(8, 1, 4))]
  for (let shot = 0; shot < 3; shot++) {
    const hit = yield* answer((done) =>
      raycastSystem.registerLocalDirectionRaycast({ entity }, done)
    )
    assertEquals(hit, [target])
    assert(!RaycastResult.has(entity), 'the SDK should have deleted the result')
  }
})

staged('registerRaycast can be polled', function* () {
  const [entity, target] = [place(v(8, 1, 1)), box(v(8, 1, 4))]
  const options = raycastSystem.localDirectionOptions({ continuous: true })
  assert(raycastSystem.registerRaycast(entity, options) === null)
  for (let tick = 0; tick < 3; tick++) {
    yield
    assertEquals(entitiesHit(raycastSystem.registerRaycast(entity, options) ?? { hits: [] }), [
      target
    ])
  }
})
