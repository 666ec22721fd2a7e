// The grab controller over a tiny physics engine, and the camera boom.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { Boom, Grab, holderExit, Shape } from 'rayprobe'
import { assertNear, assertRefused, owned, threeBalls } from './support/checks.js'

const holder = { id: 50, center: [0, -1, 2], radius: 0.3, height: 1 }
const view = { eye: [0, 0, 2], forward: [0, 0, 1], holder }

function setUp(t, extras = {}, change = {}) {
  const world = threeBalls(t)
  const body = { position: [0, 0, 5], velocity: [0, 0, 0], ...extras }
  const log = []
  const grab = new Grab({
    world,
    getProp: (id) => (id === 1 ? body : null),
    setVelocity: (_id, linear) => (body.velocity = Object.values(linear)),
    setGroups: (...values) => log.push(['groups', ...values]),
    setIgnored: (...values) => log.push(['ignored', ...values]),
    ...change
  })
  function step(seconds) {
    grab.tick(view, seconds)
    body.position = body.position.map((value, i) => value + seconds * body.velocity[i])
    world.move(1, { position: body.position })
  }
  return { world, body, log, grab: owned(t, grab), step }
}

test('a prop is picked up, carried on the stated curve and thrown', (t) => {
  const { body, log, grab, step } = setUp(t, { followStrength: 5, groups: -1, ignoredGroups: 2 })
  assert.deepEqual([grab.findTarget(view), grab.held], [1, null])
  grab.press(view, 'key')
  assert.deepEqual([grab.held, grab.ignores(1, 50), grab.ignores(2, 50)], [1, true, false])
  assertNear(grab.holdPoint(view).point, [0, 0, 3.5])
  for (let i = 0; i < 10; i++) step(0.02)
  assertNear(body.position, [0, 0, 3.5 + 1.5 * Math.exp(-1)])

  grab.isActive = false
  grab.press(view, 'throw')
  assert.equal(grab.held, 1)
  grab.isActive = true
  grab.press(view, 'throw')
  assert.equal(grab.held, null)
  assertNear(body.velocity, [0, 0, 12])
  assert.deepEqual(log, [
    ['groups', 1, 2 ** 32 - 3], ['ignored', 50, 1, true],
    ['groups', 1, 2 ** 32 - 1], ['ignored', 50, 1, false]
  ])
})

test("a prop's shape stops it at a wall", (t) => {
  const shape = owned(t, Shape.sphere({ radius: 1 }))
  const holdPoint = (_view, usual) => ({ ...usual, point: [0, 0, 9] })
  const { body, grab, step } = setUp(t, { shape, wallLayers: 2, stuckTime: 9 }, { holdPoint })
  grab.press(view, 'key')
  for (let i = 0; i < 30; i++) step(0.02)
  assertNear(body.position, [0, 0, 8], 0.01)
})

test("the game's own casts and choice of target are used", (t) => {
  const rays = []
  const cast = (ray) => (rays.push(ray), 1)
  const { grab } = setUp(t, {}, { world: undefined, cast, reach: 7, mask: 5 })
  grab.press(view, 'key')
  assert.deepEqual([grab.held, rays[0].maxDistance, rays[0].mask, rays[0].ignoreId], [1, 7, 5, 50])

  const picky = setUp(t, {}, { findTarget: (seen) => (seen.eye[0] > 0 ? 1 : null) }).grab
  picky.press(view, 'key')
  assert.equal(picky.held, null)
  picky.press({ ...view, eye: [9, 0, 0] }, 'key')
  assert.equal(picky.held, 1)
})

test('dropping or disposing ends a hold', (t) => {
  for (const end of ['drop', 'dispose']) {
    const { log, grab } = setUp(t)
    grab.press(view, 'key')
    grab[end]()
    assert.deepEqual(log.at(-1), ['ignored', 50, 1, false])
  }
})

test("a callback's mistakes reach the caller, and leave the controller usable", (t) => {
  const { body, grab, world } = setUp(t)
  body.velocity = undefined
  assertRefused(() => grab.press(view, 'key'), 'argument', /the prop's velocity/)
  body.velocity = [0, 0, 0]
  assertRefused(() => setUp(t, {}, { throw_speed: 1 }), 'argument', /no option "throw_speed"/)
  assertRefused(() => grab.press(view, 'e'), 'argument', /button must be one of/)
  assertRefused(() => grab.press({ ...view, forward: [0, 0, 0] }, 'key'), 'zero-direction')
  grab.press(view, 'key')
  assert.equal(grab.held, 1)
  world.dispose()
  assertRefused(() => grab.tick(view, 0.1), 'disposed', /world/)

  const unruly = setUp(t, {}, { setVelocity: () => unruly.drop() }).grab
  assertRefused(() => unruly.press(view, 'key'), 'busy', /its own controller/)
})

test('a boom stops short of what is behind the holder', (t) => {
  const world = threeBalls(t)
  const boom = owned(t, new Boom({ pivotHeight: 1, radius: 0.5 }))
  assertNear(boom.place(world, holder, [0, 0, -1]).eye, [0, 0, 3.5], 0.01)
  assert.equal(boom.place(world, holder, [0, 0, -1], { ignoredIds: [1] }).distance, 4)
  assertNear(holderExit(holder, [0, -1, 2], [1, 0, 0]), 0.3)
})
