// A tracer's instanced packing, whose occluders can be moved.
import { type Handle, Resource } from '../resource.js'
import type { Transform } from '../types.js'
import { edit, reserve } from '../wasm/call.js'
import * as C from '../wasm/layout.js'
import { setUint } from '../wasm/memory.js'
import { wasm } from '../wasm/module.js'
import { forEachIndex } from '../wasm/status.js'
import { array, setTransform, uint } from '../wasm/values.js'
import { checkWithReason } from './frame.js'
import { type FloatRange, getChanges, viewFloats } from './packed.js'

export interface OccluderMove extends Transform {
  /** Its index as given to the tracer. */
  occluder: number
}

/** From `tracer.packMovable()`. It may outlive the tracer, which its moves do not change. */
export class MovableScene extends Resource {
  #floats: Float32Array<ArrayBuffer>

  /** @internal */
  constructor(handle: Handle) {
    super('movable scene', handle)
    this.#floats = viewFloats(handle.address).slice()
  }

  /** For the shaders' scene. A move rewrites it, or replaces it with one of another length. */
  get floats(): Float32Array<ArrayBuffer> {
    return this.#floats
  }

  /** Gives occluders new transforms, and returns the runs of `floats` to upload again. */
  move(moves: readonly OccluderMove[]): FloatRange[] {
    return edit(() => {
      const count = array(moves, 'moves').length
      const first = reserve(C.occluder_move.sizeof, count)
      const pieces = reserve(C.transform.sizeof)
      forEachIndex(count, 'moves', (i) => {
        const at = first + i * C.occluder_move.sizeof
        const move = moves[i] as OccluderMove
        setTransform(at + C.occluder_move.transform, move, pieces)
        setUint(at + C.occluder_move.occluder, uint(move.occluder, 'occluder'))
      })
      const packed = this.address
      checkWithReason('the moves', (reason) => wasm.rpb_packed_move(packed, first, count, reason))
      const floats = viewFloats(packed)
      const changes = getChanges(packed)
      if (floats.length !== this.#floats.length) this.#floats = new Float32Array(floats.length)
      for (const range of changes) {
        this.#floats.set(floats.subarray(range.first, range.first + range.count), range.first)
      }
      return changes
    })
  }
}
