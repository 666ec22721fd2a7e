// Carries 64-bit ids to and from the module, as numbers or as bigints.
import type { Id, Key, KeyLike } from '../types.js'
import type { Address } from './exports.js'
import * as C from './layout.js'
import { getUint, setUint } from './memory.js'
import { refuse, uint } from './values.js'

const WORD = 2 ** 32

export interface Ids<I extends Id> {
  readonly ArrayType: Float64ArrayConstructor | BigUint64ArrayConstructor
  get(at: Address): I
  /** From its two halves. */
  join(low: number, high: number): I
  set(at: Address, id: I, name: string): void
  /** From an argument that C code gave a callback. */
  fromArgument(id: bigint): I
  /** For a C function that takes an id by value. */
  toArgument(id: I, name: string): bigint
}

function small(id: unknown, name: string): number {
  if (Number.isSafeInteger(id) && (id as number) >= 0) return id as number
  const hint = typeof id === 'bigint' ? ' (bigints need World.withBigIds)' : ''
  return refuse(name, `a whole number from 0 to 2^53 - 1${hint}`, id)
}

function big(id: unknown, name: string): bigint {
  if (typeof id === 'bigint' && BigInt.asUintN(64, id) === id) return id
  return refuse(name, 'a bigint from 0n to 2n ** 64n - 1n', id)
}

export const numberIds: Ids<number> = {
  ArrayType: Float64Array,
  get: (at) => numberIds.join(getUint(at), getUint(at + 4)),
  join: (low, high) => low + high * WORD,
  set(at, id, name) {
    setUint(at, small(id, name))
    setUint(at + 4, id / WORD)
  },
  fromArgument: Number,
  toArgument: (id, name) => BigInt(small(id, name))
}

export const bigIds: Ids<bigint> = {
  ArrayType: BigUint64Array,
  get: (at) => bigIds.join(getUint(at), getUint(at + 4)),
  join: (low, high) => BigInt(low) | (BigInt(high) << 32n),
  set(at, id, name) {
    setUint(at, Number(BigInt.asUintN(32, big(id, name))))
    setUint(at + 4, Number(id >> 32n))
  },
  fromArgument: (id) => BigInt.asUintN(64, id),
  toArgument: big
}

export function keyOf<I extends Id>(key: KeyLike<I>): Key<I> {
  if (typeof key !== 'object' || key === null) return { id: key, part: 0 }
  return { id: key.id, part: uint(key.part ?? 0, 'part') }
}

/** Sets an rpb_key, or the start of an rpb_move. */
export function setKey<I extends Id>(at: Address, key: KeyLike<I>, ids: Ids<I>): void {
  const { id, part } = keyOf(key)
  ids.set(at + C.key.id, id, 'id')
  setUint(at + C.key.part, part)
}

export function getKey<I extends Id>(at: Address, ids: Ids<I>): Key<I> {
  return { id: ids.get(at + C.key.id), part: getUint(at + C.key.part) }
}

export function describeKey<I extends Id>(key: KeyLike<I>): string {
  const { id, part } = keyOf(key)
  return `id ${id}, part ${part}`
}
