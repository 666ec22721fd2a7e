// The rayprobe-dcl command, on the example scene and on scenes that go wrong.
import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { cpSync, mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { fileURLToPath } from 'node:url'
import { bundle, EXAMPLE } from '../../tools/bundle.js'
import { temporaryFolder } from '../support/folder.js'

const COMMAND = fileURLToPath(new URL('../../bin/rayprobe-dcl.js', import.meta.url))

function expectRun(args, status, pattern) {
  const run = spawnSync(process.execPath, [COMMAND, ...args], { encoding: 'utf8' })
  const output = run.stdout + run.stderr
  assert.equal(run.status, status, output)
  assert.match(output, pattern)
}

function sceneWith(t, file, code) {
  const folder = temporaryFolder(t)
  mkdirSync(join(folder, file, '..'))
  writeFileSync(join(folder, 'scene.json'), '{"main": "bin/index.js"}')
  writeFileSync(join(folder, file), code)
  return folder
}

test('the example scene passes, bundled with the real SDK', async (t) => {
  const folder = temporaryFolder(t)
  for (const name of ['scene.json', 'src', 'models']) {
    cpSync(join(EXAMPLE, name), join(folder, name), { recursive: true })
  }
  await bundle(folder)
  expectRun([folder], 0, /range is open[^]*\n17 passed, 0 failed, 0 unfinished/)
  expectRun([folder, '--ticks', '3'], 1, /UNFINISHED 8: /)
})

test('an error in main fails the run, and is traced to its source', async (t) => {
  const folder = sceneWith(t, 'src/index.ts', 'export function main() {\n throw Error("oh")\n}')
  await bundle(folder)
  expectRun([folder, '--ticks', '2'], 1, /threw: Error: oh\n.*src\/index.ts:2:/)
  expectRun([folder, '--ticks', '2', '--allow-logged-errors'], 0, /Error: oh/)
})

const system = (name) => `require('~system/${name}')`
for (const [name, code, status, pattern] of [
  ['a failed test', `${system('Testing')}.logTestResult({ name: 'a', ok: false })`, 1, /FAIL a/],
  ['a stray rejection', 'void Promise.reject(Error("lost"))', 1, /threw: Error: lost/],
  ['a timer that throws', 'setTimeout(() => { throw Error("late") }, 500)', 1, /Error: late/],
  ['a start that never ends', 'await new Promise(() => {})', 1, /onStart never finished/],
  ['a complaint', 'console.error("hmm")', 0, /hmm\nNo tests ran in 30 ticks[^]*--require-tests/],
  ['fetch', 'await fetch("")', 1, /fetch is not available/],
  ['a missing function', `await ${system('SignedFetch')}.getHeaders({})`, 1, /not implemented/],
  ['an emote', `${system('RestrictedActions')}.triggerEmote({})`, 0, /Emote is not implemented/],
  ['a file outside', `await ${system('Runtime')}.readFile({ fileName: '../a' })`, 1, /is outside/],
  [
    'a sleep, which takes scene time,',
    'const t = Date.now(); await new Promise((r) => setTimeout(r, 6e4)); console.log(Date.now()-t)',
    0,
    /^60000\n/
  ]
]) {
  test(`${name} gives status ${status}`, (t) => {
    const folder = sceneWith(t, 'bin/index.js', `exports.onStart = async () => { ${code} }`)
    expectRun([folder, '--ticks', '30'], status, pattern)
  })
}

test('--require-tests fails a scene in which none ran, and passes one with a test', (t) => {
  const start = (code) => sceneWith(t, 'bin/index.js', `exports.onStart = async () => { ${code} }`)
  expectRun([start(''), '--require-tests'], 1, /planned no tests/)
  const passing = start(`${system('Testing')}.logTestResult({ name: 'a', ok: true })`)
  expectRun([passing, '--require-tests'], 0, /1 passed/)
})

test('bad usage gives status 2', (t) => {
  expectRun(['--help'], 0, /your own rights/)
  expectRun([], 2, /name one scene/)
  expectRun(['.', '--ticks', 'many'], 2, /whole number/)
  expectRun([temporaryFolder(t)], 2, /no file "scene.json"/)
  expectRun([sceneWith(t, 'src/index.ts', '')], 2, /build the scene first/)
})
