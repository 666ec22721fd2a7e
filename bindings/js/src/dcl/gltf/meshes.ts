// Turns each glTF mesh into one list of triangles, with its morph targets at their own weights.
import type { Accessor, Primitive } from '@gltf-transform/core'
import { cornersOf, countTriangles, FAN, numbersOf, TRIANGLES } from '../../gltf/values.js'
import { type Decoder, DRACO } from './decoder.js'
import type { Fields } from './fields.js'
import type { GltfFile } from './file.js'
import { checkLimit, LimitError } from './limits.js'
import type { SceneMesh } from './model.js'

/** All that a mesh's geometry is read from, so that meshes which share it are read once. */
function keyOf(mesh: Fields, primitives: Fields[]): string {
  const sources = primitives.map((primitive) => {
    const { mode, indices, targets } = primitive.json
    const { POSITION } = primitive.child('attributes').json
    return [mode, indices, targets, POSITION, primitive.extension(DRACO)?.json]
  })
  return JSON.stringify([mesh.json.weights, sources])
}

/** What a primitive claims, so that too many are refused before any is read. */
function declaredTriangles(primitive: Fields): number {
  const [mode, attributes] = [primitive.size('mode', TRIANGLES), primitive.child('attributes')]
  if (mode < TRIANGLES || !attributes.has('POSITION')) return 0
  const corners = primitive.has('indices')
    ? primitive.follow('indices', 'accessor')
    : attributes.follow('POSITION', 'accessor')
  return countTriangles(mode, corners.size('count'))
}

/** Keeps only the vertices in use, since primitives may share one long list of them. */
function compact(mesh: Fields, positions: Float32Array, corners: Uint32Array): SceneMesh {
  const count = positions.length / 3
  const places = new Int32Array(count).fill(-1)
  const vertices = new Float32Array(3 * Math.min(count, corners.length))
  let used = 0
  const indices = corners.map((corner) => {
    const place = places[corner]
    if (place === undefined) {
      mesh.fail(`vertex index ${corner}, but the primitive has only ${count} vertices`)
    }
    if (place >= 0) return place
    for (let axis = 0; axis < 3; axis++) {
      const value = (vertices[3 * used + axis] = positions[3 * corner + axis] as number)
      if (!Number.isFinite(value)) mesh.fail(`vertex ${corner} has a coordinate that is not finite`)
    }
    return (places[corner] = used++)
  })
  return { vertices: vertices.subarray(0, 3 * used), indices }
}

function join(pieces: SceneMesh[]): SceneMesh {
  const total = (name: keyof SceneMesh): number =>
    pieces.reduce((sum, piece) => sum + piece[name].length, 0)
  const vertices = new Float32Array(total('vertices'))
  const indices = new Uint32Array(total('indices'))
  let [numbers, corners] = [0, 0]
  for (const piece of pieces) {
    vertices.set(piece.vertices, numbers)
    for (const index of piece.indices) indices[corners++] = numbers / 3 + index
    numbers += piece.vertices.length
  }
  return { vertices, indices }
}

export class Meshes {
  readonly #file: GltfFile
  readonly #decoder: Decoder
  readonly #wanted: { primitives: Fields[]; mesh: Fields; triangles: number }[] = []
  readonly #byIndex = new Map<number, number>()
  readonly #byKey = new Map<string, number>()

  constructor(file: GltfFile, decoder: Decoder) {
    this.#file = file
    this.#decoder = decoder
  }

  /** Counts `copies` of a mesh against the limits, and returns its place in what `read` gives. */
  place(mesh: Fields, copies: number): number {
    const number = this.#byIndex.get(mesh.index) ?? this.#add(mesh)
    this.#file.totals.add('placed triangles', copies * (this.#wanted[number]?.triangles ?? 0))
    return number
  }

  async read(): Promise<SceneMesh[]> {
    const meshes: SceneMesh[] = []
    let triangles = 0
    for (const { mesh, primitives } of this.#wanted) {
      const pieces: SceneMesh[] = []
      for (const primitive of primitives) {
        const piece = await this.#readPrimitive(mesh, primitive)
        if (piece) pieces.push(piece)
        // Draco data need not hold what its accessors declare.
        checkLimit('triangles', (triangles += (piece?.indices.length ?? 0) / 3))
      }
      meshes.push(join(pieces))
    }
    return meshes
  }

  #add(mesh: Fields): number {
    const primitives = mesh.array('primitives').map((primitive) => mesh.wrap(primitive))
    for (const geometry of [mesh, ...primitives]) this.#file.checkExtensions(geometry)
    const key = keyOf(mesh, primitives)
    const number = this.#byKey.get(key) ?? this.#wanted.length
    if (number === this.#wanted.length) {
      const triangles = primitives.reduce((sum, each) => sum + declaredTriangles(each), 0)
      this.#file.totals.add('triangles', triangles)
      this.#wanted.push({ mesh, primitives, triangles })
    }
    this.#byKey.set(key, number)
    this.#byIndex.set(mesh.index, number)
    return number
  }

  async #readPrimitive(mesh: Fields, primitive: Fields): Promise<SceneMesh | undefined> {
    const [mode, attributes] = [primitive.size('mode', TRIANGLES), primitive.child('attributes')]
    if (!attributes.isObject) mesh.fail('a primitive has no "attributes"')
    if (mode > FAN) mesh.fail(`unknown primitive mode ${mode}`)
    if (mode < TRIANGLES) return undefined
    if (!attributes.has('POSITION')) {
      this.#file.warn(mesh.describe('skipped a primitive that has no POSITION'))
      return undefined
    }
    const decoded = await this.#decode(primitive, mode)
    const positions = decoded.getAttribute('POSITION') as Accessor
    const count = (decoded.getIndices() ?? positions).getCount()
    if (decoded.getMode() === TRIANGLES && count % 3 !== 0) {
      mesh.fail(`${count} corners do not make whole triangles`)
    }
    const [vertices, corners] = [numbersOf(positions), cornersOf(decoded)]
    if (corners.length === 0) return undefined
    await this.#morph(mesh, primitive, vertices)
    return compact(mesh, vertices, corners)
  }

  /** A file that does not require Draco holds both forms. */
  async #decode(primitive: Fields, mode: number): Promise<Primitive> {
    const draco = primitive.extension(DRACO)
    const positions = primitive.child('attributes').follow('POSITION', 'accessor')
    try {
      if (draco) return await this.#decoder.dracoPrimitive(primitive, draco)
    } catch (error) {
      const hasBoth = !this.#file.requires(DRACO) && positions.has('bufferView')
      if (error instanceof LimitError || !hasBoth) throw error
    }
    if (!positions.has('bufferView') && !positions.has('sparse')) {
      const cause = "a primitive's positions have no data, so they are all zero"
      this.#file.warn(primitive.describe(cause))
    }
    return this.#decoder.primitive(primitive, mode)
  }

  /** A node's own weights play no part, as when Decentraland's clients make colliders. */
  async #morph(mesh: Fields, primitive: Fields, vertices: Float32Array): Promise<void> {
    for (const [t, value] of primitive.list('targets').entries()) {
      const [target, weight] = [primitive.wrap(value), mesh.list('weights')[t]]
      if (typeof weight !== 'number' || weight === 0 || !target.has('POSITION')) continue
      const offsets = await this.#decoder.numbers(target, 'POSITION', 'VEC3')
      if (offsets.length !== vertices.length) mesh.fail(`morph target ${t} has the wrong count`)
      this.#file.totals.add('bytes', vertices.byteLength)
      offsets.forEach((offset, i) => (vertices[i] = (vertices[i] as number) + offset * weight))
    }
  }
}
