// No call leaks memory or corrupts it, whatever it is given and whatever its callbacks do.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { setTimeout } from 'node:timers/promises'
import { setFlagsFromString } from 'node:v8'
import { runInNewContext } from 'node:vm'
import { Grab, memoryInUse, RayprobeError, Shape, World } from 'rayprobe'
import { heap } from '../dist/wasm/memory.js'
import { listCalls, makeObjects, perform } from './support/calls.js'
import { ALONG_Z, assertRefused, owned, threeBalls } from './support/checks.js'

const JUNK = [undefined, null, NaN, -1, 0.5, 2 ** 32, Infinity, 1n, 'a', {}, [], { length: 1e12 }]

function withObjects(work) {
  const objects = makeObjects()
  work(objects)
  for (const object of Object.values(objects)) object.dispose()
  assert.equal(memoryInUse(), 0)
}

const isPlain = (value) => Array.isArray(value) || value?.constructor === Object

/** The path to a value and to each one within it. */
function pathsIn(value) {
  if (!isPlain(value)) return [[]]
  return [[], ...Object.keys(value).flatMap((key) => pathsIn(value[key]).map((p) => [key, ...p]))]
}

function replaced(value, [key, ...rest], junk) {
  if (key === undefined) return junk
  const copy = Array.isArray(value) ? [...value] : { ...value }
  copy[key] = replaced(value[key], rest, junk)
  return copy
}

function forEachCall(work) {
  let count = 1
  for (let i = 0; i < count; i++) {
    withObjects((objects) => {
      const calls = listCalls(objects)
      count = calls.length
      work(calls[i], objects)
    })
  }
}

test('every call gives back all its memory', () => {
  forEachCall((call) => {
    assert.ok(memoryInUse() > 0)
    perform(call)
  })
})

test('junk in any place of any call is accepted or refused, and leaks nothing', () => {
  let refusals = 0
  forEachCall(([target, name, ...args]) => {
    for (const path of pathsIn(args).slice(1)) {
      for (const junk of JUNK) {
        try {
          perform([target, name, ...replaced(args, path, junk)])
        } catch (error) {
          assert.ok(error instanceof RayprobeError, `${name} at ${path}: ${error.stack}`)
          refusals++
        }
      }
    }
  })
  assert.ok(refusals > 10000)
})

test('a disposed object is refused wherever it is used', () => {
  const valueAt = (value, path) => path.reduce((inner, key) => inner[key], value)
  let uses = 0
  forEachCall((call, objects) => {
    const used = pathsIn(call).map((path) => valueAt(call, path))
    const victim = used.findLast((value) => Object.values(objects).includes(value))
    if (!victim) return
    victim.dispose()
    assert.equal(victim.isDisposed, true)
    assertRefused(() => perform(call), 'disposed', /has been disposed/)
    uses++
  })
  assert.ok(uses > 70)
  forEachCall((call, objects) => {
    if (!Object.values(objects).includes(call[0])) return
    call[0][Symbol.dispose]()
    assertRefused(() => perform(call), 'disposed')
  })
})

test('an exception in a callback comes out of the call, however often', (t) => {
  const world = threeBalls(t)
  const error = new Error('from the predicate')
  const predicate = () => {
    throw error
  }
  const rays = { origins: [0, 0, 0], directions: [0, 0, 1] }
  // Were each to lose its C frames, this many would run out of stack.
  for (let i = 0; i < 5000; i++) {
    assert.throws(() => world.castBatch(rays, { predicate }), (thrown) => thrown === error)
  }
  assert.equal(world.cast(ALONG_Z).id, 1)
  const before = memoryInUse()
  assert.throws(() => Shape.convex({ support: predicate }), error)
  assert.equal(memoryInUse(), before)
})

test('a predicate may query, but not edit, dispose or recurse without end', (t) => {
  const world = threeBalls(t)
  const under = (predicate) => () => world.cast(ALONG_Z, { predicate })
  const isLast = (id) => world.cast(ALONG_Z, { predicate: (other) => other > id }) === null
  assert.equal(under(isLast)().id, 3)
  assertRefused(under(() => world.remove(1)), 'busy', /cannot change/)
  assertRefused(under(() => world.dispose()), 'busy', /disposed/)
  const endless = under(() => endless())
  assertRefused(endless, 'busy', /nest/)
  assertRefused(() => Shape.convex({ support: () => world.size }), 'busy', /support function/)
  assert.equal(world.castAll(ALONG_Z).length, 3)
})

test('memory may grow in the middle of a query', (t) => {
  const world = threeBalls(t)
  const vertices = new Float32Array(1 << 24)
  const predicate = () => owned(t, Shape.mesh({ vertices, stride: 4, indices: [] }))
  const hits = world.castBatch({ origins: [0, 0, 0], directions: [0, 0, 1] }, { predicate })
  assert.equal(hits.distances[0], 4)
  assertRefused(() => world.addBatch({ length: 3e7 }), 'out-of-memory', /no room/)
})

test('what is forgotten is freed when it is collected', async () => {
  setFlagsFromString('--expose-gc')
  const collect = runInNewContext('gc')
  function forget() {
    const world = new World()
    world.add({ id: 1, shape: Shape.sphere({ radius: 1 }), position: [0, 0, 2] })
    const prop = { position: [0, 0, 2], velocity: [0, 0, 0] }
    const grab = new Grab({ world, getProp: () => prop, setVelocity: () => grab.held })
    grab.press({ eye: [0, 0, 0], forward: [0, 0, 1] }, 'key')
  }
  forget()
  assert.ok(memoryInUse() > 0)
  for (let tries = 0; tries < 500 && memoryInUse() > 0; tries++) {
    collect()
    await setTimeout(1)
  }
  assert.equal(memoryInUse(), 0)
})

// Each growth can cost a full garbage collection.
test('memory grows in a few large steps, however small the shapes', () => {
  const sizes = new Set()
  const vertices = Float32Array.from({ length: 900 }, (_, i) => Math.sin(i))
  const shapes = Array.from({ length: 5000 }, () => {
    sizes.add(heap().bytes.length)
    return Shape.mesh({ vertices })
  })
  for (const shape of shapes) shape.dispose()
  assert.ok(sizes.size <= 12, `it grew ${sizes.size} times`)
})
