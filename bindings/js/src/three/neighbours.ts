// Tells when vertices that were close have moved apart, so that a refitted tree would be slow.

const SAMPLES = 64
const MOST_SPREAD = 2

function sample(vertices: Float32Array): number[] {
  const count = vertices.length / 3
  const size = Math.min(count, SAMPLES)
  const points = new Array<number>(3 * size)
  for (let i = 0; i < 3 * size; i++) {
    points[i] = vertices[3 * Math.floor((Math.floor(i / 3) * count) / size) + (i % 3)] as number
  }
  return points
}

function distance(points: number[], a: number, b: number): number {
  const along = (axis: number): number =>
    ((points[3 * a + axis] as number) - (points[3 * b + axis] as number)) ** 2
  return Math.sqrt(along(0) + along(1) + along(2))
}

function findNearest(points: number[]): number[] {
  const all = Array.from({ length: points.length / 3 }, (_, i) => i)
  return all.map((i) => {
    const distances = all.map((other) => (other === i ? Infinity : distance(points, i, other)))
    return distances.indexOf(Math.min(...distances))
  })
}

/** The distance between neighbours, over that between points which are far apart in the list. */
function spreadOf(points: number[], nearest: number[]): number {
  let [near, far] = [0, 0]
  nearest.forEach((neighbour, i) => {
    near += distance(points, i, neighbour)
    far += distance(points, i, (i + (nearest.length >> 1)) % nearest.length)
  })
  return near / far
}

/** A few of the vertices that a tree was built for. */
export class Neighbours {
  readonly #points: number[]
  #nearest: number[] | undefined

  constructor(vertices: Float32Array) {
    this.#points = sample(vertices)
  }

  areStillClose(vertices: Float32Array): boolean {
    const nearest = (this.#nearest ??= findNearest(this.#points))
    return spreadOf(sample(vertices), nearest) <= MOST_SPREAD * spreadOf(this.#points, nearest)
  }
}
