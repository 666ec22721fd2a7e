// What the tests share: entities that last for one test, and waiting for the renderer.
import { engine, type Entity, MeshCollider, Raycast, RaycastResult, Transform } from '@dcl/sdk/ecs'
import type { PBRaycast, PBRaycastResult, TransformType } from '@dcl/sdk/ecs'
import { RaycastQueryType } from '@dcl/sdk/ecs'
import { Vector3 } from '@dcl/sdk/math'
import { test } from '@dcl/sdk/testing'
import { assert } from '@dcl/sdk/testing/assert'
import type { TestHelpers } from '@dcl/sdk/testing/types'

/** Each `yield` waits for one tick. */
export type Steps<T = void> = Generator<unknown, T>

export const v = Vector3.create
const placed: Entity[] = []

/** Plans a test, and clears its entities away afterwards. */
export function staged(name: string, steps: (helpers: TestHelpers) => Steps): void {
  test(name, function* (helpers) {
    try {
      yield* steps(helpers)
    } finally {
      for (const entity of placed.splice(0)) engine.removeEntity(entity)
    }
  })
}

export function place(position: Vector3, rest: Partial<TransformType> = {}): Entity {
  const entity = engine.addEntity()
  Transform.create(entity, { position, ...rest })
  placed.push(entity)
  return entity
}

export function box(position: Vector3, layers?: number): Entity {
  const entity = place(position)
  MeshCollider.setBox(entity, layers)
  return entity
}

export function* until(isDone: () => unknown, what: string): Steps {
  for (let tick = 0; tick < 60 && !isDone(); tick++) yield
  assert(isDone(), `gave up waiting for ${what}`)
}

export function local(localDirection: Vector3): PBRaycast['direction'] {
  return { $case: 'localDirection', localDirection }
}

/** Fires one ray, by default QUERY_ALL for 15 m, and returns the next tick's result. */
export function* cast(entity: Entity, ray: Partial<PBRaycast>): Steps<PBRaycastResult> {
  const queryType = RaycastQueryType.RQT_QUERY_ALL
  Raycast.createOrReplace(entity, { maxDistance: 15, queryType, ...ray })
  yield
  return RaycastResult.get(entity) as PBRaycastResult
}

export function entitiesHit(result: { hits: readonly { entityId?: number }[] }): unknown[] {
  return result.hits.map((hit) => hit.entityId)
}
