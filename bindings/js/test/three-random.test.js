// The three.js adapter against Raycaster, on random scenes that are edited between rounds.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { memoryInUse } from 'rayprobe'
import { accelerateRaycaster, ThreeWorld } from 'rayprobe/three'
import { BatchedMesh, InstancedMesh, Mesh, SkinnedMesh } from 'three'
import { seeded } from './support/random.js'
import { compare, compareBatch } from './support/three-compare.js'
import { randomRaycaster, randomScene } from './support/three-scenes.js'

const SEEDS = 8

/** `open` gives what answers for a root, and `catchUp` brings that up to date after an edit. */
function playScenes(open, catchUp = (scene) => scene.update()) {
  let [hits, grazes] = [0, 0]
  for (let seed = 1; seed <= SEEDS; seed++) {
    const random = seeded(seed)
    const { root, edit } = randomScene(random)
    const scene = open(root, random)
    for (let round = 0; round < 15; round++) {
      assert.deepEqual([...(scene.errors?.values() ?? [])], [])
      const raycasters = Array.from({ length: 12 }, () => randomRaycaster(random, root))
      for (const raycaster of raycasters) {
        const found = compare(scene, root, raycaster)
        hits += found.hits.length
        grazes += found.grazes
      }
      if (scene.intersectBatch) compareBatch(scene, raycasters)
      for (let i = 0; i < 5; i++) edit()
      catchUp(scene, root, random)
    }
    scene.dispose?.()
  }
  assert.ok(hits > 150 * SEEDS, `only ${hits} hits`)
  assert.ok(grazes <= hits / 500, `${grazes} grazes were excused in ${hits} hits`)
}

test('random scenes give what Raycaster gives, through random edits', () => {
  const before = memoryInUse()
  playScenes((root) => new ThreeWorld(root))
  assert.equal(memoryInUse(), before)
})

test('so they do when the origin of the world is far away', () => {
  for (const isPinned of [false, true]) {
    playScenes((root, random) => {
      const scene = new ThreeWorld(root, { origin: random.vector(-6e6, 6e6) })
      if (isPinned) assert.ok(scene.world)
      return scene
    })
  }
})

test('so they do when objects are static, and are updated one by one', () => {
  const before = memoryInUse()
  let known = []
  const catchUp = (scene, root, random) => {
    const present = []
    root.traverse((object) => present.push(object))
    for (const object of present) scene.setStatic(object, !random.below(3))
    if (random.below(2)) scene.update()
    root.updateMatrixWorld()
    const objects = [...new Set([...known, ...present])]
    while (objects.length > 0) {
      scene.update(objects.splice(random.below(objects.length), 1)[0], { matrices: false })
    }
    known = present
  }
  const open = (root) => {
    known = []
    root.traverse((object) => known.push(object))
    return new ThreeWorld(root)
  }
  playScenes(open, catchUp)
  assert.equal(memoryInUse(), before)
})

test('so does Raycaster itself, once it is accelerated', (t) => {
  // The two sets of methods take turns, so that the drop-in keeps what it knows across the edits.
  const prototypes = [Mesh, SkinnedMesh, InstancedMesh, BatchedMesh].map((kind) => kind.prototype)
  const getMethods = () => prototypes.map(({ raycast }) => raycast)
  const setMethods = (methods) => prototypes.forEach((own, i) => (own.raycast = methods[i]))
  const plain = getMethods()
  t.after(accelerateRaycaster())
  const accelerated = getMethods()
  setMethods(plain)
  const open = (root) => {
    root.updateMatrixWorld()
    const intersect = (raycaster) => {
      setMethods(accelerated)
      const hits = raycaster.intersectObject(root).filter((hit) => hit.distance >= 0)
      setMethods(plain)
      return hits
    }
    return { intersect, intersectFirst: (raycaster) => intersect(raycaster)[0] ?? null }
  }
  playScenes(open, (_, root) => root.updateMatrixWorld())
})
