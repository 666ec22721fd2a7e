// Serves frames from WebAssembly, in order, with the limits and warnings of `rayprobe dcl serve`.
import type { Kind } from '../frames.js'
import { HostError, type Program, type ProgramOptions } from '../program.js'
import type { Instance } from './instance.js'
import { WasmScene } from './scene.js'

const LONGEST_INPUT = 8 << 20
const LONGEST_BATCH = 64 << 20
const HIDDEN = /[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu

const escape = (letter: string): string =>
  `\\u${letter.charCodeAt(0).toString(16).padStart(4, '0')}`

function asHostError(error: unknown): HostError {
  if (error instanceof HostError) return error
  return new HostError((error as Error).message, { cause: error })
}

export class WasmProgram implements Program {
  failure: HostError | undefined
  /** How many ticks have finished, counting tick 0. */
  tickCount = 0
  readonly #dt: number
  readonly #warn: (message: string) => void
  #scene: WasmScene | undefined
  #frameCount = 0
  #queue: Promise<unknown> = Promise.resolve()

  static async open(folder: string, { dt, onWarning }: ProgramOptions): Promise<WasmProgram> {
    // The user's function waits its turn, so that it never runs within C code.
    function warn(message: string): void {
      queueMicrotask(() => onWarning(`rayprobe: warning: ${message.replace(HIDDEN, escape)}`))
    }
    try {
      return new WasmProgram(await WasmScene.open(folder, warn), dt, warn)
    } catch (error) {
      throw asHostError(error)
    }
  }

  private constructor(scene: WasmScene, dt: number, warn: (message: string) => void) {
    this.#scene = scene
    this.#dt = dt
    this.#warn = warn
  }

  get instance(): Instance {
    return this.#openScene().instance
  }

  send(kind: Kind, payload: Uint8Array): void {
    const frame = ++this.#frameCount
    this.#enqueue((scene) => {
      const fits = payload.length <= LONGEST_INPUT
      const cause = fits ? scene.apply(kind, payload) : `it is longer than ${LONGEST_INPUT} bytes`
      if (cause) this.#warn(`frame ${frame}, of kind ${kind}, was skipped: ${cause}`)
    })
  }

  tick(batch: Uint8Array): Promise<Uint8Array> {
    const [frame, size] = [++this.#frameCount, batch.length]
    const kept = new Uint8Array(size > LONGEST_BATCH ? [] : batch)
    return this.#enqueue(async (scene) => {
      if (size > LONGEST_BATCH) {
        const limit = `over the limit of ${LONGEST_BATCH}`
        this.#warn(`frame ${frame}: skipped a batch of ${size} bytes, ${limit}`)
      }
      // Tick 0's batch is main.crdt, and its time is 0.
      if (this.tickCount > 0) scene.receive(kept)
      const reply = await scene.run(this.tickCount > 0 ? this.#dt : 0)
      this.tickCount++
      return reply
    })
  }

  async close(): Promise<void> {
    await this.#queue
    this.#scene = undefined
  }

  #openScene(): WasmScene {
    if (this.failure) throw this.failure
    if (!this.#scene) throw new HostError('the host is closed')
    return this.#scene
  }

  #enqueue<T>(work: (scene: WasmScene) => T | Promise<T>): Promise<T> {
    const done = this.#queue.then(async () => {
      try {
        return await work(this.#openScene())
      } catch (error) {
        throw (this.failure ??= asHostError(error))
      }
    })
    this.#queue = done.catch(() => undefined)
    return done
  }
}
