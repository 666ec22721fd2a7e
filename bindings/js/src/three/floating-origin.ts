// Moves a world's origin to where its rays start, so that they stay quick anywhere on a globe.
import type { Vector3 } from 'three'
import type { Colliders } from './colliders.js'
import { FAR } from './far.js'
import { reachOf } from './rays.js'

const MOVES_FOR_A_RAY = 32 // About the least that a far ray costs.

/** It floats only until the caller sees the world, whose places are then measured from `home`. */
export class FloatingOrigin {
  readonly home: Vector3
  readonly #colliders: Colliders
  #farRays = 0
  #isPinned = false
  #queries = 0

  constructor(colliders: Colliders) {
    this.#colliders = colliders
    this.home = colliders.origin.clone()
  }

  pin(): void {
    if (!this.#colliders.origin.equals(this.home)) this.#colliders.moveOrigin(this.home)
    this.#isPinned = true
  }

  /** Runs a query of that many rays, of which the first starts at a point of the scene. */
  follow<T>(start: Vector3, rayCount: number, query: () => T): T {
    if (!this.#isPinned && this.#queries === 0) this.#approach(start, rayCount)
    this.#queries++
    try {
      return query()
    } finally {
      this.#queries--
    }
  }

  // It waits until far rays have cost as much as moving would, and stays if nothing is out there.
  #approach(start: Vector3, rayCount: number): void {
    const { origin, byId, world } = this.#colliders
    const offset = start.clone().sub(origin)
    if (!(reachOf(offset) > FAR)) return
    this.#farRays += rayCount
    if (this.#farRays * MOVES_FOR_A_RAY < world.size) return
    this.#farRays = 0
    const isWorthIt = [...byId.values()].some((tracked) => tracked.hasPartNear(offset, FAR))
    if (isWorthIt) this.#colliders.moveOrigin(start.clone().round())
  }
}
