// Writes the modules of dist/ that tsc does not: the WebAssembly and the shaders, as strings. A
// string needs no file access, no fetch and no setting in a bundler.
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { buildWasm, inRepository } from './cmake.js'

const folder = inRepository('bindings/js/dist/embedded')

function writeModule(name, strings) {
  const line = ([key, text]) => `export const ${key} = ${JSON.stringify(text)}\n`
  writeFileSync(`${folder}/${name}.js`, Object.entries(strings).map(line).join(''))
}

const shader = (name) => readFileSync(inRepository(`shaders/${name}`), 'utf8')

mkdirSync(folder, { recursive: true })
writeModule('binary', { base64: readFileSync(buildWasm('module'), 'base64') })
writeModule('shaders', {
  queryGlsl: shader('query.glsl'),
  traceGlsl: shader('trace.glsl'),
  queryWgsl: shader('query.wgsl'),
  traceWgsl: shader('trace.wgsl')
})
copyFileSync(inRepository('LICENSE'), inRepository('bindings/js/LICENSE'))
