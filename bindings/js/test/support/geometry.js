// Where rays meet Decentraland's shapes, in doubles and with nothing shared with the host.

const each = (f) => ({ x: f('x'), y: f('y'), z: f('z') })
export const along = (a, b, t) => each((k) => a[k] + t * b[k])
export const length = (a) => Math.hypot(a.x, a.y, a.z)
export const unit = (a) => each((k) => a[k] / length(a))
export const ZERO = { x: 0, y: 0, z: 0 }
const cross = (a, b) => ({
  x: a.y * b.z - a.z * b.y,
  y: a.z * b.x - a.x * b.z,
  z: a.x * b.y - a.y * b.x
})

function rotate(q, p, sign) {
  const twice = 2 / (length(q) ** 2 + q.w ** 2)
  return along(along(p, cross(q, p), sign * twice * q.w), cross(q, cross(q, p)), twice)
}

/** `chain` is an entity's Transform and then its ancestors'. `w` is 1 for a point, else 0. */
export const toWorld = (chain, p, w) =>
  chain.reduce(
    (at, t) => along(rotate(t.rotation, each((k) => at[k] * t.scale[k]), 1), t.position, w),
    p
  )

export const toLocal = (chain, p, w) =>
  chain.reduceRight((at, t) => {
    const turned = rotate(t.rotation, along(at, t.position, -w), -1)
    return each((k) => turned[k] / t.scale[k])
  }, p)

// Each is convex, and negative just inside its shape.
const LEVELS = {
  box: (p) => Math.max(Math.abs(p.x), Math.abs(p.y), Math.abs(p.z)) - 0.5,
  sphere: (p) => length(p) - 0.5,
  cylinder(p, { radiusTop = 0.5, radiusBottom = 0.5 }) {
    const radius = radiusBottom + (radiusTop - radiusBottom) * (p.y + 0.5)
    return Math.max(Math.abs(p.y) - 0.5, Math.hypot(p.x, p.z) - radius)
  }
}

/** How far along a ray in the shape's own space it enters; NaN if it misses or starts inside. */
export function entry(mesh, origin, direction) {
  const level = (t) => LEVELS[mesh.$case](along(origin, direction, t), mesh[mesh.$case])
  let [low, inside] = [0, 100]
  for (let i = 0; i < 60; i++) {
    const third = (inside - low) / 3
    if (level(low + third) < level(inside - third)) inside -= third
    else low += third
  }
  if (level(0) < 0 || level(inside) >= 0) return NaN
  let outside = 0
  for (let i = 0; i < 50; i++) {
    const middle = (outside + inside) / 2
    if (level(middle) < 0) inside = middle
    else outside = middle
  }
  return inside
}
