// Turns the C library's statuses into errors.
import { type ErrorCode, RayprobeError } from '../errors.js'
import type { Status } from './exports.js'
import { getString } from './memory.js'
import { wasm } from './module.js'

// By rpb_status. Those that JavaScript cannot bring about are left as 'argument'.
const CODES: Readonly<Record<Status, ErrorCode>> = {
  1: 'out-of-memory',
  5: 'not-finite',
  6: 'negative-size',
  7: 'index',
  8: 'zero-transform',
  9: 'zero-direction',
  10: 'range',
  11: 'duplicate',
  12: 'not-found',
  13: 'limit',
  14: 'unsupported',
  16: 'format',
  17: 'time',
  18: 'no-scale'
}

/** What each status means for one call, where the C library's phrase would say too little. */
export type Causes = Readonly<Partial<Record<ErrorCode, string>>>

export const codeOf = (status: Status): ErrorCode => CODES[status] ?? 'argument'

/** Throws unless the status is RPB_OK. `subject` is what was refused, such as "the ray". */
export function check(status: Status, subject: string, causes?: Causes): void {
  if (status === 0) return
  const code = codeOf(status)
  const cause = causes?.[code] ?? getString(wasm.rpb_status_text(status))
  throw new RayprobeError(code, `${subject}: ${cause}`)
}

/** Runs `visit` on each index, and names the one at which it fails, as in "colliders[3]". */
export function forEachIndex(count: number, name: string, visit: (index: number) => void): void {
  let index = 0
  try {
    for (; index < count; index++) visit(index)
  } catch (error) {
    if (!(error instanceof RayprobeError)) throw error
    throw new RayprobeError(error.code, `${name}[${index}]: ${error.message}`)
  }
}
