// Seeded random values, each exact as a 32-bit float.

export function seeded(seed) {
  let state = Math.imul(seed, 0x9e3779b1) | 1
  function unit() {
    state ^= state << 13
    state ^= state >>> 17
    state ^= state << 5
    return (state >>> 0) / 2 ** 32
  }
  const real = (low, high) => Math.fround(low + (high - low) * unit())
  const below = (limit) => Math.floor(unit() * limit)
  const vector = (low, high) => ({ x: real(low, high), y: real(low, high), z: real(low, high) })
  function rotation() {
    const parts = [0, 0, 0, 0].map(() => real(-1, 1))
    const [x, y, z, w] = parts.map((part) => Math.fround(part / Math.hypot(...parts)))
    return { x, y, z, w }
  }
  return {
    real,
    below,
    vector,
    rotation,
    pick: (choices) => choices[below(choices.length)],
    maybe: (value) => (unit() < 0.5 ? value : undefined)
  }
}
