// The little of the CRDT wire format that the runner itself reads and writes.

const PUT = 1
const PUT_HEADER_SIZE = 24

/** The first write of a component. */
export function putMessage(entity: number, component: number, data: number[]): Uint8Array {
  const header = Buffer.alloc(PUT_HEADER_SIZE)
  const words = [PUT_HEADER_SIZE + data.length, PUT, entity, component, 1, data.length]
  words.forEach((word, i) => header.writeUInt32LE(word, 4 * i))
  return Uint8Array.from([...header, ...data])
}

/** The ids of the components that a batch writes. Complaints about it are left to the host. */
export function componentsPut(batch: Uint8Array): Set<number> {
  const view = new DataView(batch.buffer, batch.byteOffset, batch.byteLength)
  const ids = new Set<number>()
  let at = 0
  while (at + PUT_HEADER_SIZE <= batch.length) {
    const length = view.getUint32(at, true)
    if (length < 8) break
    if (view.getUint32(at + 4, true) === PUT) ids.add(view.getUint32(at + 12, true))
    at += length
  }
  return ids
}
