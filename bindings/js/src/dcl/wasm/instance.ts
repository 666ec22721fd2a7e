// An instance of the host's module, with a memory of its own that goes when it does.
import type { Address, Status } from '../../wasm/exports.js'
import type { Exports, Imports } from './exports.js'

const MOST_BYTES = 2 ** 31

// snprintf brings in the C library's streams, though nothing uses one.
const failWithEbadf = (): number => 8
const WASI = { fd_close: failWithEbadf, fd_seek: failWithEbadf, fd_write: failWithEbadf }

let compiled: Promise<WebAssembly.Module> | undefined

async function compile(): Promise<WebAssembly.Module> {
  const { packed, size } = await import('../../embedded/host.js')
  const { unpack } = await import('../../wasm/unpack.js')
  return new WebAssembly.Module(unpack(packed, size))
}

export class Instance {
  readonly wasm: Exports
  #view: DataView
  #bytes: Uint8Array

  static async start(env: Imports): Promise<Instance> {
    const module = await (compiled ??= compile())
    const { exports } = new WebAssembly.Instance(module, { env, wasi_snapshot_preview1: WASI })
    return new Instance(exports as unknown as Exports)
  }

  private constructor(wasm: Exports) {
    wasm._initialize()
    this.wasm = wasm
    this.#bytes = new Uint8Array(wasm.memory.buffer)
    this.#view = new DataView(wasm.memory.buffer)
  }

  /** All of the memory, until the next call that may allocate. */
  get bytes(): Uint8Array {
    if (this.#bytes.length === 0) this.#bytes = new Uint8Array(this.wasm.memory.buffer)
    return this.#bytes
  }

  getUint(at: Address): number {
    return this.#currentView().getUint32(at, true)
  }

  /** Copies, which outlast the memory. */
  getFloats(at: Address, count: number): Float32Array {
    return new Float32Array(this.bytes.slice(at, at + 4 * count).buffer)
  }

  getDoubles(at: Address, count: number): Float64Array {
    return new Float64Array(this.bytes.slice(at, at + 8 * count).buffer)
  }

  /** A C string in UTF-8. */
  getString(at: Address): string {
    const { bytes } = this
    return Buffer.from(bytes.buffer, at, bytes.indexOf(0, at) - at).toString()
  }

  setUint(at: Address, value: number): void {
    this.#currentView().setUint32(at, value, true)
  }

  setFloats(at: Address, values: ArrayLike<number>): void {
    new Float32Array(this.bytes.buffer, at, values.length).set(values)
  }

  setDouble(at: Address, value: number): void {
    this.#currentView().setFloat64(at, value, true)
  }

  /** Throws unless the status is RPB_OK. */
  check(status: Status, subject: string): void {
    if (status === 0) return
    throw new RangeError(`${subject}: ${this.getString(this.wasm.rpb_status_text(status))}`)
  }

  /** Lends memory for as long as `work` runs. */
  withArena<T>(work: (arena: Arena) => T): T {
    const arena = new Arena(this)
    try {
      return work(arena)
    } finally {
      arena.free()
    }
  }

  #currentView(): DataView {
    const { buffer } = this.bytes
    if (this.#view.buffer !== buffer) this.#view = new DataView(buffer)
    return this.#view
  }
}

/** Blocks of an instance's memory that are freed together. */
export class Arena {
  readonly instance: Instance
  readonly #blocks: Address[] = []

  constructor(instance: Instance) {
    this.instance = instance
  }

  /** Zeroed room for `count` items. */
  reserve(itemSize: number, count = 1): Address {
    const size = itemSize * count
    const block = size < MOST_BYTES ? this.instance.wasm.calloc(1, size || 1) : 0
    if (!block) throw new RangeError(`out of memory: there is no room for ${size} bytes`)
    this.#blocks.push(block)
    return block
  }

  /** Copies an array, and follows it with a zero byte. */
  put({ buffer, byteOffset, byteLength }: ArrayBufferView): Address {
    const at = this.reserve(byteLength + 1)
    this.instance.bytes.set(new Uint8Array(buffer, byteOffset, byteLength), at)
    return at
  }

  putString(text: string): Address {
    return this.put(Buffer.from(text))
  }

  free(): void {
    for (const block of this.#blocks.splice(0)) this.instance.wasm.free(block)
  }
}
