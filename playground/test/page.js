// Checks what the page says when things go wrong, and that it can be read in a small window.
import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { it } from 'node:test'
import { cube, glb, obj } from './models.js'

const LONG_NAME = 'SM_Cathedral_NorthTransept_RoseWindow_Tracery_Outer_LOD0_variant_0042'
const NOT_DOWNLOADED = /: a part of this page could not be downloaded/
const DRACO = readFileSync(new URL('../../tests/io/data/draco.glb', import.meta.url))

export function testPage(visit) {
  /** Runs steps while requests that match a pattern fail. */
  async function without(pattern, steps) {
    await visit.page.route(pattern, (route) => route.abort())
    try {
      await steps()
    } finally {
      await visit.page.unroute(pattern)
    }
  }

  it("shows a file's error in a small window that is scrolled to the button", async () => {
    await visit.page.locator('#open').evaluate((button) => button.scrollIntoView())
    assert.ok(await visit.page.evaluate(() => scrollY > 200))
    const file = { name: 'a.obj', mimeType: 'model/obj', buffer: Buffer.from('?') }
    await visit.page.setInputFiles('#file', file)
    await visit.sees('message-text', /^Cannot open a\.obj/)
    const { y, height } = await visit.page.locator('#message').boundingBox()
    assert.ok(y >= 0 && y + height <= visit.page.viewportSize().height, `it is at y = ${y}`)
  })

  it('shows the whole of a long name', async () => {
    await visit.drop(`${LONG_NAME}.obj`, obj(LONG_NAME, cube()))
    await visit.sees('hit-name', LONG_NAME)
    for (const selector of ['#hit-name', '#scene-name', '#tag', 'nav', 'html']) {
      const cut = await visit.page.locator(selector).evaluate((e) => e.scrollWidth - e.clientWidth)
      assert.equal(cut, 0, selector)
    }
  })

  it('blames a failed download, and not the file or the mode', async () => {
    visit.excused = /net::ERR_FAILED/
    await without(/draco/, async () => {
      await visit.drop('packed.glb', DRACO)
      await visit.sees('message-text', /^Cannot open packed\.glb/)
      assert.match(await visit.text('message-text'), NOT_DOWNLOADED)
    })
    await visit.drop('packed.glb', DRACO)
    await visit.sees('scene-name', 'packed.glb')

    await visit.page.reload()
    await without(/assets/, async () => {
      await visit.mode('grab')
      await visit.sees('message-text', NOT_DOWNLOADED)
      await visit.drop('good.glb', glb(cube()))
      await visit.sees('message-text', /^Cannot open good\.glb/)
      assert.match(await visit.text('message-text'), NOT_DOWNLOADED)
    })
  })
}
