// Ray-traces a dropped model on both back ends.
import assert from 'node:assert/strict'
import { it } from 'node:test'
import { cube, obj } from './models.js'

export function testTrace(visit) {
  // Shrunk, so that pictures with different numbers of samples compare.
  async function pictureOn(backend) {
    await visit.sees('backend', backend)
    await visit.sees('trace-state', 'Finished')
    return visit.page.evaluate(async () => {
      const size = { resizeWidth: 32, resizeHeight: 24, resizeQuality: 'high' }
      const context = new OffscreenCanvas(32, 24).getContext('2d')
      context.drawImage(await createImageBitmap(document.getElementById('traced'), size), 0, 0)
      return [...context.getImageData(0, 0, 32, 24).data]
    })
  }

  it('draws the same picture on WebGPU and on WebGL2', async () => {
    await visit.drop('cube.obj', obj('Cube', cube()))
    await visit.sees('scene-name', 'cube.obj')
    await visit.mode('trace')
    const first = await pictureOn('WebGPU')
    const redAt = (x, y) => first[4 * (32 * y + x)]
    assert.ok(redAt(16, 12) > 150 && redAt(0, 0) < 60, 'a pale cube is against a dark sky')

    await visit.click('#backends [value=WebGL2]')
    const second = await pictureOn('WebGL2')
    const worst = Math.max(...first.map((value, i) => Math.abs(value - second[i])))
    assert.ok(worst <= 12, `the pictures differ by up to ${worst} of 255`)
  })

  it('falls back on WebGL2 where there is no WebGPU', async () => {
    await visit.page.evaluate(() => void (navigator.gpu.requestAdapter = async () => null))
    await visit.click('#backends [value=WebGPU]')
    await visit.sees('fallback', /no adapter/)
    await visit.sees('backend', 'WebGL2')
  })

  it('says when a scene is too large for the device', async () => {
    await visit.page.evaluate(() => {
      const { prototype } = WebGL2RenderingContext
      const { getParameter } = prototype
      prototype.getParameter = function (name) {
        return name === this.MAX_TEXTURE_SIZE ? 4 : getParameter.call(this, name)
      }
    })
    await visit.click('#backends [value=WebGL2]')
    await visit.sees('message-text', /too large for this device/)
  })
}
