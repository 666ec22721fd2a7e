// Words what is wrong with a scene's file, as the native readers do: its path, and then the cause.

const MOST_WARNINGS = 20

const compose = (path: string, cause: string): string =>
  `${path}: ${cause}`.replace(/\p{Cc}/gu, '?')

/** A failure whose message names its file. */
export class ReadError extends Error {
  /** Names `path` in any other error. */
  static about(path: string, error: unknown): ReadError {
    if (error instanceof ReadError) return error
    return new ReadError(compose(path, error instanceof Error ? error.message : String(error)))
  }
}

/** Passes on the first few warnings about one file. */
export function warnerFor(path: string, warn: (message: string) => void): (cause: string) => void {
  let count = 0
  return (cause) => {
    if (++count > MOST_WARNINGS) return
    warn(compose(path, count < MOST_WARNINGS ? cause : 'more warnings follow, and are left out'))
  }
}
