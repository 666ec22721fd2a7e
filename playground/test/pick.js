// Picks in our own scene, against a camera and a sphere worked out here.
import assert from 'node:assert/strict'
import { it } from 'node:test'
import { PerspectiveCamera, Ray, Sphere, Vector3 } from 'three'

const EYE = new Vector3(9, 15, 26)
const TARGET = new Vector3(-0.3, 0, 1)
const BALL = new Sphere(new Vector3(-4.8, 1.8, 2), 1.2)

export function assertNear(actual, expected, tolerance) {
  assert.equal(actual.length, expected.length)
  const isNear = actual.every((value, i) => Math.abs(value - expected[i]) <= tolerance)
  assert.ok(isNear, `${actual} is not within ${tolerance} of ${expected}`)
}

/** The whole pixel nearest a point in the first view, and the ray through it. */
export function aimAt(point, { x, y, width, height }) {
  const camera = new PerspectiveCamera(36, width / height)
  camera.zoom = Math.min(camera.aspect / 1.35, 1)
  camera.position.copy(EYE)
  camera.lookAt(TARGET)
  camera.updateMatrixWorld()
  camera.updateProjectionMatrix()
  const center = point.clone().project(camera)
  const across = Math.round(x + (width * (1 + center.x)) / 2)
  const down = Math.round(y + (height * (1 - center.y)) / 2)
  const through = new Vector3((2 * (across - x)) / width - 1, 1 - (2 * (down - y)) / height, 0)
  const ray = new Ray(EYE, through.unproject(camera).sub(EYE).normalize())
  return { pixel: [across, down], ray }
}

export function testPick(visit) {
  it('starts with a ray pinned on a triangle of the mesh', async () => {
    await visit.sees('hit-name', 'Golden knot')
    assert.match(await visit.text('hit-triangle'), /^\d+$/)
  })

  it('shows what is under the pointer, where geometry says it is', async () => {
    const { pixel, ray } = aimAt(BALL.center, await visit.view())
    const point = ray.intersectSphere(BALL, new Vector3())
    await visit.page.mouse.move(...pixel)
    await visit.sees('hit-name', 'Mirror ball')
    assert.equal(await visit.text('hit-layer'), 'Sculptures')
    assertNear(await visit.numbers('hit-distance'), [point.distanceTo(EYE)], 0.01)
    assertNear(await visit.numbers('hit-point'), [...point], 0.01)
    assertNear(await visit.numbers('hit-normal'), [...point.sub(BALL.center).normalize()], 0.01)
  })

  it('pins a ray on a click, which passes through a layer that is switched off', async () => {
    await visit.page.mouse.click(...aimAt(BALL.center, await visit.view()).pixel)
    await visit.sees('hit-title', /pinned/)
    assert.equal(await visit.text('hit-name'), 'Mirror ball')
    const [near] = await visit.numbers('hit-distance')
    await visit.click('label:has-text("Sculptures")')
    await visit.sees('hit-distance', (distance) => distance > near + BALL.radius)
    assert.equal(await visit.text('mask'), 'mask 0b1101')
    assert.notEqual(await visit.text('hit-layer'), 'Sculptures')
    await visit.page.keyboard.press('Space')
    await visit.sees('hit-name', 'Mirror ball')
  })

  it('keeps the pinned ray and the switches through another mode', async () => {
    await visit.click('label:has-text("Plants")')
    await visit.mode('swarm')
    await visit.mode('pick')
    await visit.frame()
    assert.equal(await visit.text('hit-name'), 'Mirror ball')
    assert.equal(await visit.text('mask'), 'mask 0b1011')
    assert.ok(!(await visit.page.getByLabel('Plants').isChecked()))
    await visit.click('label:has-text("Plants")')
  })

  it('aims and pins a ray by the keyboard alone', async () => {
    const { keyboard } = visit.page
    const [x, y] = await visit.middle()
    const [across, down] = aimAt(new Vector3(4, 1.9, 4.2), await visit.view()).pixel
    await visit.page.locator('nav button').last().focus()
    await keyboard.press('Tab')
    for (let at = x; at < across - 2; at += 4) await keyboard.press('ArrowRight')
    for (let at = y; at < down - 2; at += 4) await keyboard.press('ArrowDown')
    await visit.sees('hit-name', 'Amethyst')
    assert.ok(await visit.page.locator('#sight').isVisible())
    await keyboard.press('Enter')
    await visit.sees('hit-title', /pinned/)
    assert.equal(await visit.text('hit-name'), 'Amethyst')
  })

  it('keeps the view above the floor and on the scene, and resets it', async () => {
    const { keyboard, mouse } = visit.page
    const [x, y] = await visit.middle()
    const drag = async (button, right, down) => {
      await mouse.move(x, y)
      await mouse.down({ button })
      await mouse.move(x + right, y + down)
      await mouse.up({ button })
    }
    const pinMiddle = async () => {
      await mouse.click(x, y)
      await visit.frame()
      return [...(await visit.numbers('hit-point')), ...(await visit.numbers('hit-distance'))]
    }
    const first = await pinMiddle()

    await drag('left', 0, -70)
    assert.ok((await pinMiddle())[1] >= 0, 'the middle of the view is under the floor')
    await visit.click('#reset-view')
    assert.deepEqual(await pinMiddle(), first)

    for (let i = 0; i < 4; i++) await drag('right', 150, -100)
    assert.equal((await pinMiddle()).length, 4, 'the middle of the view is off the scene')
    await keyboard.press('Home')
    assert.deepEqual(await pinMiddle(), first)

    await keyboard.press('+')
    assert.ok((await pinMiddle())[3] < first[3] - 1)
    await keyboard.press('Home')
  })
}
