// Some triangles of a geometry, with a copy of their index. The geometry's own may be reordered
// with no sign of it, as three-mesh-bvh does when it builds a tree.
import { type BufferAttribute, type BufferGeometry, Vector3 } from 'three'
import { type MeshDesc, RayprobeError } from '../index.js'
import { cornerOf, type Range } from './ranges.js'

/** A triangle as three.js names it: its first corner, and its three vertices. */
export interface Face {
  corner: number
  a: number
  b: number
  c: number
}

/** Writes a vertex's place. */
export type VertexReader = (vertex: number, target: Vector3) => void

const NOWHERE = -1

function listCorners(geometry: BufferGeometry, ranges: readonly Range[]): Uint32Array {
  const { index, attributes } = geometry
  const count = attributes.position?.count ?? 0
  const listed = new Uint32Array(ranges.reduce((sum, { start, end }) => sum + end - start, 0))
  let next = 0
  for (const { start, end } of ranges) {
    for (let corner = start; corner < end; corner++) {
      const vertex = index ? index.getX(corner) : corner
      if (!(vertex >= 0 && vertex < count)) {
        throw new RayprobeError('index', `its index names vertex ${vertex}, of only ${count}`)
      }
      listed[next++] = vertex
    }
  }
  return listed
}

/** Numbers the vertices in use from 0, in place, and returns what each was. */
function compact(indices: Uint32Array): Uint32Array {
  let lowest = indices[0] ?? 0
  let highest = lowest
  for (let i = 1; i < indices.length; i++) {
    lowest = Math.min(lowest, indices[i] as number)
    highest = Math.max(highest, indices[i] as number)
  }
  const places = new Int32Array(highest - lowest + 1).fill(NOWHERE)
  const vertices = new Uint32Array(Math.min(places.length, indices.length))
  let count = 0
  for (let i = 0; i < indices.length; i++) {
    const vertex = indices[i] as number
    if (places[vertex - lowest] === NOWHERE) vertices[(places[vertex - lowest] = count++)] = vertex
    indices[i] = places[vertex - lowest] as number
  }
  return vertices.subarray(0, count)
}

export class Faces {
  readonly geometry: BufferGeometry
  readonly count: number
  /** Those in use, and no others are read: the rest of a buffer may be large or hold anything. */
  readonly vertices: Uint32Array
  /** Places in `vertices`. */
  readonly #indices: Uint32Array
  readonly #ranges: readonly Range[]
  /** Each triangle's first corner, since the index was found to be reordered. */
  #moved: Int32Array | undefined

  constructor(geometry: BufferGeometry, ranges: readonly Range[]) {
    this.geometry = geometry
    this.#ranges = ranges
    this.#indices = listCorners(geometry, ranges)
    this.vertices = compact(this.#indices)
    this.count = this.#indices.length / 3
  }

  describe(read: VertexReader): MeshDesc & { vertices: Float32Array } {
    const vertices = new Float32Array(3 * this.vertices.length)
    const point = new Vector3()
    for (let i = 0; i < this.vertices.length; i++) {
      read(this.vertices[i] as number, point)
      vertices[3 * i] = point.x
      vertices[3 * i + 1] = point.y
      vertices[3 * i + 2] = point.z
    }
    return { vertices, indices: this.#indices }
  }

  /** From the number that a shape gives a triangle. */
  get(triangle: number): Face | null {
    const corner = this.findCorner(triangle)
    if (corner === null) return null
    const a = this.#vertexOf(triangle, 0)
    return { corner, a, b: this.#vertexOf(triangle, 1), c: this.#vertexOf(triangle, 2) }
  }

  /** Where the geometry's index has a triangle now or, if nowhere, where it had it. */
  findCorner(triangle: number): number | null {
    const corner = cornerOf(this.#ranges, triangle)
    const { index } = this.geometry
    if (corner === null || !index || this.#isAt(index, corner, triangle)) return corner
    let moved = this.#moved?.[triangle]
    if (moved === undefined || (moved !== NOWHERE && !this.#isAt(index, moved, triangle))) {
      moved = (this.#moved = this.#findAll(index))[triangle] as number
    }
    return moved === NOWHERE ? corner : moved
  }

  #vertexOf(triangle: number, which: number): number {
    return this.vertices[this.#indices[3 * triangle + which] as number] as number
  }

  #isAt(index: BufferAttribute, corner: number, triangle: number): boolean {
    return (
      index.getX(corner) === this.#vertexOf(triangle, 0) &&
      index.getX(corner + 1) === this.#vertexOf(triangle, 1) &&
      index.getX(corner + 2) === this.#vertexOf(triangle, 2)
    )
  }

  // Each corner is looked up in a chained hash table of the triangles.
  #findAll(index: BufferAttribute): Int32Array {
    const [firsts, nexts, corners] = [0, 1, 2].map(() =>
      new Int32Array(this.count).fill(NOWHERE)
    ) as [Int32Array, Int32Array, Int32Array]
    const hash = (a: number, b: number, c: number): number => (a + 31 * b + 1021 * c) % this.count
    for (let t = this.count - 1; t >= 0; t--) {
      const bucket = hash(this.#vertexOf(t, 0), this.#vertexOf(t, 1), this.#vertexOf(t, 2))
      nexts[t] = firsts[bucket] as number
      firsts[bucket] = t
    }
    for (const { start, end } of this.#ranges) {
      for (let at = start; at < Math.min(end, index.count - 2); at += 3) {
        const bucket = hash(index.getX(at), index.getX(at + 1), index.getX(at + 2))
        let [before, t] = [NOWHERE, firsts[bucket] as number]
        while (t !== NOWHERE && !this.#isAt(index, at, t)) [before, t] = [t, nexts[t] as number]
        if (t === NOWHERE) continue
        corners[t] = at
        if (before === NOWHERE) firsts[bucket] = nexts[t] as number
        else nexts[before] = nexts[t] as number
      }
    }
    return corners
  }
}
