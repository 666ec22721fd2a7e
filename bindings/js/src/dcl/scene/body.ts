// The player's capsule, which stands, falls and walks among a scene's colliders.
import { Character, Shape, type Touch, type World } from '../../index.js'
import type { Vector3 } from '../inputs.js'
import { FREE_ID, type Inspector } from '../inspector.js'
import { AVATAR_HEIGHT } from './anchors.js'
import { Layer } from './protocol.js'
import { add, distance, scale, subtract, vector } from './vectors.js'

// The figures are those of the Unity explorer.
const RADIUS = 0.3
const GRAVITY = 10
const SETTINGS = { mask: Layer.Physics, stepHeight: 0.35, maxSlopeDegrees: 46, gap: 0.002 }

const TO_CENTRE = vector(0, AVATAR_HEIGHT / 2 + SETTINGS.gap, 0)
const GROUND_SIZE = vector(2 ** 14, 16, 2 ** 14) // Wider than Genesis City, from any parcel of it.

/** An explorer has land at a height of 0, which no ray of a scene sees. */
export const GROUND = FREE_ID

const rounded = (amount: number): number => Math.round(amount * 1e4) / 1e4 + 0

function withGround(world: World): World {
  if (world.has(GROUND)) return world
  const shape = Shape.box({ size: GROUND_SIZE })
  world.add({ id: GROUND, shape, layers: Layer.Physics, position: [0, -GROUND_SIZE.y / 2, 0] })
  shape.dispose()
  return world
}

export class Body {
  readonly #shape = Shape.capsule({ radius: RADIUS, height: AVATAR_HEIGHT - 2 * RADIUS })
  #character!: Character
  #placedAt!: Vector3
  #riseSpeed = 0
  /** The height of a jump that was asked for since the last move. */
  #jump: number | undefined

  constructor(feet: Vector3) {
    this.place(feet)
  }

  /** Exactly where they were placed, until they have moved. */
  get feet(): Vector3 {
    const feet = subtract(this.#character.position, TO_CENTRE)
    if (distance(feet, this.#placedAt) < SETTINGS.gap / 2) return { ...this.#placedAt }
    return vector(rounded(feet.x), rounded(feet.y), rounded(feet.z))
  }

  get ground(): Touch | null {
    return this.#character.ground
  }

  /** What stopped most of its last move. */
  get obstacle(): Touch | undefined {
    return this.#character.touches.sort((a, b) => b.push - a.push)[0]
  }

  place({ x, y, z }: Vector3): void {
    this.#placedAt = vector(x, Math.max(y, 0), z)
    const position = add(this.#placedAt, TO_CENTRE)
    this.#character = new Character({ ...SETTINGS, shape: this.#shape, position })
    this.#riseSpeed = 0
  }

  /** It leaves the ground in its next move, if it is on it. */
  jump(height: number): void {
    this.#jump = Math.max(height, 0)
  }

  /** Finds what it stands on, which it does not know when it has only been placed. */
  settle({ world }: Inspector): void {
    this.#character.move(withGround(world), vector(0, -SETTINGS.gap / 4, 0))
  }

  move(inspector: Inspector, velocity: Vector3, seconds: number): void {
    const world = withGround(inspector.world)
    if (this.#jump !== undefined) {
      if (!this.ground && distance(this.feet, this.#placedAt) === 0) this.settle(inspector)
      if (this.#character.isGrounded) this.#riseSpeed = Math.sqrt(2 * GRAVITY * this.#jump)
      this.#jump = undefined
    }
    const meanRise = this.#riseSpeed - (GRAVITY * seconds) / 2
    this.#character.move(world, scale({ ...velocity, y: meanRise }, seconds))
    const { isGrounded, isAtCeiling } = this.#character
    this.#riseSpeed = isGrounded || isAtCeiling ? 0 : this.#riseSpeed - GRAVITY * seconds
  }

  dispose(): void {
    this.#shape.dispose()
  }
}
