// Runs the tests of rayprobe/gpu, which are in page/, in headless Chromium on SwiftShader.
import assert from 'node:assert/strict'
import { after, afterEach, test } from 'node:test'
import { fileURLToPath } from 'node:url'
import { chromium } from 'playwright-core'
import { jsBlocks, promisedOutput } from '../../../bindings/js/test/support/examples.js'
import { findChromium, FLAGS } from '../chromium.js'

const EXIT_SKIPPED = 77
const SUITES = ['agreement', 'filters', 'watertight', 'edits', 'splitting', 'buffers', 'failures']
// Only a secure page gets WebGPU. Nothing listens here: every request is answered from the disk.
const SITE = 'http://localhost/'

const inRepository = (path) => fileURLToPath(new URL(`../../../${path}`, import.meta.url))

const executablePath = findChromium()
if (!executablePath) {
  console.error(
    "There is no chromium. Run 'scripts/install-packages shaders', or set RAYPROBE_CHROMIUM."
  )
  process.exit(process.env.RAYPROBE_REQUIRE_SHADERS ? 1 : EXIT_SKIPPED)
}

const browser = await chromium.launch({ executablePath, args: FLAGS })
const page = await browser.newPage()
const logs = []
const problems = []
page.on('pageerror', (error) => problems.push(error.stack))
page.on('console', (message) => (message.type() === 'log' ? logs : problems).push(message.text()))
await page.route('**/*', (route) =>
  route.fulfill({ path: inRepository(new URL(route.request().url()).pathname.slice(1)) })
)
await page.goto(`${SITE}tests/gpu/caster/page/index.html`)

const cases = await page.evaluate(async (suites) => {
  const modules = await Promise.all(suites.map((suite) => import(`./${suite}.js`)))
  globalThis.cases = Object.assign({}, ...modules.map((module) => module.default))
  return Object.keys(globalThis.cases)
}, SUITES)

after(() => browser.close())
afterEach(() => assert.deepEqual(problems.splice(0), []))

for (const name of cases) {
  test(name, async (t) => {
    const figures = await page.evaluate((name) => globalThis.cases[name](), name)
    if (figures) t.diagnostic(figures)
  })
}

test("the manual's examples print what they say", async () => {
  const program = jsBlocks(inRepository('docs/gpu.md')).join('')
  await page.evaluate(async (text) => {
    await import(URL.createObjectURL(new Blob([text], { type: 'text/javascript' })))
  }, program)
  assert.equal(logs.map((line) => `${line}\n`).join(''), promisedOutput(program))
})
