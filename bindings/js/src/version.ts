// The release that the embedded module was built from.
import { getString } from './wasm/memory.js'
import { wasm } from './wasm/module.js'

/** The C library's version, as "major.minor.patch". */
export const version: string = getString(wasm.rpb_version())
