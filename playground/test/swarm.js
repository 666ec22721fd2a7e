// Watches the swarm's counters.
import assert from 'node:assert/strict'
import { it } from 'node:test'

const NOTES = { WebGPU: /^While casting on WebGPU/, CPU: /^While casting on the CPU/ }

export function testSwarm(visit) {
  /** Waits for more rays to be cast, and gives how many. */
  async function moreRays() {
    const [before] = await visit.numbers('ray-total')
    await visit.sees('ray-total', (total) => total > before)
    const [after] = await visit.numbers('ray-total')
    return after - before
  }

  async function castOn(processor) {
    await visit.click(`#processors [value=${processor}]`)
    await visit.sees('cast-note', NOTES[processor])
  }

  it('casts the swarm on WebGPU where there is one', async () => {
    await visit.page.evaluate(() => {
      const { dispatchWorkgroups } = GPUComputePassEncoder.prototype
      GPUComputePassEncoder.prototype.dispatchWorkgroups = function (count) {
        window.workgroups = count
        dispatchWorkgroups.call(this, count)
      }
    })
    await visit.mode('swarm')
    await visit.sees('cast-note', NOTES.WebGPU)
    await visit.sees('hit-count', (hits) => hits > 1000 && hits < 10_000)
    assert.equal(await visit.page.evaluate(() => window.workgroups), Math.ceil(10_000 / 64))
  })

  for (const processor of ['WebGPU', 'CPU']) {
    it(`counts the rays and colliders that the sliders ask for, on ${processor}`, async () => {
      if (processor === 'CPU') await castOn(processor)
      await visit.page.locator('#rays').press('Home')
      await visit.sees('hit-count', (hits) => hits > 0 && hits < 1000)
      await visit.page.locator('#colliders').press(processor === 'CPU' ? 'ArrowRight' : 'Home')
      assert.equal((await moreRays()) % 1000, 0)
    })

    it(`works out its rate from the rays and the time that it shows, on ${processor}`, async () => {
      await visit.page.locator('#rays').press('End')
      await visit.sees('hit-count', (hits) => hits > 10_000)
      await visit.sees('ray-rate', /^\d+\.\d\d million$/)
      const [rate, milliseconds] = await visit.page.evaluate(() =>
        ['ray-rate', 'cast-time'].map((id) => parseFloat(document.getElementById(id).textContent))
      )
      const expected = 100_000 / milliseconds / 1000
      assert.ok(Math.abs(rate - expected) <= 0.006 + expected / 200, `${rate} is not ${expected}`)
      assert.match(await visit.text('cast-note'), NOTES[processor])
    })
  }

  it('goes on with the CPU when its device is lost, and says so', async () => {
    await visit.page.locator('#rays').press('Home')
    await visit.page.evaluate(() => {
      const { requestDevice } = GPUAdapter.prototype
      GPUAdapter.prototype.requestDevice = async function (desc) {
        return (window.device = await requestDevice.call(this, desc))
      }
    })
    await castOn('WebGPU')
    await moreRays()
    await visit.page.evaluate(() => window.device.destroy())
    await visit.sees('swarm-fallback', /^Not on WebGPU, as the GPU device was lost/)
    await visit.sees('cast-note', NOTES.CPU)
    await moreRays()
  })

  it('casts on the CPU where there is no WebGPU, and says so', async () => {
    await visit.page.evaluate(() => void (navigator.gpu.requestAdapter = async () => null))
    await visit.click('#processors [value=WebGPU]')
    await visit.sees('swarm-fallback', /no adapter/)
    await visit.sees('cast-note', NOTES.CPU)
    await moreRays()
  })
}
