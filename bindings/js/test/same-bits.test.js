// WebAssembly gives the answers of the native builds, to the bit.
import assert from 'node:assert/strict'
import { execFileSync, spawnSync } from 'node:child_process'
import { existsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import * as hostLayout from '../dist/dcl/wasm/layout.js'
import * as layout from '../dist/wasm/layout.js'
import { buildWasm, inRepository, PROGRAM } from '../tools/cmake.js'
import { owned } from './support/checks.js'
import { temporaryFolder } from './support/folder.js'
import { seeded } from './support/random.js'
import { randomColliders, randomRays, randomSolid, shapeOf, worldOf } from './support/scene.js'

function runWasi(target, ...args) {
  const runner = inRepository('bindings/js/tools/run-wasi.js')
  const command = ['--no-warnings', runner, buildWasm(target), ...args]
  const { status, stdout, stderr } = spawnSync(process.execPath, command, { encoding: 'utf8' })
  assert.equal(status, 0, stdout + stderr)
  return stdout
}

test('the SIMD128 wrapper keeps the contracts of its plain C twin', () => {
  assert.equal(runWasi('simd'), '')
})

test('a million queries, and some walks, come to the recorded hash', () => {
  assert.match(runWasi('hash', 'best=simd128'), /^simd128 [0-9a-f]{16} ok/)
})

function assertLaidOut(structs, target) {
  const headers = ['rayprobe', 'pick', 'grab', 'character', 'animation', 'gpu', 'dcl']
  const lines = headers.map((name) => `#include <rayprobe/${name}.h>`)
  for (const [name, { sizeof, ...fields }] of Object.entries(structs)) {
    lines.push(`_Static_assert(sizeof(rpb_${name}) == ${sizeof}, "");`)
    for (const [field, offset] of Object.entries(fields)) {
      lines.push(`_Static_assert(offsetof(rpb_${name}, ${field}) == ${offset}, "");`)
    }
  }
  const clang = process.env.WASI_SDK_PATH ? `${process.env.WASI_SDK_PATH}/bin/clang` : 'clang'
  const include = `-I${inRepository('include')}`
  const flags = [`--target=${target}`, '-ffreestanding', '-fsyntax-only', include, '-xc', '-']
  const { status, stderr } = spawnSync(clang, flags, { input: lines.join('\n'), encoding: 'utf8' })
  assert.equal(status, 0, stderr)
}

test("the offsets that the TypeScript uses are the headers'", () => {
  assertLaidOut(layout, 'wasm32-wasi')
  assertLaidOut(hostLayout, 'wasm32-wasi')
})

test("a character's bytes are laid out as a 64-bit server's are", () => {
  assertLaidOut({ character: layout.character, touch: layout.touch }, 'wasm64')
})

function nativeAnswers(t, colliders, rays, query) {
  const scene = join(temporaryFolder(t), 'scene.json')
  writeFileSync(scene, JSON.stringify({ colliders }))
  const line = ({ minDistance, maxDistance, ignoreId, ...ray }) =>
    JSON.stringify({
      ...ray, min_distance: minDistance, max_distance: maxDistance, ignore_id: ignoreId
    })
  const input = rays.map(line).join('\n')
  const options = { input, encoding: 'utf8', maxBuffer: 1 << 28 }
  const output = execFileSync(PROGRAM, ['cast', scene, '-', '--query', query], options)
  return output.trim().split('\n').map((text) => JSON.parse(text).hits)
}

// The command line prints the shortest decimal that reads back as each float, and -0 as 0.
const exactly = (numbers) => numbers.map((value) => Math.fround(value) + 0)

function assertSameHits(hits, native) {
  const ours = hits.map(({ id, triangle, distance, position, normal, u, v, depth }) => {
    const numbers = [distance, ...Object.values(position), ...Object.values(normal), u, v, depth]
    return [id, triangle, ...exactly(numbers)]
  })
  const theirs = native.map(({ id, triangle = -1, distance, position, normal, ...hit }) => {
    const numbers = [distance, ...position, ...normal, ...(hit.barycentrics ?? [0, 0])]
    return [id, triangle, ...exactly([...numbers, hit.depth ?? 0])]
  })
  assert.deepEqual(ours, theirs)
}

const needsProgram = { skip: !existsSync(PROGRAM) && 'the rayprobe program is not built' }

test('the package casts as the native command line does', needsProgram, (t) => {
  const random = seeded(1)
  const colliders = randomColliders(random, 200)
  const world = owned(t, worldOf(colliders))
  const rays = randomRays(random, 2000)
  const queries = {
    closest: (ray) => [world.cast(ray)].filter(Boolean),
    all: (ray) => world.castAll(ray),
    through: (ray) => world.castThrough(ray)
  }
  for (const [query, cast] of Object.entries(queries)) {
    const native = nativeAnswers(t, colliders, rays, query)
    assert.ok(native.flat().length > 500)
    rays.forEach((ray, i) => assertSameHits(cast(ray), native[i]))
  }
})

test('the package sweeps as the native command line does', needsProgram, (t) => {
  const random = seeded(2)
  const colliders = randomColliders(random, 200)
  const world = owned(t, worldOf(colliders))
  const rays = randomRays(random, 200).map((ray) => {
    const rotation = Object.values(random.rotation())
    return { ...ray, shape: { ...randomSolid(random), rotation, gap: random.below(2) / 8 } }
  })
  const native = nativeAnswers(t, colliders, rays, 'all')
  const first = nativeAnswers(t, colliders, rays, 'closest')
  assert.ok(native.flat().length > 200)
  rays.forEach(({ shape, ...ray }, i) => {
    const probe = { shape: owned(t, shapeOf(shape)), rotation: shape.rotation, gap: shape.gap }
    const hits = world.sweepAll(probe, ray)
    assertSameHits(hits, native[i])
    assertSameHits([world.sweep(probe, ray)].filter(Boolean), first[i])
    assert.equal(world.sweepAny(probe, ray), hits.length > 0)
  })
})
