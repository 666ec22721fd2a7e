// Lists of triangles, and the lassos that select them.
import type { Id, Vec2Like } from './types.js'
import { putFloats } from './wasm/arrays.js'
import { reserve, reserveZeroed } from './wasm/call.js'
import type { Address } from './wasm/exports.js'
import type { Ids } from './wasm/ids.js'
import * as C from './wasm/layout.js'
import { heap, setUint } from './wasm/memory.js'
import { findAll, type Finder } from './wasm/query.js'
import { array, options, refuse, setVec2 } from './wasm/values.js'

/** Triangles of a world's surfaces, in order of id, part and triangle. The arrays run in step. */
export interface TriangleList<I extends Id = number> {
  ids: I extends bigint ? BigUint64Array : Float64Array
  parts: Uint32Array
  /** As in a hit. */
  triangles: Uint32Array
}

/**
 * A polygon of the screen to select with. It may be concave or cross itself: inside is by the
 * even-odd rule. By default it takes each triangle that it touches.
 */
export interface Lasso {
  /** Its corners, or x and y of each in turn. What lies outside the viewport is cut off. */
  points: ArrayLike<Vec2Like> | ArrayLike<number>
  /** Takes only the triangles that lie entirely in it, and between the near and far planes. */
  whollyInside?: boolean
  /** Or else only those whose centroid does. */
  byCentroid?: boolean
}

/** @internal An rpb_lasso in scratch memory. */
export function putLasso(lasso: Lasso): Address {
  const fields = ['points', 'whollyInside', 'byCentroid'] as const
  const { points, whollyInside, byCentroid } = options(lasso, fields, 'the lasso')
  if (whollyInside && byCentroid) refuse('byCentroid', 'left out with whollyInside', byCentroid)
  const isFlat = typeof array(points, 'points')[0] === 'number'
  if (isFlat && points.length % 2 !== 0) refuse('points', 'x and y of each in turn', points)
  const count = isFlat ? points.length / 2 : points.length
  const copy = isFlat
    ? putFloats(points as ArrayLike<number>, 2 * count, 'points')
    : reserve(8, count)
  for (let i = 0; !isFlat && i < count; i++) {
    setVec2(copy + 8 * i, points[i] as Vec2Like, 'one of the points')
  }
  const at = reserveZeroed(C.lasso)
  setUint(at + C.lasso.points, copy)
  setUint(at + C.lasso.point_count, count)
  setUint(at + C.lasso.rule, whollyInside ? 1 : byCentroid ? 2 : 0)
  return at
}

// A brush or a lasso finds about as many as it did a frame ago, and too little room costs a second
// search.
let lastCount = 0

/** @internal Everything that a finder of rpb_triangle_keys finds. */
export function listTriangles<I extends Id>(ids: Ids<I>, find: Finder): TriangleList<I> {
  const { sizeof, id, part, triangle } = C.triangle_key
  const { at, count } = findAll(sizeof, 4096 + Math.min(2 * lastCount, 2 ** 20), find)
  lastCount = count
  const list = {
    ids: new ids.ArrayType(count),
    parts: new Uint32Array(count),
    triangles: new Uint32Array(count)
  }
  const { uints } = heap()
  for (let i = 0, key = at; i < count; i++, key += sizeof) {
    list.ids[i] = ids.get(key + id)
    list.parts[i] = uints[(key + part) >> 2] as number
    list.triangles[i] = uints[(key + triangle) >> 2] as number
  }
  return list as TriangleList<I>
}
