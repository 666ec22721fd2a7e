// Plays the built scene as a person would. Run `npm run build`, and then `npm test`.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { SceneRunner } from 'rayprobe/dcl'

async function load(t) {
  const scene = await SceneRunner.load(new URL('..', import.meta.url))
  t.after(() => scene.close())
  return scene
}

test('the porch unlocks the door, a click opens it, and the laser passes', async (t) => {
  const scene = await load(t)
  const vault = () => scene.get('Door', 'range::Vault')
  const lasered = () => scene.get('Laser', 'RaycastResult').hits[0].entityId

  await scene.walkTo('Porch')
  assert.deepEqual(vault(), { isUnlocked: true, isLit: false })
  assert.equal(lasered(), scene.entity('Door'))

  assert.ok((await scene.hover('Door')).landed)
  assert.ok((await scene.click('Door')).landed)
  await scene.until(() => vault().isLit)
  assert.equal(lasered(), scene.entity('Target'))

  assert.ok((await scene.walkTo({ x: 28, y: 0, z: 15 })).arrived)
  await scene.savePicture(new URL('../bin/vault.png', import.meta.url))
})

test('a click that does nothing says why', async (t) => {
  const scene = await load(t)
  assert.equal((await scene.click('Door')).reason, 'out of reach')
  assert.equal((await scene.click('Target')).blockedBy, scene.entity('Door'))
  assert.equal((await scene.click('Porch')).reason, 'no collider')
  assert.equal((await scene.click('Step')).reason, 'wrong layer')
})

test('from behind, the door is locked and in the way', async (t) => {
  const scene = await load(t)
  await scene.teleport({ x: 28, y: 0, z: 14 })
  await scene.click('Door')
  assert.equal(scene.log.at(-1), 'The door is locked.')
  assert.equal((await scene.tap('primary')).reason, 'not listening')
  assert.equal((await scene.walkTo('Laser')).blockedBy, scene.entity('Door'))
})
