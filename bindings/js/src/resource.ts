/// <reference lib="esnext.disposable" preserve="true" />
// The base of every object that holds WebAssembly memory.
import { RayprobeError } from './errors.js'
import { call, checkIdle, hasFailed, reserve } from './wasm/call.js'
import type { Address, Status } from './wasm/exports.js'
import { getUint } from './wasm/memory.js'
import { wasm } from './wasm/module.js'
import { type Causes, check } from './wasm/status.js'

/** @internal A C object, with the means to free it. */
export interface Handle {
  readonly address: Address
  readonly free: (address: Address) => void
}

const forgotten = new FinalizationRegistry<Handle>(({ address, free }) => free(address))

/** Holds WebAssembly memory until it is disposed or, failing that, garbage-collected. */
export abstract class Resource {
  readonly #noun: string
  #handle: Handle | undefined

  /** @internal */
  protected constructor(noun: string, handle: Handle) {
    if (typeof handle?.free !== 'function') {
      throw new RayprobeError('argument', `a ${noun} is not made with \`new\``)
    }
    this.#noun = noun
    this.#handle = handle
    forgotten.register(this, handle, this)
  }

  /** @internal Good until the end of the current call, in which nothing can be disposed. */
  get address(): Address {
    if (!this.#handle) throw new RayprobeError('disposed', `the ${this.#noun} has been disposed`)
    return this.#handle.address
  }

  get isDisposed(): boolean {
    return !this.#handle
  }

  /** Gives back its memory. Any later use throws, but for disposing it again. */
  dispose(): void {
    const handle = this.#handle
    if (!handle) return
    checkIdle()
    this.#handle = undefined
    forgotten.unregister(this)
    call(() => handle.free(handle.address))
  }

  [Symbol.dispose](): void {
    this.dispose()
  }
}

const idleBytes = wasm.bytes_in_use()

/** The bytes of WebAssembly memory that the package's live objects hold. */
export function memoryInUse(): number {
  return wasm.bytes_in_use() - idleBytes
}

/** @internal Runs a C function that writes a new object's address to its last argument. */
export function create(
  subject: string,
  free: Handle['free'],
  make: (made: Address) => Status,
  causes?: Causes
): Handle {
  return call(() => {
    const made = reserve(4)
    check(make(made), subject, causes)
    const address = getUint(made)
    if (hasFailed()) free(address)
    return { address, free }
  })
}

/** @internal The address of an argument that must be of one class. */
export function addressOf(
  value: unknown,
  type: { readonly prototype: Resource },
  wanted: string
): Address {
  if (Object.prototype.isPrototypeOf.call(type.prototype, value as object)) {
    return (value as Resource).address
  }
  throw new RayprobeError('argument', wanted)
}
