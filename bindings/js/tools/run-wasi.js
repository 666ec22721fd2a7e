// Runs a WASI program that needs no files: node run-wasi.js PROGRAM.wasm [ARGUMENT...]
import { readFileSync } from 'node:fs'
import { WASI } from 'node:wasi'

const args = process.argv.slice(2)
const wasi = new WASI({ version: 'preview1', args, returnOnExit: true })
const { instance } = await WebAssembly.instantiate(readFileSync(args[0]), wasi.getImportObject())
process.exitCode = wasi.start(instance)
