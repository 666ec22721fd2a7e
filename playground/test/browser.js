// Serves the built page, opens it in headless Chromium, and drives it as a visitor would.
import assert from 'node:assert/strict'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { chromium } from 'playwright-core'
import { preview } from 'vite'
import { findChromium, FLAGS } from '../../tests/gpu/chromium.js'

/** How long a condition may take to come true. Only a failure waits this long. */
const PATIENCE = 60_000

export class Visit {
  /** Console errors, uncaught exceptions, and requests that leave the page's server. */
  problems = []
  /** A pattern for the console errors that the present test brings about on purpose. */
  excused

  async open(viewport) {
    const root = fileURLToPath(new URL('..', import.meta.url))
    this.folder = mkdtempSync(join(tmpdir(), 'rayprobe-playground-'))
    this.server = await preview({ root, logLevel: 'warn', preview: { host: '127.0.0.1', port: 0 } })
    const address = `http://127.0.0.1:${this.server.httpServer.address().port}/`
    this.browser = await chromium.launch({ executablePath: findChromium(), args: FLAGS })
    this.page = await this.browser.newPage({ viewport })
    this.page.setDefaultTimeout(PATIENCE)
    this.page.on('pageerror', (error) => this.problems.push(error.stack))
    this.page.on('console', (message) => {
      const text = message.text()
      if (message.type() === 'error' && !this.excused?.test(text)) this.problems.push(text)
    })
    this.page.on('request', (request) => {
      const url = request.url()
      if (!url.startsWith(address) && !/^(blob|data):/.test(url)) this.problems.push(url)
    })
    this.devTools = await this.page.context().newCDPSession(this.page)
    await this.page.goto(address)
  }

  async close() {
    await this.browser?.close()
    await this.server?.close()
    rmSync(this.folder, { recursive: true })
  }

  text(id) {
    return this.page.evaluate((id) => document.getElementById(id).textContent, id)
  }

  async numbers(id) {
    return numbersIn(await this.text(id))
  }

  /** Waits for an element's text to be a string, match a pattern, or have numbers that pass. */
  async sees(id, wanted) {
    for (const deadline = Date.now() + PATIENCE; ; ) {
      const text = await this.text(id)
      if (typeof wanted === 'function' ? wanted(...numbersIn(text)) : matches(text, wanted)) return
      assert.deepEqual(this.problems, [])
      assert.ok(Date.now() < deadline, `#${id} shows "${text}", and not ${wanted}`)
      await this.frame()
    }
  }

  /** Waits until the page has drawn what came before. */
  frame() {
    return this.page.evaluate(() => new Promise(requestAnimationFrame))
  }

  /** Clicks an element with the mouse, without waiting for frames to show that it is still. */
  async click(selector) {
    const { x, y, width, height } = await this.page.locator(selector).evaluate((target) => {
      target.scrollIntoView({ block: 'nearest' })
      return target.getBoundingClientRect().toJSON()
    })
    assert.ok(width > 0, `${selector} is hidden`)
    await this.page.mouse.click(x + width / 2, y + height / 2)
  }

  async mode(name) {
    // In a window this small, a message lies over the modes' buttons.
    if (await this.page.locator('#dismiss').isVisible()) await this.click('#dismiss')
    await this.click(`nav [value=${name}]`)
  }

  /** Scrolls up to the view, and gives its rectangle. */
  view() {
    return this.page.evaluate(() => {
      scrollTo(0, 0)
      return document.getElementById('view').getBoundingClientRect().toJSON()
    })
  }

  async middle() {
    const { x, y, width, height } = await this.view()
    return [x + width / 2, y + height / 2]
  }

  /** Drags a file from the disk onto the page. */
  async drop(name, contents) {
    const path = join(this.folder, name)
    writeFileSync(path, contents)
    const data = { items: [], files: [path], dragOperationsMask: 1 }
    for (const type of ['dragEnter', 'dragOver', 'drop']) {
      await this.devTools.send('Input.dispatchDragEvent', { type, x: 200, y: 200, data })
    }
  }
}

function matches(text, wanted) {
  return wanted instanceof RegExp ? wanted.test(text) : text === wanted
}

function numbersIn(text) {
  return (text.replace(/,(?=\d)/g, '').match(/-?\d[\d.]*(e[-+]\d+)?/g) ?? []).map(Number)
}
