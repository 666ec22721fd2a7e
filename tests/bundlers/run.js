// Packs and installs the npm package once, and tests it as a web developer gets it.
import { after, before, describe } from 'node:test'
import { findChromium } from '../gpu/chromium.js'
import { testExamples } from './examples.js'
import { testLinks } from './links.js'
import { Project } from './project.js'
import { testSizes } from './sizes.js'

const canSkip = !findChromium() && !process.env.RAYPROBE_REQUIRE_SHADERS
const skip = canSkip && 'there is no chromium on the PATH, nor RAYPROBE_CHROMIUM'

describe('the tarball', () => {
  const project = new Project()
  before(() => project.install())
  after(() => project.remove())
  describe('its manual', () => testLinks(project))
  describe('its size', () => testSizes(project))
  describe('in Chromium', { skip }, () => testExamples(project))
})
