// Starting and closing a host, in WebAssembly and as a native program.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { Host, HostError } from 'rayprobe/dcl'
import { EXAMPLE } from '../../tools/bundle.js'
import { inRepository } from '../../tools/cmake.js'
import { temporaryFolder } from '../support/folder.js'
import { batchOf, hitsIn, PROGRAMS, transform, valuesIn } from '../support/hosts.js'
import { v } from '../support/sdk.js'

const RAY = { Raycast: { maxDistance: 99, queryType: 0 } }
const BAD_MANIFESTS = [
  ['{', /not valid JSON/],
  ['[]', /must hold a JSON object/],
  ['{"scene": null}', /"scene" must be an object/],
  ['{"scene": {"parcels": "0,0"}}', /"scene.parcels" must be a list/],
  ['{"scene": {"parcels": ["0,0", "1"]}}', /each of "scene.parcels" must be two whole numbers/],
  ['{"scene": {"base": "2147483648,0"}}', /"scene.base" must be two whole numbers/]
]

for (const [name, program] of Object.entries(PROGRAMS)) {
  const start = (folder, options) => Host.start(folder, { program, onWarning() {}, ...options })

  test(`${name}: the player, the camera and the realm hold from tick 0`, async (t) => {
    const realm = { baseUrl: 'https://realm.test', realmName: 'Zoë', networkId: 1, isPreview: true }
    const [player, camera] = [{ position: v(1, 2, 3) }, { position: v(4, 5, 6) }]
    const host = await start(temporaryFolder(t), { player, camera, realm })
    t.after(() => host.close())
    const transforms = valuesIn(host.initialState, 'Transform')
    assert.deepEqual([1, 2].map((id) => transforms.get(id).position), [v(1, 2, 3), v(4, 5, 6)])
    assert.equal(valuesIn(host.initialState, 'RealmInfo').get(0).realmName, 'Zoë')

    host.setRealm({ room: 'hall', commsAdapter: 'offline', isConnectedSceneRoom: true })
    assert.deepEqual(valuesIn(await host.tick(), 'RealmInfo').get(0), {
      ...realm, room: 'hall', commsAdapter: 'offline', isConnectedSceneRoom: true
    })
  })

  test(`${name}: calls that are not awaited are answered in order, even at closing`, async () => {
    const host = await start(EXAMPLE, { dt: 0.25 })
    const batch = batchOf({ 512: { GltfContainer: { src: 'models/wall.gltf' } } })
    const ticks = [host.tick(batch)]
    batch.fill(0)
    host.setPlayer({ position: v(7, 0, 0) })
    ticks.push(host.tick())
    await host.close()
    const [first, second] = await Promise.all(ticks)
    assert.equal(valuesIn(first, 'GltfContainerLoadingState').get(512).currentState, 4)
    assert.equal(valuesIn(first, 'Transform').has(1), false)
    assert.deepEqual(valuesIn(second, 'Transform').get(1).position, v(7, 0, 0))
    const { frameNumber, totalRuntime } = valuesIn(second, 'EngineInfo').get(0)
    assert.deepEqual([frameNumber, totalRuntime], [2, 0.5])
    await assert.rejects(host.tick(), /the host is closed/)
    assert.throws(() => host.press(), HostError)
  })

  test(`${name}: several hosts at once keep their scenes apart`, async (t) => {
    const hosts = await Promise.all([1, 2, 3, 4, 5].map(() => start(temporaryFolder(t))))
    const box = (z) => ({ Transform: transform(v(0, 0, z)), MeshCollider: {} })
    const replies = await Promise.all(
      hosts.map((host, i) => host.tick(batchOf({ 512: box(2 + i), 513: RAY })))
    )
    await Promise.all(hosts.map((host) => host.close()))
    assert.deepEqual(replies.map((reply) => hitsIn(reply)[0].length), [1.5, 2.5, 3.5, 4.5, 5.5])
  })

  test(`${name}: a bad folder, scene.json or option stops it from starting`, async (t) => {
    const folder = temporaryFolder(t)
    const refuses = (path, message) => assert.rejects(start(path), { name: 'HostError', message })
    await assert.rejects(start(folder, { dt: -1 }), RangeError)
    await assert.rejects(start(folder, { player: { height: NaN } }), RangeError)
    await refuses(join(folder, 'missing'), /missing: cannot read the folder: no such file/i)
    for (const [text, cause] of BAD_MANIFESTS) {
      writeFileSync(join(folder, 'Scene.json'), text)
      await refuses(folder, RegExp(`Scene.json: .*${cause.source}`))
    }
    await refuses(join(folder, 'Scene.json'), /not a folder/)
  })
}

function runModule(code, env, ...flags) {
  const command = [...flags, '--input-type=module', '-e', `import { Host } from 'rayprobe/dcl'
    ${code}`]
  const cwd = inRepository('bindings/js')
  return execFileSync(process.execPath, command, { cwd, env, encoding: 'utf8' }).trim()
}

test('a native program is used only if the option or RAYPROBE_BIN names it', async (t) => {
  const folder = temporaryFolder(t)
  writeFileSync(join(folder, 'rayprobe'), '#!/bin/sh\nexit 7\n', { mode: 0o755 })
  const outcome = (options, env) =>
    runModule(
      `const started = Host.start(${JSON.stringify(folder)}, ${JSON.stringify(options)})
      console.log(await started.then((host) => host.close()).then(() => 'ran', String))`,
      { PATH: folder, ...env }
    )
  assert.equal(outcome({}), 'ran')
  assert.equal(outcome({ program: '' }, { RAYPROBE_BIN: 'rayprobe' }), 'ran')
  assert.equal(outcome({}, { RAYPROBE_BIN: 'rayprobe' }), 'HostError: rayprobe ended with status 7')
  assert.match(outcome({}, { RAYPROBE_BIN: 'none' }), /RAYPROBE_BIN names 'none', which is not a/)
  await assert.rejects(Host.start(folder, { program: folder }), /option names .* not a program/)
})

test('a closed host frees its memory, even while it is held', (t) => {
  const folder = temporaryFolder(t)
  writeFileSync(join(folder, 'main.crdt'), batchOf({ 512: { MeshCollider: {} } }))
  const code = `
    import { memoryInUse } from 'rayprobe'
    const memories = []
    const { Instance } = WebAssembly
    WebAssembly.Instance = function (module, imports) {
      const instance = new Instance(module, imports)
      if (instance.exports.open_scene) memories.push(new WeakRef(instance.exports.memory))
      return instance
    }
    async function countLive() {
      await new Promise((resolve) => setTimeout(resolve))
      gc()
      return memories.filter((memory) => memory.deref()).length
    }
    const start = () => Host.start(${JSON.stringify(folder)}, { isInspected: true })
    const hosts = await Promise.all([start(), start(), start()])
    const colliders = hosts.flatMap((host) => host.inspector.keysOf(512)).length
    const before = await countLive()
    await Promise.all(hosts.map((host) => host.close()))
    console.log([colliders, before, await countLive(), memoryInUse(), hosts.length].join())`
  assert.equal(runModule(code, {}, '--expose-gc'), '3,3,0,0,3')
})
