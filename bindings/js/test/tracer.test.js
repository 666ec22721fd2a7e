// Packing for the GPU, pictures, and the shaders' text.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { PNG } from 'pngjs'
import { glsl, memoryInUse, Shape, Tracer, wgsl, World } from 'rayprobe'
import { PackedWorld } from '../dist/trace/packed-world.js'
import { inRepository, PROGRAM } from '../tools/cmake.js'
import { minifyShaders } from '../tools/minify-shaders.js'
import { assertNear, assertRefused, owned } from './support/checks.js'
import { temporaryFolder } from './support/folder.js'
import { shapeOf } from './support/scene.js'

const camera = { eye: [0, 2, 8], target: [0, 0, 0] }
const colliders = [
  { type: 'box', size: [9, 1, 9], position: [0, -1, 0] },
  { type: 'sphere', radius: 1, material: { kind: 'pbr', albedo: [1, 0.5, 0], specular: 0.25 } },
  { type: 'wedge', size: [1, 2, 3], rotation: [0, 1, 0, 2], material: { emissive: [0, 1, 0] } }
]
const lights = [
  { type: 'directional', direction: [0, 2, 1], color: [1, 0.5, 1] },
  { type: 'point', position: [1, 2, 3], intensity: 4, falloff: 0.5 }
]

function tracerOf(t, list) {
  return owned(t, new Tracer(list.map((item) => ({ ...item, shape: owned(t, shapeOf(item)) }))))
}

const needsProgram = { skip: !existsSync(PROGRAM) && 'the rayprobe program is not built' }

test('a scene and a frame pack as the native command line packs them', needsProgram, (t) => {
  const cwd = temporaryFolder(t)
  const ambient = [0.25, 0.25, 0.5]
  const scene = { colliders, lights, ambient, camera: { ...camera, fov: 50 } }
  writeFileSync(join(cwd, 'a.json'), JSON.stringify(scene))
  const command = 'pack a.json -o scene --frame frame --size 64x48 --samples 4 --bounces 2'
  execFileSync(PROGRAM, command.split(' '), { cwd, stdio: 'pipe' })
  const floatsIn = (name) => new Float32Array(Uint8Array.from(readFileSync(join(cwd, name))).buffer)

  const tracer = tracerOf(t, colliders)
  const { floats, firstPrimitives } = tracer.pack()
  assert.deepEqual(floats, floatsIn('scene'))
  assert.deepEqual([...firstPrimitives], [0, 1, 2, 10])
  const picture = { width: 64, height: 48, samplesPerAxis: 2, maxBounces: 2 }
  const frame = tracer.packFrame({ ...camera, ...picture, fovDegrees: 50, lights, ambient })
  assertNear(frame, floatsIn('frame'), 1e-6)
})

test('instances pack as the native command line packs them', needsProgram, (t) => {
  const cwd = temporaryFolder(t)
  writeFileSync(join(cwd, 'a.json'), JSON.stringify({ colliders }))
  execFileSync(PROGRAM, 'pack a.json -o scene --instanced'.split(' '), { cwd, stdio: 'pipe' })
  const { floats, firstPrimitives } = tracerOf(t, colliders).pack({ instanced: true })
  assert.deepEqual(Buffer.from(floats.buffer), readFileSync(join(cwd, 'scene')))
  assert.deepEqual([...firstPrimitives], [0, 1, 2, 3])
})

test('a refusal for size names the option that avoids it', (t) => {
  const shape = owned(t, Shape.capsule({ radius: 1, height: 2 }))
  const tracer = owned(t, new Tracer(Array.from({ length: 5000 }, () => ({ shape }))))
  assertRefused(() => tracer.pack(), 'limit', /try \{instanced: true\}/)
  assert.ok(tracer.pack({ instanced: true }).floats.byteLength < 2e6)
})

function applyChanges(copy, floats, changes) {
  const updated = copy.length === floats.length ? copy : new Float32Array(floats.length)
  for (const { first, count } of changes) updated.set(floats.subarray(first, first + count), first)
  assert.deepEqual(updated, floats)
  return updated
}

test('a movable scene follows its moves, and says what they rewrote', (t) => {
  const vertices = [[0, 0, 0], [1, 0, 0], [0, 1, 0]]
  const tracer = tracerOf(t, [...colliders, { type: 'mesh', vertices, triangles: [[0, 1, 2]] }])
  const before = memoryInUse()
  const scene = tracer.packMovable()
  assert.deepEqual(scene.floats, tracer.pack({ instanced: true }).floats)
  let copy = scene.floats.slice()
  for (const scale of [2, [1, 1, 0], 3]) {
    const changes = scene.move([{ occluder: 3, position: [7, 8, 9], scale }, { occluder: 0 }])
    copy = applyChanges(copy, scene.floats, changes)
    const record = 4 * copy[2] + 32 * 3
    assertNear(copy.subarray(record + 4, record + 7), [7, 8, 9], 0)
  }
  assert.deepEqual(scene.move([]), [])
  assertRefused(() => scene.move([{ occluder: 4 }]), 'argument', /does not exist/)
  assertRefused(() => tracer.packMovable({ tolerance: 9 }), 'argument', /tolerance/)
  scene.dispose()
  assert.equal(memoryInUse(), before)
})

test("a packed world follows the world's edits", (t) => {
  const world = owned(t, new World())
  const packed = owned(t, new PackedWorld())
  const shape = owned(t, shapeOf(colliders[2]))
  let copy = new Float32Array()
  const update = () => {
    const result = packed.update(world)
    copy = applyChanges(copy, result.floats, result.changes)
    return result
  }
  assert.equal(update().floats.length, 8)
  world.add({ id: 2 ** 32 + 5, part: 3, shape })
  world.add({ id: 9, shape })
  const added = update()
  assert.deepEqual([added.keysChanged, ...added.keys], [true, 9, 0, 0, 0, 5, 1, 3, 0])
  assert.deepEqual(update().changes, [])
  world.move(9, { position: [1, 2, 3] })
  assert.equal(update().keysChanged, false)
  assertNear(copy.subarray(packed.recordOf(0) + 4, packed.recordOf(0) + 7), [1, 2, 3], 0)
})

test("passes share out a frame's samples and lights", (t) => {
  const tracer = tracerOf(t, colliders)
  const frame = { ...camera, width: 4, height: 4, samplesPerAxis: 4, lights }
  const shares = (passes) => passes.map((pass) => [pass.length, pass[27], pass[30], pass[31]])
  assert.deepEqual(shares(tracer.packPasses(frame)), [[64, 0, 8, 0], [64, 8, 8, 0]])
  const crowded = { ...frame, samplesPerAxis: 1, maxBounces: 16, lights: Array(7).fill(lights[0]) }
  assert.deepEqual(shares(tracer.packPasses(crowded)), [[128, 0, 1, 0], [48, 0, 1, 1]])
})

test("a ray's colour and hit are those of the native program", needsProgram, (t) => {
  const cwd = temporaryFolder(t)
  const ambient = [0.125, 0.125, 0.25]
  writeFileSync(join(cwd, 'a.json'), JSON.stringify({ colliders, lights, ambient }))
  const run = (command) => execFileSync(PROGRAM, command.split(' '), { cwd, encoding: 'utf8' })
  const tracer = tracerOf(t, colliders)
  for (const direction of [[0, -1, -4], [1, -2, -8], [-0.75, -1.5, -8], [3, -3, -6], [0, 1, 0]]) {
    const ray = { origin: camera.eye, direction }
    const target = direction.map((value, i) => value + camera.eye[i])
    for (const bounces of [0, 4]) {
      run(`render a.json -o a.png --size 1x1 --samples 1 --eye ${camera.eye} --target ${target} ` +
        `--bounces ${bounces}`)
      const color = bounces ? tracer.trace(ray, { lights, ambient })
        : tracer.traceWithBounces(ray, { lights, ambient }, 0)
      const bytes = color.map((value) => 255 * Math.min(value, 1) ** (1 / 2.2))
      assertNear(bytes, PNG.sync.read(readFileSync(join(cwd, 'a.png'))).data.subarray(0, 3), 1)
    }
    const answer = run(`cast a.json --from ${camera.eye} --dir ${direction} --json`)
    const [native] = JSON.parse(answer).hits
    const hit = tracer.closestHit(ray)
    assert.equal(tracer.occluded(ray), native !== undefined)
    assert.equal(hit?.occluder, native && native.id - 1)
    if (!hit) continue
    assert.deepEqual(Object.values(hit.position), native.position.map(Math.fround))
    assert.deepEqual(Object.values(hit.normal), native.normal.map(Math.fround))
  }
})

test("a ray's range is inclusive and counts lengths of its direction", (t) => {
  const tracer = tracerOf(t, [colliders[1]])
  const ray = { origin: [0, 0, 5], direction: [0, 0, -2] }
  const material = { kind: 'pbr', albedo: [1, 0.5, 0], emissive: [0, 0, 0], specular: 0.25 }
  const front = { x: 0, y: 0, z: 1 }
  assert.deepEqual(tracer.closestHit({ ...ray, tMax: 2 }), {
    t: 2, position: front, normal: front, occluder: 0, triangle: -1,
    material: { ...material, shininess: 32 }
  })
  assert.equal(tracer.closestHit({ ...ray, tMax: 1.999 }), null)
  assert.equal(tracer.closestHit({ ...ray, tMin: 2.5 }).t, 3)
  assert.equal(tracer.occluded({ ...ray, tMax: Infinity }), false)
  assert.deepEqual(tracer.trace(ray, { ambient: [1, 0, 0] }), [1.25, 0, 0])
  assert.deepEqual(tracer.trace({ ...ray, depth: 4 }, { ambient: [1, 0, 0] }), [1, 0, 0])
  assertRefused(() => tracer.occluded({ ...ray, maxDistance: 1 }), 'argument', /tMax/)
  assertRefused(() => tracer.trace(ray, { bias: -1 }), 'argument', /lighting/)
})

test('a picture is the same whole or in tiles', (t) => {
  const vertices = [-9, -9, 0, 9, -9, 0, 0, 9, 0]
  const surfaces = [{ firstTriangle: 0, triangleCount: 1, color: { r: 1, g: 0, b: 0 } }]
  const tracer = owned(t, new Tracer([{ shape: owned(t, Shape.mesh({ vertices })), surfaces }]))
  assertNear(tracer.bounds.max, [9, 9, 0])
  const spot = { type: 'spot', position: [0, 0, 1], direction: [0, 0, -1], halfAngleDegrees: 20 }
  const lit = { lights: [{ ...spot, intensity: 99 }], ambient: [0, 0, 0] }
  const frame = { eye: [0, 0, 4], target: [0, 0, 0], width: 3, height: 3, ...lit }
  const [black, red] = [[0, 0, 0, 255], [255, 0, 0, 255]]
  const middle = [...black, ...red, ...black]
  assert.deepEqual([...tracer.render(frame).subarray(12, 24)], middle)
  assert.deepEqual([...tracer.render(frame, { x: 0, y: 1, width: 3, height: 1 })], middle)
  assertNear(tracer.render({ ...frame, view: 'normals' }).subarray(0, 3), [128, 128, 255], 1)
})

test('a frame may look straight down, with -Z up', (t) => {
  const frame = { eye: [0, 4, 0], target: [0, 0, 0], width: 2, height: 2 }
  assertNear(tracerOf(t, colliders).packFrame(frame).subarray(12, 15), [0, 0, -1], 0)
})

test('what cannot be drawn or packed is refused with the cause', (t) => {
  const tracer = tracerOf(t, colliders)
  const frame = { ...camera, width: 4, height: 4 }
  assertRefused(() => tracer.render({ ...frame, fovDegrees: 180 }), 'argument', /field of view/)
  assertRefused(() => tracer.render(frame, { x: 3, y: 0, width: 2, height: 1 }), 'argument', /tile/)
  assertRefused(() => tracer.packFrame({ ...frame, lights: [{}] }), 'argument', /lights\[0\]: type/)
  assertRefused(() => tracer.pack({ tolerance: 9 }), 'argument', /tolerance/)
})

test("the shaders are the repository's, joined as they must be, with their public names", () => {
  const text = (name) => readFileSync(inRepository(`shaders/${name}`), 'utf8')
  const { queryGlsl, traceGlsl, queryWgsl, traceWgsl } = minifyShaders({
    queryGlsl: text('query.glsl'),
    traceGlsl: text('trace.glsl'),
    queryWgsl: text('query.wgsl'),
    traceWgsl: text('trace.wgsl'),
    castWgsl: text('cast.wgsl')
  })
  assert.equal(wgsl.module, queryWgsl + traceWgsl)
  assert.equal(glsl.fragment, `#version 300 es\n${queryGlsl}${traceGlsl}`)
  assert.equal(glsl.vertex, `#version 300 es\n#define RPB_VERTEX_STAGE\n${traceGlsl}`)
  const numbersIn = (code) => code.replace(/\/\/.*/g, '').match(/(?<![\w.])\d[\d.]*/g).map(Number)
  const assertSame = (code, source) => assert.deepEqual(numbersIn(code), numbersIn(source))
  assertSame(wgsl.module, text('query.wgsl') + text('trace.wgsl'))
  assertSame(glsl.fragment, `#version 300 es\n${text('query.glsl')}${text('trace.glsl')}`)
  assertSame(glsl.vertex, `#version 300 es\n${text('trace.glsl')}`)
  assert.match(glsl.vertex, /^#version 300 es\n#define (RPB_VERTEX_STAGE)\n+#ifdef \1\n/)
  for (const code of [glsl.query, wgsl.query]) {
    const names = ['rpb_closest_hit(', 'rpb_occluded(', 'rpb_material_at(', 't_min', 'is_back']
    for (const name of names) assert.ok(code.includes(name), name)
  }
})
