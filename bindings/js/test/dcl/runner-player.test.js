// How the runner's player stands, walks, jumps and carries things.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { play, SPAWN } from '../support/scene-runner.js'
import { v } from '../support/sdk.js'

function assertNear(actual, expected, tolerance = 1e-3) {
  const error = Math.hypot(actual.x - expected.x, actual.y - expected.y, actual.z - expected.z)
  assert.ok(error <= tolerance, `${JSON.stringify(actual)} is not ${JSON.stringify(expected)}`)
}

test('it stands still, falls at 10 m/s², and lands on a collider', async (t) => {
  const scene = await play(t, `box('Roof', v(4, 2.5, 4))`)
  await scene.step(30)
  assert.deepEqual(scene.player, { position: SPAWN, isGrounded: true, standingOn: null })
  await scene.teleport(v(4, 10, 4))
  await scene.step(28)
  assertNear(scene.player.position, v(4, 5, 4))
  await scene.until(() => scene.player.isGrounded)
  assertNear(scene.player.position, v(4, 3, 4))
  assert.equal(scene.player.standingOn, scene.entity('Roof'))
})

test('it jogs up steps and through pointer colliders, and a wall stops it', async (t) => {
  const scene = await play(
    t,
    `box('Curtain', v(8, 1, 4), v(4, 2, 0.1), 1)
    box('Step', v(8, 0.15, 10), v(4, 0.3, 8))
    box('Wall', v(8, 1, 12.5), v(4, 2, 1))`
  )
  assert.ok((await scene.walkTo(v(8, 0, 10))).arrived)
  assert.equal(scene.tick, 1 + 30 + 1)
  assertNear(scene.get(1, 'Transform').position, v(8, 0.3, 10))
  const { reason, blockedBy, position } = await scene.walkTo(v(8, 0, 15))
  assert.deepEqual([reason, blockedBy], ['blocked', scene.entity('Wall')])
  assertNear(position, v(8, 0.3, 11.698))
  assert.match(scene.log.at(-1), /blocked at \(8, 0.3, 11.7\): entity \d+ "Wall" is in the way/)
  assert.ok((await scene.walkTo(v(8, 0, 2), { within: 3 })).arrived)
  assertNear(scene.player.position, v(8, 0, 5), 0.3)
})

test('it rides a platform that a tween moves', async (t) => {
  const scene = await play(
    t,
    `const lift = clickable(box('Lift', v(8, 0.1, 6), v(3, 0.2, 3)), {}, () => {
      const mode = ecs.Tween.Mode.Move({ start: v(8, 0.1, 6), end: v(12, 4.1, 6) })
      ecs.Tween.create(lift, { mode, duration: 2000, easingFunction: 0 })
    })`
  )
  await scene.walkTo('Lift')
  assert.ok((await scene.click('Lift')).landed)
  await scene.step(70)
  assert.equal(scene.player.standingOn, scene.entity('Lift'))
  assertNear(scene.player.position, v(12, 4.2, 6), 0.01)
})

test('keys move it as the camera faces, reach the scene, and obey its settings', async (t) => {
  const scene = await play(
    t,
    `ecs.AvatarLocomotionSettings.create(ecs.engine.PlayerEntity, { walkSpeed: 3 })
    ecs.engine.addSystem(() => ecs.inputSystem.isTriggered(8, 1) && console.log('jump'))
    clickable(box('Freeze', v(8, 1, 6)), {}, () => ecs.InputModifier.create(1, {
      mode: ecs.InputModifier.Mode.Standard({ disableAll: true }) }))`
  )
  await scene.aimAt(v(100, 1.6, 2))
  await scene.press('walk')
  await scene.press('left')
  await scene.step(8)
  await scene.release('left')
  assertNear(scene.player.position, v(8, 0, 3))
  await scene.press('jump')
  let highest = 0
  await scene.until(() => {
    highest = Math.max(highest, scene.player.position.y)
    return scene.player.isGrounded
  })
  assert.ok(Math.abs(highest - 1) < 0.002, `it jumped ${highest}`)
  assert.deepEqual(scene.log, ['jump'])
  await scene.click('Freeze')
  assert.equal((await scene.walkTo(v(1, 0, 1))).reason, 'held still')
})

test('a walk crosses a trigger, and ends if the scene teleports the player', async (t) => {
  const scene = await play(
    t,
    `const [mat, trap] = [named('Mat', v(8, 1, 5)), named('Trap', v(8, 1, 9))]
    for (const entity of [mat, trap]) ecs.TriggerArea.setBox(entity)
    ecs.triggerAreaEventsSystem.onTriggerEnter(mat, () => console.log('in'))
    ecs.triggerAreaEventsSystem.onTriggerExit(mat, () => console.log('out'))
    ecs.triggerAreaEventsSystem.onTriggerEnter(trap, () => {
      movePlayerTo({ newRelativePosition: v(1, 0, 1) })
    })`
  )
  const { reason, position } = await scene.walkTo(v(8, 0, 15))
  assert.deepEqual([reason, position], ['teleported', v(1, 0, 1)])
  assert.deepEqual(scene.log.slice(0, 2), ['in', 'out'])
})

test('attached entities are on a standing figure, and turn with it', async (t) => {
  const scene = await play(
    t,
    `for (const [name, anchorPointId] of [['Head', 4], ['Left', 2], ['Right', 3], ['Toe', 25]]) {
      const entity = named(name)
      ecs.AvatarAttach.create(entity, { anchorPointId })
      ecs.Raycast.create(entity, { continuous: true, maxDistance: 1,
        direction: { $case: 'localDirection', localDirection: v(0, 0, 1) } })
    }`
  )
  await scene.aimAt(v(20, 0, 2))
  const origin = (name) => scene.get(name, 'RaycastResult').globalOrigin
  assertNear(origin('Head'), v(8, 1.6, 2))
  assertNear(scene.get('Head', 'RaycastResult').direction, v(1, 0, 0))
  assertNear(origin('Left'), v(8.03, 0.88, 2.25))
  assertNear(origin('Right'), v(8.03, 0.88, 1.75))
  assertNear(origin('Toe'), v(8.12, 0.02, 1.9))
  assert.ok(Math.abs(scene.get('Head', 'Transform').position.y - 1.6) < 1e-3)
})

test('it can jump as soon as it is loaded, or moved by the scene', async (t) => {
  const scene = await play(
    t,
    `ecs.engine.addSystem(() => ecs.inputSystem.isTriggered(1, 1) &&
      void movePlayerTo({ newRelativePosition: v(3, 0, 3) }))`
  )
  assert.deepEqual(scene.player, { position: SPAWN, isGrounded: true, standingOn: null })
  await scene.tap('jump')
  assert.ok(scene.player.position.y > 0.3)
  await scene.press('primary')
  assert.deepEqual(scene.player.position, v(3, 0, 3))
  await scene.tap('jump')
  assert.ok(scene.player.position.y > 0.3)
})

test('a walk follows an entity that moves, but not one that is put away', async (t) => {
  const scene = await play(
    t,
    `const coin = named('Coin', v(8, 1, 6))
    ecs.TriggerArea.setBox(coin)
    ecs.triggerAreaEventsSystem.onTriggerEnter(coin, () => {
      ecs.Transform.getMutable(coin).position.x = 100
    })
    ecs.Tween.setMoveContinuous(named('Pet', v(8, 0, 20)), v(1, 0, 0), 3)
    ecs.Tween.setMoveContinuous(named('Hare', v(8, 0, 20)), v(0, 0, 1), 12)`
  )
  assertNear((await scene.walkTo('Coin')).position, v(8, 0, 6))
  const { arrived, position } = await scene.walkTo('Pet')
  assert.ok(arrived)
  assertNear(position, scene.get('Pet', 'Transform').position, 0.25)
  assert.equal((await scene.walkTo('Hare')).reason, 'too far')
})
