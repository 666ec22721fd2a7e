// Packing for the GPU, pictures, and the shaders' text.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { glsl, Shape, Tracer, wgsl } from 'rayprobe'
import { inRepository, PROGRAM } from '../tools/cmake.js'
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

test("the shaders are the repository's, joined as they must be", () => {
  const text = (name) => readFileSync(inRepository(`shaders/${name}`), 'utf8')
  assert.equal(wgsl.module, text('query.wgsl') + text('trace.wgsl'))
  assert.equal(glsl.fragment, `#version 300 es\n${text('query.glsl')}${text('trace.glsl')}`)
  assert.equal(glsl.vertex, `#version 300 es\n#define RPB_VERTEX_STAGE\n${text('trace.glsl')}`)
})
