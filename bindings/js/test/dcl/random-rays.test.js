// Random scenes, encoded by the SDK, against an independent calculation.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { along, entry, length, toLocal, toWorld, unit, ZERO } from '../support/geometry.js'
import { seeded } from '../support/random.js'
import { connected } from '../support/sdk.js'

// A tenth of a millimetre, in a scene tens of metres wide that the host keeps in floats.
const TOLERANCE = 1e-4

function randomMesh(random) {
  const radius = () => random.maybe(random.real(0.1, 1))
  return random.pick([
    { $case: 'box', box: {} },
    { $case: 'sphere', sphere: {} },
    { $case: 'cylinder', cylinder: { radiusTop: radius(), radiusBottom: radius() } }
  ])
}

function randomRay(random, targetEntity) {
  const $case = random.pick(['localDirection', 'globalDirection', 'globalTarget', 'targetEntity'])
  return {
    timestamp: random.maybe(random.below(2 ** 32)),
    originOffset: random.maybe(random.vector(-1, 1)),
    direction: { $case, [$case]: $case === 'targetEntity' ? targetEntity : random.vector(-3, 3) },
    maxDistance: random.real(1, 20),
    queryType: random.pick([0, 1, 1, 2]),
    continuous: random.maybe(true),
    collisionMask: random.maybe(random.pick([0, 1, 2, 258, 0xffffffff]))
  }
}

function expectedResult(ray, caster, things) {
  const origin = toWorld(caster.chain, ray.originOffset ?? ZERO, 1)
  const aim = {
    localDirection: (direction) => toWorld(caster.chain, direction, 0),
    globalDirection: (direction) => direction,
    globalTarget: (target) => along(target, origin, -1),
    targetEntity: (id) => along(toWorld(things.get(id).chain, ZERO, 1), origin, -1)
  }
  const direction = unit(aim[ray.direction.$case](ray.direction[ray.direction.$case]))
  const hits = [...things.values()]
    .filter(({ collider }) => (collider.collisionMask ?? 3) & (ray.collisionMask ?? 3))
    .map(({ entity, chain, collider }) => ({
      entity,
      distance: entry(collider.mesh, toLocal(chain, origin, 1), toLocal(chain, direction, 0))
    }))
    .filter(({ distance }) => distance <= ray.maxDistance)
    .sort((a, b) => a.distance - b.distance)
  return { origin, direction, hits: hits.slice(0, [1, Infinity, 0][ray.queryType]) }
}

function assertNear(actual, expected) {
  const error = length(along(actual, expected, -1))
  assert.ok(error <= TOLERANCE, `${JSON.stringify(actual)} is not ${JSON.stringify(expected)}`)
}

for (const seed of [1, 2, 3, 4]) {
  test(`random rays hit what geometry says, with seed ${seed}`, async (t) => {
    const random = seeded(seed)
    const { engine, step, bound } = await connected(t)
    const things = new Map()
    function place() {
      const parent = random.maybe(random.pick([...things.values()].slice(0, 6)))
      const entity = engine.addEntity()
      const [position, scale] = [random.vector(-3, 3), random.vector(0.5, 2)]
      const transform = { position, scale, rotation: random.rotation(), parent: parent?.entity }
      bound.Transform.create(entity, transform)
      return { entity, chain: [transform, ...(parent?.chain ?? [])] }
    }
    for (let i = 0; i < 40; i++) {
      const collisionMask = random.maybe(random.pick([0, 1, 2, 256]))
      const thing = { ...place(), collider: { mesh: randomMesh(random), collisionMask } }
      bound.MeshCollider.create(thing.entity, thing.collider)
      things.set(thing.entity, thing)
    }
    const casters = Array.from({ length: 150 }, place)
    const rays = casters.map(({ entity }) =>
      bound.Raycast.create(entity, randomRay(random, random.pick([...things.keys()])))
    )
    await step()

    let hitCount = 0
    casters.forEach((caster, i) => {
      const { origin, direction, hits } = expectedResult(rays[i], caster, things)
      const result = bound.RaycastResult.get(caster.entity)
      assert.equal(result.timestamp, rays[i].timestamp)
      assertNear(result.globalOrigin, origin)
      assertNear(result.direction, direction)
      assert.deepEqual(result.hits.map((hit) => hit.entityId), hits.map((hit) => hit.entity))
      hits.forEach(({ distance }, j) => {
        assert.ok(Math.abs(result.hits[j].length - distance) <= TOLERANCE)
        assertNear(result.hits[j].position, along(origin, direction, distance))
      })
      hitCount += hits.length
    })
    assert.ok(hitCount >= 30, `only ${hitCount} hits were compared`)
  })
}
