// Writes the modules of dist/ that tsc does not: the WebAssembly and the shaders, as strings. A
// string needs no file access, no fetch and no setting in a bundler.
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { buildWasm, inRepository } from './cmake.js'
import { compress } from './compress.js'
import { minifyShaders } from './minify-shaders.js'

const folder = inRepository('bindings/js/dist/embedded')

function writeModule(name, values) {
  const line = ([key, value]) => `export const ${key} = ${JSON.stringify(value)}\n`
  writeFileSync(`${folder}/${name}.js`, Object.entries(values).map(line).join(''))
}

const shader = (name) => readFileSync(inRepository(`shaders/${name}`), 'utf8')

function packedBuild(target) {
  const module = readFileSync(buildWasm(target))
  return { packed: compress(module).toString('base64'), size: module.length }
}

mkdirSync(folder, { recursive: true })
writeModule('binary', {
  unpacker: readFileSync(buildWasm('unpack'), 'base64'),
  ...packedBuild('module')
})
writeModule('host', packedBuild('host'))
const { castWgsl, ...shaders } = minifyShaders({
  queryGlsl: shader('query.glsl'),
  traceGlsl: shader('trace.glsl'),
  queryWgsl: shader('query.wgsl'),
  traceWgsl: shader('trace.wgsl'),
  castWgsl: shader('cast.wgsl')
})
writeModule('shaders', shaders)
writeModule('cast', { castWgsl })
copyFileSync(inRepository('LICENSE'), inRepository('bindings/js/LICENSE'))
