// Races the character controller against Rapier's, on the same walks through a level.
import RAPIER from '@dimforge/rapier3d-simd-compat'
import { Character, Shape, World } from 'rayprobe'
import { race } from './race.js'
import { sizedLevel, standingSweeps } from './workload.js'

const [WALKERS, TICKS, TICKS_A_LEG] = [32, 240, 60]
const [RADIUS, HALF_CORE, SPEED, TICK] = [0.3, 0.6, 5, 1 / 60]

/** Each walker turns every second, under gravity. Returns the height after each move. */
function walkAll(legs, start) {
  const heights = new Float32Array(WALKERS * TICKS)
  const step = { x: 0, y: 0, z: 0 }
  for (let walker = 0; walker < WALKERS; walker++) {
    const move = start(legs[walker].origin)
    let fallSpeed = 0
    for (let tick = 0; tick < TICKS; tick++) {
      const { direction } = legs[walker + WALKERS * Math.floor(tick / TICKS_A_LEG)]
      fallSpeed += 9.81 * TICK
      step.x = direction.x * SPEED * TICK
      step.y = -fallSpeed * TICK
      step.z = direction.z * SPEED * TICK
      const { position, isGrounded } = move(step)
      if (isGrounded) fallSpeed = 0
      heights[walker * TICKS + tick] = position.y
    }
  }
  return heights
}

/** Rapier has the same steps, slopes and snapping, and its world is not stepped between moves. */
function rapierWalker({ vertices, indices }, desc) {
  const world = new RAPIER.World({ x: 0, y: 0, z: 0 })
  world.createCollider(RAPIER.ColliderDesc.trimesh(vertices, Uint32Array.from(indices)))
  const collider = world.createCollider(desc)
  const controller = world.createCharacterController(0.01)
  controller.enableAutostep(0.35, 0.04, false)
  controller.enableSnapToGround(0.35)
  controller.setMaxSlopeClimbAngle(Math.PI / 4)
  controller.setMinSlopeSlideAngle(Math.PI / 4)
  world.step()
  return (origin) => {
    const position = origin.clone()
    return (step) => {
      collider.setTranslation(position)
      controller.computeColliderMovement(collider, step)
      position.add(controller.computedMovement())
      return { position, isGrounded: controller.computedGrounded() }
    }
  }
}

export async function raceWalks(given) {
  await RAPIER.init()
  const { geometry, mesh } = sizedLevel(given)
  const world = new World()
  world.add({ id: 1, shape: Shape.mesh(mesh) })
  const half = [RADIUS, RADIUS + HALF_CORE, RADIUS]
  const figures = {
    capsule: [
      Shape.capsule({ radius: RADIUS, height: 2 * HALF_CORE }),
      RAPIER.ColliderDesc.capsule(HALF_CORE, RADIUS)
    ],
    box: [Shape.box({ size: half.map((size) => 2 * size) }), RAPIER.ColliderDesc.cuboid(...half)],
    cylinder: [
      Shape.cylinder({ radius: RADIUS, height: 2 * half[1] }),
      RAPIER.ColliderDesc.cylinder(half[1], RADIUS)
    ]
  }

  const table = {}
  for (const [kind, [shape, desc]] of Object.entries(figures)) {
    const isFree = (position) => !world.overlapAny({ shape, position, gap: 0.015 })
    const count = (WALKERS * TICKS) / TICKS_A_LEG
    const standing = { height: half[1] + 0.02, isFree }
    const legs = standingSweeps(geometry, count, standing, { length: 1, rise: [0, 0] })
    const ours = (position) => {
      const hero = new Character({ shape, position })
      return (step) => (hero.move(world, step), hero)
    }
    const theirs = rapierWalker(mesh, desc)
    const peers = { Rapier: () => walkAll(legs, theirs) }
    table[`${kind}, a move`] = race(() => walkAll(legs, ours), peers, () => 0.35)
  }
  return table
}
