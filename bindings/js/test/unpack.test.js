// The decoder that unpacks the embedded module, against xz's encoder.
import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { test } from 'node:test'
import { packed, size } from '../dist/embedded/binary.js'
import { unpack } from '../dist/wasm/unpack.js'
import { inRepository } from '../tools/cmake.js'
import { compress } from '../tools/compress.js'
import { seeded } from './support/random.js'

function assertComesBack(bytes) {
  assert.ok(bytes.equals(unpack(compress(bytes).toString('base64'), bytes.length)))
}

test('the embedded module unpacks to the one that was linked', () => {
  assert.ok(readFileSync(inRepository('build-wasm/module.wasm')).equals(unpack(packed, size)))
})

test('no bytes, one byte, one long run and noise all come back', () => {
  const random = seeded(1)
  const noise = Buffer.from(Array.from({ length: 100_000 }, () => random.below(256)))
  const far = Buffer.concat([noise, Buffer.alloc(2 << 20), noise])
  for (const bytes of [Buffer.of(), Buffer.of(255), Buffer.alloc(100_000, 7), noise, far]) {
    assertComesBack(bytes)
  }
})

test('copies of every length, from near and far and from where others were, come back', () => {
  const random = seeded(2)
  for (let round = 0; round < 20; round++) {
    const bytes = Buffer.alloc(1 + random.below(200_000))
    const distances = [1, 1, 1, 1, 1]
    for (let at = 0; at < bytes.length; ) {
      bytes[at++] = random.below(256)
      distances[random.below(5)] = 1 + random.below(Math.min(at, 2 << random.below(18)))
      const distance = distances[random.below(5)]
      const end = Math.min(bytes.length, at + random.below(2 << random.below(9)))
      for (; at < end; at++) bytes[at] = bytes[at - distance]
    }
    assertComesBack(bytes)
  }
})
