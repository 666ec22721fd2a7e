// The player, who walks by rayprobe's character controller.
import { Character, type Holder, Shape, type Touch, type World } from 'rayprobe'
import * as THREE from 'three'
import { SPAWN } from '../level/level.js'

export const PLAYER = { id: 2 ** 32, radius: 0.35, height: 1.1, eyeAboveCenter: 0.7 }
export const GRAVITY = { x: 0, y: -9.81, z: 0 }

/** How near the eye a held prop may come. */
const CLEARANCE = 0.55
/** The share of a step's height that the eye has still to rise after each tick. */
const EASING = 0.8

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
  walk(velocity: THREE.Vector3, seconds: number, held: number | null): Touch[] {
    this.#fallSpeed += GRAVITY.y * seconds
    const step = velocity.clone().setY(this.#fallSpeed).multiplyScalar(seconds)
    if (held !== null) this.#keepClear(step, held)
    const character = this.#character
    character.move(this.#world, step, { ignoredIds: held === null ? [] : [held] })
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

  /** The player passes through what it holds, so it stops by itself when a wall has stopped that. */
  #keepClear(step: THREE.Vector3, held: number): void {
    const predicate = (id: number): boolean => id === held
    const nearest = this.#world.findClosest(this.#eye, 2 * CLEARANCE, { predicate })
    if (!nearest) return
    const away = new THREE.Vector3().copy(nearest.normal).setY(0).normalize()
    const excess = -step.dot(away) - Math.max(nearest.distance - CLEARANCE, 0)
    if (excess > 0) step.addScaledVector(away, excess)
  }
}
