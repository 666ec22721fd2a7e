// Makes and reads an rpb_packed.
import { RayprobeError } from '../errors.js'
import type { Handle } from '../resource.js'
import { reserveZeroed } from '../wasm/call.js'
import type { Address } from '../wasm/exports.js'
import * as C from '../wasm/layout.js'
import { getUint, heap, setBool } from '../wasm/memory.js'
import { wasm } from '../wasm/module.js'
import { setLimits } from '../wasm/values.js'

export interface PackOptions {
  /** How far within a round shape its triangles may lie, as a share of its width. Default 0.003. */
  tolerance?: number
  /**
   * One record for each occluder: boxes and round shapes stay exact under any transform, and the
   * occluders of any other shape share one tree of its triangles.
   */
  instanced?: boolean
}

/** A run of a packed scene's floats. */
export interface FloatRange {
  first: number
  count: number
}

/** @internal An rpb_pack_options in scratch memory. */
export function putPackOptions(given: PackOptions): Address {
  const at = reserveZeroed(C.pack_options)
  setLimits(at, given, { tolerance: C.pack_options.tolerance })
  setBool(at + C.pack_options.is_instanced, given.instanced)
  return at
}

/** @internal Frees what allocatePacked made. */
export function freePacked(packed: Address): void {
  wasm.rpb_packed_destroy(packed)
  wasm.__wrap_free(packed)
}

/** @internal An rpb_packed of zeros that outlasts the call. */
export function allocatePacked(): Handle {
  const address = wasm.__wrap_malloc(C.packed.sizeof)
  if (!address) throw new RayprobeError('out-of-memory', 'there is no room for a packed scene')
  heap().bytes.fill(0, address, address + C.packed.sizeof)
  return { address, free: freePacked }
}

/** @internal A view that is good until the next call into the library. */
export function viewFloats(packed: Address): Float32Array {
  const first = getUint(packed + C.packed.floats) >> 2
  return heap().floats.subarray(first, first + getUint(packed + C.packed.float_count))
}

/** @internal */
export function getChanges(packed: Address): FloatRange[] {
  return Array.from({ length: getUint(packed + C.packed.change_count) }, (_, i) => {
    const at = getUint(packed + C.packed.changes) + i * C.packed_range.sizeof
    const { first_float: first, float_count: count } = C.packed_range
    return { first: getUint(at + first), count: getUint(at + count) }
  })
}
