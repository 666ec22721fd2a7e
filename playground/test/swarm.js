// Watches the swarm's counters.
import assert from 'node:assert/strict'
import { it } from 'node:test'

export function testSwarm(visit) {
  it('counts the rays that the slider asks for, and how fast they are cast', async () => {
    await visit.mode('swarm')
    await visit.sees('hit-count', (hits) => hits > 1000 && hits < 10_000)
    await visit.sees('ray-rate', /^\d+\.\d\d million$/)

    await visit.page.locator('#rays').press('Home')
    await visit.sees('hit-count', (hits) => hits > 0 && hits < 1000)
    const [before] = await visit.numbers('ray-total')
    await visit.sees('ray-total', (total) => total > before)
    const [after] = await visit.numbers('ray-total')
    assert.equal((after - before) % 1000, 0)
  })

  it('works out its rate from the rays and the time that it shows', async () => {
    await visit.page.locator('#rays').press('End')
    await visit.sees('hit-count', (hits) => hits > 10_000)
    const [rate, milliseconds] = await visit.page.evaluate(() =>
      ['ray-rate', 'cast-time'].map((id) => parseFloat(document.getElementById(id).textContent))
    )
    const expected = 100_000 / milliseconds / 1000
    assert.ok(Math.abs(rate - expected) <= 0.006 + expected / 200, `${rate} is not ${expected}`)
  })
}
