// Tells whether anything that a result was made from has changed, without allocating.
import type { BufferAttribute, InterleavedBufferAttribute } from 'three'

export type Attribute = BufferAttribute | InterleavedBufferAttribute

/** Each round, note the same things in the same order, and then call `finish`. */
export class Stamp {
  readonly #values: unknown[] = []
  // Numbers among other values would each be boxed.
  readonly #numbers: number[] = []
  #next = 0
  #nextNumber = 0
  #hasChanged = true

  note(value: unknown): void {
    const at = this.#next++
    const old = this.#values[at]
    if (at < this.#values.length && (old === value || Object.is(old, value))) return
    this.#values[at] = value
    this.#hasChanged = true
  }

  noteAll(values: readonly number[]): void {
    const numbers = this.#numbers
    this.note(values.length)
    for (let i = 0, at = this.#nextNumber; i < values.length; i++, at++) {
      if (numbers[at] === values[i] || Object.is(numbers[at], values[i])) continue
      numbers[at] = values[i] as number
      this.#hasChanged = true
    }
    this.#nextNumber += values.length
  }

  /** Like a renderer, this sees an edit of the contents only through `needsUpdate`. */
  noteAttribute(attribute: Attribute | null | undefined): void {
    this.note(attribute)
    if (!attribute) return
    this.note('data' in attribute ? attribute.data.version : attribute.version)
    this.note(attribute.array)
    this.note(attribute.count)
  }

  /** Whether this round's notes differ from the last's. The first round's always do. */
  finish(): boolean {
    const hasChanged = this.#hasChanged || this.#next !== this.#values.length
    if (hasChanged) this.#values.length = this.#next
    this.#next = this.#nextNumber = 0
    this.#hasChanged = false
    return hasChanged
  }

  /** Gives up on a round, so that the next counts as a change. */
  reset(): void {
    this.#next = this.#nextNumber = 0
    this.#hasChanged = true
  }
}
