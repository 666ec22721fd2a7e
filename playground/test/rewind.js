// Shoots at the two runners, which it finds by their colours in a screenshot.
import assert from 'node:assert/strict'
import { it } from 'node:test'

export function testRewind(visit) {
  /** The pixels that are well within the amber runner, and those within the blue one. */
  async function findRunners() {
    const { x, y, width } = await visit.view()
    await visit.frame()
    const png = await visit.page.locator('#raster').screenshot({ caret: 'initial' })
    const bytes = await visit.page.evaluate(async (file) => {
      const image = await createImageBitmap(new Blob([Uint8Array.from(file)]))
      const context = new OffscreenCanvas(image.width, image.height).getContext('2d')
      context.drawImage(image, 0, 0)
      return context.getImageData(0, 0, image.width, image.height).data
    }, [...png])
    const within = (isColor) => [...Array(bytes.length / 4).keys()]
      .filter((at) => [-width - 1, -width + 1, width - 1, width + 1].every((step) =>
        isColor(...bytes.subarray(4 * (at + step), 4 * (at + step) + 3))
      ))
      .map((at) => [x + (at % width) + 0.5, y + Math.floor(at / width) + 0.5])
    return {
      past: within((r, g, b) => r > 130 && r > 2.5 * b),
      present: within((r, g, b) => g > 150 && b > 160 && g > r + 45)
    }
  }

  /** Shoots at the pixel of one runner that is farthest from the other, and gives the results. */
  async function shoot(pixels, others) {
    const gap = ([x, y]) => Math.min(...others.map(([a, b]) => Math.hypot(x - a, y - b)))
    await visit.page.mouse.click(...pixels.reduce((a, b) => (gap(b) > gap(a) ? b : a)))
    return Promise.all(['shot-past', 'shot-present'].map((id) => visit.text(id)))
  }

  it('hits the runner that a lagging player sees only by rewinding', async () => {
    // Stopped from the start, the runners are in the same place on every run.
    await visit.page.locator('#speed').evaluate((slider) => (slider.value = 0))
    await visit.mode('rewind')
    await visit.sees('shot-past', 'No shot yet')
    await visit.page.locator('#lag').press('End')
    // Half a second at 3.6 m/s, as a chord of a circle of radius 2.2.
    await visit.sees('gap', '1.75 m')
    const { past, present } = await findRunners()
    assert.match(String(await shoot(past, present)), /^Hit: \w+,Miss$/)
    assert.match(String(await shoot(present, past)), /^Miss,Hit: \w+$/)
    assert.equal(await visit.text('score-past'), '1 of 2')
  })

  it('names the joint, and gives the same answer both ways with no lag', async () => {
    await visit.page.locator('#lag').press('Home')
    await visit.sees('gap', '0.00 m')
    const { past, present } = await findRunners()
    assert.deepEqual(present, [])
    await visit.page.mouse.click(...past[0])
    await visit.sees('shot-past', 'Hit: Head')
    assert.equal(await visit.text('shot-present'), 'Hit: Head')
    await visit.page.keyboard.press('Enter')
    await visit.sees('score-past', /of 4$/)
  })

  it('runs for longer than its history at the most lag, and frees its memory', async () => {
    const memoryInPick = async () => {
      await visit.mode('pick')
      await visit.frame()
      return visit.text('memory')
    }
    const before = await memoryInPick()
    await visit.mode('rewind')
    for (const id of ['#lag', '#speed']) await visit.page.locator(id).press('End')
    await visit.sees('gap', '1.75 m')
    for (let i = 0; i < 60; i++) await visit.frame()
    assert.equal(await memoryInPick(), before)
  })
}
