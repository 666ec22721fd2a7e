// Models in the WebAssembly host against the native host: optimised, unusual, broken and missing.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { mkdirSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { test } from 'node:test'
import { inRepository, PROGRAM } from '../../tools/cmake.js'
import { animate, figures } from '../models/figures.js'
import { temporaryFolder } from '../support/folder.js'
import { addAccessor, FORMS, square } from '../support/gltf.js'
import {
  batchOf, FINISHED, FINISHED_WITH_ERROR, hitsIn, NOT_FOUND, raysThrough, startBoth, transform,
  valuesIn
} from '../support/hosts.js'
import { seeded } from '../support/random.js'
import { v } from '../support/sdk.js'

const READERS = execFileSync(PROGRAM, ['--version'], { encoding: 'utf8' })
const lacks = (reader) => Boolean(reader) && !READERS.includes(`${reader} reader: yes`)
const KEYS = ['LINEAR', 'STEP', 'CUBICSPLINE']

function folderWith(t, files) {
  const folder = join(temporaryFolder(t), 'scene')
  for (const [name, content] of Object.entries(files)) {
    const isRaw = typeof content === 'string' || ArrayBuffer.isView(content)
    mkdirSync(dirname(join(folder, name)), { recursive: true })
    writeFileSync(join(folder, name), isRaw ? content : JSON.stringify(content))
  }
  return folder
}

/** Places one model among rays for a few ticks, in both hosts. */
async function place(t, folder, src) {
  const both = await startBoth(t, folder)
  const Transform = transform(v(0, 0, 1))
  const model = { Transform, GltfContainer: { src, visibleMeshesCollisionMask: 1 } }
  const ahead = { Raycast: { maxDistance: 99, queryType: 0, originOffset: v(0.5, 0.25, 0) } }
  const others = raysThrough(seeded(1), 60, 2)
  const reply = await both.tick(batchOf({ 512: model, 513: ahead, ...others }))
  for (let tick = 0; tick < 3; tick++) await both.tick()
  const [warnings, native] = await both.warnings()
  assert.equal(warnings.length, native.length, [...warnings, ...native].join('\n'))
  return {
    state: valuesIn(reply, 'GltfContainerLoadingState').get(512).currentState,
    hit: valuesIn(reply, 'RaycastResult').get(513).hits[0],
    warnings,
    native
  }
}

async function assertRefused(t, folder, src, wanted, cause) {
  const { state, warnings, native } = await place(t, folder, src)
  assert.equal(state, wanted)
  for (const lines of [warnings, native]) assert.match(lines.at(-1), cause)
}

for (const [name, { write, needs }] of Object.entries(FORMS)) {
  test(`animated figures get the same replies: ${name}`, { skip: lacks(needs) }, async (t) => {
    const random = seeded(7)
    const document = figures(random, { hasInverseBinds: true })
    for (const keys of KEYS) animate(document, random, keys)
    const both = await startBoth(t, folderWith(t, { 'figures.glb': await write(document) }))
    const GltfContainer = { src: 'figures.glb', visibleMeshesCollisionMask: 2 }
    await both.tick(batchOf({ 512: { GltfContainer }, ...raysThrough(random, 200, 2) }))
    const distances = new Set()
    for (const clip of KEYS) {
      await both.tick(batchOf({ 512: { Animator: { states: [{ clip, playing: true }] } } }))
      for (let tick = 0; tick < 20; tick++) {
        for (const { length } of hitsIn(await both.tick())) distances.add(length)
      }
    }
    assert.ok(distances.size > 400, `only ${distances.size} different hits`)
    assert.deepEqual(await both.warnings(), [[], []])
  })
}

test("the fuzzer's kept models get the same replies", { skip: lacks('meshopt') }, async (t) => {
  const folder = inRepository('tests/fuzz/inputs/gltf')
  const states = []
  for (const name of readdirSync(folder)) states.push((await place(t, folder, name)).state)
  assert.ok(states.filter((state) => state === FINISHED).length >= 6)
})

const floats = (...values) => Float32Array.from(values)
const primitiveOf = (json) => json.meshes[0].primitives[0]

function addClip(json, times, node = 0) {
  const input = addAccessor(json, 'SCALAR', floats(...times))
  const output = addAccessor(json, 'VEC3', floats(0, 0, 3, 0, 0, 4))
  const channels = [{ sampler: 0, target: { node, path: 'translation' } }]
  json.animations = [{ samplers: [{ input, output }], channels }]
}

// The distance at which the ray ahead finds the square, after each edit.
const UNUSUAL = {
  'a sheared matrix': [2.25, (json) => {
    json.nodes[0].matrix = [1, 0, 0, 0, 0, 1, 1, 0, 0, 0, 1, 0, 0, 0, 1, 1]
  }],
  'a tie between nodes, whose order is not that of the tree': [1, (json) => {
    const twin = { name: 'twin', mesh: 0 }
    json.nodes.push(twin, { children: [3, 1, 0] }, twin)
    json.scenes[0].nodes = [2]
  }],
  'no scene': [1, (json) => delete json.scenes],
  'a second scene, and a broken mesh outside it': [1, (json) => {
    json.meshes.push({ primitives: [{ attributes: { POSITION: 99 } }] })
    json.scenes.unshift({ nodes: [json.nodes.push({ mesh: 1 }) - 1] })
    json.scene = 1
  }],
  'instances': [3, (json) => {
    const TRANSLATION = addAccessor(json, 'VEC3', floats(0, 0, 5, 0, 0, 2, 3, 0, 0))
    const turns = Int16Array.of(0, 0, 0, 32767, 0, 0, 9000, -32768, 99, 0, 0, 32767)
    const ROTATION = addAccessor(json, 'VEC4', turns, { normalized: true })
    const attributes = { TRANSLATION, ROTATION }
    json.nodes[0].extensions = { EXT_mesh_gpu_instancing: { attributes } }
  }],
  'a strip': [1, (json) => Object.assign(primitiveOf(json), { mode: 5, indices: undefined })],
  'a fan, beside lines': [1, (json) => {
    const indices = addAccessor(json, 'SCALAR', Uint16Array.of(0, 1, 3, 2))
    json.meshes[0].primitives.push({ ...primitiveOf(json), mode: 6, indices })
    primitiveOf(json).mode = 1
  }],
  'a sparse morph target, at the weight of its mesh': [2, (json) => {
    const indices = { bufferView: 2, componentType: 5123 }
    addAccessor(json, 'SCALAR', Uint16Array.of(0, 1, 2, 3))
    addAccessor(json, 'VEC3', floats(0, 0, 2, 0, 0, 2, 0, 0, 2, 0, 0, 2))
    const sparse = { count: 4, indices, values: { bufferView: 3 } }
    json.accessors.push({ type: 'VEC3', componentType: 5126, count: 4, sparse })
    primitiveOf(json).targets = [{ POSITION: 4 }]
    json.meshes[0].weights = [0.5]
    json.nodes[0].weights = [1]
  }],
  'missing textures, and extensions for looks': [1, (json) => {
    json.images = [{ uri: 'missing.png' }, { uri: '../outside.png' }, {}]
    json.textures = [{ source: 9 }]
    json.materials = [{ normalTexture: { index: 5 } }]
    primitiveOf(json).material = 0
    json.extensionsRequired = json.extensionsUsed = ['KHR_texture_basisu', 'VENDOR_sound']
    json.buffers.push({ uri: 'unused.bin', byteLength: 4 })
  }],
  'a hidden node': [1, (json) => {
    json.nodes[0].extensions = { KHR_node_visibility: { visible: false } }
  }],
  'a skin with no joints, which is rigid and follows its clip': [4, (json) => {
    json.skins = [{ joints: [0] }]
    json.nodes[0].skin = 0
    addClip(json, [0, 1])
  }],
  'a skinned mesh, which its clip does not move': [1, (json) => {
    json.skins = [{ joints: [0] }]
    json.nodes[0].skin = 0
    primitiveOf(json).attributes.JOINTS_0 = addAccessor(json, 'VEC4', new Uint16Array(16))
    addClip(json, [0, 1])
  }],
  'a channel whose times fall': [1, (json) => addClip(json, [1, 0])],
  'a channel with too few values': [1, (json) => addClip(json, [0, 1, 2])],
  'a channel for no node': [1, (json) => addClip(json, [0, 1], 9)],
  'broken Draco data that is not required': [1, (json) => {
    const draco = { bufferView: 0, attributes: { POSITION: 0 } }
    primitiveOf(json).extensions = { KHR_draco_mesh_compression: draco }
  }]
}

for (const [name, [distance, edit]] of Object.entries(UNUSUAL)) {
  test(`a model loads alike with ${name}`, async (t) => {
    const json = square()
    edit(json)
    const { state, hit } = await place(t, folderWith(t, { 'a.gltf': json }), 'a.gltf')
    assert.deepEqual([state, hit?.length, hit?.meshName], [FINISHED, distance, 'square_collider'])
  })
}

const BROKEN = [
  [/the file is empty/, () => ''],
  [/not a glTF or GLB model/, () => 'v 0 0 0\n'],
  [/not valid JSON/, () => '{"asset": '],
  [/Git LFS pointer/, () => 'version https://git-lfs.github.com/spec/v1\n'],
  [/the header claims 99 bytes/, () => Buffer.from('glTF\x02\0\0\0c\0\0\0')],
  [/only version 2 can be read/, (json) => void (json.asset.version = '1.0')],
  [/nested more than 128 deep/, () => `{"asset": ${'['.repeat(128)}${']'.repeat(128)}}`],
  [/node 0: .*"mesh"/, (json) => void (json.nodes[0].mesh = 1)],
  [/node 0: a rotation is all zeros/, (json) => void (json.nodes[0].rotation = [0, 0, 0, 0])],
  [/"matrix" must be by columns/, (json) => void (json.nodes[0].matrix = Array(16).fill(1))],
  [/node 1: .* form a cycle/, (json) => void json.nodes.push({ children: [1] })],
  [/node 0: it has two parents/, (json) => void json.nodes.push({ children: [0] })],
  [/accessor 0: it claims 5 elements/, (json) => void (json.accessors[0].count = 5)],
  [/accessor 0: its type must be VEC3/, (json) => void (json.accessors[0].type = 'VEC2')],
  [/vertex index 3, but .* only 3/, (json) => void (json.accessors[0].count = 3)],
  [/5 corners do not make whole/, (json) => void (json.accessors[1].count = 5)],
  [/bufferView 0: it ends at byte 52/, (json) => void (json.bufferViews[0].byteOffset = 4)],
  [/buffer 0: .*no file "none.bin"/, (json) => void (json.buffers[0].uri = 'none.bin')],
  [/outside the scene's folder/, (json) => void (json.buffers[0].uri = '%2e%2e/a.bin')],
  [/is not fetched/, (json) => void (json.buffers[0].uri = 'https://models.test/a.bin')],
  [/not valid base64/, (json) => void (json.buffers[0].uri += '*')],
  [/vertex 0 has a coordinate that is not finite/, (json) => {
    const corners = new Float32Array(12).fill(NaN)
    primitiveOf(json).attributes.POSITION = addAccessor(json, 'VEC3', corners)
  }],
  [/more triangles than the limit of 50000000/, (json) => {
    json.accessors[1] = { type: 'SCALAR', componentType: 5125, count: 150000003 }
  }],
  [/requires the unknown extension VENDOR_pack/, (json) => {
    json.extensionsRequired = ['VENDOR_pack']
    primitiveOf(json).extensions = { VENDOR_pack: {} }
  }],
  [/Draco/, (json) => {
    json.extensionsRequired = ['KHR_draco_mesh_compression']
    UNUSUAL['broken Draco data that is not required'][1](json)
  }],
  [/meshopt data/, (json) => {
    const stream = { buffer: 0, byteLength: 48, count: 4, byteStride: 12, mode: 'ATTRIBUTES' }
    json.extensionsRequired = ['EXT_meshopt_compression']
    json.bufferViews[0].extensions = { EXT_meshopt_compression: stream }
  }]
]

for (const [cause, edit] of BROKEN) {
  test(`a model fails alike with ${cause}`, async (t) => {
    const json = square()
    const folder = folderWith(t, { 'a.gltf': edit(json) ?? json })
    const named = RegExp(`a.gltf: .*${cause.source}`)
    await assertRefused(t, folder, 'a.gltf', FINISHED_WITH_ERROR, named)
  })
}

test('paths match in any case, and buffers lie anywhere in the folder', async (t) => {
  const json = square('found')
  const bytes = Buffer.from(json.buffers[0].uri.split(',')[1], 'base64')
  json.buffers[0].uri = '..\\data/a%20B.bin'
  const folder = folderWith(t, {
    'ÉTÉ/Wall.gltf': square('upper'),
    'ÉTÉ/wall.gltf': json,
    'été/other.gltf': square('other'),
    'Data/A b.BIN': bytes
  })
  symlinkSync('ÉTÉ', join(folder, 'link'))
  for (const src of ['Été/WALL.gltf', './data/../LINK\\wall.gltf']) {
    assert.equal((await place(t, folder, src)).hit.meshName, 'found')
  }
})

test('a model that is missing, or outside the folder, is not found', async (t) => {
  const folder = folderWith(t, { '../scene-2/a.gltf': square(), 'inner/a.gltf': square() })
  symlinkSync('../scene-2', join(folder, 'out'))
  symlinkSync('../scene-2/a.gltf', join(folder, 'out.gltf'))
  symlinkSync('nowhere', join(folder, 'dangling.gltf'))
  for (const [src, cause] of [
    ['None.glb', /the scene has no file "none.glb"/],
    ['dangling.gltf', /the scene has no file/],
    ['inner', /is not an ordinary file/],
    ['../scene-2/a.gltf', /names no file within the scene's folder/],
    ['out/a.gltf', /is outside the scene's folder/],
    ['out.gltf', /is outside the scene's folder/]
  ]) {
    await assertRefused(t, folder, src, NOT_FOUND, cause)
  }
})

test('models that give way to others are loaded again', async (t) => {
  const both = await startBoth(t, folderWith(t, { 'a.gltf': square() }))
  const show = (src) => batchOf({ 512: { GltfContainer: { src } } })
  await both.tick(show('a.gltf'))
  const missing = (_, i) => [600 + i, { GltfContainer: { src: `${i}` } }]
  await both.tick(show('0'))
  await both.tick(batchOf(Object.fromEntries(Array.from({ length: 4096 }, missing))))
  const stateAfter = async (batch) =>
    valuesIn(await both.tick(batch), 'GltfContainerLoadingState').get(512).currentState
  assert.equal(await stateAfter(show('a.gltf')), FINISHED_WITH_ERROR)
  await both.tick(batchOf({ 601: { GltfContainer: null } }))
  assert.equal(await stateAfter(show('a.gltf')), FINISHED)
})
