// What importing the package adds to a page's download, minified and gzipped.
import assert from 'node:assert/strict'
import { readdirSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { gzipSync } from 'node:zlib'
import { BUILDS } from './bundlers.js'

// Each limit is in bytes. `holds` is text that the bundle would lack if too much had been dropped.
const IMPORTS = {
  'the shader strings': {
    program: "import { glsl, wgsl } from 'rayprobe'\nglobalThis.kept = { glsl, wgsl }\n",
    holds: ['#version 300 es', '@fragment'],
    limit: 10_000
  },
  'the whole main entry': {
    program: "import * as rayprobe from 'rayprobe'\nglobalThis.kept = rayprobe\n",
    holds: ['#version 300 es', 'WebAssembly.Instance', 'rpb_version'],
    limit: 250_000
  }
}

function filesOf(site) {
  const paths = readdirSync(site, { recursive: true }).map((name) => join(site, name))
  return paths.filter((path) => statSync(path).isFile()).map((path) => readFileSync(path))
}

export function testSizes(project) {
  for (const [bundler, build] of Object.entries(BUILDS)) {
    for (const [name, { program, holds, limit }] of Object.entries(IMPORTS)) {
      test(`${bundler} fits ${name} in ${limit / 1000} KB`, async (t) => {
        const app = project.addApp(program)
        await build(app)
        const files = filesOf(join(app, 'dist'))
        for (const text of holds) assert.ok(files.some((file) => file.includes(text)), text)
        const size = files.reduce((sum, file) => sum + gzipSync(file).length, 0)
        t.diagnostic(`${size} bytes`)
        assert.ok(size < limit, `it takes ${size} bytes`)
      })
    }
  }
}
