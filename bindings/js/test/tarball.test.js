// The package as users get it: installed from its tarball, with nothing else around.
import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { version } from 'rayprobe'
import ts from 'typescript'
import { inRepository } from '../tools/cmake.js'
import { jsBlocks, promisedOutput } from './support/examples.js'
import { temporaryFolder } from './support/folder.js'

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

test('the tarball installs with no network or compiler, and its examples run', (t) => {
  const cwd = temporaryFolder(t)
  function run(program, ...args) {
    const { status, stdout, stderr } = spawnSync(program, args, { cwd, encoding: 'utf8' })
    assert.equal(status, 0, stdout + stderr)
    return stdout
  }
  // The tests have built dist/ already, and are reading it.
  const tarball = run('npm', 'pack', '--silent', '--ignore-scripts', PACKAGE).trim()
  writeFileSync(join(cwd, 'package.json'), '{"type": "module"}')
  run('npm', 'install', '--silent', '--offline', '--no-audit', `./${tarball}`)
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
  run(process.execPath, join(PACKAGE, 'node_modules/typescript/bin/tsc'), ...flags, 'typed.ts')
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
