// The installed manual's examples print what they say, through each bundler and dev server.
import assert from 'node:assert/strict'
import { join } from 'node:path'
import { after, before, test } from 'node:test'
import { chromium } from 'playwright-core'
import { jsBlocks, promisedOutput } from '../../bindings/js/test/support/examples.js'
import { findChromium, FLAGS } from '../gpu/chromium.js'
import { FINISH, outputOf, serveFiles } from './browser.js'
import { BUILDS, DEV_SERVERS } from './bundlers.js'

// Only a page that hangs waits this long.
const PATIENCE = { timeout: 120_000 }

// A bundler keeps other files for each of these.
const EXAMPLES = {
  "the README's first example": (folder) => jsBlocks(join(folder, 'README.md'))[0],
  "all the README's examples": (folder) => jsBlocks(join(folder, 'README.md')).join(''),
  'the first three.js example': (folder) => jsBlocks(join(folder, 'docs/three.md'))[0]
}

export function testExamples(project) {
  let browser
  before(async () => {
    browser = await chromium.launch({ executablePath: findChromium(), args: FLAGS })
  })
  after(() => browser?.close())

  function testEach(way, serve) {
    for (const [name, read] of Object.entries(EXAMPLES)) {
      test(`${way}: ${name}`, PATIENCE, async (t) => {
        const program = read(project.installed)
        const { url, close } = await serve(project.addApp(program + FINISH))
        t.after(close)
        assert.equal(await outputOf(browser, url), promisedOutput(program))
      })
    }
  }

  for (const [name, serve] of Object.entries(DEV_SERVERS)) testEach(`served by ${name}`, serve)
  for (const [name, build] of Object.entries(BUILDS)) {
    testEach(`built by ${name}`, async (app) => {
      await build(app)
      return serveFiles(join(app, 'dist'))
    })
  }
}
