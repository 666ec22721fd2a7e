// Draws with the WGSL shaders in headless Chromium, for wgsl.c.
//
// It writes a line that names the adapter, and then the pixels for each request that it reads. A
// request is five 32-bit words (kind, width, height, and two sizes in bytes), a scene and an input.
import { readFileSync, readSync } from 'node:fs'
import { chromium } from 'playwright-core'
import { findChromium, FLAGS } from './chromium.js'

const EXIT_SKIPPED = 77

// Null at the end of the input.
function readBytes(count) {
  const bytes = Buffer.alloc(count)
  for (let filled = 0; filled < count; ) {
    const length = readSync(0, bytes, filled, count - filled)
    if (length === 0) return null
    filled += length
  }
  return bytes
}

function readRequest() {
  const header = readBytes(20)
  if (!header) return null
  const [kind, width, height, ...sizes] = new Uint32Array(header.buffer, header.byteOffset, 5)
  return { kind, width, height, buffers: sizes.map((size) => readBytes(size).toString('base64')) }
}

const write = (data) => new Promise((resolve) => process.stdout.write(data, resolve))
const beside = (path) => new URL(path, import.meta.url)
const source = (path) => readFileSync(beside(path), 'utf8')

async function serve(page) {
  await page.goto(beside('page.html').href)
  const shaders = {
    query: source('../../shaders/query.wgsl'),
    trace: source('../../shaders/trace.wgsl'),
    rays: source('rays.wgsl')
  }
  await write(`${await page.evaluate((texts) => globalThis.openDevice(texts), shaders)}\n`)
  for (let request = readRequest(); request; request = readRequest()) {
    const pixels = await page.evaluate((call) => globalThis.draw(call), request)
    await write(Buffer.from(pixels, 'base64'))
  }
}

const executablePath = findChromium()
if (!executablePath) {
  console.error(
    "There is no chromium. Run 'scripts/install-packages shaders', or set RAYPROBE_CHROMIUM."
  )
  process.exit(EXIT_SKIPPED)
}
const browser = await chromium.launch({ executablePath, args: FLAGS })
try {
  await serve(await browser.newPage())
} finally {
  await browser.close()
}
