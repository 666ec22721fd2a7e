// The package as users get it: installed from its tarball, with nothing else around.
import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { unpartition } from '@gltf-transform/functions'
import { version } from 'rayprobe'
import ts from 'typescript'
import { inRepository } from '../tools/cmake.js'
import { jsBlocks, promisedOutput } from './support/examples.js'
import { temporaryFolder } from './support/folder.js'
import { FORMS, io, square } from './support/gltf.js'
import { batchOf, hitsIn, transform } from './support/hosts.js'

const PACKAGE = inRepository('bindings/js')

const TYPED_USE = `
import { History, type Hit, Shape, World } from 'rayprobe'
using world = new World()
const ray = { origin: [0, 0, 0], direction: { x: 0, y: 0, z: 1 } }
export const id: number | undefined = world.cast(ray)?.id
export const past: Hit<bigint> | null = new History(World.withBigIds()).cast(0, ray)
// @ts-expect-error: these ids are numbers.
world.add({ id: 1n, shape: Shape.sphere({ radius: 1 }) })
// @ts-expect-error: the address is the package's own.
world.address
`

const TYPED_SCENE = `
import { PointerEventsResult, Transform } from '${join(PACKAGE, 'node_modules/@dcl/ecs')}'
import { SceneRunner } from 'rayprobe/dcl'
declare const scene: SceneRunner
export const y: number | undefined = scene.get('Door', Transform)?.position.y
export const state: number | undefined = scene.get('Door', PointerEventsResult)?.[0]?.state
export const n: number | undefined = scene.get<{ n: number }>('Door', 'my::Count')?.n
`

const TYPED_GPU_USE = `
import { type HitBatch, World } from 'rayprobe'
import { GpuCaster } from 'rayprobe/gpu'
declare const device: GPUDevice
using gpu = new GpuCaster(device, World.withBigIds())
const rays = { origins: [0, 0, 0], directions: [0, 0, 1] }
export const hits: HitBatch<bigint> = await gpu.castBatch({ ...rays, ignoreId: 1n })
// @ts-expect-error: these ids are bigints.
await gpu.castAnyBatch({ ...rays, ignoreId: 1 })
// @ts-expect-error: the target is a GPUBuffer.
await gpu.castToBuffer(rays, {}, new Float32Array(16))
`

const HOST_USE = `
import { Host } from 'rayprobe/dcl'
const host = await Host.start('.')
process.stdout.write(Buffer.from(host.initialState).toString('hex'))
await host.close()
`

/** Installs the package in an empty folder, and returns the means to run programs there. */
function install(t) {
  const cwd = temporaryFolder(t)
  function runWith(env, program, ...args) {
    const { status, stdout, stderr } = spawnSync(program, args, { cwd, env, encoding: 'utf8' })
    assert.equal(status, 0, stdout + stderr)
    return stdout
  }
  const run = (...command) => runWith(process.env, ...command)
  // The tests have built dist/ already, and are reading it.
  const tarball = run('npm', 'pack', '--silent', '--ignore-scripts', PACKAGE).trim()
  writeFileSync(join(cwd, 'package.json'), '{"type": "module"}')
  const flags = ['--silent', '--prefer-offline', '--ignore-scripts', '--no-audit']
  run('npm', 'install', ...flags, `./${tarball}`)
  return { cwd, run, runWith }
}

test('the tarball installs with no compiler, and its examples run', (t) => {
  const { cwd, run } = install(t)
  const installed = join(cwd, 'node_modules/rayprobe')
  assert.ok(existsSync(join(installed, 'LICENSE')))
  assert.equal(JSON.parse(readFileSync(join(installed, 'package.json'))).version, version)

  const blocks = jsBlocks(join(installed, 'README.md'))
  for (const program of [blocks[0], blocks.join('')]) {
    writeFileSync(join(cwd, 'example.js'), program)
    assert.equal(run(process.execPath, 'example.js'), promisedOutput(program))
  }

  writeFileSync(join(cwd, 'typed.ts'), TYPED_USE)
  const flags = ['--noEmit', '--strict', '--module', 'nodenext', '--lib', 'es2022']
  const tsc = join(PACKAGE, 'node_modules/typescript/bin/tsc')
  run(process.execPath, tsc, ...flags, 'typed.ts')

  // Only this entry needs WebGPU's types.
  writeFileSync(join(cwd, 'gpu.ts'), TYPED_GPU_USE)
  const webGpu = join(PACKAGE, 'node_modules/@webgpu/types/dist/index.d.ts')
  run(process.execPath, tsc, ...flags.with(-1, 'es2022,dom'), webGpu, 'gpu.ts')

  // A scene's tsconfig.json resolves modules in the old way, and has no DOM.
  writeFileSync(join(cwd, 'scene.ts'), TYPED_SCENE)
  const sceneFlags = ['--noEmit', '--strict', '--moduleResolution', 'node', '--target', 'es2020']
  const types = ['--lib', 'es2020', '--typeRoots', join(PACKAGE, 'node_modules/@types')]
  const more = ['--types', 'node', '--esModuleInterop']
  run(process.execPath, tsc, ...sceneFlags, ...types, ...more, 'scene.ts')
})

test('the installed host reads compressed models, with no program in reach', async (t) => {
  const { cwd, runWith } = install(t)
  const entities = { 600: { Raycast: { maxDistance: 9, queryType: 1 } } }
  for (const [i, form] of ['Draco', 'meshopt'].entries()) {
    const document = await io.readJSON({ json: square(`${form}_collider`), resources: {} })
    await document.transform(unpartition())
    writeFileSync(join(cwd, `${form}.glb`), await FORMS[form].write(document))
    const Transform = transform({ x: 0.25, y: 0.5, z: 2 + i })
    entities[512 + i] = { Transform, GltfContainer: { src: `${form}.glb` } }
  }
  writeFileSync(join(cwd, 'main.crdt'), batchOf(entities))
  writeFileSync(join(cwd, 'host.js'), HOST_USE)
  const reply = Buffer.from(runWith({ PATH: cwd }, process.execPath, 'host.js'), 'hex')
  const hits = hitsIn(reply).map(({ meshName, length }) => [meshName, length])
  assert.deepEqual(hits, [['Draco_collider', 2], ['meshopt_collider', 3]])
})

// Vite 5 to 7 find imports with a lexer that, in a `for` header, takes a name's last letters "of"
// for the keyword, and so a slash after them for the start of a regular expression. A minifier may
// move any expression into such a header.
test('no name that ends in "of" is divided', () => {
  const dist = join(PACKAGE, 'dist')
  const found = []
  for (const name of readdirSync(dist, { recursive: true }).filter((name) => /\.js$/.test(name))) {
    const text = readFileSync(join(dist, name), 'utf8')
    const visit = (node) => {
      const isDivision = ts.isBinaryExpression(node) && node.operatorToken.getText()[0] === '/'
      if (isDivision && node.left.getText().endsWith('of')) found.push(`${name}: ${node.getText()}`)
      ts.forEachChild(node, visit)
    }
    visit(ts.createSourceFile(name, text, ts.ScriptTarget.Latest, true))
  }
  assert.deepEqual(found, [])
})
