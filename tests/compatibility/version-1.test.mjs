// A version 1 scene file, with every key and type, means the same for ever. NEVER EDIT the files in
// version-1/ or the values here: they come from exact arithmetic and the format's definition, and
// not from this program. If this test fails, the program is wrong.
import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { test } from 'node:test'
import { fileURLToPath } from 'node:url'

const pathOf = (name) => fileURLToPath(new URL(`version-1/${name}`, import.meta.url))
const read = (name) => readFileSync(pathOf(name), 'utf8')

// Ids are compared as text, since a double cannot hold them all.
const parse = (json) => JSON.parse(json.replace(/"id": ?(\d+)/g, '"id": "$1"'))
const parseLines = (text) => text.trimEnd().split('\n').map(parse)

function run(command, ...options) {
  const words = [command, pathOf('scene.json'), ...options]
  const result = spawnSync(process.env.RAYPROBE_BIN, words, { encoding: 'utf8' })
  assert.equal(result.stderr, '')
  assert.equal(result.status, 0)
  return result.stdout
}

// An object may gain keys. Numbers have six places here, and floats near 140 are 1.5e-5 apart.
function assertHolds(actual, expected, where) {
  if (typeof expected === 'number') {
    assert.ok(Math.abs(actual - expected) <= 2e-5, `${where} is ${actual}, not ${expected}`)
  } else if (typeof expected === 'object' && expected !== null) {
    if (Array.isArray(expected)) assert.equal(actual?.length, expected.length, `${where}'s length`)
    for (const key of Object.keys(expected))
      assertHolds(actual?.[key], expected[key], `${where}.${key}`)
  } else {
    assert.equal(actual, expected, where)
  }
}

function slotsOf(path) {
  const bytes = readFileSync(path)
  return Array.from({ length: bytes.length / 16 }, (_, slot) =>
    [0, 4, 8, 12].map((offset) => bytes.readFloatLE(16 * slot + offset)))
}

test('its rays get their answers', () => {
  const answers = parseLines(run('cast', pathOf('rays.jsonl'), '--query', 'all'))
  assertHolds(answers, parseLines(read('answers.jsonl')), 'answers')
})

test('its colliders have their ids, names, layers and bounds', () => {
  assertHolds(parse(run('info', '--json')), parse(read('info.json')), 'info')
})

test('its materials, lights and camera reach the packed arrays', (t) => {
  const folder = mkdtempSync(join(tmpdir(), 'rayprobe-'))
  t.after(() => rmSync(folder, { recursive: true }))
  run('pack', '-o', join(folder, 'scene'), '--frame', join(folder, 'frame'), '--size', '200x100')

  const frame = slotsOf(join(folder, 'frame'))
  const camera = [[0, 2, 8, 1], [0, 0, -1, 2], [0, -1, 0, 200], [1, 0, 0, 100]]
  assertHolds(frame.slice(0, 5), [...camera, [0.125, 0.25, 0.5, 4]], 'camera')
  const lights = [
    { 0: { 3: 0 }, 1: [0, 0.6, 0.8, 1], 2: { 0: 1, 1: 1, 2: 1 } },
    { 0: [1, 2, 3, 1], 1: { 3: 6 }, 2: [1, 0.5, 0.25, 0.25] },
    [[0, 9, 0, 2], [0, -1, 0, 9], [1, 1, 1, 1], [0.5, 0, 0, 0]],
    [[5, 0, 0, 2], [-1, 0, 0, 1], [1, 1, 1, 1], [Math.sqrt(3) / 2, 0, 0, 0]]
  ]
  lights.forEach((light, i) => assertHolds(frame.slice(8 + 4 * i, 12 + 4 * i), light, `light ${i}`))

  const scene = slotsOf(join(folder, 'scene'))
  const [, count, offset] = scene[0]
  const records = Array.from({ length: count }, (_, i) => offset + 8 * i)
    .map((start) => scene.slice(start, start + 8))
  const expected = [
    { 0: [-1, -2, -3, 1], 1: [1, 2, 3, 0], 5: [0.8, 0.8, 0.8, 0], 6: [0, 0, 0, 32] },
    { 0: [10, 0, 0, 0], 1: [2, 0, 0, 1], 5: [0.75, 0.25, 0.125, 0.5], 6: [0, 0.5, 0, 8] },
    { 0: [130, 0, 0, 0], 1: [1, 0, 0, 2], 5: [0.5, 0.5, 0.25, 0], 6: [0, 0, 0, 32] },
    { 0: [140, 0, 0, 0], 1: [1, 0, 0, 0], 5: [0.8, 0.8, 0.8, 0], 6: [2, 2, 1, 32] }
  ]
  for (const record of expected) {
    const found = records.find(([first]) => first.every((value, i) => value === record[0][i]))
    assertHolds(found, record, `the record at ${record[0]}`)
  }
})
