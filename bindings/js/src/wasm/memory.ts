// Reads and writes the module's memory, which moves whenever it grows.
import type { Address } from './exports.js'
import { wasm } from './module.js'

interface Heap {
  readonly bytes: Uint8Array
  readonly uints: Uint32Array
  readonly floats: Float32Array
  readonly doubles: Float64Array
}

function viewsOf(buffer: ArrayBuffer): Heap {
  return {
    bytes: new Uint8Array(buffer),
    uints: new Uint32Array(buffer),
    floats: new Float32Array(buffer),
    doubles: new Float64Array(buffer)
  }
}

let views = viewsOf(wasm.memory.buffer)

/** Views of all of it, which are good until the next call that may allocate. */
export function heap(): Heap {
  if (views.bytes.length === 0) views = viewsOf(wasm.memory.buffer)
  return views
}

export const getBool = (at: Address): boolean => heap().bytes[at] !== 0
export const getUint = (at: Address): number => heap().uints[at >> 2] as number
export const getFloat = (at: Address): number => heap().floats[at >> 2] as number
export const getDouble = (at: Address): number => heap().doubles[at >> 3] as number

export function setBool(at: Address, value: unknown): void {
  heap().bytes[at] = value ? 1 : 0
}

export function setUint(at: Address, value: number): void {
  heap().uints[at >> 2] = value
}

export function setFloat(at: Address, value: number): void {
  heap().floats[at >> 2] = value
}

export function setDouble(at: Address, value: number): void {
  heap().doubles[at >> 3] = value
}

/** A copy, which outlasts the call. */
export function getFloats(at: Address, count: number): Float32Array<ArrayBuffer> {
  return heap().floats.slice(at >> 2, (at >> 2) + count)
}

/** One of the library's own C strings, which are all ASCII. */
export function getString(at: Address): string {
  const { bytes } = heap()
  return String.fromCharCode(...bytes.subarray(at, bytes.indexOf(0, at)))
}
