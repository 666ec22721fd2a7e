// The native reader's default limits on one model.

const LIMITS = {
  bytes: 2 ** 31,
  triangles: 50e6,
  'placed triangles': 10e9,
  nodes: 4e6,
  'levels of nodes': 1e6
}

/** It spoils the whole model, even in a part that could have been left out. */
export class LimitError extends Error {}

export function checkLimit(what: keyof typeof LIMITS, count: number): void {
  if (count > LIMITS[what]) throw new LimitError(`more ${what} than the limit of ${LIMITS[what]}`)
}

/** What a model has used so far. */
export class Totals {
  readonly #counts = new Map<string, number>()

  add(what: keyof typeof LIMITS, count: number): void {
    const total = (this.#counts.get(what) ?? 0) + count
    checkLimit(what, total)
    this.#counts.set(what, total)
  }
}
