// A scene's own time and timers, which follow its ticks however fast those run.

interface Timer {
  due: number
  period?: number
  run: () => void
}

export class Clock {
  readonly #timers = new Map<number, Timer>()
  readonly #onError: (error: unknown) => void
  #lastId = 0
  #now = 0

  constructor(onError: (error: unknown) => void) {
    this.#onError = onError
  }

  /** Milliseconds since the scene started. */
  get now(): number {
    return this.#now
  }

  /** Calls `run` after `delay` milliseconds, and returns an id for `cancel`. */
  schedule(run: () => void, delay: unknown, repeats: boolean): number {
    const wait = Math.max(Number(delay) || 0, 0)
    const period = repeats ? wait : undefined
    this.#timers.set(++this.#lastId, { due: this.#now + wait, period, run })
    return this.#lastId
  }

  cancel(id: number): void {
    this.#timers.delete(id)
  }

  /** Lets time pass, and fires each timer that is due, once and in order. */
  advance(milliseconds: number): void {
    this.#now += milliseconds
    // The slack keeps thirty ticks of 1/30 s from falling short of a second.
    const due = [...this.#timers].filter(([, timer]) => timer.due <= this.#now + 1e-6)
    for (const [id, timer] of due.sort(([, a], [, b]) => a.due - b.due)) {
      if (!this.#timers.has(id)) continue
      if (timer.period === undefined) this.#timers.delete(id)
      else timer.due += timer.period
      try {
        timer.run()
      } catch (error) {
        this.#onError(error)
      }
    }
  }
}
