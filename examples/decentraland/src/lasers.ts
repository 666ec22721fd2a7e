// The two ways that ADR-200 fires a laser from a system, in the shipped SDK's spelling.
import { engine, EngineInfo, type Entity, Raycast, RaycastResult, Transform } from '@dcl/sdk/ecs'
import { RaycastQueryType } from '@dcl/sdk/ecs'
import { assertEquals } from '@dcl/sdk/testing/assert'
import { box, entitiesHit, local, place, staged, type Steps, v } from './stage'

type Result = ReturnType<typeof RaycastResult.getOrNull>

const Turret = engine.defineComponent('range::Turret', {})
const BEAM = {
  direction: local(v(0, 0, 1)),
  maxDistance: 16,
  queryType: RaycastQueryType.RQT_QUERY_ALL
}

function continuousBeam(turret: Entity): Result {
  Object.assign(Raycast.getOrCreateMutable(turret), BEAM, { continuous: true })
  return RaycastResult.getOrNull(turret)
}

function oneShotBeam(turret: Entity): Result {
  const result = RaycastResult.getOrNull(turret)
  Raycast.createOrReplace(turret, { ...BEAM, continuous: false })
  return result?.tickNumber === EngineInfo.get(engine.RootEntity).tickNumber ? result : null
}

function* burnsInEveryTick(fire: (turret: Entity) => Result): Steps {
  Turret.create(place(v(8, 1, 1)))
  const [near, far] = [box(v(8, 1, 4)), box(v(8, 1, 7))]
  const burnt: unknown[] = []
  function laserSystem(): void {
    for (const [turret] of engine.getEntitiesWith(Turret)) {
      const result = fire(turret)
      if (result) burnt.push(entitiesHit(result))
    }
  }
  engine.addSystem(laserSystem)
  for (let tick = 0; tick < 6; tick++) {
    if (tick === 3) Transform.getMutable(near).position.x += 2
    yield
  }
  engine.removeSystem(laserSystem)
  const both = [near, far]
  // The first tick only asks, and the move shows in the tick after it is made.
  assertEquals(burnt, [both, both, both, [far], [far]])
}

staged('a continuous laser burns in every tick', () => burnsInEveryTick(continuousBeam))
staged('a one-shot laser, fired anew, burns in every tick', () => burnsInEveryTick(oneShotBeam))
