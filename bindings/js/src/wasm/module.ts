// Starts the WebAssembly module when the package is imported, so that users wait for nothing.
import { packed, size } from '../embedded/binary.js'
import type { Address, Exports } from './exports.js'
import { unpack } from './unpack.js'

/** The functions that wasm/glue.c imports. An id comes as a signed 64-bit integer. */
export interface Callbacks {
  predicate(context: Address, rayIndex: number, id: bigint, part: number): boolean
  support(context: Address, direction: Address, point: Address): void
  release_support(context: Address): void
  get_prop(context: Address, id: bigint, prop: Address): boolean
  set_velocity(context: Address, id: bigint, linear: Address, angular: Address): void
  set_groups(context: Address, id: bigint, groups: number): void
  set_ignored(context: Address, holder: bigint, prop: bigint, isIgnored: number): void
  cast(context: Address, ray: Address, id: Address): boolean
  find_target(context: Address, grab: Address, view: Address, id: Address): boolean
  hold_point(context: Address, grab: Address, view: Address, hold: Address): void
}

/** Each is set by the file that makes the C library call it. */
export const callbacks: Partial<Callbacks> = {}

function start(): Exports {
  const module = new WebAssembly.Module(unpack(packed, size))
  const env: WebAssembly.ModuleImports = {}
  const handlers = callbacks as Record<string, (...values: unknown[]) => unknown>
  for (const { name } of WebAssembly.Module.imports(module)) {
    const key = name.slice('js_'.length)
    env[name] = (...values: unknown[]): unknown => handlers[key]?.(...values)
  }
  const exports = new WebAssembly.Instance(module, { env }).exports as unknown as Exports
  exports._initialize()
  return exports
}

export const wasm = start()
