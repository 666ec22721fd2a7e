// The runner's arithmetic, in Decentraland's left-handed axes.
import type { Quaternion, Vector3 } from '../inputs.js'

export const FORWARD: Vector3 = { x: 0, y: 0, z: 1 }
export const NO_ROTATION: Quaternion = { x: 0, y: 0, z: 0, w: 1 }

export const vector = (x: number, y: number, z: number): Vector3 => ({ x, y, z })
export const add = (a: Vector3, b: Vector3): Vector3 => vector(a.x + b.x, a.y + b.y, a.z + b.z)
export const subtract = (a: Vector3, b: Vector3): Vector3 => vector(a.x - b.x, a.y - b.y, a.z - b.z)
export const scale = (v: Vector3, by: number): Vector3 => vector(v.x * by, v.y * by, v.z * by)
export const level = (v: Vector3): Vector3 => vector(v.x, 0, v.z)
export const length = (v: Vector3): number => Math.hypot(v.x, v.y, v.z)
export const distance = (a: Vector3, b: Vector3): number => length(subtract(a, b))
/** Zero stays zero. */
export const withLength = (v: Vector3, size: number): Vector3 => scale(v, size / (length(v) || 1))

function cross(a: Vector3, b: Vector3): Vector3 {
  return vector(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x)
}

/** By a quaternion of any length. */
export function rotate(v: Vector3, q: Quaternion): Vector3 {
  const turn = scale(cross(q, v), 2 / (length(q) ** 2 + q.w ** 2 || 1))
  return add(v, add(scale(turn, q.w), cross(q, turn)))
}

/** By a matrix of 16 numbers, by columns. */
export function transform({ x, y, z }: Vector3, matrix: ArrayLike<number>): Vector3 {
  const column = (i: number): Vector3 =>
    vector(matrix[4 * i] as number, matrix[4 * i + 1] as number, matrix[4 * i + 2] as number)
  return [scale(column(0), x), scale(column(1), y), scale(column(2), z), column(3)].reduce(add)
}

/** The rotation, with no roll, that turns +Z along a direction. */
export function facing({ x, y, z }: Vector3): Quaternion {
  const halfYaw = Math.atan2(x, z) / 2
  const halfPitch = Math.atan2(-y, Math.hypot(x, z)) / 2
  return {
    x: Math.cos(halfYaw) * Math.sin(halfPitch),
    y: Math.sin(halfYaw) * Math.cos(halfPitch),
    z: -Math.sin(halfYaw) * Math.sin(halfPitch),
    w: Math.cos(halfYaw) * Math.cos(halfPitch)
  }
}

/** Copies a caller's point, or throws. */
export function pointOf(given: Vector3, name: string): Vector3 {
  const { x, y, z } = given ?? {}
  if ([x, y, z].every(Number.isFinite)) return vector(x, y, z)
  throw new TypeError(`${name} must be {x, y, z} with finite numbers, not ${JSON.stringify(given)}`)
}

export const metres = (amount: number): string => `${Number(amount.toFixed(2))} m`
export const showPoint = ({ x, y, z }: Vector3): string =>
  `(${[x, y, z].map((part) => Number(part.toFixed(2))).join(', ')})`
