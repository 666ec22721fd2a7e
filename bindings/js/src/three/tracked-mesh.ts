// What the world holds of one mesh, and the edits that bring it up to date.
import { Matrix3, Matrix4, type Mesh, Vector3 } from 'three'
import { RayprobeError } from '../index.js'
import type { Edits } from './edits.js'
import { MATRIX_SIZE, writeAffine } from './matrices.js'
import { reachOf } from './rays.js'
import { type Source, sourceOf } from './sources.js'
import { Stamp } from './stamp.js'
import { Lease, type SurfaceCache } from './surface-cache.js'
import type { Surface } from './surface.js'

const NOT_FINITE = new RayprobeError('not-finite', 'its matrix is not finite as 32-bit floats')
const NOT_AFFINE = new RayprobeError('argument', 'the last row of its matrix is not 0, 0, 0, 1')
const AFFINE_TOLERANCE = 1e-5

const place = new Matrix4()
const position = new Vector3()
const linear = new Matrix3()
const rounded = new Float32Array(MATRIX_SIZE)

/** Whether a collider can have a matrix, or else why not. It is left in `rounded`. */
function round(matrix: Matrix4): true | 'flat' | RayprobeError {
  writeAffine(matrix, rounded, 0)
  let poison = 0
  for (let i = 0; i < MATRIX_SIZE; i++) poison += 0 * (rounded[i] as number)
  if (poison !== 0) return NOT_FINITE
  if (linear.fromArray(rounded).determinant() === 0) return 'flat'
  const last = matrix.elements
  const offAffine = Math.abs(last[3]) + Math.abs(last[7]) + Math.abs(last[11])
  return offAffine + Math.abs(last[15] - 1) <= AFFINE_TOLERANCE || NOT_AFFINE
}

export class TrackedMesh {
  readonly id: number
  readonly mesh: Mesh
  /** What its places, and those of the world, are measured from. */
  readonly origin: Vector3
  source: Source
  /** Why the mesh, or the first of its instances to be so, is left out. */
  error: RayprobeError | undefined
  /** Each part's matrix, before it was rounded. */
  places = new Float64Array(MATRIX_SIZE)
  /** The greatest coordinate of any part's position. */
  reach = 0
  readonly #lease: Lease
  readonly #stamp = new Stamp()
  /** For each part that is in the world. */
  readonly #surfaces: (Surface | undefined)[] = []
  #layers = 0

  constructor(id: number, mesh: Mesh, origin: Vector3, cache: SurfaceCache) {
    this.id = id
    this.mesh = mesh
    this.origin = origin
    this.source = sourceOf(mesh)
    this.#lease = new Lease(cache)
  }

  get triangleCount(): number {
    return this.#surfaces.reduce((sum, surface) => sum + (surface?.faces?.count ?? 0), 0)
  }

  surfaceOf(part: number): Surface | undefined {
    return this.#surfaces[part]
  }

  /** Whatever is wrong with the mesh ends up in `error`, and is not thrown. */
  update(edits: Edits): void {
    this.#lease.clear()
    try {
      this.source.read(this.#lease, this.#stamp)
    } catch (error) {
      this.remove(edits)
      this.error = this.#describe(error)
      return
    }
    const layers = this.mesh.layers.mask >>> 0
    this.#stamp.note(layers)
    this.#stamp.noteAll(this.mesh.matrixWorld.elements)
    if (!this.#stamp.finish()) return
    this.#removeFrom(this.source.count, edits)
    this.#makeRoom(this.source.count)
    this.#placeAll(layers, edits)
  }

  /** An update, for a mesh of which only the matrix has changed. */
  move(edits: Edits): void {
    this.#stamp.reset()
    this.#placeAll(this.#layers, edits)
  }

  /** Moves each part from where it was last placed, as when the origin moves the other way. */
  shift(offset: Vector3, edits: Edits): void {
    this.reach = 0
    this.#surfaces.forEach((surface, part) => {
      if (!surface) return
      const own = this.places.subarray(MATRIX_SIZE * part, MATRIX_SIZE * (part + 1))
      position.fromArray(own, 9).add(offset).toArray(own, 9)
      this.reach = Math.max(this.reach, reachOf(position))
      rounded.set(own)
      edits.move(this.id, part, rounded)
    })
  }

  hasPartNear(point: Vector3, distance: number): boolean {
    const isNear = (part: number): boolean =>
      position.fromArray(this.places, MATRIX_SIZE * part + 9).distanceTo(point) < distance
    return this.#surfaces.some((surface, part) => surface && isNear(part))
  }

  /** Takes out every part, and lets go of its surfaces. An update puts it back. */
  remove(edits: Edits): void {
    this.#removeFrom(0, edits)
    this.#lease.clear()
    this.#stamp.reset()
    this.source = sourceOf(this.mesh)
    this.reach = 0
  }

  #removeFrom(first: number, edits: Edits): void {
    for (let part = first; part < this.#surfaces.length; part++) {
      if (this.#surfaces[part]) edits.removed.push({ id: this.id, part })
    }
    this.#surfaces.length = first
  }

  #makeRoom(count: number): void {
    if (count * MATRIX_SIZE <= this.places.length) return
    const grown = new Float64Array(Math.max(count * MATRIX_SIZE, 2 * this.places.length))
    grown.set(this.places)
    this.places = grown
  }

  #placeAll(layers: number, edits: Edits): void {
    this.error = undefined
    this.reach = 0
    for (let part = 0; part < this.source.count; part++) this.#place(part, layers, edits)
    this.#layers = layers
  }

  #place(part: number, layers: number, edits: Edits): void {
    const { id } = this
    const before = this.#surfaces[part]
    const surface = (this.#surfaces[part] = this.#prepare(part))
    if (!surface?.shape) {
      if (before) edits.removed.push({ id, part })
      return
    }
    const { shape } = surface
    const { elements } = place
    const hasMoved = writeAffine(place, this.places, MATRIX_SIZE * part)
    const reach = Math.max(Math.abs(elements[12]), Math.abs(elements[13]), Math.abs(elements[14]))
    if (reach > this.reach) this.reach = reach
    if (!before) {
      edits.added.push({ id, part, shape, layers, matrix: rounded.slice() })
      return
    }
    if (surface !== before) edits.newShapes.push({ id, part, shape })
    if (layers !== this.#layers) edits.newLayers.push({ id, part, layers })
    if (hasMoved) edits.move(id, part, rounded)
  }

  /** The surface of a part that belongs in the world, whose matrix is then in `place`. */
  #prepare(part: number): Surface | undefined {
    const surface = this.source.surfaceOf(part)
    if (!surface?.shape) {
      const blamed = this.source.partName === 'batchId' ? part : undefined
      if (surface?.error) this.error ??= this.#describe(surface.error, blamed)
      return undefined
    }
    const { matrices } = this.source
    if (matrices) place.fromArray(matrices, 16 * part).premultiply(this.mesh.matrixWorld)
    else place.copy(this.mesh.matrixWorld)
    place.elements[12] -= this.origin.x
    place.elements[13] -= this.origin.y
    place.elements[14] -= this.origin.z
    const verdict = round(place)
    if (verdict === true) return surface
    if (verdict !== 'flat') this.error ??= this.#describe(verdict, matrices && part)
    return undefined
  }

  #describe(cause: unknown, part?: number): RayprobeError {
    const { name, uuid } = this.mesh
    const mesh = `mesh ${name ? JSON.stringify(name) : uuid}`
    const subject = part === undefined ? mesh : `instance ${part} of ${mesh}`
    const code = cause instanceof RayprobeError ? cause.code : 'argument'
    const reason = cause instanceof Error ? cause.message : String(cause)
    return new RayprobeError(code, `${subject} is left out: ${reason}`)
  }
}
