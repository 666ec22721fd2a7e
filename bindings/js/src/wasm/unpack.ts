// Unpacks what tools/compress.js has packed, with the decoder of wasm/unpack.c.
import { unpacker } from '../embedded/binary.js'
import type { Address } from './exports.js'

interface Unpacker {
  memory: WebAssembly.Memory
  unpack(packed: Address, bytes: Address, size: number): void
}

const PAGE = 65536

function decode(base64: string): Uint8Array<ArrayBuffer> {
  const characters = atob(base64)
  const bytes = new Uint8Array(characters.length)
  for (let i = 0; i < bytes.length; i++) bytes[i] = characters.charCodeAt(i)
  return bytes
}

/** The `size` bytes that a compressed stream in base 64 holds. */
export function unpack(base64: string, size: number): Uint8Array<ArrayBuffer> {
  const instance = new WebAssembly.Instance(new WebAssembly.Module(decode(unpacker)))
  const { memory, unpack } = instance.exports as unknown as Unpacker
  const packed = decode(base64)
  const from = PAGE * memory.grow(Math.ceil((packed.length + size) / PAGE))
  const to = from + packed.length
  new Uint8Array(memory.buffer).set(packed, from)
  unpack(from, to, size)
  return new Uint8Array(memory.buffer, to, size)
}
