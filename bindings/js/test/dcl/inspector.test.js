// What the inspector says of a scene, beside each host.
import assert from 'node:assert/strict'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { memoryInUse, Shape } from 'rayprobe'
import { Host } from 'rayprobe/dcl'
import { FREE_ID, PLAYER_KEY } from '../../dist/dcl/inspector.js'
import { temporaryFolder } from '../support/folder.js'
import { square } from '../support/gltf.js'
import { batchOf, PROGRAMS, raysThrough, transform, valuesIn } from '../support/hosts.js'
import { seeded } from '../support/random.js'
import { v } from '../support/sdk.js'

const AHEAD = { origin: v(0, 0, 0), direction: v(0, 0, 2) }
const HALF_TURN = { x: 0, y: 1, z: 0, w: 0 }
const GltfContainer = { src: 'square.gltf' }

const box = (z, collisionMask) => ({
  Transform: transform(v(0, 0, z)),
  MeshCollider: { collisionMask }
})

function randomThing(r) {
  const $case = r.pick(['box', 'sphere', 'cylinder', 'plane'])
  const mesh = { $case, [$case]: { radiusTop: r.real(0.1, 1) } }
  const placed = transform(r.vector(-2, 2), { rotation: r.rotation(), scale: r.vector(1, 3) })
  return r.pick([
    { Transform: placed },
    { Transform: placed },
    { Transform: transform(v(0, 0, 0), { scale: v(0, 0, 0) }) },
    { MeshCollider: { mesh, collisionMask: r.below(4) } },
    { GltfContainer: { ...GltfContainer, invisibleMeshesCollisionMask: r.below(4) } },
    { [r.pick(['MeshCollider', 'GltfContainer'])]: null }
  ])
}

for (const [name, program] of Object.entries(PROGRAMS)) {
  async function start(t, options) {
    const folder = temporaryFolder(t)
    writeFileSync(join(folder, GltfContainer.src), JSON.stringify(square()))
    const host = await Host.start(folder, { program, isInspected: true, ...options })
    t.after(() => host.close())
    return host
  }

  test(`${name}: each collider on a ray gets its verdict`, async (t) => {
    const host = await start(t)
    host.setAvatars([{ position: v(0, -1, 20), height: 2, radius: 0.5 }])
    const model = (z, more) => ({ Transform: transform(v(0, 0, z), more), GltfContainer })
    const back = model(4, { rotation: HALF_TURN })
    await host.tick(batchOf({ 512: box(0), 513: box(2, 0), 514: back, 515: model(6), 516: box(9) }))
    const findings = host.inspector.explain({ ...AHEAD, mask: 7, maxDistance: 8 })
    assert.deepEqual(findings.map((f) => [f.entity, f.verdict, f.distance, f.layers]), [
      [512, 'started inside', 0, 3],
      [513, 'masked', 1.5, 0],
      [514, 'back face', 4, 3],
      [515, 'hit', 6, 3],
      [516, 'out of range', 8.5, 3],
      [null, 'out of range', 19.5, 4]
    ])
    const { position, normal, meshName } = findings[3]
    assert.deepEqual([position, normal, meshName], [v(0, 0, 6), v(0, 0, -1), 'square_collider'])
    assert.equal(findings[0].meshName, null)
    const still = { ...AHEAD, direction: v(0, 0, 0), mask: 1 }
    assert.throws(() => host.inspector.explain(still), /the ray: .*direction/)

    const row = Array.from({ length: 200 }, (_, i) => [600 + i, box(30 + 2 * i)])
    await host.tick(batchOf(Object.fromEntries(row)))
    assert.equal(host.inspector.explain({ ...AHEAD, mask: 1 }).at(-1).entity, 799)
  })

  test(`${name}: the world answers as the scene's rays do, through every change`, async (t) => {
    const [random, host] = [seeded(3), await start(t)]
    const { inspector } = host
    const rays = raysThrough(random, 12, 3)
    await host.tick(batchOf(rays))
    let hitCount = 0
    for (let tick = 0; tick < 300; tick++) {
      host.setPlayer({ position: random.vector(-1, 1), height: random.pick([1.6, 1.6, 2]) })
      const changes = [0, 1, 2].map(() => [512 + random.below(12), randomThing(random)])
      const reply = await host.tick(batchOf(Object.fromEntries(changes)))
      if (random.below(3) === 0) continue
      for (const { globalOrigin, direction, hits } of valuesIn(reply, 'RaycastResult').values()) {
        const ray = { origin: globalOrigin, direction }
        const found = inspector.world.castAll(ray, { cullBackFaces: true })
        const owners = hits.map(({ entityId, meshName }) => [entityId, meshName ?? null])
        assert.deepEqual(found.map((hit) => Object.values(inspector.ownerOf(hit))), owners)
        hits.forEach(({ length }, i) => assert.ok(Math.abs(found[i].distance - length) < 1e-4))
        hitCount += hits.length
      }
    }
    assert.ok(hitCount > 2000, `only ${hitCount} hits`)
  })

  test(`${name}: keys last from tick to tick, beside colliders of one's own`, async (t) => {
    const host = await start(t, { player: { position: v(5, 0, 0) } })
    const { inspector } = host
    const { world } = inspector
    assert.deepEqual(inspector.keysOf(1), [PLAYER_KEY])
    assert.deepEqual(inspector.ownerOf(PLAYER_KEY), { entity: 1, meshName: null })
    const ball = Shape.sphere({ radius: 1 })
    t.after(() => ball.dispose())
    world.add({ id: FREE_ID, shape: ball, position: [0, 0, 50] })
    const idle = memoryInUse()

    for (const z of [3, 4]) {
      await host.tick(batchOf({ 512: z === 3 ? { ...box(z), GltfContainer } : box(z) }))
      assert.deepEqual(inspector.keysOf(512), [{ id: 512, part: 0 }, { id: 512, part: 1 }])
      assert.equal(inspector.world, world)
      assert.equal(world.cast(AHEAD).distance, z - 0.5)
    }
    await host.tick(batchOf({ 512: { MeshCollider: null, GltfContainer: null } }))
    assert.deepEqual(inspector.keysOf(512), [])
    assert.deepEqual(inspector.ownerOf(world.cast(AHEAD)), { entity: null, meshName: null })
    assert.equal(world.cast(AHEAD).distance, 49)

    const mesh = (radiusTop) => ({ $case: 'cylinder', cylinder: { radiusTop } })
    for (let i = 1; i <= 500; i++) {
      await host.tick(batchOf({ 512: { MeshCollider: { mesh: mesh(i) } } }))
      assert.equal(inspector.keysOf(512).length, 1)
    }
    assert.ok(memoryInUse() - idle < 20000, 'the shapes that have gone are kept')

    await host.close()
    assert.ok(world.isDisposed)
    assert.throws(() => inspector.world, /the host is closed/)
  })

  test(`${name}: an entity's place follows its parent's tween`, async (t) => {
    const host = await start(t, { dt: 0.25 })
    const move = { start: v(0, 0, 0), end: v(0, 8, 0) }
    const Tween = { duration: 1000, easingFunction: 0, mode: { $case: 'move', move } }
    const parent = { Transform: transform(v(0, 0, 0), { rotation: HALF_TURN }), Tween }
    const child = { Transform: transform(v(1, 0, 3), { parent: 512 }) }
    await host.tick(batchOf({ 512: parent, 513: child }))
    await host.tick()
    assert.deepEqual(host.inspector.placeOf(513), {
      position: v(-1, 2, -3),
      rotation: HALF_TURN,
      matrix: Float64Array.of(-1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, 0, -1, 2, -3, 1)
    })
    assert.equal(host.inspector.placeOf(514), null)
  })
}
