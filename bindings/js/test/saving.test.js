// Saving shapes to bytes, and loading them.
import assert from 'node:assert/strict'
import { once } from 'node:events'
import { readdirSync, readFileSync } from 'node:fs'
import { test } from 'node:test'
import { Worker } from 'node:worker_threads'
import { Shape, World } from 'rayprobe'
import { inRepository } from '../tools/cmake.js'
import { assertRefused, owned } from './support/checks.js'
import { seeded } from './support/random.js'
import { randomRays } from './support/scene.js'

const BUILDER = `
  const { parentPort, workerData } = require('node:worker_threads')
  import(workerData.url).then(({ Shape }) => {
    const bytes = Shape.mesh({ vertices: workerData.vertices }).save()
    parentPort.postMessage(bytes.buffer, [bytes.buffer])
  })`

test('a mesh that a worker built answers as one built here, and can be refitted', async (t) => {
  const random = seeded(1)
  const vertices = Float32Array.from({ length: 9 * 500 }, () => random.real(-9, 9))
  const workerData = { url: import.meta.resolve('rayprobe'), vertices }
  const [buffer] = await once(new Worker(BUILDER, { eval: true, workerData }), 'message')
  const shapes = [owned(t, Shape.load(buffer)), owned(t, Shape.mesh({ vertices }))]
  const rays = randomRays(random, 300)
  const answers = (shape) => {
    const world = owned(t, new World())
    world.add({ id: 1, shape })
    return rays.flatMap((ray) => world.castThrough(ray))
  }
  assert.ok(answers(shapes[0]).length > 300)
  assert.deepEqual(...shapes.map(answers))
  const moved = { vertices: vertices.map((value) => value / 2) }
  assert.deepEqual(...shapes.map((shape) => answers(owned(t, shape.refit(moved)))))
})

test('the bytes are those of the native build, whose tests read the same files', (t) => {
  const folder = inRepository('tests/fuzz/inputs/saved')
  const names = readdirSync(folder).filter((name) => name.endsWith('.shape'))
  assert.equal(names.length, 6)
  for (const name of names) {
    const bytes = readFileSync(`${folder}/${name}`)
    assert.deepEqual(owned(t, Shape.load(bytes)).save(), new Uint8Array(bytes))
  }
})

test('damage, another version and a support function are each refused in words', (t) => {
  const bytes = owned(t, Shape.sphere({ radius: 1 })).save()
  const flipped = (place) => bytes.map((byte, i) => (i === place ? byte ^ 2 : byte))
  assertRefused(() => Shape.load(bytes.subarray(0, -8)), 'format', /cut short/)
  assertRefused(() => Shape.load(new Uint8Array(0)), 'format')
  assertRefused(() => Shape.load(flipped(30)), 'format', /damaged/)
  assertRefused(() => Shape.load(flipped(4)), 'unsupported', /another version/)
  assertRefused(() => Shape.load([...bytes]), 'argument', /Uint8Array/)
  const custom = owned(t, Shape.convex({ support: (direction) => direction }))
  assertRefused(() => custom.save(), 'unsupported', /support function/)
})
