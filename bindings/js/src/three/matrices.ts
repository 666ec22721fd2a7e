// Matrices in flat arrays.
import type { Matrix4 } from 'three'

/** The numbers of a matrix, without its last row. */
export const MATRIX_SIZE = 12

/** Writes those, and returns whether that changed any. */
export function writeAffine(
  { elements }: Matrix4,
  target: Float32Array | Float64Array,
  start: number
): boolean {
  let hasChanged = false
  for (let from = 0, to = start; from < 15; from += from % 4 === 2 ? 2 : 1, to++) {
    const old = target[to]
    target[to] = elements[from] as number
    if (target[to] !== old) hasChanged = true
  }
  return hasChanged
}

/** Copies of many matrices side by side, which is quicker to compare with than one by one. */
export class MatrixTable {
  #numbers = new Float64Array(0)
  #size = 0
  readonly #free: number[] = []

  /** Room for one, which is equal to none. */
  reserve(): number {
    const slot = this.#free.pop() ?? (this.#size += 16) - 16
    if (slot === this.#numbers.length) {
      const grown = new Float64Array(2 * slot + 16)
      grown.set(this.#numbers)
      this.#numbers = grown
    }
    this.#numbers[slot] = NaN
    return slot
  }

  release(slot: number): void {
    this.#free.push(slot)
  }

  equals(slot: number, { elements }: Matrix4): boolean {
    const numbers = this.#numbers
    for (let i = 0; i < 16; i++) if (numbers[slot + i] !== elements[i]) return false
    return true
  }

  set(slot: number, { elements }: Matrix4): void {
    const numbers = this.#numbers
    for (let i = 0; i < 16; i++) numbers[slot + i] = elements[i] as number
  }
}
