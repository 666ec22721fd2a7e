// A puzzle for test/vault.test.mjs to play. Stepping on the porch unlocks a door, a click opens it,
// and a laser then reaches the target behind it.
import { ColliderLayer, EasingFunction, engine, type Entity, InputAction } from '@dcl/sdk/ecs'
import { MeshCollider, MeshRenderer, Name, pointerEventsSystem, raycastSystem } from '@dcl/sdk/ecs'
import { Schemas, Transform, TriggerArea, triggerAreaEventsSystem, Tween } from '@dcl/sdk/ecs'
import { Vector3 } from '@dcl/sdk/math'

const v = Vector3.create

const Vault = engine.defineComponent('range::Vault', {
  isUnlocked: Schemas.Boolean,
  isLit: Schemas.Boolean
})

function named(value: string, position: Vector3, scale = Vector3.One()): Entity {
  const entity = engine.addEntity()
  Name.create(entity, { value })
  Transform.create(entity, { position, scale })
  return entity
}

function block(name: string, position: Vector3, scale: Vector3, layers?: number): Entity {
  const entity = named(name, position, scale)
  MeshRenderer.setBox(entity)
  MeshCollider.setBox(entity, layers)
  return entity
}

export function buildVault(): void {
  block('Left wall', v(25.5, 1.5, 12), v(3, 3, 0.4))
  block('Right wall', v(30.5, 1.5, 12), v(3, 3, 0.4))
  block('Step', v(28, 0.15, 11), v(2, 0.3, 2), ColliderLayer.CL_PHYSICS)
  const door = block('Door', v(28, 1.5, 12), v(2, 3, 0.2))
  const target = block('Target', v(28, 1, 18), v(1, 2, 0.2))
  Vault.create(door)

  const porch = named('Porch', v(28, 1.5, 9), v(4, 3, 4))
  TriggerArea.setBox(porch)
  triggerAreaEventsSystem.onTriggerEnter(porch, () => {
    Vault.getMutable(door).isUnlocked = true
    console.log('The door unlocks.')
  })

  const opts = { button: InputAction.IA_POINTER, hoverText: 'Open', maxDistance: 4 }
  pointerEventsSystem.onPointerDown({ entity: door, opts }, () => {
    if (!Vault.get(door).isUnlocked) return console.log('The door is locked.')
    const mode = Tween.Mode.Move({ start: v(28, 1.5, 12), end: v(28, 4.5, 12) })
    Tween.createOrReplace(door, { mode, duration: 500, easingFunction: EasingFunction.EF_LINEAR })
  })

  const laser = named('Laser', v(28.3, 1, 6))
  const beam = { direction: v(0, 0, 1), maxDistance: 20, continuous: true }
  raycastSystem.registerGlobalDirectionRaycast({ entity: laser, opts: beam }, ({ hits }) => {
    Vault.getMutable(door).isLit = hits[0]?.entityId === target
  })
}
