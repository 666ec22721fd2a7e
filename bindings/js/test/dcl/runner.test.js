// Loading a scene into the runner, stepping it, reading it and drawing it.
import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { PNG } from 'pngjs'
import { memoryInUse } from 'rayprobe'
import { SceneError, SceneRunner } from 'rayprobe/dcl'
import { temporaryFolder } from '../support/folder.js'
import { buildScene, play, SPAWN } from '../support/scene-runner.js'
import { ecs, v } from '../support/sdk.js'

test('main() sees the spawn point and the realm', async (t) => {
  const scene = await play(
    t,
    `const { PlayerEntity, CameraEntity, RootEntity } = ecs.engine
    const at = (entity) => ecs.Transform.get(entity).position
    console.log(JSON.stringify([at(PlayerEntity), at(CameraEntity).z]))
    console.log(ecs.RealmInfo.get(RootEntity).realmName)`,
    { realm: { realmName: 'Köln' } }
  )
  assert.deepEqual(scene.log, [JSON.stringify([SPAWN, 2]), 'Köln'])
  assert.equal(scene.tick, 1)
})

test("any component can be read: the SDK's, the scene's own, and one it never uses", async (t) => {
  const scene = await play(
    t,
    `const all = ecs.Schemas.Array(ecs.Schemas.Int)
    const Score = ecs.engine.defineComponent('game::Score', { all })
    ---
    Score.create(clickable(box('Bell', v(8, 1, 4))), { all: [1, 2] })
    ecs.GltfContainer.create(named('Ghost'), { src: 'none.glb' })`
  )
  const bell = scene.entity('Bell')
  assert.deepEqual(scene.get(bell, 'Transform').position, v(8, 1, 4))
  assert.deepEqual(scene.get(bell, ecs.MeshCollider), scene.get('Bell', 1019))
  scene.get(bell, 'game::Score').all.push(3)
  assert.deepEqual(scene.get(bell, 'game::Score'), { all: [1, 2] })
  assert.equal(scene.get('Ghost', 'game::Score'), null)
  assert.deepEqual(scene.entitiesWith('Name', 'MeshCollider'), [bell])
  assert.deepEqual(scene.get('Ghost', 'GltfContainerLoadingState').currentState, 2)
  assert.deepEqual(scene.get(2, 'CameraMode'), { mode: 0 })
  await scene.click(bell)
  assert.deepEqual(scene.get(bell, 'PointerEventsResult').map(({ state }) => state), [1])
  assert.throws(() => scene.get(bell, 'Score'), /no component "Score"; .* game::Score/)
  assert.throws(() => scene.entity('bell'), /no entity is named "bell"; there are "Bell", "Ghost"/)
})

test('time passes by ticks, and waiting in vain names what for', async (t) => {
  const scene = await play(t, `setTimeout(() => console.log('ding'), 2000)`)
  assert.equal(await scene.until(() => scene.log[0]), 'ding')
  assert.equal(scene.tick, 61)
  await assert.rejects(scene.until(() => scene.log[1], 5), /after 5 ticks.*scene.log\[1\]/)
  assert.equal(scene.tick, 66)
})

test('what the scene throws rejects the call, with its place in the source', async (t) => {
  const thrown = (error) => error instanceof SceneError && /oh\n.*src\/index.ts/.test(error.message)
  await assert.rejects(play(t, 'throw Error("oh")'), thrown)
  const scene = await play(t, `clickable(box('Trap', v(8, 1, 4)), {}, () => { throw Error('oh') })`)
  await assert.rejects(scene.click('Trap'), thrown)
})

test('misuse is refused, and the scene goes on', async (t) => {
  const scene = await play(t, '')
  await assert.rejects(scene.teleport([1, 2, 3]), /must be {x, y, z}/)
  await assert.rejects(scene.walkTo(v(NaN, 0, 0)), /finite numbers/)
  await assert.rejects(scene.press('e'), /no button "e"; there are pointer, primary/)
  await assert.rejects(scene.step(-1), /whole number/)
  await assert.rejects(scene.click(777), /entity 777 is nowhere/)
  await assert.rejects(scene.setCamera({ position: v(0, Infinity, 0) }), /finite/)
  const unawaited = scene.step(3)
  await assert.rejects(scene.step(), /await it first/)
  await unawaited
  assert.deepEqual([scene.tick, scene.player.position], [4, SPAWN])
  await scene.close()
  await assert.rejects(scene.step(), /closed/)
  await assert.rejects(SceneRunner.load(temporaryFolder(t)), /no file "scene.json"/)
})

test('two scenes run side by side, and leave no memory behind', async (t) => {
  const folder = await buildScene(t, `box('Wall', v(8, 1, 6))`)
  const before = memoryInUse()
  const [a, b] = await Promise.all([SceneRunner.load(folder), SceneRunner.load(folder)])
  await Promise.all([a.walkTo('Wall'), b.walkTo(v(1, 0, 1))])
  assert.deepEqual([a.player.position.z.toFixed(3), b.player.position], ['5.198', v(1, 0, 1)])
  await Promise.all([a.close(), b.close()])
  assert.ok(memoryInUse() <= before)
})

test('a picture has colliders by layer, and rays, with +X to the right of +Z', async (t) => {
  const scene = await play(
    t,
    `box('Left', v(5, 1, 10), v(2, 2, 2), 1)
    const direction = { $case: 'globalDirection', globalDirection: v(0, -1, 0) }
    box('Right', v(11, 1, 10), v(2, 2, 2), 2)
    ecs.Raycast.create(named('Hit', v(11, 5, 10)), { direction, maxDistance: 9 })
    ecs.Raycast.create(named('Miss', v(8, 5, 10)), { direction, maxDistance: 2 })`
  )
  await scene.step(5)
  const path = join(temporaryFolder(t), 'new', 'picture.png')
  await scene.savePicture(path, { from: v(8, 2, -4), to: v(8, 2, 10), width: 200, height: 100 })
  const { width, height, data } = PNG.sync.read(readFileSync(path))
  assert.deepEqual([width, height], [200, 100])
  function colourAt(x, y, z) {
    const pixels = 50 / Math.tan(Math.PI / 9) / (z + 4)
    const at = 4 * (width * Math.floor(50 - pixels * (y - 2)) + Math.floor(100 + pixels * (x - 8)))
    return [...data.subarray(at, at + 3)]
  }
  const [left, right] = [colourAt(5, 1, 9), colourAt(11, 1, 9)]
  assert.ok(left[2] > 1.5 * left[0], `${left} is not blue`)
  assert.ok(Math.abs(right[0] - right[2]) < 5 && right[0] > 100, `${right} is not grey`)
  assert.deepEqual(colourAt(11, 3.5, 10), [255, 30, 30])
  assert.deepEqual(colourAt(8, 4, 10), [255, 215, 0])
  assert.deepEqual(colourAt(8, 2.6, 10), colourAt(8, 6, 10))
})

test('a wrong name lists a few others, the alike first', async (t) => {
  const scene = await play(t, `for (let i = 0; i < 500; i++) named('Tree ' + i)\nnamed('Door')`)
  assert.throws(() => scene.entity('door'), /there are "Door", "Tree 0", .*"Tree 18" and 481 more$/)
})

test("a picture's bad options are refused by their own names", async (t) => {
  const scene = await play(t, '')
  const path = join(temporaryFolder(t), 'picture.png')
  await assert.rejects(scene.savePicture(path, { width: 0 }), /whole pixels, not 0 by 640/)
  await assert.rejects(scene.savePicture(path, { from: SPAWN, to: SPAWN }), /from and to must/)
})
