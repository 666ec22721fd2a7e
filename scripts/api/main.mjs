// Checks parts of the public surface against their records, or adds to the records.
//
//   node scripts/api/main.mjs [--record [--force]] [--program PATH] PART...
//
// A part is c, commands, shaders or npm. Exit status 77 means that a part needs a missing tool.
import { spawnSync } from 'node:child_process'
import { fileURLToPath } from 'node:url'
import { parseArgs } from 'node:util'
import { findHeaderBreaks, readHeaders } from './c.mjs'
import { readCommands } from './commands.mjs'
import { findBreaks, readRecord, writeRecord } from './record.mjs'
import { readShaders } from './shaders.mjs'

const inRoot = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url))

const { values, positionals: parts } = parseArgs({
  allowPositionals: true,
  options: { record: { type: 'boolean' }, force: { type: 'boolean' }, program: { type: 'string' } }
})

const readers = {
  c: () => readHeaders(inRoot('include')),
  commands: () => readCommands(values.program ?? inRoot('build/rayprobe')),
  shaders: () => readShaders(inRoot('shaders')),
  // Loaded late, because it needs the npm package's dependencies.
  npm: async () => (await import('../../bindings/js/tools/api.js')).readPackage()
}

if (parts.length === 0 || !parts.every((part) => Object.hasOwn(readers, part))) {
  console.error(`Name some of these parts: ${Object.keys(readers).join(', ')}`)
  process.exit(2)
}
if (parts.includes('c') && spawnSync('clang', ['--version']).status !== 0) {
  console.error("Skipped: reading the headers needs Clang. Run 'scripts/install-packages api'.")
  process.exit(77)
}

const surfaces = new Map()
const breaks = []
for (const part of parts) {
  const [recorded, current] = [readRecord(part), await readers[part]()]
  surfaces.set(part, current)
  breaks.push(...(part === 'c' ? findHeaderBreaks : findBreaks)(recorded, current))
  const added = Object.keys(current).filter((name) => !recorded[name])
  console.log(`${part}: ${Object.keys(current).length} declarations, ${added.length} of them new`)
}

for (const text of breaks) console.error(text)
if (breaks.length > 0 && !(values.record && values.force)) {
  console.error('This breaks programs written for an earlier release. See docs/compatibility.md.')
  process.exit(1)
}
if (values.record) for (const [part, surface] of surfaces) writeRecord(part, surface)
