// The little of the CRDT and protocol buffer wire formats that the runner itself reads and writes.
import type { Vector3 } from '../inputs.js'

export enum MessageKind {
  Put = 1,
  DeleteComponent = 2,
  DeleteEntity = 3,
  Append = 4
}

export interface Message {
  kind: MessageKind
  entity: number
  component: number
  data: Buffer
}

const HEADER_SIZE = 24
const NO_DATA = Buffer.alloc(0)

/** The first write of a component. */
export function putMessage(entity: number, component: number, data: number[]): Uint8Array {
  const header = Buffer.alloc(HEADER_SIZE)
  const words = [HEADER_SIZE + data.length, MessageKind.Put, entity, component, 1, data.length]
  words.forEach((word, i) => header.writeUInt32LE(word, 4 * i))
  return Uint8Array.from([...header, ...data])
}

/** Complaints about a batch are left to the host. */
export function messagesOf(batch: Uint8Array): Message[] {
  const bytes = Buffer.from(batch.buffer, batch.byteOffset, batch.byteLength)
  const messages: Message[] = []
  for (let at = 0, length = 0; at + 8 <= bytes.length; at += length) {
    length = bytes.readUInt32LE(at)
    if (length < 8 || at + length > bytes.length) break
    const word = (i: number): number => (4 * i + 4 <= length ? bytes.readUInt32LE(at + 4 * i) : 0)
    if (!(word(1) in MessageKind)) continue
    const data = length > HEADER_SIZE ? bytes.subarray(at + HEADER_SIZE, at + length) : NO_DATA
    messages.push({ kind: word(1), entity: word(2), component: word(3), data })
  }
  return messages
}

/** A protocol buffer's integers, floats and messages. It ends where the bytes stop making sense. */
export class Fields {
  readonly #numbers = new Map<number, number>()
  readonly #messages: [number, Buffer][] = []

  constructor(data: Buffer) {
    let at = 0
    const varint = (): number => {
      let value = 0
      for (let unit = 1, byte = 128; byte >= 128; unit *= 128) {
        value += unit * ((byte = data[at++] ?? 0) & 127)
      }
      return value
    }
    while (at < data.length) {
      const tag = varint()
      const [field, type] = [tag >>> 3, tag & 7]
      if (type === 0) this.#numbers.set(field, varint())
      else if (type === 2) {
        const size = varint()
        this.#messages.push([field, data.subarray(at, (at += size))])
      } else if (type === 5 && at + 4 <= data.length) {
        this.#numbers.set(field, data.readFloatLE(at))
        at += 4
      } else break
    }
  }

  number(field: number): number {
    return this.#numbers.get(field) ?? 0
  }

  messages(field: number): Fields[] {
    return this.#messages.filter(([its]) => its === field).map(([, data]) => new Fields(data))
  }

  vector(field: number): Vector3 {
    const [parts] = this.messages(field)
    return { x: parts?.number(1) ?? 0, y: parts?.number(2) ?? 0, z: parts?.number(3) ?? 0 }
  }
}
