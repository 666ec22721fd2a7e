// Ray-traces a dropped model on both back ends.
import assert from 'node:assert/strict'
import { it } from 'node:test'
import { cube, glb, obj } from './models.js'

/** A black cube that gives off light. */
function lamp(material, changes) {
  const attributes = { POSITION: 0, TEXCOORD_0: 5 }
  return glb(cube(), {
    meshes: [{ primitives: [{ attributes, indices: 1, material: 0 }] }],
    materials: [{ pbrMetallicRoughness: { baseColorFactor: [0, 0, 0, 1] }, ...material }],
    ...changes
  })
}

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
    await visit.sees('trace-scene', /^\d+ KiB$/)
    const redAt = (x, y) => first[4 * (32 * y + x)]
    assert.ok(redAt(16, 12) > 150 && redAt(0, 0) < 60, 'a pale cube is against a dark sky')

    await visit.click('#backends [value=WebGL2]')
    const second = await pictureOn('WebGL2')
    const worst = Math.max(...first.map((value, i) => Math.abs(value - second[i])))
    assert.ok(worst <= 12, `the pictures differ by up to ${worst} of 255`)
  })

  it('draws in several passes what it draws in one, on both back ends', async () => {
    async function pictureWith(backend, bounces) {
      await visit.page.locator('#bounces').fill(bounces)
      await visit.click(`#backends [value=${backend}]`)
      const picture = await pictureOn(backend)
      assert.equal(await visit.text('trace-samples'), '9')
      return picture
    }
    // A clock that stands still makes any GPU seem quick enough for the most samples, so the
    // picture is made small.
    await visit.page.evaluate(() => {
      performance.now = () => 0
      window.devicePixelRatio = 0.25
    })
    try {
      // That is 81 rays a pixel, and then 189. No ray of this scene needs the further bounces.
      const expected = await pictureWith('WebGL2', '2')
      for (const backend of ['WebGPU', 'WebGL2']) {
        const picture = await pictureWith(backend, '6')
        const worst = Math.max(...picture.map((value, i) => Math.abs(value - expected[i])))
        assert.ok(worst <= 2, `on ${backend} it differs by up to ${worst} of 255`)
      }
    } finally {
      await visit.page.evaluate(() => {
        delete performance.now
        window.devicePixelRatio = 1
      })
      await visit.page.locator('#bounces').fill('2')
    }
  })

  it('shows an emissive colour, and an emissive texture triangle by triangle', async () => {
    async function countPure(file, contents) {
      await visit.drop(file, contents)
      await visit.sees('scene-name', file)
      const bytes = await pictureOn('WebGL2')
      const pixels = Array.from({ length: 32 * 24 }, (_, i) => bytes.slice(4 * i, 4 * i + 3))
      return [0, 1, 2].map((channel) =>
        pixels.filter((rgb) => rgb.every((v, i) => (i === channel ? v > 240 : v < 70))).length
      )
    }
    const [red, green] = await countPure('lamp.glb', lamp({ emissiveFactor: [0, 1, 0] }))
    assert.ok(red === 0 && green > 60, `${red} pixels are red and ${green} green`)

    const uri = await visit.page.evaluate(() => {
      const canvas = Object.assign(document.createElement('canvas'), { width: 64, height: 1 })
      const context = canvas.getContext('2d')
      Object.assign(context, { fillStyle: 'red' }).fillRect(0, 0, 32, 1)
      Object.assign(context, { fillStyle: 'blue' }).fillRect(32, 0, 32, 1)
      return canvas.toDataURL()
    })
    const textured = { emissiveFactor: [1, 1, 1], emissiveTexture: { index: 0 } }
    const sign = lamp(textured, { textures: [{ source: 0 }], images: [{ uri }] })
    const counts = await countPure('sign.glb', sign)
    assert.ok(counts[0] > 10 && counts[1] === 0 && counts[2] > 10, `red, green, blue: ${counts}`)
  })

  it('falls back on WebGL2 where there is no WebGPU', async () => {
    await visit.page.evaluate(() => void (navigator.gpu.requestAdapter = async () => null))
    await visit.click('#backends [value=WebGPU]')
    await visit.sees('fallback', /no adapter/)
    await visit.sees('backend', 'WebGL2')
    await visit.page.evaluate(() => delete navigator.gpu.requestAdapter)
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
