// Serves a built site, and reads what a page prints in Chromium.
import { once } from 'node:events'
import { readFile } from 'node:fs/promises'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { format } from 'node:util'

/** A last statement for a program, by which `outputOf` knows that it has run. */
export const FINISH = '\nglobalThis.finish(globalThis.printed)\n'

/** Serves a folder with no charset, and gives `{ url, close }`. */
export async function serveFiles(folder) {
  const server = createServer(async ({ url }, response) => {
    const type = url.endsWith('.js') ? 'text/javascript' : 'text/html'
    const body = await readFile(join(folder, url)).catch(() => null)
    response.writeHead(body ? 200 : 404, { 'content-type': type, connection: 'close' }).end(body)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const { port } = server.address()
  return { url: `http://127.0.0.1:${port}/index.html`, close: () => server.close() }
}

function keepWhatIsPrinted() {
  globalThis.printed = []
  console.log = (...values) => globalThis.printed.push(values)
}

/** What a page's program prints, as Node would. An exception or a console error rejects. */
export async function outputOf(browser, url) {
  const page = await browser.newPage()
  try {
    const lines = await new Promise((resolve, reject) => {
      page.on('pageerror', reject)
      page.on('console', (message) => {
        if (message.type() !== 'error') return
        reject(new Error(`${message.location().url}: ${message.text()}`))
      })
      Promise.all([page.exposeFunction('finish', resolve), page.addInitScript(keepWhatIsPrinted)])
        .then(() => page.goto(url))
        .catch(reject)
    })
    return lines.map((values) => `${format(...values)}\n`).join('')
  } finally {
    await page.close()
  }
}
