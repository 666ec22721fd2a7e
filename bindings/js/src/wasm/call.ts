// The frame around every call into the module. It lends scratch memory and takes it back however
// the call ends, and it keeps users' callbacks from harming the C code that is waiting for them.
import { RayprobeError } from '../errors.js'
import type { Address } from './exports.js'
import { heap } from './memory.js'
import { wasm } from './module.js'

const ARENA_BYTES = 1 << 18
const ALIGNMENT = 16
const MOST_BYTES = 2 ** 31
// Calls from callbacks share the module's stack of 1 MiB.
const MOST_DEPTH = 8

/** What a callback may itself call. */
export type Allowance = 'edits' | 'queries' | 'nothing'

const arena = wasm.__wrap_malloc(ARENA_BYTES)
const overflow: Address[] = []
let top = arena
let depth = 0
let allowance: Allowance = 'edits'
let failure: { readonly error: unknown } | undefined

/** Scratch memory for `count` items, which lasts until the current call ends. It is not cleared. */
export function reserve(itemSize: number, count = 1): Address {
  const size = Math.ceil((itemSize * count) / ALIGNMENT) * ALIGNMENT
  if (size <= arena + ARENA_BYTES - top) {
    top += size
    return top - size
  }
  const block = size < MOST_BYTES ? wasm.__wrap_malloc(size) : 0
  if (!block) throw new RayprobeError('out-of-memory', `there is no room for ${size} bytes`)
  overflow.push(block)
  return block
}

/** The same for structs, in which zero means the default. */
export function reserveZeroed(struct: { readonly sizeof: number }, count = 1): Address {
  const at = reserve(struct.sizeof, count)
  const { uints } = heap()
  for (let i = at >> 2, end = (at + struct.sizeof * count) >> 2; i < end; i++) uints[i] = 0
  return at
}

function refuse(reason: string): never {
  throw new RayprobeError('busy', reason)
}

/** Runs work that changes no object. If a callback threw meanwhile, so does this. */
export function call<T>(work: () => T): T {
  if (allowance === 'nothing') refuse('a support function cannot call rayprobe')
  if (depth === MOST_DEPTH) refuse(`callbacks cannot nest calls more than ${MOST_DEPTH} deep`)
  const outerTop = top
  const outerOverflow = overflow.length
  const outerFailure = failure
  failure = undefined
  depth++
  try {
    const result = work()
    rethrow()
    return result
  } catch (error) {
    rethrow()
    throw error
  } finally {
    depth--
    failure = outerFailure
    top = outerTop
    while (overflow.length > outerOverflow) wasm.__wrap_free(overflow.pop() as Address)
  }
}

/** Runs work that changes an object, which no query may be in the middle of. */
export function edit<T>(work: () => T): T {
  if (allowance === 'queries') refuse('a predicate cannot change anything')
  return call(work)
}

/** Throws during any call, since C code may then be holding any object. */
export function checkIdle(): void {
  if (depth > 0) refuse('nothing can be disposed from within a callback')
}

/** Whether a callback has thrown during the current call. */
export const hasFailed = (): boolean => failure !== undefined

function rethrow(): void {
  if (failure) throw failure.error
}

/**
 * Runs a user's callback for C code. An exception must not unwind through that code, so it is kept
 * for the end of the call, and the C code gets `false`.
 */
export function callBack(allowed: Allowance, work: () => unknown): boolean {
  const outer = allowance
  if (outer === 'edits' || allowed === 'nothing') allowance = allowed
  try {
    return Boolean(work())
  } catch (error) {
    failure ??= { error }
    return false
  } finally {
    allowance = outer
  }
}
