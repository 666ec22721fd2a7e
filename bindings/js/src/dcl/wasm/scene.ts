// One scene in an instance of the host's module, with its models read from its folder.
import type { Address } from '../../wasm/exports.js'
import { SceneFiles } from '../folder/files.js'
import { readLand } from '../folder/land.js'
import { ReadError, warnerFor } from '../folder/messages.js'
import type { Kind } from '../frames.js'
import { Arena, Instance } from './instance.js'
import { putJson } from './json.js'
import { putModel } from './model.js'

/** Of rpb_dcl_loading. */
enum Loading { NotFound = 2, Failed = 3, Loaded = 4 }
/** RPB_ERROR_NOT_FOUND, with which a tick stops for a model. */
const NEEDS_MODEL = 12

export class WasmScene {
  readonly instance: Instance
  readonly #files: SceneFiles
  readonly #warn: (message: string) => void
  readonly #models = new Map<Address, Arena>()
  #reply = new Uint8Array()

  /** Reads main.crdt and scene.json. `warn` must not throw, since C code calls it. */
  static async open(folder: string, warn: (message: string) => void): Promise<WasmScene> {
    const instance: Instance = await Instance.start({
      js_reply: (_, batch, size) => (scene.#reply = instance.bytes.slice(batch, batch + size)),
      js_warn: (_, message) => warn(instance.getString(message)),
      js_release_model(_, model) {
        scene.#models.get(model)?.free()
        scene.#models.delete(model)
      }
    })
    const scene = new WasmScene(instance, folder, warn)
    return scene
  }

  private constructor(instance: Instance, folder: string, warn: (message: string) => void) {
    this.instance = instance
    this.#warn = warn
    this.#files = new SceneFiles(folder, (text) => this.#lower(text))
    const state = this.#files.readIfPresent('main.crdt')?.bytes ?? new Uint8Array()
    const { base, parcels } = readLand(this.#files.readIfPresent('scene.json'), warn)
    const status = instance.withArena((arena) => {
      const land = arena.put(Int32Array.from(parcels.flat()))
      return instance.wasm.open_scene(...base, land, parcels.length, arena.put(state), state.length)
    })
    instance.check(status, `${folder}: cannot start the scene`)
  }

  /** Takes a frame of JSON. Returns why it was skipped, if it was. */
  apply(kind: Kind, payload: Uint8Array): string | undefined {
    const { instance } = this
    try {
      const cause = instance.withArena((arena) =>
        instance.wasm.apply_input(kind, putJson(arena, payload))
      )
      return cause ? instance.getString(cause) : undefined
    } catch (error) {
      if (error instanceof SyntaxError) return error.message
      throw error
    }
  }

  receive(batch: Uint8Array): void {
    const { instance } = this
    const status = instance.withArena((arena) =>
      instance.wasm.rpb_dcl_scene_receive(instance.wasm.get_scene(), arena.put(batch), batch.length)
    )
    instance.check(status, 'the batch')
  }

  /** Lets `seconds` pass, and runs the tick that is waiting. */
  async run(seconds: number): Promise<Uint8Array> {
    const { instance } = this
    let status = instance.wasm.run_frame(seconds)
    while (status === NEEDS_MODEL) {
      const name = instance.getString(instance.wasm.get_awaited_path())
      status = instance.wasm.resume_frame(...(await this.#load(name)))
    }
    instance.check(status, 'the scene had to stop')
    return this.#reply
  }

  async #load(name: string): Promise<[Loading, Address]> {
    let path: string
    try {
      path = this.#files.find(name)
    } catch (error) {
      this.#warn(ReadError.about(this.#files.root, error).message)
      return [Loading.NotFound, 0]
    }
    const { readModel } = await import('../gltf/read.js')
    const arena = new Arena(this.instance)
    try {
      const model = putModel(arena, await readModel(this.#files, path, warnerFor(path, this.#warn)))
      this.#models.set(model, arena)
      return [Loading.Loaded, model]
    } catch (error) {
      arena.free()
      this.#warn(ReadError.about(path, error).message)
      return [Loading.Failed, 0]
    }
  }

  #lower(text: string): string {
    return this.instance.withArena((arena) => {
      const at = arena.putString(text)
      this.instance.wasm.lower_text(at, Buffer.byteLength(text))
      return this.instance.getString(at)
    })
  }
}
