// One running `rayprobe dcl serve`: a scene's batches in, and the replies out.
import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process'
import { resolve } from 'node:path'
import { createInterface } from 'node:readline'
import { encodeFrame, FrameReader, Kind } from './frames.js'
import type { Avatar, Camera, Canvas, Pointer } from './inputs.js'
import { avatarJson, cameraJson, canvasJson, encodeJson, pointerJson } from './inputs.js'
import { findProgram, HostError } from './program.js'

export interface HostOptions {
  /** The rayprobe program. By default RAYPROBE_BIN, the checkout's build/rayprobe, or PATH's. */
  program?: string
  /** The seconds from one tick to the next; default 1/30. */
  dt?: number
  /** Gets each line that the host complains with. By default they go to standard error. */
  onWarning?: (line: string) => void
}

interface Waiter {
  resolve: (batch: Uint8Array) => void
  reject: (error: HostError) => void
}

export const DEFAULT_DT = 1 / 30

/** The renderer's side of one scene. Setters keep the fields left out, and show next tick. */
export class Host {
  readonly #child: ChildProcessWithoutNullStreams
  readonly #waiters: Waiter[] = []
  readonly #ended: Promise<void>
  #initialState: Uint8Array = new Uint8Array()
  #lastWarning = ''
  #failure?: HostError
  #isClosing = false

  /** Starts a host on a scene's folder, which may be empty, and waits for its tick 0. */
  static async start(folder: string, options: HostOptions = {}): Promise<Host> {
    const host = new Host(folder, options)
    host.#initialState = await host.#nextReply()
    return host
  }

  private constructor(folder: string, options: HostOptions) {
    const program = findProgram(options.program)
    const dt = options.dt === undefined ? [] : ['--dt', String(options.dt)]
    const child = spawn(program, ['dcl', 'serve', resolve(folder), ...dt])
    this.#child = child

    const reader = new FrameReader()
    child.stdout.on('data', (chunk: Uint8Array) => {
      for (const { kind, payload } of reader.push(chunk)) {
        if (kind === Kind.Batch) this.#waiters.shift()?.resolve(payload)
      }
    })
    createInterface({ input: child.stderr }).on('line', (line) => {
      this.#lastWarning = line
      const warn = options.onWarning ?? console.error
      warn(line)
    })
    // A broken pipe means that the program has ended, and 'close' can say why.
    child.stdin.on('error', () => undefined)
    child.on('error', (error) => this.#fail(`cannot run ${program}: ${error.message}`))
    this.#ended = new Promise((ended) => {
      child.on('close', (status, signal) => {
        if (status !== 0 || !this.#isClosing || this.#waiters.length > 0) {
          const how = signal ? `was killed by ${signal}` : `ended with status ${status}`
          this.#fail(`${program} ${how}${this.#lastWarning && `: ${this.#lastWarning}`}`)
        }
        ended()
      })
    })
  }

  /** Tick 0's batch: main.crdt, then the host's own components. */
  get initialState(): Uint8Array {
    return this.#initialState
  }

  /** Runs one tick on a CRDT batch, and returns the reply. Calls are answered in order. */
  async tick(batch: Uint8Array = new Uint8Array()): Promise<Uint8Array> {
    this.#send(Kind.Batch, batch)
    return this.#nextReply()
  }

  setPlayer(player: Avatar): void {
    this.#send(Kind.Player, encodeJson(avatarJson(player)))
  }

  setCamera(camera: Camera): void {
    this.#send(Kind.Camera, encodeJson(cameraJson(camera)))
  }

  setCanvas(canvas: Canvas): void {
    this.#send(Kind.Canvas, encodeJson(canvasJson(canvas)))
  }

  setPointer(pointer: Pointer): void {
    this.#send(Kind.Pointer, encodeJson(pointerJson(pointer)))
  }

  /** Presses an InputAction where the pointer is: 0 the pointer, 1 primary, 2 secondary. */
  press(button = 0): void {
    this.#send(Kind.Pointer, encodeJson({ button, down: true }))
  }

  release(button = 0): void {
    this.#send(Kind.Pointer, encodeJson({ button, down: false }))
  }

  /** Replaces the list of other people's avatars. */
  setAvatars(avatars: readonly Avatar[]): void {
    this.#send(Kind.Avatars, encodeJson({ avatars: avatars.map(avatarJson) }))
  }

  /** Lets the program answer what it was sent, and end. Rejects if it ever failed. */
  async close(): Promise<void> {
    this.#isClosing = true
    this.#child.stdin.end()
    await this.#ended
    if (this.#failure) throw this.#failure
  }

  #send(kind: Kind, payload: Uint8Array): void {
    if (this.#failure) throw this.#failure
    if (this.#isClosing) throw new HostError('the host is closed')
    this.#child.stdin.write(encodeFrame(kind, payload))
  }

  #nextReply(): Promise<Uint8Array> {
    return new Promise((resolve, reject) => this.#waiters.push({ resolve, reject }))
  }

  #fail(message: string): void {
    this.#failure ??= new HostError(message)
    for (const waiter of this.#waiters.splice(0)) waiter.reject(this.#failure)
  }
}
