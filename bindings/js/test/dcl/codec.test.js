// The host's bytes and its last-write-wins, against the SDK's own, on seeded random messages.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { Host } from 'rayprobe/dcl'
import { EXAMPLE } from '../../tools/bundle.js'
import { seeded } from '../support/random.js'
import { components, decode, ecs, encode, readBatch, v, writeBatch } from '../support/sdk.js'

const hex = (bytes) => bytes && Buffer.from(bytes).toString('hex')

const RANDOM = {
  Transform: (r) => ({
    position: r.vector(-2, 2),
    rotation: r.rotation(),
    scale: r.vector(1, 3),
    parent: 0
  }),
  MeshCollider(r) {
    const $case = r.pick(['box', 'sphere', 'cylinder', 'plane'])
    return { collisionMask: r.maybe(r.below(4)), mesh: r.maybe({ $case, [$case]: {} }) }
  },
  Raycast: (r) => ({
    timestamp: r.maybe(r.pick([0, r.below(2 ** 32)])),
    direction: r.maybe({ $case: 'globalTarget', globalTarget: r.vector(-1, 1) }),
    maxDistance: r.real(0, 20),
    queryType: r.below(3),
    continuous: r.maybe(true)
  }),
  GltfContainer: (r) => ({ src: r.pick(['models/wall.gltf', 'Models/WALL.gltf', 'none.glb']) }),
  Billboard: (r) => ({ billboardMode: r.maybe(r.pick([0, 2, 7])) }),
  Animator: (r) => ({ states: [{ clip: 'walk', speed: r.maybe(r.real(0, 2)) }] }),
  AvatarAttach: (r) => ({ avatarId: r.maybe('nobody'), anchorPointId: r.below(26) }),
  PointerEvents: () => ({ pointerEvents: [0, 1, 2, 3].map((eventType) => ({ eventType })) }),
  Tween: (r) => ({
    duration: r.real(50, 500),
    easingFunction: r.below(31),
    mode: { $case: 'move', move: { start: r.vector(-2, 2), end: r.vector(-2, 2) } }
  })
}

async function start(t) {
  const host = await Host.start(EXAMPLE, { onWarning: () => undefined })
  t.after(() => host.close())
  return host
}

function randomPut(random, engine, name, entityId, timestamp) {
  const component = components[name](engine)
  const data = encode(component, RANDOM[name](random))
  return { type: 1, entityId, componentId: component.componentId, timestamp, data }
}

// The host itself writes the Transform of an entity that has one of these, so they race apart.
const MOVERS = ['Tween', 'AvatarAttach']
for (const [seed, left] of [[1, MOVERS], [2, ['Transform']], [3, MOVERS]]) {
  test(`the host corrects the writes that lose in the SDK, with seed ${seed}`, async (t) => {
    const [random, engine, host] = [seeded(seed), ecs.Engine(), await start(t)]
    const names = Object.keys(RANDOM).filter((name) => !left.includes(name))
    const summary = (m) => [m.type, m.entityId, m.componentId, m.timestamp, hex(m.data)]
    let losses = 0
    for (let i = 0; i < 1000; i++) {
      const timestamp = Math.floor(i / 200) + random.below(3)
      const put = randomPut(random, engine, random.pick(names), 512 + random.below(3), timestamp)
      const message = random.below(4) > 0 ? put : { ...put, type: 2, data: undefined }
      const [correction] = engine.getComponent(put.componentId).updateFromCrdt(message)
      const replies = readBatch(await host.tick(writeBatch([message]))).filter(
        (m) => m.entityId === put.entityId && m.componentId === put.componentId
      )
      assert.deepEqual(replies.map(summary), correction ? [summary(correction)] : [])
      if (correction) losses++
    }
    assert.ok(losses > 200 && losses < 950, `${losses} writes lost`)
  })
}

test('all that the host writes comes through the codec of the SDK unchanged', async (t) => {
  const [random, engine, host] = [seeded(5), ecs.Engine(), await start(t)]
  const written = [
    ...['Transform', 'RaycastResult', 'EngineInfo', 'UiCanvasInformation', 'CameraMode'],
    ...['PointerLock', 'GltfContainerLoadingState', 'TweenState', 'PointerEventsResult'],
    ...['PrimaryPointerInfo', 'MainCamera']
  ].map((name) => components[name](engine))
  const seen = new Set()
  function check(batch) {
    for (const { componentId, data } of readBatch(batch).filter((message) => message.data)) {
      const component = engine.getComponent(componentId)
      assert.equal(hex(encode(component, decode(component, data))), hex(data), `${componentId}`)
      seen.add(componentId)
    }
  }
  check(host.initialState)
  for (let tick = 1; tick <= 300; tick++) {
    host.setPlayer({ position: random.vector(-9, 9), rotation: random.rotation() })
    host.setCamera({ mode: random.below(3), pointerLocked: tick % 2 === 0 })
    const insets = { top: random.pick([0, 12.5]), right: random.below(3) }
    host.setCanvas({ width: 1 + random.below(4000), interactableArea: insets })
    host.setPointer({ origin: v(0, 0, -6), direction: { ...random.vector(-1, 1), z: 4 } })
    host[tick % 2 ? 'press' : 'release'](random.below(3))
    const puts = Object.keys(RANDOM).map((name) =>
      randomPut(random, engine, name, 512 + random.below(12), 100 * tick)
    )
    check(await host.tick(writeBatch(puts)))
  }
  assert.deepEqual(seen, new Set(written.map((component) => component.componentId)))
})
