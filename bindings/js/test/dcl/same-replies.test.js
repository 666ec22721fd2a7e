// The WebAssembly host's replies and warnings against the native host's, byte for byte.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { FrameReader, Kind } from '../../dist/dcl/frames.js'
import { WasmProgram } from '../../dist/dcl/wasm/program.js'
import { bundle, EXAMPLE } from '../../tools/bundle.js'
import { inRepository, PROGRAM } from '../../tools/cmake.js'
import { temporaryFolder } from '../support/folder.js'
import {
  assertSameBytes, batchOf, FINISHED, hitsIn, raysThrough, startBoth, transform, valuesIn
} from '../support/hosts.js'
import { seeded } from '../support/random.js'
import { v } from '../support/sdk.js'

const DATA = process.env.RAYPROBE_DATA && join(process.env.RAYPROBE_DATA, 'decentraland')
const skip = !DATA && 'RAYPROBE_DATA is not set'

test('the example scene gets the same replies', async (t) => {
  const folder = temporaryFolder(t)
  const [recorder, sent, got] = ['recorder', 'sent', 'got'].map((name) => join(folder, name))
  cpSync(EXAMPLE, folder, { recursive: true, filter: (path) => !/(bin|node_modules)$/.test(path) })
  await bundle(folder)
  const script = `#!/bin/sh\ntee '${sent}' | '${PROGRAM}' "$@" | tee '${got}'\n`
  writeFileSync(recorder, script, { mode: 0o755 })
  const command = inRepository('bindings/js/bin/rayprobe-dcl.js')
  execFileSync(process.execPath, [command, folder, '--program', recorder], { stdio: 'pipe' })

  const framesOf = (path) => new FrameReader().push(readFileSync(path))
  const replies = framesOf(got).map(({ payload }) => payload)
  assert.ok(replies.flatMap(hitsIn).length > 20)
  const program = await WasmProgram.open(folder, { dt: 1 / 30, onWarning() {} })
  for (const { kind, payload } of framesOf(sent)) {
    if (kind === Kind.Batch) assertSameBytes(await program.tick(payload), replies.shift())
    else program.send(kind, payload)
  }
  assert.deepEqual(replies, [])
})

function randomTween(r) {
  const vectors = (low, high) => ({ start: r.vector(low, high), end: r.vector(low, high) })
  const modes = {
    move: { ...vectors(-4, 4), faceDirection: r.maybe(true) },
    rotate: { start: r.rotation(), end: r.rotation() },
    scale: vectors(0.5, 2),
    moveContinuous: { direction: r.vector(-1, 1), speed: r.real(0, 1) },
    rotateContinuous: { direction: r.rotation(), speed: r.real(-900, 900) }
  }
  const $case = r.pick(Object.keys(modes))
  const mode = { $case, [$case]: modes[$case] }
  return { duration: r.real(100, 2000), easingFunction: r.below(31), mode }
}

function randomThing(r) {
  const $case = r.pick(['box', 'sphere', 'cylinder', 'plane'])
  const event = (eventType) => ({ eventType, interactionType: r.below(2) })
  const parent = r.pick([0, 0, 0, 1, 2, 512 + r.below(60)])
  return {
    Transform: transform(r.vector(-4, 4), { rotation: r.rotation(), parent }),
    MeshCollider: { mesh: { $case, [$case]: {} } },
    Tween: r.below(4) ? randomTween(r) : null,
    Billboard: r.below(4) ? null : { billboardMode: r.below(8) },
    AvatarAttach: r.below(9) ? null : { avatarId: r.maybe('Ann'), anchorPointId: r.below(26) },
    TriggerArea: r.below(4) ? null : { mesh: r.below(2), collisionMask: r.maybe(7) },
    PointerEvents: { pointerEvents: [0, 1, 2, 3, 4, 5].map(event) }
  }
}

function randomInput(r) {
  const pose = () => ({ position: r.maybe(r.vector(-4, 4)), rotation: r.maybe(r.rotation()) })
  const avatar = (id) => ({
    ...pose(), id, height: r.maybe(r.real(1, 2)), anchors: r.maybe([pose(), null, pose()])
  })
  return r.pick([
    ['setPlayer', avatar('me')],
    ['setAvatars', ['ann', 'BOB', undefined].filter(() => r.below(3)).map(avatar)],
    ['setCamera', { ...pose(), mode: r.maybe(r.below(3)), pointerLocked: r.maybe(true) }],
    ['setCanvas', { width: r.maybe(r.below(999)), screenInsetArea: { top: r.maybe(r.below(9)) } }],
    ['setPointer', { origin: r.maybe(r.vector(-2, 2)), direction: r.maybe(r.vector(-1, 1)) }],
    ['setRealm', { realmName: r.maybe('réalm'), room: r.pick(['', 'hall', undefined]) }],
    ['press', r.below(3)],
    ['release', r.below(3)]
  ])
}

for (const seed of [1, 2, 3]) {
  test(`tweens, billboards and inputs get the same replies, with seed ${seed}`, async (t) => {
    const [random, folder] = [seeded(seed), temporaryFolder(t)]
    const scene = { base: ` ${random.below(300) - 150}, -77 `, parcels: ['5,5'] }
    writeFileSync(join(folder, 'scene.json'), `\ufeff${JSON.stringify({ scene })}`)
    writeFileSync(join(folder, 'MAIN.crdt'), batchOf(raysThrough(random, 20, 4)))
    const both = await startBoth(t, folder, { dt: random.real(0.01, 0.05) })
    let hitCount = 0
    for (let tick = 0; tick < 300; tick++) {
      both.call(...randomInput(random))
      both.call(...randomInput(random))
      const batch = batchOf({ [512 + random.below(60)]: randomThing(random) })
      hitCount += hitsIn(await both.tick(batch)).length
    }
    assert.ok(hitCount > 1000, `only ${hitCount} hits`)
  })
}

test('bad inputs and batches get the same warnings, and change nothing', async (t) => {
  const both = await startBoth(t, temporaryFolder(t))
  const bad = [
    ['setPlayer', { position: v(1, 2, 3), height: -1 }],
    ['setPlayer', { position: v(1e35, 0, 0) }],
    ['setPlayer', { position: { x: 1 } }],
    ['setPlayer', { id: 'é'.repeat(64) }],
    ['setPlayer', { anchors: Array(27).fill(null) }],
    ['setCamera', { mode: 3 }],
    ['setCamera', { pointerLocked: 1 }],
    ['setCanvas', { width: 1.5 }],
    ['setCanvas', { interactableArea: { 'up\n': 1 } }],
    ['setAvatars', Array(4097).fill({})],
    ['setRealm', { room: 7 }],
    ['setRealm', { room: 'x'.repeat(8 << 20) }],
    ['press', 3],
    ['press', 32]
  ]
  for (const input of bad) both.call(...input)
  const batches = [Uint8Array.of(1, 2, 3), new Uint8Array((64 << 20) + 1)]
  for (const batch of batches) assert.equal(valuesIn(await both.tick(batch), 'Transform').size, 0)
  const [own, native] = await both.warnings()
  assert.deepEqual(own, native)
  assert.equal(own.length, bad.length + batches.length)
})

test('a string that C cannot hold is skipped with a warning', async (t) => {
  const both = await startBoth(t, temporaryFolder(t))
  for (const realmName of ['a\0b', '\ud800']) both.call('setRealm', { realmName })
  assert.equal(valuesIn(await both.tick(), 'RealmInfo').size, 0)
  for (const lines of await both.warnings()) {
    assert.equal(lines.filter((line) => /kind 6, was skipped: not valid JSON/.test(line)).length, 2)
  }
})

test("people's scenes get the same replies", { skip }, async (t) => {
  let hitCount = 0
  for (const name of readdirSync(join(DATA, 'scenes'))) {
    const both = await startBoth(t, join(DATA, 'scenes', name))
    await both.tick(batchOf(raysThrough(seeded(1), 500, 16, v(8, 4, 8))))
    for (let tick = 0; tick < 10; tick++) hitCount += hitsIn(await both.tick()).length
    assert.deepEqual(...(await both.warnings()))
  }
  assert.ok(hitCount > 1000, `only ${hitCount} hits`)
})

test("people's models get the same replies", { skip }, async (t) => {
  for (const src of readdirSync(join(DATA, 'glb'))) {
    const both = await startBoth(t, join(DATA, 'glb'))
    const model = { GltfContainer: { src, visibleMeshesCollisionMask: 1 } }
    const rays = [1, 4, 16].flatMap((far) => Object.values(raysThrough(seeded(far), 300, far)))
    const entities = Object.fromEntries([model, ...rays].map((values, i) => [512 + i, values]))
    const reply = await both.tick(batchOf(entities))
    assert.equal(valuesIn(reply, 'GltfContainerLoadingState').get(512).currentState, FINISHED)
    assert.ok(hitsIn(reply).length > 0, `nothing hits ${src}`)
    for (let tick = 0; tick < 20; tick++) await both.tick()
    assert.deepEqual(...(await both.warnings()))
  }
})
