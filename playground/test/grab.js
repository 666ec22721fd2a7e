// Plays in first person. The player starts at z = 7, facing a crate on a table at z = 4.7.
import assert from 'node:assert/strict'
import { it } from 'node:test'
import { Vector3 } from 'three'
import { aimAt, assertNear } from './pick.js'

export function testGrab(visit) {
  async function liftCrate() {
    await visit.sees('target', 'Red crate')
    await visit.page.keyboard.press('e')
    await visit.sees('held', 'Red crate')
    await visit.sees('prop-position', (x, y, z) => y > 1.2 && z > 5.2)
  }

  it('grabs with E, looks by dragging, and drops with the right button', async () => {
    const { mouse } = visit.page
    await visit.mode('grab')
    await liftCrate()
    const [x, y] = await visit.middle()
    await mouse.move(x - 170, y)
    await mouse.down()
    await mouse.move(x + 170, y)
    await mouse.up()
    await visit.sees('prop-position', (x) => x > 1.1)
    assert.equal(await visit.text('held'), 'Red crate')
    await mouse.click(x, y, { button: 'right' })
    await visit.sees('action', 'Dropped')
    await visit.sees('prop-position', (x, y) => y < 0.5)
  })

  it('resets the props, and throws with the left button, with the pointer locked', async () => {
    const { mouse } = visit.page
    await visit.click('#reset')
    await mouse.click(...(await visit.middle()))
    await visit.sees('look', /Esc frees it/)
    await liftCrate()
    await mouse.down()
    await mouse.up()
    await visit.sees('action', 'Thrown at 12.0 m/s')
    assert.equal(await visit.text('held'), 'Nothing')
    await visit.sees('prop-position', (x, y, z) => z < 3.5)
    await visit.page.evaluate(() => document.exitPointerLock())
    await visit.sees('look', /drag/)
  })

  it('carries a prop up a step to a wall, and stops short of it', async () => {
    const { keyboard, mouse } = visit.page
    await visit.click('#reset')
    await liftCrate()
    const [x, y] = await visit.middle()
    await mouse.move(x, y)
    await mouse.down()
    await mouse.move(x - 45, y - 70)
    await mouse.up()
    await keyboard.down('w')
    // The north wall is at z = -8, behind a terrace that is 0.24 high. The crate is 0.44 wide.
    await visit.sees('prop-position', (x, y, z) => z < -7.6)
    const [left] = await visit.numbers('player-position')
    await visit.sees('player-position', (x) => x < left - 0.8)
    await keyboard.up('w')
    const [, height, z] = await visit.numbers('player-position')
    assert.ok(height > 1.8 && z > -6.95, `the eye is at y = ${height}, z = ${z}`)
    assert.equal(await visit.text('held'), 'Red crate')
    await visit.click('#reset')
  })

  it('walks, and slides along a wall that it cannot pass', async () => {
    const { keyboard } = visit.page
    for (const key of 'sd') await keyboard.down(key)
    await visit.sees('player-position', (x) => x > 2)
    for (const key of 'sd') await keyboard.up(key)
    // The wall is at z = 8, and the player's radius is 0.35.
    const [, , z] = await visit.numbers('player-position')
    assert.ok(z > 7.5 && z <= 7.65, `the player is at z = ${z}`)
  })

  it('turns, throws and works the walk buttons by the keyboard alone', async () => {
    const { keyboard } = visit.page
    await visit.page.locator('#reset').press('Enter')
    await liftCrate()
    await keyboard.down('ArrowLeft')
    await visit.sees('prop-position', (x) => x < -0.5)
    await keyboard.up('ArrowLeft')
    assertNear((await visit.numbers('player-position')).slice(0, 1), [0], 0.005)
    await keyboard.press('f')
    await visit.sees('action', /^Thrown/)

    await visit.page.locator('#reset').press('Enter')
    await visit.page.getByLabel('Walk right').press('Enter')
    await visit.sees('player-position', (x) => x > 0.2)
    await visit.page.getByLabel('Walk left').focus()
    await keyboard.down('Space')
    await visit.sees('player-position', (x) => x < -1)
    await keyboard.up('Space')
  })

  it('lets a held prop fall when the mode ends', async () => {
    const { mouse } = visit.page
    await visit.click('#reset')
    await liftCrate()
    const [left, top] = await visit.middle()
    await mouse.move(left - 170, top)
    await mouse.down()
    await mouse.move(left + 170, top)
    await mouse.up()
    await visit.sees('prop-position', (x, y, z) => x > 1.27 && z > 5.9)
    const [x, , z] = await visit.numbers('prop-position')
    await visit.mode('pick')
    await mouse.move(...aimAt(new Vector3(x, 0.22, z), await visit.view()).pixel)
    await visit.sees('hit-name', 'Red crate')
    assert.ok((await visit.numbers('hit-point'))[1] < 0.45)
  })
}
