// The transport under the real @dcl/ecs, with each of the embedder's inputs.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { encodeFrame, FrameReader } from '../../dist/dcl/frames.js'
import { connected, ecs, v } from '../support/sdk.js'

test('the player, the camera and the canvas reach the reserved entities', async (t) => {
  const { host, step, bound } = await connected(t)
  host.setPlayer({ position: v(1, 2, 3) })
  host.setCamera({ position: v(4, 5, 6), mode: 1, pointerLocked: true })
  host.setCanvas({ width: 800, devicePixelRatio: 2, screenInsetArea: { top: 7 } })
  await step()
  assert.deepEqual(bound.Transform.get(1).position, v(1, 2, 3))
  assert.deepEqual(bound.Transform.get(2).position, v(4, 5, 6))
  assert.equal(bound.CameraMode.get(2).mode, 1)
  assert.equal(bound.PointerLock.get(2).isPointerLocked, true)
  const { width, devicePixelRatio, screenInsetArea } = bound.UiCanvasInformation.get(0)
  assert.deepEqual([width, devicePixelRatio, screenInsetArea.top], [800, 2, 7])
  assert.throws(() => host.setPlayer({ position: v(NaN, 0, 0) }), RangeError)
})

test("a ray from the player's hand hits someone else's avatar", async (t) => {
  const { engine, host, step, bound } = await connected(t)
  host.setPlayer({ position: v(0, 0, 0), anchors: [null, null, { position: v(2, 1, 0) }] })
  host.setAvatars([{ id: 'other', position: v(2, 0, 5), height: 2, radius: 0.5 }])
  const torch = engine.addEntity()
  bound.AvatarAttach.create(torch, { anchorPointId: 2 })
  bound.Raycast.create(torch, { maxDistance: 9, queryType: 0, collisionMask: 4 })
  await step()
  const [hit] = bound.RaycastResult.get(torch).hits
  assert.deepEqual([hit.position, hit.entityId], [v(2, 1, 4.5), undefined])
})

test('pointerEventsSystem hears of hovering and clicking', async (t) => {
  const { engine, host, step, bound } = await connected(t, undefined, ecs.engine)
  const entity = engine.addEntity()
  bound.Transform.create(entity, { position: v(0, 1, 4) })
  bound.MeshCollider.setBox(entity)
  const heard = []
  for (const event of ['HoverEnter', 'Down', 'Up', 'HoverLeave']) {
    ecs.pointerEventsSystem[`onPointer${event}`]({ entity, opts: { button: 0 } }, ({ hit }) =>
      heard.push(event === 'Down' ? `Down at ${hit.length}` : event)
    )
  }
  await step()
  for (const act of [
    () => host.setPointer({ origin: v(0, 1, 0), direction: v(0, 0, 1) }),
    () => host.press(),
    () => host.release(),
    () => host.setPointer({ direction: v(1, 0, 0) })
  ]) {
    act()
    await step()
  }
  assert.deepEqual(heard, ['HoverEnter', 'Down at 3.5', 'Up', 'HoverLeave'])
})

test('frames survive being cut anywhere', () => {
  const frames = [[1, 2, 3], [], [9]].map((data, kind) => ({ kind, payload: new Uint8Array(data) }))
  const stream = Buffer.concat(frames.map(({ kind, payload }) => encodeFrame(kind, payload)))
  for (let cut = 0; cut <= stream.length; cut++) {
    const reader = new FrameReader()
    const parts = [stream.subarray(0, cut), stream.subarray(cut)]
    assert.deepEqual(parts.flatMap((part) => reader.push(part)), frames)
  }
})
