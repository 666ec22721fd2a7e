// The package keeps its recorded declarations, and the check of that sees what it should.
import assert from 'node:assert/strict'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { after, test } from 'node:test'
import { findBreaks, readRecord } from '../../../scripts/api/record.mjs'
import { readPackage } from '../tools/api.js'

test('no public declaration is gone or changed', () => {
  assert.deepEqual(findBreaks(readRecord('npm'), readPackage()), [])
})

const SAMPLE = `export { World, type Hit, type Code, Flag } from './inner.js'
---
interface Options { mask: number; far?: number }
export interface Hit<I> { id: I; at: [x: number, y: number] }
export type Code = 'range' | 'limit'
export declare const Flag: { readonly miss: 1 }
export declare class World {
  cast(options: Options, limit?: number): Hit<number>
  clear(): void
}`

const folder = mkdtempSync(join(tmpdir(), 'rayprobe-'))
after(() => rmSync(folder, { recursive: true }))

function surfaceOf(text) {
  const manifest = { name: 'sample', type: 'module', exports: { '.': { types: './index.d.ts' } } }
  const [index, inner] = text.split('---')
  writeFileSync(join(folder, 'package.json'), JSON.stringify(manifest))
  writeFileSync(join(folder, 'index.d.ts'), index)
  writeFileSync(join(folder, 'inner.d.ts'), inner)
  return readPackage(folder)
}

// Each is its name, what a break must name (or null for none), the old text and the new.
const CASES = [
  ['a removed export', 'export sample Code is gone', 'type Code,', ''],
  ['a class exported as a type alone', 'export sample World', '{ World', '{ type World'],
  ['a removed method', 'World.clear is gone', 'clear(): void', ''],
  ['a changed result', 'World.cast', 'Hit<number>', 'Hit<bigint>'],
  ['a parameter that becomes required', 'World.cast', 'limit?', 'limit'],
  ['a change in a type that is only reached', 'Options.far', 'far?: number', 'far?: string'],
  ['a new required option', 'Options', 'far?', 'near: number; far?'],
  ['a removed word', 'Code', " | 'limit'", ''],
  ['a changed constant', 'Flag.miss', 'miss: 1', 'miss: 2'],
  ['a new optional option', null, 'far?', 'near?: number; far?'],
  ['a new optional parameter', null, 'clear()', 'clear(all?: boolean)'],
  ['a new member of a result', null, 'id: I;', 'id: I; depth: number;'],
  ['a new method', null, 'clear()', 'fill(): void; clear()'],
  ['a new word', null, "'range' |", '| "busy" | "range" |'],
  ['comments and new names', null, 'cast(options', '/** Casts. */ cast(\n// Any.\nhow'],
  ['a renamed type parameter', null, '<I> { id: I; at: [x', '<Id> { id: Id, at: [left']
]

for (const [name, culprit, from, to] of CASES) {
  test(`the check ${culprit ? 'catches' : 'accepts'} ${name}`, () => {
    assert.ok(SAMPLE.includes(from))
    const breaks = findBreaks(surfaceOf(SAMPLE), surfaceOf(SAMPLE.replace(from, to)))
    if (culprit) assert.ok(breaks.some((line) => line.includes(culprit)), breaks.join('\n'))
    else assert.deepEqual(breaks, [])
  })
}
