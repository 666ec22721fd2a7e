// What a Host sends its frames to: the package's own WebAssembly, or a native rayprobe program.
import type { Kind } from './frames.js'

/** The host could not start, or stopped when it should not have. */
export class HostError extends Error {
  override name = 'HostError'
}

export interface ProgramOptions {
  dt: number
  onWarning: (line: string) => void
}

/** Takes frames as `rayprobe dcl serve --wait` does, so its first tick is tick 0. */
export interface Program {
  /** Set once it has failed, after which it must be sent nothing. */
  readonly failure: HostError | undefined
  /** Sends a frame of JSON, which gets no reply. */
  send(kind: Kind, payload: Uint8Array): void
  /** Copies the batch at once. */
  tick(batch: Uint8Array): Promise<Uint8Array>
  /** Answers what it was sent, and ends. Never rejects. */
  close(): Promise<void>
}
