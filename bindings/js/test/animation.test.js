// Poses, skins, attached shapes and rigs, from plain data.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { History, memoryInUse, Pose, Rig, Shape, World } from 'rayprobe'
import { assertNear, assertRefused, owned } from './support/checks.js'

const QUARTER = [0, 0, Math.SQRT1_2, Math.SQRT1_2]

// An arm along X, with a square on its far half. Its clip bends the elbow up by a quarter turn.
const SQUARE = {
  vertices: [1, -0.1, 0, 2, -0.1, 0, 2, 0.1, 0, 1, 0.1, 0],
  indices: [0, 1, 2, 0, 2, 3],
  jointIndices: [0, 0, 0, 0],
  weights: [1, 1, 1, 1]
}
const BINDINGS = { joints: [1], inverseBinds: [1, 0, 0, 0, 1, 0, 0, 0, 1, -1, 0, 0] }
const BEND = { node: 1, property: 'rotation', times: [0, 1], values: [0, 0, 0, 1, ...QUARTER] }
const ARM = {
  nodes: [
    { name: 'shoulder', mesh: SQUARE, skin: BINDINGS },
    { name: 'elbow', parent: 0, position: [1, 0, 0] }
  ],
  clips: [{ name: 'bend', channels: [BEND] }]
}

const at = (x, y) => ({ origin: [x, y, 5], direction: [0, 0, -1] })

test('a rig poses its skin and hitboxes, and a history blends them through the elbow', (t) => {
  const [rig, world] = [owned(t, new Rig(ARM)), owned(t, new World())]
  const history = owned(t, new History(world))
  assert.deepEqual(rig.clips, [{ name: 'bend', duration: 1 }])
  assert.deepEqual(rig.hitboxes.map(({ joint, part }) => [joint, part]), [[1, 2]])
  rig.add(world, { id: 7, hitboxLayers: 2, position: [10, 0, 0] })
  assert.equal(history.record(0), 0)
  rig.animate(world, 7, { clip: 'bend', time: 1 })
  history.record(1)
  for (const mask of [1, 2]) {
    assert.equal(world.cast(at(11, 0.9), { mask }).joint, rig.findJoint('elbow'))
    assert.equal(world.cast(at(11.68, 0.68), { mask }), null)
    assert.equal(history.cast(0.5, at(11.68, 0.68), { mask }).joint, 1)
  }
  const hits = history.castBatch(0.5, { origins: [11.5, 0.5, 5, 0, 0, 5], directions: [0, 0, -1] })
  assert.deepEqual([...hits.joints, hits.get(0).joint], [1, -1, 1])
  assertNear(owned(t, history.snapshot(0.5)).getJoint(7, 1).subarray(0, 2), [0.70711, 0.70711])

  rig.animate(world, 7, [], { position: [20, 0, 0], teleports: true })
  history.record(2)
  assert.equal(history.cast(1.9, at(11, 0.9)).id, 7)
})

test('sampled joints may be changed, and poses may come from matrices', () => {
  const before = memoryInUse()
  const [rig, world, ball] = [new Rig(ARM), new World(), Shape.sphere({ radius: 0.1 })]
  const skin = Shape.skin({ ...SQUARE, ...BINDINGS })
  const hand = ball.attach(1, { position: [3, 0, 0] })
  world.addBatch([{ id: 1, shape: skin }, { id: 1, part: 1, shape: hand }])
  const joints = rig.sample({ clip: 0, time: 0.5, weight: 0 })
  joints.set(QUARTER, 13)
  const bent = rig.pose(joints)
  const matrices = [...bent.getJoint(0), ...bent.getJoint(1)]
  const again = Pose.from({ parents: rig.parents, matrices })
  const between = bent.blend(again, 0.5)
  for (const pose of [bent, again, between]) {
    world.pose(1, pose)
    assert.deepEqual([world.cast(at(1, 0.5)).part, world.cast(at(1, 3)).part], [0, 1])
  }
  const posed = skin.withPose(bent)
  assertNear(posed.info.bounds.max, [1.1, 1, 0])
  assert.equal(posed.info.type, 'skin')
  for (const each of [rig, world, ball, skin, hand, bent, again, between, posed]) each.dispose()
  assert.equal(memoryInUse(), before)
})

test('recording says how many ticks memory has cost', (t) => {
  const [rig, world] = [owned(t, new Rig(ARM)), owned(t, new World())]
  const history = owned(t, new History(world, { maxMemory: 200_000 }))
  rig.add(world, { id: 1 })
  let dropped = 0
  for (let tick = 0; tick < 60; tick++) {
    rig.animate(world, 1, { clip: 'bend', time: tick / 60 })
    dropped += history.record(tick)
  }
  assert.ok(dropped > 0)
  assert.deepEqual([history.info.tickCount, history.info.droppedCount], [60 - dropped, dropped])
})

test('mistakes are named', (t) => {
  const [rig, world] = [owned(t, new Rig(ARM)), owned(t, new World())]
  rig.add(world, { id: 1 })
  const play = (playback, id = 1) => () => rig.animate(world, id, playback)
  assertRefused(play({ clip: 'Run', time: 0 }), 'not-found', /no clip "Run"; there are "bend"/)
  assertRefused(play({ clip: 0, time: NaN }), 'not-finite', /time/)
  assertRefused(play({ clip: 0, time: 0, loop: true }), 'argument', /no option "loop"/)
  assertRefused(play({ clip: 0, time: 0 }, 2), 'not-found', /id 2: there is no such id/)
  assertRefused(() => rig.findJoint('Head'), 'not-found', /"shoulder", "elbow"/)
  assertRefused(() => rig.add(world, { id: 1 }), 'duplicate')
  assertRefused(() => rig.pose([0]), 'argument', /joints must be 20 numbers/)
  assertRefused(() => world.getJoint(1, 2), 'index', /joint 2/)
  assertRefused(() => Pose.from({ parents: [0], joints: rig.sample([]).slice(10) }), 'index')
  assertRefused(() => Shape.skin({ ...SQUARE, joints: [] }), 'index')
  const withChannel = (change) => () =>
    new Rig({ ...ARM, clips: [{ channels: [{ ...BEND, ...change }] }] })
  assertRefused(withChannel({ values: [0] }), 'argument', /clips\[0\]: channels\[0\]: values/)
  assertRefused(withChannel({ times: [1, 0] }), 'argument', /never fall/)
  assertRefused(() => new Rig({ nodes: [{ parent: 0 }] }), 'argument', /nodes\[0\]: parent/)
})
