// What a mode is. It starts afresh whenever it is chosen or the level changes.
import type { Level } from './level/level.js'
import type { Stage } from './stage.js'

export interface Session {
  stage: Stage
  level: Level
  /** Aborts when the mode ends, while the level still exists. */
  signal: AbortSignal
}

/** Runs on each animation frame, with the seconds since the last. */
export type Update = (seconds: number) => void

export type Mode = (session: Session) => Update | Promise<Update>

export function atEnd(signal: AbortSignal, cleanUp: () => void): void {
  signal.addEventListener('abort', cleanUp)
}
