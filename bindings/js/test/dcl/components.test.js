// Reach, proximity, areas, attachments and cameras, as the real @dcl/ecs writes and hears them.
import assert from 'node:assert/strict'
import { after, afterEach, before, beforeEach, test } from 'node:test'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { connect } from 'rayprobe/dcl'
import { ecs, v } from '../support/sdk.js'

// The SDK's event systems work only on its one global engine, so all the tests share one host.
const { engine, Transform, MeshCollider, pointerEventsSystem, triggerAreaEventsSystem } = ecs
const { CameraEntity, RootEntity } = engine
const FACING_Z = { x: 0, y: 0, z: 0, w: 1 }
const FACING_X = { x: 0, y: Math.fround(Math.SQRT1_2), z: 0, w: Math.fround(Math.SQRT1_2) }
const warnings = []
const entities = []
let folder, host

before(async () => {
  folder = mkdtempSync(join(tmpdir(), 'rayprobe-'))
  host = await connect(engine, folder, { dt: 0.25, onWarning: (line) => warnings.push(line) })
})

after(async () => {
  await host.close()
  rmSync(folder, { recursive: true })
  assert.deepEqual(warnings, [])
})

// The middle of the player's capsule is at the origin.
beforeEach(async () => {
  host.setPlayer({ position: v(0, -1, 0), rotation: FACING_Z, height: 2, radius: 0.5, anchors: [] })
  host.setCamera({ position: v(0, 0, 0), rotation: FACING_Z, mode: 1 })
  host.setPointer({ origin: v(0, 0, 0), direction: v(0, 0, 0) })
  host.setAvatars([])
  await step()
})

afterEach(() => entities.splice(0).forEach((entity) => engine.removeEntity(entity)))

const update = () => engine.update(0.25)

// The first update sends what has been written, and the second hears the reply.
async function step() {
  await update()
  await update()
}

function add(transform) {
  const entity = engine.addEntity()
  Transform.create(entity, transform)
  entities.push(entity)
  return entity
}

function addBox(position, layers) {
  const entity = add({ position })
  MeshCollider.setBox(entity, layers)
  return entity
}

function addRay(transform) {
  const entity = add(transform)
  const direction = { $case: 'localDirection', localDirection: v(0, 0, 1) }
  ecs.Raycast.create(entity, { direction, maxDistance: 99, queryType: 0, continuous: true })
  return entity
}

async function click(button) {
  host.press(button)
  host.release(button)
  await step()
}

test('a click reaches from the player, or from the camera if its entry says so', async () => {
  const entity = addBox(v(0, 0, 0.5))
  const cases = [
    [{ maxDistance: 4 }, 2, 6, 1],
    [{ maxDistance: 4 }, 20, 2, 0],
    [{}, 10, 30, 1],
    [{}, 11, 1, 0],
    [{ maxPlayerDistance: 4 }, 4, 30, 1],
    [{ maxDistance: 4, maxPlayerDistance: 12 }, 12, 30, 1],
    [{ maxCameraDistance: 4 }, 20, 4, 1],
    [{ maxCameraDistance: 4 }, 1, 5, 0],
    [{ maxDistance: 4, maxCameraDistance: 4 }, 20, 2, 1],
    [{ maxDistance: 4, maxCameraDistance: 4 }, 5, 5, 0]
  ]
  for (const [opts, player, camera, wanted] of cases) {
    let clicks = 0
    ecs.PointerEvents.deleteFrom(entity)
    pointerEventsSystem.onPointerDown({ entity, opts }, () => clicks++)
    host.setPlayer({ position: v(0, 0, -player) })
    host.setCamera({ position: v(0, 0, -camera) })
    host.setPointer({ origin: v(0, 0, -camera), direction: v(0, 0, 1) })
    await click()
    assert.equal(clicks, wanted, JSON.stringify([opts, player, camera]))
  }
})

test('pointerEventsSystem hears of proximity, on the entity with the higher priority', async () => {
  const heard = []
  for (const [name, x, priority] of [['near', 0, 0], ['urgent', 2, 1]]) {
    const entity = addBox(v(x, 0, 2.5 + 2 * x))
    const opts = { maxDistance: 4, priority }
    for (const event of ['Enter', 'Down', 'Up', 'Leave']) {
      pointerEventsSystem[`onProximity${event}`]({ entity, opts }, ({ hit }) =>
        heard.push(`${event} ${name} at ${hit.length}`)
      )
    }
  }
  await step()
  await click(ecs.InputAction.IA_PRIMARY)
  assert.deepEqual(heard.splice(0), ['Enter near at 2', 'Down near at 2', 'Up near at 2'])
  Transform.getMutable(entities[1]).position = v(2, 0, 2.5)
  await step()
  host.setPlayer({ rotation: { x: 0, y: 1, z: 0, w: 0 } })
  await step()
  assert.deepEqual(heard, ['Leave near at 2', 'Enter urgent at 2.5', 'Leave urgent at 2.5'])
})

function listenTo(area) {
  const heard = []
  for (const event of ['Enter', 'Stay', 'Exit']) {
    triggerAreaEventsSystem[`onTrigger${event}`](area, ({ trigger }) =>
      heard.push(`${event} ${trigger.entity}`)
    )
  }
  return heard
}

test('triggerAreaEventsSystem hears the player enter, stay once a tick and exit', async () => {
  const area = add({ position: v(0, 0, 5), rotation: FACING_X, scale: v(2, 2, 2) })
  ecs.TriggerArea.setBox(area)
  const heard = listenTo(area)
  await step()
  for (const z of [3.5, 4, 5, 7, 7]) {
    host.setPlayer({ position: v(0, -1, z) })
    await update()
  }
  assert.deepEqual(heard, ['Enter 1', 'Stay 1', 'Stay 1', 'Exit 1'])
  const results = [...ecs.TriggerAreaResult.get(area)]
  assert.deepEqual(results.map(({ eventType }) => eventType), [0, 1, 2])
  assert.deepEqual(results[0], {
    triggeredEntity: area,
    triggeredEntityPosition: v(0, 0, 5),
    triggeredEntityRotation: FACING_X,
    eventType: 0,
    timestamp: results[1].timestamp - 1,
    trigger: { entity: 1, layers: 4, position: v(0, -1, 4), rotation: FACING_Z, scale: v(1, 1, 1) }
  })
})

test('a sphere hears the colliders and avatars on its mask, and their going', async () => {
  const { CL_CUSTOM1, CL_PLAYER } = ecs.ColliderLayer
  const area = add({ position: v(0, 0, 9), scale: v(4, 4, 4) })
  ecs.TriggerArea.setSphere(area, [CL_CUSTOM1, CL_PLAYER])
  const heard = listenTo(area)
  triggerAreaEventsSystem.removeOnTriggerStay(area)
  const ball = addBox(v(0, 0, 9), CL_CUSTOM1)
  addBox(v(0, 0, 9))
  addBox(v(2, 0, 11), CL_CUSTOM1) // In the corner of the sphere's box.
  host.setAvatars([{ id: 'guest', position: v(0, 0, 9) }])
  await step()
  engine.removeEntity(ball)
  await step()
  ecs.TriggerArea.deleteFrom(area)
  await step()
  assert.deepEqual(heard, ['Enter 32', `Enter ${ball}`, `Exit ${ball}`, 'Exit 32'])
})

test('an enter is heard among more stays than the SDK keeps', async () => {
  const area = add({ position: v(0, 0, 9) })
  ecs.TriggerArea.setBox(area, ecs.ColliderLayer.CL_PHYSICS)
  const late = addBox(v(0, 9, 9))
  for (let i = 0; i < 120; i++) addBox(v(0, 0, 9))
  await step()
  await step()
  const entered = []
  triggerAreaEventsSystem.onTriggerEnter(area, ({ trigger }) => entered.push(trigger.entity))
  Transform.getMutable(late).position.y = 0
  await step()
  assert.deepEqual(entered, [late])
})

test('getWorldPosition finds an attached entity at its anchor', async () => {
  const { AAPT_RIGHT_HAND } = ecs.AvatarAnchorPointType
  const anchors = []
  anchors[AAPT_RIGHT_HAND] = { position: v(8.5, 1, 4.25), rotation: FACING_X }
  host.setPlayer({ position: v(8, 0, 4), anchors: Array.from(anchors) })
  const torch = addRay({ position: v(9, 9, 9) })
  ecs.AvatarAttach.create(torch, { anchorPointId: AAPT_RIGHT_HAND })
  await step()
  assert.deepEqual(Transform.get(torch).position, v(0.5, 1, 0.25))
  assert.deepEqual(ecs.getWorldPosition(engine, torch), v(8.5, 1, 4.25))
  assert.deepEqual(ecs.getWorldRotation(engine, torch), FACING_X)
  assert.deepEqual(ecs.RaycastResult.get(torch).globalOrigin, v(8.5, 1, 4.25))
  ecs.AvatarAttach.deleteFrom(torch)
  await step()
  assert.deepEqual(Transform.get(torch).position, v(9, 9, 9))
})

test('a billboard stays as it is when its target is removed', async () => {
  const target = add({ position: v(4, 0, 7) })
  const sign = addRay({ position: v(0, 0, 7) })
  ecs.Billboard.create(sign, { targetEntity: target })
  await step()
  engine.removeEntity(target)
  await step()
  assert.deepEqual(ecs.RaycastResult.get(sign).direction, v(-1, 0, 0))
})

test('a CameraModeArea forces its mode while the player is in it', async () => {
  const area = add({ position: v(0, 0, 5) })
  ecs.CameraModeArea.create(area, { area: v(4, 4, 4), mode: ecs.CameraType.CT_FIRST_PERSON })
  const modes = []
  for (const z of [0, 3, 9]) {
    host.setPlayer({ position: v(0, -1, z) })
    await step()
    modes.push(ecs.CameraMode.get(CameraEntity).mode)
  }
  assert.deepEqual(modes, [1, 0, 1])
})

test('a virtual camera carries the camera and its rays, by its transition', async () => {
  const target = addBox(v(40, 0, 0))
  const sight = addRay({ parent: CameraEntity })
  const rig = add({ position: v(32, 0, 0) })
  ecs.VirtualCamera.create(rig, {
    lookAtEntity: target,
    defaultTransition: { transitionMode: ecs.VirtualCamera.Transition.Speed(32) }
  })
  ecs.MainCamera.getMutable(CameraEntity).virtualCameraEntity = rig
  await update()
  const places = []
  for (let i = 0; i < 5; i++) {
    await update()
    places.push(Transform.get(CameraEntity).position.x)
  }
  assert.deepEqual(places, [0, 5, 16, 27, 32])
  assert.deepEqual(Transform.get(CameraEntity).rotation, FACING_X)
  assert.equal(ecs.CameraMode.get(CameraEntity).mode, ecs.CameraType.CT_CINEMATIC)
  const [hit] = ecs.RaycastResult.get(sight).hits
  assert.deepEqual([hit.entityId, hit.length], [target, 7.5])

  ecs.MainCamera.getMutable(CameraEntity).virtualCameraEntity = undefined
  await step()
  assert.deepEqual(Transform.get(CameraEntity).position, v(0, 0, 0))
  assert.equal(ecs.CameraMode.get(CameraEntity).mode, ecs.CameraType.CT_THIRD_PERSON)
})

test("PrimaryPointerInfo has the pointer's direction and its place on the canvas", async () => {
  host.setCamera({ rotation: FACING_X })
  host.setPointer({ direction: v(3, 0, 0) })
  await step()
  assert.deepEqual(ecs.PrimaryPointerInfo.get(RootEntity), {
    pointerType: ecs.PointerType.POT_MOUSE,
    screenCoordinates: { x: 960, y: 540 },
    screenDelta: { x: 0, y: 0 },
    worldRayDirection: v(1, 0, 0)
  })
})
