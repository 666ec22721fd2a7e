// The one kind of error that the package throws.

/** The C library's statuses, and three for what only JavaScript can meet. */
export type ErrorCode =
  | 'out-of-memory'
  | 'argument'
  | 'not-finite'
  | 'negative-size'
  | 'index'
  | 'zero-transform'
  | 'zero-direction'
  | 'range'
  | 'duplicate'
  | 'not-found'
  | 'limit'
  | 'unsupported'
  | 'format'
  | 'time'
  | 'no-scale'
  | 'disposed'
  | 'busy'
  | 'device-lost'

/** A call was refused, and changed nothing. The message says why in words, and `code` as a name. */
export class RayprobeError extends Error {
  override readonly name = 'RayprobeError'
  readonly code: ErrorCode

  constructor(code: ErrorCode, message: string) {
    super(message)
    this.code = code
  }
}
