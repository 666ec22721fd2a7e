// Builds a scene from a few lines of source with the real SDK, and loads it for one test.
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { SceneRunner } from 'rayprobe/dcl'
import { bundle } from '../../tools/bundle.js'
import { inRepository } from '../../tools/cmake.js'
import { temporaryFolder } from './folder.js'

const PREAMBLE = `
import * as ecs from '@dcl/sdk/ecs'
import { Quaternion, Vector3 } from '@dcl/sdk/math'
import { movePlayerTo } from '~system/RestrictedActions'
const v = Vector3.create
function named(value, position = v(), scale = v(1, 1, 1), more = {}) {
  const entity = ecs.engine.addEntity()
  ecs.Name.create(entity, { value })
  ecs.Transform.create(entity, { position, scale, ...more })
  return entity
}
function box(name, position, scale, layers, more) {
  const entity = named(name, position, scale, more)
  ecs.MeshCollider.setBox(entity, layers)
  return entity
}
function clickable(entity, opts = {}, run = () => console.log('down', ecs.Name.get(entity).value)) {
  ecs.pointerEventsSystem.onPointerDown({ entity, opts }, run)
  return entity
}`

export const SPAWN = { x: 8, y: 0, z: 2 }

/** `main` is the body of the scene's main(). Anything before a `---` in it goes above that. */
export async function buildScene(t, main, files = {}) {
  const folder = temporaryFolder(t)
  const manifest = {
    main: 'bin/index.js',
    scene: { base: '-7,9', parcels: ['-7,9', '-7,10'] },
    spawnPoints: [{ default: true, position: SPAWN }]
  }
  mkdirSync(join(folder, 'src'))
  symlinkSync(inRepository('bindings/js/node_modules'), join(folder, 'node_modules'), 'junction')
  const [body, top = ''] = main.split('---').reverse()
  const source = `${PREAMBLE}\n${top}\nexport function main() {\n${body}\n}`
  const all = { 'scene.json': JSON.stringify(manifest), 'src/index.ts': source, ...files }
  for (const [name, content] of Object.entries(all)) writeFileSync(join(folder, name), content)
  await bundle(folder)
  return folder
}

export async function play(t, main, { files, ...options } = {}) {
  const folder = await buildScene(t, main, files)
  const scene = await SceneRunner.load(folder, { onLog: () => undefined, ...options })
  t.after(() => scene.close())
  return scene
}
