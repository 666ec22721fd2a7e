// The player, who walks by rayprobe's character controller.
import { Character, type Holder, type Probe, Shape, type Touch, type World } from 'rayprobe'
import * as THREE from 'three'
import { SPAWN } from '../level/level.js'

export const PLAYER = { id: 2 ** 32, radius: 0.35, height: 1.1, eyeAboveCenter: 0.7 }
export const GRAVITY = { x: 0, y: -9.81, z: 0 }

/** How near the eye the middle of a held prop may be pressed. */
const CLEARANCE = 0.9
/** The share of a step's height that the eye has still to rise after each tick. */
const EASING = 0.8

/** A held prop. */
export interface Load {
  id: number
  /** Its shape and rotation. */
  probe: Probe
  /** What it cannot push. */
  wallLayers: number
  /** A unit vector, from the eye to where it is carried. */
  forward: THREE.Vector3
}

export class Player {
  readonly #world: World
  readonly #shape = Shape.capsule({ radius: PLAYER.radius, height: PLAYER.height })
  readonly #character = new Character({ shape: this.#shape, position: SPAWN })
  readonly #eye = new THREE.Vector3()
  readonly #lastEye = new THREE.Vector3()
  #fallSpeed = 0

  constructor(world: World) {
    this.#world = world
    this.spawn()
  }

  get holder(): Holder & { center: THREE.Vector3Like } {
    const { id, radius, height } = PLAYER
    return { id, radius, height, center: this.#character.position }
  }

  /** A `share` of the way through the last step. */
  eyeAt(share: number): THREE.Vector3 {
    return this.#lastEye.clone().lerp(this.#eye, share)
  }

  spawn(): void {
    this.#character.position = SPAWN.clone().setY(PLAYER.height / 2 + PLAYER.radius)
    this.#fallSpeed = 0
    this.#placeEye(0)
    this.#lastEye.copy(this.#eye)
  }

  /** Walks at a level velocity, and returns what it ran into. */
  walk(velocity: THREE.Vector3, seconds: number, load: Load | null): Touch[] {
    this.#fallSpeed += GRAVITY.y * seconds
    const step = velocity.clone().multiplyScalar(seconds)
    if (load) this.#leaveRoom(step, load)
    step.y = this.#fallSpeed * seconds
    const character = this.#character
    character.move(this.#world, step, { ignoredIds: load ? [load.id] : [] })
    if (character.isGrounded) this.#fallSpeed = 0

    this.#lastEye.copy(this.#eye)
    const lag = this.#eye.y - character.position.y - PLAYER.eyeAboveCenter
    this.#placeEye(Math.min(lag, 0) * EASING)
    return character.touches
  }

  dispose(): void {
    this.#shape.dispose()
  }

  #placeEye(lag: number): void {
    this.#eye.copy(this.#character.position).y += PLAYER.eyeAboveCenter + lag
  }

  /** The player passes through what it holds, so a step slides as that would, held up close. */
  #leaveRoom(step: THREE.Vector3, { probe, wallLayers, forward }: Load): void {
    const origin = this.#eye.clone().addScaledVector(forward, CLEARANCE)
    for (let walls = 0; step.length() > 1e-4; walls++) {
      const ray = { origin, direction: step, maxDistance: step.length(), mask: wallLayers }
      const hit = this.#world.sweep(probe, ray)
      const away = new THREE.Vector3().copy(hit?.normal ?? step).setY(0).normalize()
      const closing = -step.dot(away)
      if (closing < 1e-4) return
      // A second wall makes a corner.
      if (walls > 0) step.setScalar(0)
      else step.addScaledVector(away, closing)
    }
  }
}
