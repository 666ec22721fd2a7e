// Races the shaders in Chromium, on whatever adapter it finds: the GLSL against three-mesh-bvh's,
// and the compute path against the CPU's batch.
//
//   make bench-gpu ARGS='MESH.obj ...'     by default, the meshes of RAYPROBE_DATA, or else a knot
//
// RAYPROBE_CHROMIUM_FLAGS adds flags, such as --use-angle=gl-egl for Mesa's llvmpipe.
import { existsSync, readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { basename, join, resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import { build } from 'esbuild'
import { findChromium, OFFLINE_FLAGS } from '../../../../tests/gpu/chromium.js'
import { inRepository } from '../../tools/cmake.js'

const { chromium } = createRequire(inRepository('tests/gpu/package.json'))('playwright-core')

const FLAGS = [
  ...OFFLINE_FLAGS,
  ...['--enable-gpu', '--ignore-gpu-blocklist', '--enable-features=Vulkan'],
  ...['--enable-unsafe-webgpu', '--enable-unsafe-swiftshader'],
  ...(process.env.RAYPROBE_CHROMIUM_FLAGS?.split(' ') ?? [])
]

function listMeshes() {
  const named = process.argv.slice(2).map((path) => resolve(inRepository(''), path))
  if (named.length > 0) return named
  const inData = (name) => join(process.env.RAYPROBE_DATA ?? '', 'meshes', `${name}.obj`)
  const found = ['zdm2', 'pandora', 'skull'].map(inData).filter(existsSync)
  return found.length > 0 ? found : [null]
}

const entryPoints = [inRepository('bindings/js/bench/gpu/page.js')]
const { outputFiles } = await build({ entryPoints, bundle: true, write: false })
const browser = await chromium.launch({ executablePath: findChromium(), args: FLAGS })
try {
  const page = await browser.newPage()
  page.on('console', (message) => message.type() === 'error' && console.error(message.text()))
  await page.goto(pathToFileURL(inRepository('tests/gpu/blank.html')).href)
  await page.addScriptTag({ content: outputFiles[0].text })
  for (const path of listMeshes()) {
    const text = path && readFileSync(path, 'utf8')
    for (const { title, rows } of await page.evaluate((obj) => globalThis.raceAll(obj), text)) {
      console.log(`${path ? basename(path) : 'A knot'}, ${title}`)
      console.table(rows)
    }
  }
} finally {
  await browser.close()
}
