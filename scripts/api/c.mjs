// Reads the public surface of the C headers with Clang, and holds structs to their growth rules.
import { execFileSync } from 'node:child_process'
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { findBreaks } from './record.mjs'

// Padding differs with the size of a pointer, so every offset and size is a pair: one for each.
const TARGETS = ['x86_64-linux-gnu', 'i686-pc-windows-gnu']
const MACROS_THAT_VARY = /^RPB_(VERSION_\w+|API|VISIBLE)$/

function clang(folder, target, source, ...flags) {
  const common = [`--target=${target}`, '-std=c17', '-ffreestanding', '-I', folder, '-x', 'c']
  const options = { input: source, encoding: 'utf8', maxBuffer: 1 << 28 }
  return execFileSync('clang', [...common, ...flags, '-'], options)
}

const typeOf = (node) => node.type.qualType.replace(/\b_Bool\b/g, 'bool')
const childrenOf = (node, kind) => (node.inner ?? []).filter((child) => child.kind === kind)

function readMacros(folder, source) {
  const lines = clang(folder, TARGETS[0], source, '-E', '-dM')
  const found = lines.matchAll(/^#define ((?:RPB|rpb)_\w+)(.*)$/gm)
  return new Map([...found].map(([, name, value]) => [name, value.replace(/\s/g, '')]))
}

// Has the compiler work out constant expressions. Returns a function that gives each one's pair.
function evaluate(folder, source, expressions) {
  const program = `${source}const long long values[] = {1, ${expressions.join(', ')}};\n`
  const columns = TARGETS.map((target) => {
    const code = clang(folder, target, program, '-S', '-emit-llvm', '-o', '-')
    const values = code.match(/^@values = .*$/m)[0].matchAll(/i64 (-?\d+)/g)
    return [...values].slice(1).map(([, value]) => Number(value))
  })
  return (expression) => columns.map((column) => column[expressions.indexOf(expression)])
}

// Adds types to the surface. `measure` turns a constant expression into its pair of values.
function addTypes(surface, nodes, measure) {
  for (const node of nodes) {
    if (node.kind === 'TypedefDecl') surface[`typedef ${node.name}`] = { type: typeOf(node) }
    for (const { name } of childrenOf(node, 'EnumConstantDecl'))
      surface[`constant ${name}`] = { enum: node.name ?? '', value: measure(name)[0] }
    if (!node.completeDefinition) continue
    const type = `${node.tagUsed} ${node.name}`
    const fields = childrenOf(node, 'FieldDecl')
    surface[`struct ${node.name}`] = {
      grows: fields[0].name === 'struct_size',
      size: measure(`sizeof(${type})`),
      alignment: measure(`_Alignof(${type})`)
    }
    for (const field of fields) {
      surface[`field ${node.name}.${field.name}`] = {
        type: typeOf(field),
        offset: measure(`offsetof(${type}, ${field.name})`),
        size: measure(`sizeof(((${type} *)0)->${field.name})`)
      }
    }
  }
}

// `type` is what source code sees, through any macro that maps the name to a newer symbol. `symbol`
// is what compiled programs call: there a struct passed by value is its size, whatever its name.
function addFunctions(surface, nodes, macros) {
  const functions = nodes.filter((node) => node.kind === 'FunctionDecl')
  const types = new Map(functions.map((node) => [node.name, typeOf(node)]))
  for (const [name, type] of types) {
    const symbol = type.replace(/\brpb_\w+\b(?! \*)/g, (word) => {
      const size = surface[`struct ${word}`]?.size
      return size ? `{${size.join(' or ')} bytes}` : word
    })
    surface[`function ${name}`] = { type: types.get(macros.get(name)) ?? type }
    if (symbol !== type) surface[`function ${name}`].symbol = symbol
  }
  for (const [name, value] of macros)
    if (!types.has(name)) surface[`macro ${name}`] = MACROS_THAT_VARY.test(name) ? {} : { value }
}

// Notes which headers give each name, since a program may include any one of them alone.
function addHeaders(surface, folder, headers) {
  const texts = new Map(headers.map((header) => {
    const text = readFileSync(join(folder, 'rayprobe', header), 'utf8')
    return [header, text.replace(/\/\/.*|\/\*[^]*?\*\//g, '')]
  }))
  const homes = new Map()
  for (const [header, text] of texts) {
    const included = [...text.matchAll(/#\s*include\s*(?:"|<rayprobe\/)(\w+\.h)/g)]
    surface[`header ${header}`] = { includes: included.map(([, name]) => name) }
    for (const [, name] of text.matchAll(/\b(rpb_\w+)\s*\(/g)) homes.set(name, header)
  }
  const reach = (header) => [header, ...surface[`header ${header}`].includes.flatMap(reach)]
  const reached = new Map(headers.map((header) => [header, [...new Set(reach(header))].sort()]))
  for (const [header, includes] of reached) surface[`header ${header}`] = { includes }
  for (const [name, header] of homes)
    if (surface[`function ${name}`]) surface[`function ${name}`].header = header
}

/**
 * @param {string} folder holds the folder `rayprobe` of headers.
 * @returns {import('./record.mjs').Surface}
 */
export function readHeaders(folder) {
  const headers = readdirSync(join(folder, 'rayprobe')).filter((name) => name.endsWith('.h'))
  const source = headers.map((name) => `#include <rayprobe/${name}>\n`).join('')
  const tree = clang(folder, TARGETS[0], source, '-fsyntax-only', '-Xclang', '-ast-dump=json')
  const nodes = JSON.parse(tree).inner
    .filter((node) => node.kind === 'EnumDecl' || node.name?.startsWith('rpb_'))

  // A first pass only collects the expressions, so that one compilation can answer them all.
  const expressions = []
  addTypes({}, nodes, (expression) => [expressions.push(expression)])
  const surface = {}
  addTypes(surface, nodes, evaluate(folder, source, expressions))
  addFunctions(surface, nodes, readMacros(folder, source))
  addHeaders(surface, folder, headers)
  return surface
}

const isReserved = (name) => /^field \w+\.reserved\w*$/.test(name)

// A new field lies in room that was reserved or, if the struct may grow, beyond its old end.
function checkNewField(name, field, recorded) {
  const owner = name.match(/^field (\w+)\./)[1]
  const struct = recorded[`struct ${owner}`]
  if (!struct) return []
  const rooms = Object.keys(recorded)
    .filter((other) => isReserved(other) && other.startsWith(`field ${owner}.`))
    .map((other) => recorded[other])
  const fits = field.offset.every((offset, i) =>
    (struct.grows && offset >= struct.size[i]) ||
    rooms.some((room) =>
      offset >= room.offset[i] && offset + field.size[i] <= room.offset[i] + room.size[i]))
  if (fits) return []
  return struct.grows
    ? [`${name} must start beyond the struct's old size, ${struct.size.join(' or ')} bytes`]
    : [`${name} must take the place of reserved fields, as the struct has no struct_size`]
}

/** As findBreaks, but with the rules by which a struct may gain fields. */
export function findHeaderBreaks(recorded, current) {
  const fixed = Object.entries(recorded)
    .filter(([name]) => !isReserved(name))
    .map(([name, facts]) => [name, facts.grows ? { grows: true } : facts])
  const added = Object.entries(current)
    .filter(([name]) => name.startsWith('field ') && (!recorded[name] || isReserved(name)))
  return [
    ...findBreaks(Object.fromEntries(fixed), current),
    ...added.flatMap(([name, field]) => checkNewField(name, field, recorded))
  ]
}
