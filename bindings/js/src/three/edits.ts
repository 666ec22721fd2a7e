// Gathers one update's edits, so that the world gets each kind in one batch.
import type { Collider, Key, Shape, World } from '../index.js'
import { MATRIX_SIZE } from './matrices.js'

const NONE = new Float32Array(0)

export class Edits {
  readonly added: Collider[] = []
  readonly removed: Key[] = []
  readonly newShapes: (Key & { shape: Shape })[] = []
  readonly newLayers: (Key & { layers: number })[] = []
  readonly #ids: number[] = []
  readonly #parts: number[] = []
  #matrices = NONE

  /** How many colliders move or get another shape. */
  get changeCount(): number {
    return this.#ids.length + this.newShapes.length
  }

  /** Copies the matrix. */
  move(id: number, part: number, matrix: Float32Array): void {
    const at = this.#ids.length * MATRIX_SIZE
    if (at === this.#matrices.length) {
      const grown = new Float32Array(2 * at + MATRIX_SIZE)
      grown.set(this.#matrices)
      this.#matrices = grown
    }
    for (let i = 0; i < MATRIX_SIZE; i++) this.#matrices[at + i] = matrix[i] as number
    this.#ids.push(id)
    this.#parts.push(part)
  }

  applyTo(world: World): void {
    if (this.removed.length > 0) world.removeBatch(this.removed)
    for (const edit of this.newShapes) world.setShape(edit, edit.shape)
    for (const edit of this.newLayers) world.setLayers(edit, edit.layers)
    if (this.#ids.length > 0) {
      const matrices = this.#matrices.subarray(0, this.#ids.length * MATRIX_SIZE)
      world.moveBatch({ ids: this.#ids, parts: this.#parts, matrices })
    }
    if (this.added.length > 0) world.addBatch(this.added)
  }
}
