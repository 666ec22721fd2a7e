// Drives the built page in one visit, and checks what it shows.
import { after, afterEach, before, describe } from 'node:test'
import assert from 'node:assert/strict'
import { findChromium } from '../../tests/gpu/chromium.js'
import { Visit } from './browser.js'
import { testFiles } from './files.js'
import { testGrab } from './grab.js'
import { testPage } from './page.js'
import { testPick } from './pick.js'
import { testRewind } from './rewind.js'
import { testSwarm } from './swarm.js'
import { testTrace } from './trace.js'

const EXIT_SKIPPED = 77

if (!findChromium()) {
  console.error(
    "There is no chromium. Run 'scripts/install-packages shaders', or set RAYPROBE_CHROMIUM."
  )
  process.exit(process.env.RAYPROBE_REQUIRE_SHADERS ? 1 : EXIT_SKIPPED)
}

describe('the playground', () => {
  const visit = new Visit()
  before(() => visit.open({ width: 360, height: 450 }))
  after(() => visit.close())
  afterEach(() => {
    visit.excused = undefined
    assert.deepEqual(visit.problems.splice(0), [])
  })
  const suites = [testPick, testGrab, testFiles, testTrace, testSwarm, testRewind, testPage]
  for (const addTests of suites) addTests(visit)
})
