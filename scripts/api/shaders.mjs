// Reads what a program that uses the shaders relies on: bindings, entry points, and the functions
// and structs that query.* offers.
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'

// The shading languages cannot mark a name as private, so the public ones are listed here.
const PUBLIC = new Set([
  'rpb_ray', 'rpb_hit', 'rpb_material', 'rpb_closest_hit', 'rpb_occluded', 'rpb_material_at'
])

// Drops comments, and all white space but one blank between words.
function squeeze(text) {
  return text.replace(/\/\/.*|\/\*[^]*?\*\//g, ' ').replace(/\s+/g, ' ')
    .replace(/ ?([^\w ]) ?/g, '$1')
}

function* readGlsl(text) {
  for (const [, name] of text.matchAll(/^\s*#\s*ifdef (RPB_\w+)/gm)) yield [name, 'switch']
  const code = squeeze(text.replace(/^\s*#.*/gm, ''))
  const bindings = /((?:layout\([^)]*\))?(?:\buniform|\bout) [\w ]+) (\w+);/g
  for (const [, type, name] of code.matchAll(bindings)) yield [name, type]
  for (const [, name, fields] of code.matchAll(/\bstruct (\w+)\{([^}]*)\}/g))
    if (PUBLIC.has(name)) yield [name, fields]
  for (const [, result, name, parameters] of code.matchAll(/(\w+) (\w+)\(([^)]*)\)\{/g))
    if (PUBLIC.has(name)) yield [name, `${result}(${parameters.replace(/ \w+(?=,|$)/g, '')})`]
  const entries = [...code.matchAll(/\bvoid main\(/g)]
  if (entries.length > 0) yield ['main', `in ${entries.length} stages`]
}

function* readWgsl(text) {
  const code = squeeze(text).replace(/,(?=[)}])/g, '')
  const bindings = /((?:@\w+\(\d+\))+var(?:<[^>]*>| ))(\w+)(:[^;]*);/g
  for (const [, place, name, type] of code.matchAll(bindings)) yield [name, place + type]
  for (const [, name, fields] of code.matchAll(/\bstruct (\w+)\{([^}]*)\}/g))
    if (PUBLIC.has(name)) yield [name, fields]
  for (const [, stage, name, type] of code.matchAll(/(@[^{};]*?)?\bfn (\w+)([^{]*)\{/g))
    if (stage || PUBLIC.has(name)) yield [name, `${stage ?? ''}fn${type.replace(/\w+:/g, '')}`]
}

/** @returns {import('./record.mjs').Surface} */
export function readShaders(folder) {
  const surface = {}
  for (const file of readdirSync(folder).filter((name) => /\.(glsl|wgsl)$/.test(name))) {
    const read = file.endsWith('.glsl') ? readGlsl : readWgsl
    for (const [name, type] of read(readFileSync(join(folder, file), 'utf8')))
      surface[`${file} ${name}`] = { type }
  }
  return surface
}
