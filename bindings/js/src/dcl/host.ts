// The renderer's side of one scene: its batches in, and the replies out.
import { resolve } from 'node:path'
import { Kind } from './frames.js'
import type { Avatar, Camera, Canvas, Pointer, Realm } from './inputs.js'
import { avatarJson, cameraJson, canvasJson, encodeJson, pointerJson, realmJson } from './inputs.js'
import type { Inspector } from './inspector.js'
import { NativeProgram } from './native.js'
import { HostError, type Program } from './program.js'
import { WasmProgram } from './wasm/program.js'

export interface HostOptions {
  /**
   * A native rayprobe program, to use in place of the package's WebAssembly. By default
   * RAYPROBE_BIN; '' is the WebAssembly, whatever that says.
   */
  program?: string
  /** The seconds from one tick to the next; default 1/30. */
  dt?: number
  /** Gets each line that the host complains with. By default they go to standard error. */
  onWarning?: (line: string) => void
  /** As `setPlayer`, but from tick 0. */
  player?: Avatar
  /** As `setCamera`, but from tick 0. */
  camera?: Camera
  /** As `setRealm`, but from tick 0. */
  realm?: Realm
  /** @internal Gives the host an `inspector`. */
  isInspected?: boolean
}

export const DEFAULT_DT = 1 / 30

/** The renderer's side of one scene. Setters keep the fields left out, and show next tick. */
export class Host {
  /** The first gives the replies. A second only follows it, for the inspector to read. */
  readonly #programs: Program[] = []
  #inspector?: Inspector
  #initialState: Uint8Array = new Uint8Array()
  #isClosing = false

  /** Starts a host on a scene's folder, which may be empty, and waits for its tick 0. */
  static async start(folder: string, options: HostOptions = {}): Promise<Host> {
    const host = new Host()
    try {
      await host.#open(resolve(folder), options)
      if (options.player) host.setPlayer(options.player)
      if (options.camera) host.setCamera(options.camera)
      if (options.realm) host.setRealm(options.realm)
      host.#initialState = await host.tick()
      return host
    } catch (error) {
      await host.close()
      throw error
    }
  }

  private constructor() {
    // Only `start` makes one, since tick 0 has to be waited for.
  }

  /** Tick 0's batch: main.crdt, then the host's own components. */
  get initialState(): Uint8Array {
    return this.#initialState
  }

  /** @internal Only with `isInspected`. */
  get inspector(): Inspector {
    if (!this.#inspector) throw new HostError('the host was started without an inspector')
    return this.#inspector
  }

  /** Runs one tick on a CRDT batch, and returns the reply. Calls are answered in order. */
  async tick(batch: Uint8Array = new Uint8Array()): Promise<Uint8Array> {
    this.#checkOpen()
    const [reply] = await Promise.all(this.#programs.map((program) => program.tick(batch)))
    return reply as Uint8Array
  }

  setPlayer(player: Avatar): void {
    this.#send(Kind.Player, avatarJson(player))
  }

  setCamera(camera: Camera): void {
    this.#send(Kind.Camera, cameraJson(camera))
  }

  setCanvas(canvas: Canvas): void {
    this.#send(Kind.Canvas, canvasJson(canvas))
  }

  setPointer(pointer: Pointer): void {
    this.#send(Kind.Pointer, pointerJson(pointer))
  }

  /** Presses an InputAction where the pointer is: 0 the pointer, 1 primary, 2 secondary. */
  press(button = 0): void {
    this.#send(Kind.Pointer, { button, down: true })
  }

  release(button = 0): void {
    this.#send(Kind.Pointer, { button, down: false })
  }

  /** Replaces the list of other people's avatars. */
  setAvatars(avatars: readonly Avatar[]): void {
    this.#send(Kind.Avatars, { avatars: avatars.map(avatarJson) })
  }

  /** Until this is first called, the scene has no RealmInfo. */
  setRealm(realm: Realm): void {
    this.#send(Kind.Realm, realmJson(realm))
  }

  /** Lets the host answer what it was sent, and frees it. Rejects if it ever failed. */
  async close(): Promise<void> {
    this.#isClosing = true
    await Promise.all(this.#programs.map((program) => program.close()))
    this.#inspector?.dispose()
    this.#checkSound()
  }

  async #open(folder: string, options: HostOptions): Promise<void> {
    const { dt = DEFAULT_DT, onWarning = console.error, isInspected } = options
    if (!Number.isFinite(dt) || dt < 0) throw new RangeError(`dt must be 0 or more, not ${dt}`)
    const native = options.program ?? process.env.RAYPROBE_BIN
    if (native) {
      const source = options.program ? 'the program option' : 'RAYPROBE_BIN'
      this.#programs.push(new NativeProgram(native, source, folder, { dt, onWarning }))
      if (!isInspected) return
    }
    const own = await WasmProgram.open(folder, { dt, onWarning: native ? () => {} : onWarning })
    this.#programs.push(own)
    // The inspector starts the library's main module, which a plain host does without.
    if (isInspected) this.#inspector = new (await import('./inspector.js')).Inspector(own)
  }

  #send(kind: Kind, json: object): void {
    const payload = encodeJson(json)
    this.#checkOpen()
    for (const program of this.#programs) program.send(kind, payload)
  }

  #checkOpen(): void {
    this.#checkSound()
    if (this.#isClosing) throw new HostError('the host is closed')
  }

  #checkSound(): void {
    for (const { failure } of this.#programs) if (failure) throw failure
  }
}
