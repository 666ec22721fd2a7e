// Turns some triangles of a geometry into a Shape, at rest or in one mesh's pose.
import { type BufferGeometry, type Mesh, Vector3 } from 'three'
import { type MeshDesc, RayprobeError, Shape } from '../index.js'
import { cornerOf, type Range } from './ranges.js'
import type { Attribute } from './stamp.js'

/** A triangle as three.js names it: its first corner, and its three vertices. */
export interface Face {
  corner: number
  a: number
  b: number
  c: number
}

/** Never changes. It has no shape if it has no triangles, or if making one failed. */
export class Surface {
  readonly geometry: BufferGeometry
  readonly position: Attribute
  readonly shape: Shape | undefined
  readonly error: unknown
  readonly #index: Attribute | null
  readonly #ranges: readonly Range[]

  constructor(
    geometry: BufferGeometry,
    ranges: readonly Range[],
    pose?: { mesh: Mesh; rest: Shape }
  ) {
    this.geometry = geometry
    this.position = geometry.attributes.position as Attribute
    this.#index = geometry.index
    this.#ranges = ranges
    if (ranges.length === 0) return
    try {
      const desc = this.#describe(pose?.mesh)
      this.shape = pose ? pose.rest.refit(desc) : Shape.mesh(desc)
    } catch (error) {
      this.error = error
    }
  }

  /** The same triangles, as a mesh's morph targets and skin now place them. */
  posed(mesh: Mesh): Surface {
    return new Surface(this.geometry, this.#ranges, this.shape && { mesh, rest: this.shape })
  }

  /** From the number that the shape gives a triangle. */
  getFace(triangle: number): Face | null {
    const corner = cornerOf(this.#ranges, triangle)
    if (corner === null) return null
    const a = this.#vertexAt(corner)
    return { corner, a, b: this.#vertexAt(corner + 1), c: this.#vertexAt(corner + 2) }
  }

  #vertexAt(corner: number): number {
    return this.#index ? this.#index.getX(corner) : corner
  }

  #listVertices(): { indices: Uint32Array; lowest: number; highest: number } {
    const { count } = this.position
    const corners = this.#ranges.reduce((sum, { start, end }) => sum + end - start, 0)
    const indices = new Uint32Array(corners)
    let [lowest, highest, next] = [count, 0, 0]
    for (const { start, end } of this.#ranges) {
      for (let corner = start; corner < end; corner++) {
        const vertex = this.#vertexAt(corner)
        if (!(vertex >= 0 && vertex < count)) {
          throw new RayprobeError('index', `its index names vertex ${vertex}, of only ${count}`)
        }
        indices[next++] = vertex
        lowest = Math.min(lowest, vertex)
        highest = Math.max(highest, vertex)
      }
    }
    return { indices, lowest, highest }
  }

  // Only the vertices in use are read, since the rest of a buffer may be large or hold anything.
  // three.js reads them, as it knows every way in which they can be stored and posed.
  #describe(posedBy?: Mesh): MeshDesc {
    const { indices, lowest, highest } = this.#listVertices()
    const isRead = new Uint8Array(highest - lowest + 1)
    const vertices = new Float32Array(3 * isRead.length)
    const point = new Vector3()
    for (let i = 0; i < indices.length; i++) {
      const vertex = indices[i] as number
      const place = vertex - lowest
      indices[i] = place
      if (isRead[place]) continue
      isRead[place] = 1
      if (posedBy) posedBy.getVertexPosition(vertex, point)
      else point.fromBufferAttribute(this.position, vertex)
      vertices[3 * place] = point.x
      vertices[3 * place + 1] = point.y
      vertices[3 * place + 2] = point.z
    }
    return { vertices, indices }
  }
}
