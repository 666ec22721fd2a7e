// Checks plain values, and carries them to and from the module. `name` is the value's in messages.
import { RayprobeError } from '../errors.js'
import type { Bounds, QuatLike, Transform, Vec2Like, Vec3, Vec3Like } from '../types.js'
import { reserve } from './call.js'
import type { Address } from './exports.js'
import * as C from './layout.js'
import { getFloat, heap, setFloat } from './memory.js'
import { wasm } from './module.js'

export const ALL_LAYERS = 0xffffffff

function show(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value.slice(0, 40))
  if (typeof value === 'bigint') return `${value}n`
  if (typeof value === 'function') return 'a function'
  if (typeof value !== 'object' || value === null) return String(value)
  const { length } = value as { length?: unknown }
  return typeof length === 'number' ? `an array of ${length}` : 'an object'
}

export function refuse(name: string, wanted: string, value: unknown): never {
  throw new RayprobeError('argument', `${name} must be ${wanted}, not ${show(value)}`)
}

export function object<T>(value: T, name: string): T {
  return typeof value === 'object' && value !== null ? value : refuse(name, 'an object', value)
}

export function array<T extends ArrayLike<unknown>>(value: T, name: string): T {
  const isArray = typeof value === 'object' && Number.isSafeInteger(value?.length)
  return isArray && value.length >= 0 ? value : refuse(name, 'an array', value)
}

/** A flat array of numbers. Those of a typed array are not looked at. */
export function numbers(values: ArrayLike<number>, name: string): ArrayLike<number> {
  const { length } = array(values, name)
  for (let i = 0; i < (ArrayBuffer.isView(values) ? Math.min(length, 1) : length); i++) {
    if (typeof values[i] !== 'number') refuse(`${name}[${i}]`, 'a number', values[i])
  }
  return values
}

export function callable<T>(value: T, name: string): T {
  return typeof value === 'function' ? value : refuse(name, 'a function', value)
}

/** Any number but NaN. */
export function limit(value: unknown, name: string): number {
  if (typeof value !== 'number') refuse(name, 'a number', value)
  if (Number.isNaN(value)) throw new RayprobeError('not-finite', `${name} is NaN`)
  return value
}

/** A number that is finite as a 32-bit float. */
export function float(value: unknown, name: string): number {
  if (typeof value === 'number' && Number.isFinite(Math.fround(value))) return value
  const given = limit(value, name)
  throw new RayprobeError('not-finite', `${name} must be finite as a 32-bit float, not ${given}`)
}

export function uint(value: unknown, name: string): number {
  if (typeof value === 'number' && value >>> 0 === value) return value
  return refuse(name, 'a whole number from 0 to 2^32 - 1', value)
}

/** For a field that the C library would take as not given if it were 0. */
export function nonZero<T extends number | undefined>(value: T, name: string): T {
  return value === 0 ? refuse(name, 'left out or other than 0', value) : value
}

/** 32 bits, which JavaScript's operators give as a negative number if the top one is set. */
export function bits(value: unknown, name: string): number {
  if (typeof value === 'number' && (value >>> 0 === value || (value | 0) === value)) return value
  return refuse(name, 'a whole number of 32 bits', value)
}

/** A C enum's value, from the names of its values in order. The first is the default. */
export function choice<T>(value: T | undefined, names: readonly T[], name: string): number {
  const index = value === undefined ? 0 : names.indexOf(value)
  return index >= 0 ? index : refuse(name, `one of ${names.map(show).join(', ')}`, value)
}

export const keysOf = <T extends object>(table: T): (keyof T)[] => Object.keys(table) as (keyof T)[]

/** Refuses a misspelt or misplaced option, which would otherwise do nothing unnoticed. */
export function options<T extends object>(
  given: T,
  known: readonly (keyof T)[],
  name = 'the options'
): T {
  for (const key in object(given, name)) {
    if (known.includes(key)) continue
    const message = `there is no option ${show(key)}; there are ${known.join(', ')}`
    throw new RayprobeError('argument', message)
  }
  return given
}

type Components = Partial<Record<'x' | 'y' | 'z' | 'w', number>> & Partial<ArrayLike<number>>

export function setVec3(at: Address, value: Vec3Like, name: string): void {
  const v = value as Components | undefined
  const isArray = v?.length === 3
  if (!v || (!isArray && v.z === undefined)) refuse(name, '[x, y, z] or {x, y, z}', value)
  setFloat(at, float(isArray ? v[0] : v.x, name))
  setFloat(at + 4, float(isArray ? v[1] : v.y, name))
  setFloat(at + 8, float(isArray ? v[2] : v.z, name))
}

export function setVec2(at: Address, value: Vec2Like, name: string): void {
  const v = value as Components | undefined
  const isArray = v?.length === 2
  if (!v || (!isArray && v.y === undefined)) refuse(name, '[x, y] or {x, y}', value)
  setFloat(at, float(isArray ? v[0] : v.x, name))
  setFloat(at + 4, float(isArray ? v[1] : v.y, name))
}

/** Sets `count` floats from an array, from its element `first` on. */
export function setFloats(
  at: Address,
  values: ArrayLike<unknown>,
  first: number,
  count: number,
  name: string
): void {
  for (let i = 0; i < count; i++) setFloat(at + 4 * i, float(values[first + i], name))
}

export function setQuat(at: Address, value: QuatLike, name: string): void {
  const q = value as Components | undefined
  const isArray = q?.length === 4
  if (!q || (!isArray && q.w === undefined)) refuse(name, '[x, y, z, w] or {x, y, z, w}', value)
  setFloats(at, isArray ? (value as ArrayLike<number>) : [q.x, q.y, q.z, q.w], 0, 4, name)
  checkRotation(at, name)
}

export function checkRotation(at: Address, name: string): void {
  if (getFloat(at) || getFloat(at + 4) || getFloat(at + 8) || getFloat(at + 12)) return
  throw new RayprobeError('argument', `${name} is all zeros; [0, 0, 0, 1] turns nothing`)
}

/** A vector in scratch memory, for a function that takes one by value. */
export function vec3(value: Vec3Like, name: string): Address {
  const at = reserve(12)
  setVec3(at, value, name)
  return at
}

export function vec2(value: Vec2Like, name: string): Address {
  const at = reserve(8)
  setVec2(at, value, name)
  return at
}

export function getVec3(at: Address): Vec3 {
  return { x: getFloat(at), y: getFloat(at + 4), z: getFloat(at + 8) }
}

export const getBounds = (at: Address): Bounds => ({ min: getVec3(at), max: getVec3(at + 12) })

/** How far a matrix's last row may be from 0, 0, 0, 1. */
export const AFFINE_ERROR = 1e-5

/** Sets an rpb_transform from the 12 or 16 numbers that start at `first`. */
export function setMatrix(
  at: Address,
  values: ArrayLike<number>,
  first: number,
  size: number
): void {
  const rows = size / 4
  for (let column = 0; column < 4; column++) {
    setFloats(at + 12 * column, values, first + rows * column, 3, 'the matrix')
    if (rows === 3) continue
    const error = float(values[first + 4 * column + 3], 'the matrix') - (column === 3 ? 1 : 0)
    if (Math.abs(error) > AFFINE_ERROR) {
      const message = 'the matrix must be affine and by columns: its last row is not 0, 0, 0, 1'
      throw new RayprobeError('argument', message)
    }
  }
}

/** The offsets of the parts of a transform, in the scratch memory that `compose` reads. */
const PARTS = { position: 0, rotation: 12, scale: 28 }
const NO_CHANGE = Float32Array.of(0, 0, 0, 0, 0, 0, 1, 1, 1, 1)

function resetParts(at: Address): void {
  heap().floats.set(NO_CHANGE, at >> 2)
}

/** The C library does the arithmetic, so that a C program's transform has the same bits. */
function compose(at: Address, parts: Address): void {
  const { position, rotation, scale } = PARTS
  wasm.rpb_transform_from(at, parts + position, parts + rotation, parts + scale)
}

// A transform may be part of a user's own object, so only these other fields are refused.
const MISTAKES = new Map([
  ['translation', 'position'], ['pos', 'position'], ['x', 'position'], ['0', 'position'],
  ['quaternion', 'rotation'], ['orientation', 'rotation'], ['rot', 'rotation'],
  ['elements', 'matrix'], ['matrixWorld', 'matrix'], ['transform', 'matrix'], ['layer', 'layers'],
  ['teleport', 'teleports'], ['hitboxes', 'hitboxLayers'], ['hitboxLayer', 'hitboxLayers']
])

const PLACES = ['position', 'rotation', 'matrix']

/** `parts` gets the position, rotation and scale: ten floats, which a loop can use again. */
export function setTransform(
  at: Address,
  transform: Transform,
  parts = reserve(C.transform.sizeof)
): void {
  const { position, rotation, scale, matrix } = object(transform, 'the transform')
  for (const key in transform) {
    const meant = MISTAKES.get(key)
    if (!meant || meant in transform || (matrix && PLACES.includes(meant))) continue
    throw new RayprobeError('argument', `there is no field ${show(key)}; did you mean ${meant}?`)
  }
  resetParts(parts)
  if (matrix !== undefined) {
    if (position !== undefined || rotation !== undefined || scale !== undefined) {
      throw new RayprobeError('argument', 'a matrix cannot go with a position, rotation or scale')
    }
    const size = matrix?.length
    if (size !== 16 && size !== 12) refuse('the matrix', 'an array of 16 or 12', matrix)
    return setMatrix(at, matrix, 0, size)
  }
  if (position !== undefined) setVec3(parts + PARTS.position, position, 'position')
  if (rotation !== undefined) setQuat(parts + PARTS.rotation, rotation, 'rotation')
  if (scale !== undefined) {
    setVec3(parts + PARTS.scale, typeof scale === 'number' ? [scale, scale, scale] : scale, 'scale')
  }
  compose(at, parts)
}

/** The 16 numbers of an rpb_transform, by columns. */
export function getMatrix(at: Address): Float32Array<ArrayBuffer> {
  return Float32Array.from({ length: 16 }, (_, i) => {
    if (i % 4 === 3) return i === 15 ? 1 : 0
    return getFloat(at + 12 * (i >> 2) + 4 * (i % 4))
  })
}

/** Sets the float fields for which `given` has a value. They may be infinite. */
export function setLimits<K extends string>(
  at: Address,
  given: Partial<Record<NoInfer<K>, number>>,
  offsets: Readonly<Record<K, number>>
): void {
  for (const key in offsets) {
    if (given[key] !== undefined) setFloat(at + offsets[key], limit(given[key], key))
  }
}
