// What the world holds of one mesh, and the edits that bring it up to date.
import { Matrix3, Matrix4, type Mesh } from 'three'
import { RayprobeError } from '../index.js'
import { type Edits, MATRIX_SIZE } from './edits.js'
import { type Source, sourceOf } from './sources.js'
import { Stamp } from './stamp.js'
import type { SurfaceCache } from './surface-cache.js'
import type { Surface } from './surface.js'

const NOT_FINITE = new RayprobeError('not-finite', 'its matrix is not finite as 32-bit floats')
const NOT_AFFINE = new RayprobeError('argument', 'the last row of its matrix is not 0, 0, 0, 1')
const AFFINE_TOLERANCE = 1e-5

const product = new Matrix4()
const linear = new Matrix3()
const rounded = new Float32Array(MATRIX_SIZE)

/** Writes a matrix to `rounded`, and says whether a collider can have it, or else why not. */
function round({ elements }: Matrix4): true | 'flat' | RayprobeError {
  let offAffine = 0
  for (let column = 0; column < 4; column++) {
    for (let row = 0; row < 3; row++) {
      const value = Math.fround(elements[4 * column + row] as number)
      if (!Number.isFinite(value)) return NOT_FINITE
      rounded[3 * column + row] = value
    }
    offAffine += Math.abs((elements[4 * column + 3] as number) - (column === 3 ? 1 : 0))
  }
  if (linear.fromArray(rounded).determinant() === 0) return 'flat'
  return offAffine <= AFFINE_TOLERANCE || NOT_AFFINE
}

export class TrackedMesh {
  readonly id: number
  readonly mesh: Mesh
  source: Source
  /** Why the mesh, or the first of its instances to be so, is left out. */
  error: RayprobeError | undefined
  /** The last update that found the mesh in the tree. */
  lastSeen = 0
  readonly #stamp = new Stamp()
  /** For each part that is in the world. */
  readonly #surfaces: (Surface | undefined)[] = []
  #matrices = new Float32Array(MATRIX_SIZE)
  #layers = 0

  constructor(id: number, mesh: Mesh) {
    this.id = id
    this.mesh = mesh
    this.source = sourceOf(mesh)
  }

  surfaceOf(part: number): Surface | undefined {
    return this.#surfaces[part]
  }

  /** A part's matrix, without its translation. */
  getLinear(part: number, target: Matrix3): Matrix3 {
    return target.fromArray(this.#matrices, part * MATRIX_SIZE)
  }

  /** Whatever is wrong with the mesh ends up in `error`, and is not thrown. */
  update(cache: SurfaceCache, edits: Edits): void {
    try {
      this.source.read(cache, this.#stamp)
    } catch (error) {
      this.source = sourceOf(this.mesh)
      this.#stamp.reset()
      this.error = this.#describe(error)
      return this.removeFrom(0, edits)
    }
    const layers = this.mesh.layers.mask >>> 0
    this.#stamp.note(layers)
    this.#stamp.noteAll(this.mesh.matrixWorld.elements)
    if (!this.#stamp.finish()) return

    const { count } = this.source
    this.error = undefined
    this.removeFrom(count, edits)
    this.#makeRoom(count)
    for (let part = 0; part < count; part++) this.#place(part, layers, edits)
    this.#layers = layers
  }

  /** Removes the parts from `first` on. */
  removeFrom(first: number, edits: Edits): void {
    for (let part = first; part < this.#surfaces.length; part++) {
      if (this.#surfaces[part]) edits.removed.push({ id: this.id, part })
    }
    this.#surfaces.length = first
  }

  #makeRoom(count: number): void {
    if (count * MATRIX_SIZE <= this.#matrices.length) return
    const grown = new Float32Array(Math.max(count * MATRIX_SIZE, 2 * this.#matrices.length))
    grown.set(this.#matrices)
    this.#matrices = grown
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
    const hasMoved = this.#storeMatrix(part)
    if (!before) {
      edits.added.push({ id, part, shape, layers, matrix: rounded.slice() })
      return
    }
    if (surface !== before) edits.newShapes.push({ id, part, shape })
    if (layers !== this.#layers) edits.newLayers.push({ id, part, layers })
    if (hasMoved) edits.move(id, part, rounded)
  }

  /** The surface of a part that belongs in the world, whose matrix is then in `rounded`. */
  #prepare(part: number): Surface | undefined {
    const surface = this.source.surfaceOf(part)
    if (!surface?.shape) {
      const blamed = this.source.partName === 'batchId' ? part : undefined
      if (surface?.error) this.error ??= this.#describe(surface.error, blamed)
      return undefined
    }
    const { matrices } = this.source
    const { matrixWorld } = this.mesh
    const verdict = round(
      matrices ? product.fromArray(matrices, 16 * part).premultiply(matrixWorld) : matrixWorld
    )
    if (verdict === true) return surface
    if (verdict !== 'flat') this.error ??= this.#describe(verdict, matrices && part)
    return undefined
  }

  /** Keeps `rounded` as a part's matrix, and says whether that changed it. */
  #storeMatrix(part: number): boolean {
    let hasChanged = false
    for (let i = 0, at = part * MATRIX_SIZE; i < MATRIX_SIZE; i++, at++) {
      hasChanged ||= this.#matrices[at] !== rounded[i]
      this.#matrices[at] = rounded[i] as number
    }
    return hasChanged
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
