// A world's instanced packing, which follows its edits.
import { type ReadonlyWorld, worldAddress } from '../readonly-world.js'
import { Resource } from '../resource.js'
import type { Id } from '../types.js'
import { call, edit } from '../wasm/call.js'
import * as C from '../wasm/layout.js'
import { getBool, getUint, heap } from '../wasm/memory.js'
import { wasm } from '../wasm/module.js'
import { checkWithReason } from './frame.js'
import {
  allocatePacked, type FloatRange, getChanges, type PackOptions, putPackOptions, viewFloats
} from './packed.js'

/** @internal */
export interface PackedUpdate {
  /** A view of the module's memory, which is good until the next call into the library. */
  floats: Float32Array
  /** What was rewritten: everything at first, and whenever the length of `floats` changes. */
  changes: FloatRange[]
  /** For each original index: the id's low and high halves, the part, and 0. It may be kept. */
  keys: Uint32Array<ArrayBuffer>
  keysChanged: boolean
}

/** @internal */
export class PackedWorld extends Resource {
  readonly #options: PackOptions
  #keys = new Uint32Array()
  #firstRecord = 0

  constructor(options: Pick<PackOptions, 'tolerance'> = {}) {
    super('packed world', call(allocatePacked))
    this.#options = { ...options }
  }

  /** Brings it up to date with a world or a snapshot. If that throws, it stays as it was. */
  update<I extends Id>(world: ReadonlyWorld<I>): PackedUpdate {
    return edit(() => {
      const packed = this.address
      const options = putPackOptions(this.#options)
      checkWithReason('the world', (reason) =>
        wasm.rpb_world_pack(worldAddress(world), options, packed, reason)
      )
      const keysChanged = getBool(packed + C.packed.has_new_keys)
      if (keysChanged) {
        const first = getUint(packed + C.packed.keys) >> 2
        const count = getUint(packed + C.packed.occluder_count)
        this.#keys = heap().uints.slice(first, first + 4 * count)
      }
      const floats = viewFloats(packed)
      this.#firstRecord = 4 * (floats[2] as number)
      return { floats, changes: getChanges(packed), keys: this.#keys, keysChanged }
    })
  }

  /** The first float of the record with an original index, as of the last update. */
  recordOf(index: number): number {
    return this.#firstRecord + 32 * index
  }
}
