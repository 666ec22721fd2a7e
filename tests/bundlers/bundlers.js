// Each bundler as a user sets it up, with nothing said about the package.
import assert from 'node:assert/strict'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import * as esbuild from 'esbuild'
import * as vite from 'vite'
import * as vite7 from 'vite7'
import webpack from 'webpack'
import { pageFor } from './project.js'

// These two make a classic script, which a browser does not take to be UTF-8.
function addPage(app) {
  writeFileSync(join(app, 'dist/index.html'), pageFor('<script src="main.js"></script>'))
}

async function buildWithEsbuild(app) {
  const files = { entryPoints: [join(app, 'main.js')], outdir: join(app, 'dist') }
  const { warnings } = await esbuild.build({ ...files, bundle: true, minify: true })
  assert.deepEqual(warnings, [])
  addPage(app)
}

async function buildWithWebpack(app) {
  const files = { context: app, entry: './main.js', output: { path: join(app, 'dist') } }
  const stats = await promisify(webpack)({ ...files, mode: 'production', performance: false })
  assert.ok(!stats.hasErrors() && !stats.hasWarnings(), stats.toString('errors-warnings'))
  addPage(app)
}

function viteConfig(app) {
  // Vite sets this for a build or a server, and would keep what an earlier one had set.
  delete process.env.NODE_ENV
  const cacheDir = join(app, 'node_modules/.vite')
  return { root: app, cacheDir, configFile: false, logLevel: 'error' }
}

/** Each turns an app's folder into a minified site, in its dist/. */
export const BUILDS = {
  esbuild: buildWithEsbuild,
  webpack: buildWithWebpack,
  [`Vite ${vite7.version}`]: (app) => vite7.build(viteConfig(app)),
  [`Vite ${vite.version}`]: (app) => vite.build(viteConfig(app))
}

async function serveWithVite({ createServer }, app, optimizeDeps) {
  const local = { host: '127.0.0.1', port: 0 }
  const server = await createServer({ ...viteConfig(app), server: local, optimizeDeps })
  await server.listen()
  return { url: server.resolvedUrls.local[0], close: () => server.close() }
}

/**
 * Each serves an app's folder, and gives `{ url, close }`. Vite bundles an installed package
 * beforehand, and serves a linked or an excluded one file by file.
 */
export const DEV_SERVERS = Object.fromEntries(
  [vite7, vite].flatMap((tool) => [
    [`Vite ${tool.version}`, (app) => serveWithVite(tool, app, {})],
    [
      `Vite ${tool.version}, file by file`,
      (app) => serveWithVite(tool, app, { exclude: ['rayprobe'], include: ['three'] })
    ]
  ])
)
