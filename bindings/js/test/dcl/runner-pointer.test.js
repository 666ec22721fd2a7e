// Clicks and hovers in the runner, and what it says of those that do nothing.
import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { EXAMPLE } from '../../tools/bundle.js'
import { play } from '../support/scene-runner.js'
import { v } from '../support/sdk.js'

const heard = (scene) => scene.log.filter((line) => !line.startsWith('rayprobe'))

test('reach is from the player, wherever the camera is, unless it is given for that', async (t) => {
  const scene = await play(
    t,
    `clickable(box('Near', v(8, 0.5, 4.5)), { maxDistance: 4 })
    clickable(box('Seen', v(10, 0.5, 4.5)), { maxDistance: 4, maxCameraDistance: 5 })`
  )
  await scene.setCamera({ position: v(8, 2, -2) })
  assert.ok((await scene.click('Near')).landed)
  await scene.teleport(v(8, 0, 25))
  await scene.setCamera({ position: v(8, 1, 2) })
  const { reason, message } = await scene.click('Near')
  assert.equal(reason, 'out of reach')
  assert.match(message, /out of reach: it is 2\d(\.\d+)? m from the player, .* reaches 4 m$/)
  assert.ok((await scene.click('Seen')).landed)
  assert.deepEqual(heard(scene), ['down Near', 'down Seen'])
})

test('each click that does nothing has its reason, and is logged', async (t) => {
  const scene = await play(
    t,
    `clickable(box('Hidden', v(8, 1, 9)))
    clickable(box('Screen', v(8, 2, 7), v(3, 4, 0.1)))
    clickable(box('Solid', v(3, 1, 2), undefined, 2))
    box('Deaf', v(13, 1, 2))
    clickable(box('Keyed', v(12, 1, 5)), { button: 1 })
    const parent = clickable(named('Parent', v(4, 1, 5)))
    box('Child', v(), undefined, undefined, { parent })
    ecs.GltfContainer.create(clickable(named('Lost', v(8, 5, 3))), { src: 'none.glb' })
    clickable(box('Around', v(8, 1, 2), v(1, 3, 1), 1))`
  )
  for (const [name, reason, pattern] of [
    ['Hidden', 'blocked', /"Screen" is in the way, 4.9\d m from the camera/],
    ['Solid', 'wrong layer', /its mask is 2; add CL_POINTER to its MeshCollider/],
    ['Deaf', 'not listening', /no PointerEvents/],
    ['Keyed', 'not listening', /are for primary/],
    ['Parent', 'no collider', /its child, entity \d+ "Child", does not count/],
    ['Lost', 'no collider', /\(none.glb\): no collider: its model was not found/],
    ['Around', 'missed', /camera is inside/]
  ]) {
    const outcome = await scene.click(name)
    assert.deepEqual([name, outcome.landed, outcome.reason], [name, false, reason])
    assert.match(outcome.message, pattern)
    assert.equal(scene.log.at(-1), `rayprobe-dcl: the click did nothing: ${outcome.message}`)
  }
  assert.ok((await scene.click('Keyed', 'primary')).landed)
  assert.equal((await scene.click(v(8, 1, 9))).entity, scene.entity('Screen'))
  assert.equal((await scene.click(v(3, 1, 2))).reason, 'wrong layer')
  assert.equal((await scene.click(v(8, 9, -9))).reason, 'missed')
  assert.deepEqual(heard(scene).slice(-2), ['down Keyed', 'down Screen'])
})

test('it aims at a part that is in view and in reach', async (t) => {
  const scene = await play(
    t,
    `clickable(box('Peeking', v(8, 1.5, 8), v(3, 3, 0.2)))
    box('Post', v(8, 2, 6), v(1, 4, 1))
    clickable(box('Rail', v(10, 1, 16), v(0.2, 0.2, 30)), { maxDistance: 2.5 })
    ecs.GltfContainer.create(clickable(named('Model', v(6, 0, 0))), { src: 'wall.gltf' })`,
    { files: { 'wall.gltf': readFileSync(join(EXAMPLE, 'models/wall.gltf')) } }
  )
  for (const name of ['Peeking', 'Rail']) assert.ok((await scene.click(name)).landed, name)
  assert.deepEqual(heard(scene), ['down Peeking', 'down Rail'])
  assert.ok((await scene.click('Model')).landed)
  await scene.teleport(v(4, 0, -3))
  assert.match((await scene.click('Model')).message, /only the backs/)
})

test('hovers enter and leave, and a release alone lands', async (t) => {
  const scene = await play(
    t,
    `const entity = box('Lamp', v(10, 1, 5))
    ecs.pointerEventsSystem.onPointerHoverEnter({ entity }, () => console.log('enter'))
    ecs.pointerEventsSystem.onPointerHoverLeave({ entity }, () => console.log('leave'))
    ecs.pointerEventsSystem.onPointerUp({ entity }, () => console.log('up'))`
  )
  assert.ok((await scene.hover('Lamp')).landed)
  assert.deepEqual(scene.log, ['enter'])
  assert.ok((await scene.click()).landed)
  await scene.aimAt(v(0, 0, 0))
  assert.deepEqual(scene.log, ['enter', 'up', 'leave'])
})

test('a key goes to what is near, with no aim at it', async (t) => {
  const scene = await play(
    t,
    `const [entity, opts] = [box('Chest', v(9, 0.5, 10)), { button: 1, maxDistance: 3 }]
    ecs.pointerEventsSystem.onProximityDown({ entity, opts }, () => console.log('opened'))`
  )
  assert.match((await scene.click('Chest', 'primary')).message, /out of reach: .*proximity/)
  await scene.walkTo(v(8, 0, 8.5))
  await scene.aimAt(v(8, 5, 20))
  assert.equal((await scene.tap('primary')).entity, scene.entity('Chest'))
  assert.deepEqual(heard(scene), ['opened'])
})

test('under a virtual camera, the pointer starts there', async (t) => {
  const scene = await play(
    t,
    `box('Wall', v(8, 2, 4), v(8, 4, 0.2))
    clickable(box('Behind', v(8, 0.5, 7)))
    const drone = named('Drone', v(8, 9, 9))
    ecs.VirtualCamera.create(drone, {})
    ecs.engine.addSystem(() => ecs.inputSystem.isTriggered(2, 1) &&
      ecs.MainCamera.createOrReplace(ecs.engine.CameraEntity, { virtualCameraEntity: drone }))`
  )
  assert.equal((await scene.click('Behind')).reason, 'blocked')
  await scene.tap('secondary')
  assert.ok((await scene.click('Behind')).landed)
  assert.deepEqual(scene.get('Behind', 'PointerEventsResult')[0].hit.globalOrigin, v(8, 9, 9))
})

test('the aim follows a target that moves, and a player who does', async (t) => {
  const scene = await play(
    t,
    `const small = v(0.2, 0.2, 0.2)
    ecs.Tween.setMoveContinuous(clickable(box('Duck', v(2, 1, 6), small)), v(1, 0, 0), 10)
    clickable(box('Bell', v(10, 3, 2), small), { maxDistance: 20 })`
  )
  await scene.step(3)
  assert.ok((await scene.hover('Duck')).landed)
  assert.ok((await scene.click('Duck')).landed)
  await scene.teleport(v(8, 12, 2))
  await scene.step(30)
  assert.ok((await scene.click('Bell')).landed)
  assert.ok((await scene.click(v(10, 3, 2))).landed)
  assert.deepEqual(heard(scene), ['down Duck', 'down Bell', 'down Bell'])
})

test('a target on its way behind a wall is clicked where it will still show', async (t) => {
  const scene = await play(
    t,
    `const cart = clickable(box('Cart', v(8, 1.6, 8), v(2, 0.2, 0.2)))
    box('Wall', v(13.05, 2, 7.5), v(10, 4, 0.1))
    ecs.engine.addSystem(() => {
      const { position } = ecs.Transform.getMutable(cart)
      position.x = 6.2 + 0.3 * (ecs.EngineInfo.getOrNull(0)?.tickNumber ?? 0)
    })`
  )
  await scene.until(() => scene.get('Cart', 'Transform').position.x > 7.6)
  assert.ok((await scene.click('Cart')).landed)
})

test('a click has landed only if the scene was told of it', async (t) => {
  const scene = await play(
    t,
    `const far = clickable(box('Far', v(8, 1, 9)), { maxDistance: 2 })
    ecs.pointerEventsSystem.onPointerHoverEnter({ entity: far }, () => {})
    const late = clickable(box('Late', v(11, 1, 2), undefined, 2), { button: 2 })
    ecs.engine.addSystem(() => ecs.inputSystem.isTriggered(2, 1) && ecs.MeshCollider.setBox(late))
    clickable(box('Lever', v(4, 1, 2)), { button: 1 })
    const [entity, opts] = [box('Chest', v(6, 0.2, 2.8)), { button: 1, priority: 5 }]
    ecs.pointerEventsSystem.onProximityDown({ entity, opts }, () => console.log('opened'))`
  )
  assert.equal((await scene.click('Far')).reason, 'out of reach')
  assert.equal((await scene.click('Late', 'secondary')).reason, 'wrong layer')
  const { reason, blockedBy } = await scene.click('Lever', 'primary')
  assert.deepEqual([reason, blockedBy], ['blocked', scene.entity('Chest')])
  assert.deepEqual(heard(scene), ['opened'])
})

test('what listens by proximity, or has no size, has its own reasons', async (t) => {
  const scene = await play(
    t,
    `for (const entity of [
      named('Bare', v(6, 1, 2)),
      box('Solid', v(10, 1, 2), undefined, 2),
      box('Far', v(8, 1, -4)),
      box('Hidden', v(8, 1, 5))
    ]) ecs.pointerEventsSystem.onProximityDown({ entity, opts: { maxDistance: 3 } }, () => {})
    box('Screen', v(8, 1, 3.5), v(2, 3, 0.1))
    clickable(box('Shrunk', v(6, 1, 0), v()))
    box('Target', v(10, 1, 0))`
  )
  for (const [name, reason, pattern] of [
    ['Bare', 'no collider', /neither a MeshCollider/],
    ['Solid', 'wrong layer', /add CL_POINTER/],
    ['Far', 'out of reach', /proximity, and it is 5.5 m from the player, where it reaches 3 m/],
    ['Hidden', 'blocked', /proximity, and entity \d+ "Screen" is in the way/],
    ['Shrunk', 'no collider', /its scale, or a parent's, is 0/],
    ['Target', 'not listening', /only the scene's global input gets the press/],
    [1, 'wrong layer', /it is the player/]
  ]) {
    const outcome = await scene.click(name)
    assert.deepEqual([name, outcome.reason], [name, reason])
    assert.match(outcome.message, pattern)
  }
  assert.match((await scene.hover('Far')).message, /only for proximity/)
})
