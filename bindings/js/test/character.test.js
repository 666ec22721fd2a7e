// The character controller's binding. Its rules are tested in C.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { Character, Shape, World } from 'rayprobe'
import { assertNear, assertRefused, owned } from './support/checks.js'

const capsule = (t, height) => owned(t, Shape.capsule({ radius: 0.3, height }))

/** A floor, a step at x = 1 and a wall at x = 3, with ids from `idOf`. */
function yard(t, world = new World(), idOf = Number) {
  const shape = owned(t, Shape.box({ size: [1, 1, 1] }))
  world.add({ id: idOf(1), shape, position: [0, -0.5, 0], scale: [20, 1, 20] })
  world.add({ id: idOf(2), shape, position: [2, 0, 0], scale: [2, 0.6, 20] })
  world.add({ id: idOf(3), shape, position: [3.5, 1, 0], scale: [1, 4, 20] })
  return owned(t, world)
}

function walk(hero, world, step, ticks, options) {
  for (let i = 0; i < ticks; i++) hero.move(world, step, options)
}

test('a character climbs a step, stops at a wall and tells what it met', (t) => {
  for (const idOf of [Number, BigInt]) {
    const world = yard(t, idOf === Number ? new World() : World.withBigIds(), idOf)
    const hero = new Character({ shape: capsule(t, 1.2), position: [0, 1, 0] })
    assert.equal(hero.ground, null)
    walk(hero, world, { x: 0.05, y: -0.02, z: 0 }, 80)
    assertNear(hero.position, [2.7, 1.2, 0], 0.003)
    assertNear(hero.matrix.slice(12, 15), hero.position, 0)
    assert.deepEqual([hero.isGrounded, hero.isAtCeiling, hero.isCrushed], [true, false, false])
    assert.deepEqual([hero.ground.id, hero.ground.triangle], [idOf(2), -1])
    assertNear(hero.ground.normal, [0, 1, 0])
    assert.deepEqual(hero.touches.map(({ id }) => id), [idOf(3)])
    assertNear(hero.touches[0].push, 0.05)
  }
})

test('its settings and the options apply', (t) => {
  const world = yard(t)
  const hero = new Character({ shape: capsule(t, 1.2), position: [0, 1, 0], stepHeight: 0.2 })
  walk(hero, world, [0.05, -0.02, 0], 80)
  assertNear(hero.position, [0.7, 0.9, 0], 0.003)
  hero.set({ id: 2 })
  walk(hero, world, [0.05, -0.02, 0], 80, { ignoredIds: [3] })
  assertNear(hero.position, [4.7, 0.9, 0], 0.003)
  hero.position = [-9, 5, 0]
  hero.set({ up: [-1, 0, 0] })
  hero.move(world, [20, 0, 0], { predicate: (id) => id !== 3 })
  assertNear(hero.position, [11, 5, 0])
  assertNear(hero.matrix.slice(4, 7), [-1, 0, 0])
})

test('it rides a turntable, and a copy or its bytes replay that', (t) => {
  const world = yard(t)
  const hero = new Character({ shape: capsule(t, 1.2), position: [-5, 0.9, 0] })
  hero.move(world, [0, -0.02, 0])
  const copies = [hero.clone(), new Character({ shape: hero.shape, position: [9, 9, 9] })]
  copies[1].bytes = hero.bytes
  world.move(1, { position: [0, -0.5, 0], scale: [20, 1, 20], rotation: [0, 0.6, 0, 0.8] })
  for (const each of [hero, ...copies]) each.move(world, [0, -0.02, 0])
  assertNear(hero.ride, [3.6, 0, 4.8])
  assertNear(hero.rideTurn, [0, 0.6, 0, 0.8])
  for (const copy of copies) assert.deepEqual(copy.bytes, hero.bytes)
})

test('it stands up only where there is room', (t) => {
  const world = yard(t)
  const [standing, crouched] = [capsule(t, 1.2), capsule(t, 0.4)]
  world.add({ id: 4, shape: owned(t, Shape.box({ size: [2, 1, 2] })), position: [-3, 1.7, 0] })
  const hero = new Character({ shape: standing, position: [0, 0.9, 0] })
  assert.equal(hero.setShape(world, crouched), true)
  walk(hero, world, [-0.1, -0.02, 0], 30)
  assertNear(hero.position, [-3, 0.5, 0], 0.003)
  assert.deepEqual([hero.hasRoom(world, standing), hero.setShape(world, standing)], [false, false])
  assert.equal(hero.hasRoom(world, standing, { ignoredIds: [4] }), true)
  assert.equal(hero.shape, crouched)
})

test('a call that is refused or throws leaves it as it was', (t) => {
  const world = yard(t)
  const shape = capsule(t, 1.2)
  const hero = new Character({ shape, position: [0, 1, 0] })
  const before = hero.bytes
  const sheet = owned(t, Shape.heightfield({ heights: [0, 0, 0, 0], columns: 2 }))
  assertRefused(() => new Character({ shape: sheet, position: [0, 0, 0] }), 'argument', /height/)
  assertRefused(() => new Character({ shape }), 'argument', /position/)
  assertRefused(() => hero.set({ position: [1, 1, 1], gap: -1 }), 'argument', /gap/)
  assertRefused(() => hero.set({ step: 1 }), 'argument', /no option "step"/)
  assertRefused(() => hero.move(world, [0, NaN, 0]), 'not-finite')
  assertRefused(() => hero.move(world, [0, 1, 0], { mask: 1 }), 'argument', /own settings/)
  assertRefused(() => (hero.bytes = new Uint8Array(3)), 'argument')
  const predicate = () => assert.fail('thrown')
  assert.throws(() => hero.move(world, [0, -5, 0], { predicate }), /thrown/)
  shape.dispose()
  assertRefused(() => hero.move(world, [0, -5, 0]), 'disposed')
  assert.deepEqual(hero.bytes, before)
})
