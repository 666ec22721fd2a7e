// Carries a batch of moves into the module, as arrays that the library reads in place.
import { RayprobeError } from './errors.js'
import type { Id, MoveBatch } from './types.js'
import { reserve, reserveZeroed } from './wasm/call.js'
import type { Address } from './wasm/exports.js'
import type { Ids } from './wasm/ids.js'
import * as C from './wasm/layout.js'
import { heap, setUint } from './wasm/memory.js'
import { forEachIndex } from './wasm/status.js'
import {
  AFFINE_ERROR, array, checkRotation, keysOf, options, refuse, setFloats, setMatrix, uint
} from './wasm/values.js'

export const MOVE_TELEPORT = 1
const WIDTHS = { parts: 1, positions: 3, rotations: 4, scales: 3, teleports: 1 } as const
const MOVE_FIELDS = ['ids', 'matrices', 'keep', ...keysOf(WIDTHS)] as const

/** Checks the lengths of a batch's arrays, and returns its count. */
export function checkMoves<I extends Id>(moves: MoveBatch<I>): number {
  const { ids, positions, rotations, scales, matrices } = options(moves, MOVE_FIELDS)
  const count = array(ids, 'ids').length
  for (const name of keysOf(WIDTHS)) {
    const [values, width] = [moves[name], WIDTHS[name]]
    if (values !== undefined && values?.length !== width * count) {
      refuse(name, `an array of ${width * count}, ${width} for each id`, values)
    }
  }
  if (Boolean(matrices) === Boolean(positions ?? rotations ?? scales)) {
    const message = 'moves need matrices, or else positions, rotations or scales'
    throw new RayprobeError('argument', message)
  }
  if (moves.keep && !matrices && (!positions || (scales && !rotations))) {
    const message = 'with keep, moves need positions, and scales need rotations'
    throw new RayprobeError('argument', message)
  }
  if (matrices && matrices.length !== 16 * count && matrices.length !== 12 * count) {
    refuse('matrices', `an array of ${16 * count} or ${12 * count}`, matrices)
  }
  return count
}

/** Throws for the first move that has a bad number, if there is one. It is slow. */
export function explainMoves<I extends Id>(moves: MoveBatch<I>, count: number): void {
  const { positions, rotations, scales, matrices } = moves
  const room = reserve(C.transform.sizeof)
  const matrixSize = matrices?.length === 12 * count ? 12 : 16
  forEachIndex(count, 'moves', (i) => {
    if (matrices) setMatrix(room, matrices, i * matrixSize, matrixSize)
    if (positions) setFloats(room, positions, 3 * i, 3, 'position')
    if (scales) setFloats(room, scales, 3 * i, 3, 'scale')
    if (!rotations) return
    setFloats(room, rotations, 4 * i, 4, 'rotation')
    checkRotation(room, 'rotation')
  })
}

function areNumbers(values: ArrayLike<unknown> | undefined): boolean {
  if (!values) return true
  const count = ArrayBuffer.isView(values) ? Math.min(values.length, 1) : values.length
  for (let i = 0; i < count; i++) if (typeof values[i] !== 'number') return false
  return true
}

function putFloats(values: ArrayLike<number>): Address {
  const at = reserve(4, values.length)
  heap().floats.set(values, at >> 2)
  return at
}

function putRepeated(item: readonly number[], count: number): Address {
  const at = reserve(4 * item.length, count)
  const floats = heap().floats.subarray(at >> 2, (at >> 2) + item.length * count)
  floats.set(item)
  for (let done = item.length; done < floats.length; done *= 2) floats.copyWithin(done, 0, done)
  return at
}

/** Drops the last row of each 4 x 4 matrix. Returns 0 if one is not affine. */
function putWholeMatrices(matrices: ArrayLike<number>, count: number): Address {
  const at = reserve(C.transform.sizeof, count)
  const { floats } = heap()
  for (let column = 0, to = at >> 2; column < 4 * count; column++, to += 3) {
    floats[to] = matrices[4 * column] as number
    floats[to + 1] = matrices[4 * column + 1] as number
    floats[to + 2] = matrices[4 * column + 2] as number
    const error = (matrices[4 * column + 3] as number) - ((column & 3) === 3 ? 1 : 0)
    if (!(Math.abs(error) <= AFFINE_ERROR)) return 0
  }
  return at
}

function putPlaces<I extends Id>(at: Address, moves: MoveBatch<I>, count: number): void {
  const { positions, rotations, scales, matrices, keep } = moves
  if (![positions, rotations, scales, matrices].every(areNumbers)) explainMoves(moves, count)
  if (matrices) {
    const isShort = matrices.length === 12 * count
    const transforms = isShort ? putFloats(matrices) : putWholeMatrices(matrices, count)
    if (!transforms) explainMoves(moves, count)
    setUint(at + C.move_arrays.transforms, transforms)
    return
  }
  const put = (values: ArrayLike<number> | undefined, identity: number[]): Address =>
    values ? putFloats(values) : keep ? 0 : putRepeated(identity, count)
  setUint(at + C.move_arrays.positions, put(positions, [0, 0, 0]))
  setUint(at + C.move_arrays.rotations, put(rotations, [0, 0, 0, 1]))
  setUint(at + C.move_arrays.scales, put(scales, [1, 1, 1]))
}

/**
 * Makes an rpb_move_arrays for a batch that is not empty. Its keys and flags are those of `keys`,
 * an array of rpb_key with the flags in each one's padding.
 */
export function putMoves<I extends Id>(
  moves: MoveBatch<I>,
  count: number,
  codec: Ids<I>
): { arrays: Address; keys: Address } {
  const { ids, parts, teleports } = moves
  const arrays = reserveZeroed(C.move_arrays)
  const keys = reserve(C.key.sizeof, count)
  forEachIndex(count, 'moves', (i) => {
    const at = keys + i * C.key.sizeof
    codec.set(at + C.move.id, ids[i] as I, 'id')
    setUint(at + C.move.part, parts ? uint(parts[i], 'part') : 0)
    setUint(at + C.move.flags, teleports?.[i] ? MOVE_TELEPORT : 0)
  })
  const share = (field: number, offset: number): void => {
    setUint(arrays + field + C.array.first, keys + offset)
    setUint(arrays + field + C.array.stride, C.key.sizeof)
  }
  share(C.move_arrays.ids, C.move.id)
  share(C.move_arrays.parts, C.move.part)
  share(C.move_arrays.flags, C.move.flags)
  setUint(arrays + C.move_arrays.count, count)
  putPlaces(arrays, moves, count)
  return { arrays, keys }
}
