// Compresses the module for wasm/unpack.c. A server's gzip takes back nearly all that base 64 adds
// to compressed bytes, and none of what it adds to plain ones; and LZMA is a fifth smaller.
import { spawnSync } from 'node:child_process'

const FORMAT = ['--format=raw', '--lzma1=preset=9e,dict=4MiB,nice=64,lc=3,lp=0,pb=0']

export function compress(input) {
  const options = { input, maxBuffer: Infinity }
  const { status, error, stdout, stderr } = spawnSync('xz', ['--stdout', ...FORMAT], options)
  if (status === 0) return stdout
  throw new Error(`The package needs xz, of XZ Utils, which failed:\n${error?.message ?? stderr}`)
}
