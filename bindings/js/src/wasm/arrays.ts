// Copies flat arrays into scratch memory. `name` is the array's in messages.
import { reserve } from './call.js'
import type { Address } from './exports.js'
import * as C from './layout.js'
import { heap, setUint } from './memory.js'
import { array, numbers, refuse, setMatrix, uint } from './values.js'

/** There must be `count` of them. */
export function putFloats(values: ArrayLike<number>, count: number, name: string): Address {
  if (numbers(values, name).length !== count) refuse(name, `${count} numbers`, values)
  const at = reserve(4, count)
  heap().floats.set(values, at >> 2)
  return at
}

/** Among `parents`, -1 stands for none. */
export function putIndices(indices: ArrayLike<number>, name: string): Address {
  const at = reserve(4, array(indices, name).length)
  if (indices instanceof Uint32Array || indices instanceof Uint16Array) {
    heap().uints.set(indices, at >> 2)
    return at
  }
  const each = name === 'indices' ? 'an index' : `one of the ${name}`
  for (let i = 0; i < indices.length; i++) {
    setUint(at + 4 * i, indices[i] === -1 && name === 'parents' ? -1 : uint(indices[i], each))
  }
  return at
}

/** `count` rpb_transforms, from 16 or 12 numbers each. */
export function putMatrices(values: ArrayLike<number>, count: number, name: string): Address {
  if (array(values, name).length === 12 * count) return putFloats(values, 12 * count, name)
  if (values.length !== 16 * count) refuse(name, `${16 * count} or ${12 * count} numbers`, values)
  const at = reserve(C.transform.sizeof, count)
  for (let i = 0; i < count; i++) setMatrix(at + i * C.transform.sizeof, values, 16 * i, 16)
  return at
}
