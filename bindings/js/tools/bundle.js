// Bundles a scene with the real @dcl/sdk as sdk-commands would, which itself needs Node 22.
import { build } from 'esbuild'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'

const here = (path) => fileURLToPath(new URL(path, import.meta.url))

export const EXAMPLE = here('../../../examples/decentraland')

const ENTRY = `
import { engine } from '@dcl/sdk/ecs'
import * as scene from './src/index'
export * from '@dcl/sdk'

engine.addSystem(function start() {
  engine.removeSystem(start)
  new Promise((resolve) => resolve(scene.main?.())).catch(console.error)
}, Infinity)`

/** Turns FOLDER/src/index.ts into FOLDER/bin/index.js. */
export async function bundle(folder) {
  await build({
    stdin: { contents: ENTRY, resolveDir: folder },
    outfile: join(folder, 'bin', 'index.js'),
    bundle: true,
    format: 'cjs',
    target: 'es2020',
    sourcemap: 'inline',
    external: ['~system/*'],
    nodePaths: [here('../node_modules')],
    alias: { '~sdk/all-composites': here('no-composites.js') },
    tsconfigRaw: { compilerOptions: { jsxFactory: 'ReactEcs.createElement' } },
    define: {
      DEBUG: 'true',
      window: 'undefined',
      document: 'undefined',
      'process.env.NODE_ENV': '"development"'
    },
    logLevel: 'error'
  })
}
