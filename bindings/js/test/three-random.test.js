// The three.js adapter against Raycaster, on random scenes that are edited between rounds.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { memoryInUse } from 'rayprobe'
import { ThreeWorld } from 'rayprobe/three'
import { seeded } from './support/random.js'
import { compare } from './support/three-compare.js'
import { randomRaycaster, randomScene } from './support/three-scenes.js'

const SEEDS = 8

test('random scenes give what Raycaster gives, through random edits', () => {
  const before = memoryInUse()
  let [hits, grazes] = [0, 0]
  for (let seed = 1; seed <= SEEDS; seed++) {
    const random = seeded(seed)
    const { root, edit } = randomScene(random)
    const scene = new ThreeWorld(root)
    for (let round = 0; round < 15; round++) {
      assert.deepEqual([...scene.errors.values()], [])
      for (let i = 0; i < 12; i++) {
        const found = compare(scene, root, randomRaycaster(random, root))
        hits += found.hits.length
        grazes += found.grazes
      }
      for (let i = 0; i < 5; i++) edit()
      scene.update()
    }
    scene.dispose()
    assert.equal(memoryInUse(), before)
  }
  assert.ok(hits > 150 * SEEDS, `only ${hits} hits`)
  assert.ok(grazes <= hits / 500, `${grazes} grazes were excused in ${hits} hits`)
})
