// The frames of `rayprobe dcl serve`: a payload's length, a kind, and the payload.

export enum Kind {
  Batch = 0,
  Player = 1,
  Camera = 2,
  Canvas = 3,
  Pointer = 4,
  Avatars = 5,
  Realm = 6
}

export interface Frame {
  kind: number
  payload: Uint8Array
}

const HEADER_SIZE = 8

export function encodeFrame(kind: Kind, payload: Uint8Array): Uint8Array {
  const frame = Buffer.allocUnsafe(HEADER_SIZE + payload.length)
  frame.writeUInt32LE(payload.length, 0)
  frame.writeUInt32LE(kind, 4)
  frame.set(payload, HEADER_SIZE)
  return frame
}

/** Gathers frames from a stream that may be cut anywhere. */
export class FrameReader {
  #chunks: Uint8Array[] = []
  #size = 0
  #needed = HEADER_SIZE

  /** Returns the frames that `chunk` completes. Each payload owns its whole buffer. */
  push(chunk: Uint8Array): Frame[] {
    this.#chunks.push(chunk)
    this.#size += chunk.length
    if (this.#size < this.#needed) return []

    const frames: Frame[] = []
    let rest = Buffer.concat(this.#chunks)
    for (;;) {
      this.#needed = HEADER_SIZE + (rest.length < HEADER_SIZE ? 0 : rest.readUInt32LE(0))
      if (rest.length < this.#needed) break
      const payload = new Uint8Array(rest.subarray(HEADER_SIZE, this.#needed))
      frames.push({ kind: rest.readUInt32LE(4), payload })
      rest = rest.subarray(this.#needed)
    }
    this.#chunks = [rest]
    this.#size = rest.length
    return frames
  }
}
