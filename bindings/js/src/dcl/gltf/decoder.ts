// Has glTF-Transform decode accessors and primitives. Each goes to it as a small, checked document
// of its own, so that what a scene does not use, such as a texture, can be missing or broken.
import {
  Accessor, type Document, type GLTF, type JSONDocument, Logger, NodeIO, type Primitive
} from '@gltf-transform/core'
import { numbersOf, TRIANGLES } from '../../gltf/values.js'
import type { Fields } from './fields.js'
import type { GltfFile } from './file.js'
import { Views } from './views.js'

export const DRACO = 'KHR_draco_mesh_compression'
const [UNSIGNED_INT, FLOAT] = [5125, 5126] as const
const COMPONENT_SIZES = new Map([[5120, 1], [5121, 1], [5122, 2], [5123, 2], [5125, 4], [5126, 4]])
// An accessor with no view costs its file nothing, so its count may pass the size of all the data
// by only this much.
const FREE_ZEROS = 1 << 16

const quietIO = (): NodeIO => new NodeIO().setLogger(new Logger(Logger.Verbosity.SILENT))
const plainIO = quietIO()
let dracoIO: Promise<NodeIO> | undefined

async function startDraco(): Promise<NodeIO> {
  const { KHRDracoMeshCompression } = await import('@gltf-transform/extensions')
  const { default: draco } = await import('draco3dgltf')
  return quietIO()
    .registerExtensions([KHRDracoMeshCompression])
    .registerDependencies({ 'draco3d.decoder': await draco.createDecoderModule() })
}

function componentSize(from: Fields): number {
  const type = from.size('componentType')
  return COMPONENT_SIZES.get(type) ?? from.fail(`unknown componentType ${type}`)
}

/** The accessor that a field names, less its data. */
function describe(from: Fields, key: string, type: GLTF.AccessorType): [Fields, GLTF.IAccessor] {
  const accessor = from.follow(key, 'accessor')
  if (accessor.json.type !== type) accessor.fail(`its type must be ${type}, to serve as ${key}`)
  componentSize(accessor)
  const componentType = accessor.size('componentType') as GLTF.AccessorComponentType
  const normalized = accessor.json.normalized === true && componentType < UNSIGNED_INT
  return [accessor, { type, componentType, normalized, count: accessor.size('count') }]
}

/** The document that is put together for glTF-Transform. */
class Extract {
  readonly #accessors: GLTF.IAccessor[] = []
  readonly #views: GLTF.IBufferView[] = []
  readonly #resources: JSONDocument['resources'] = {}

  addView(bytes: Uint8Array, byteStride?: number): number {
    const index = this.#views.length
    this.#resources[index] = bytes as Uint8Array<ArrayBuffer>
    return this.#views.push({ buffer: index, byteLength: bytes.length, byteStride }) - 1
  }

  addAccessor(accessor: GLTF.IAccessor): number {
    return this.#accessors.push(accessor) - 1
  }

  read(io: NodeIO, more: Partial<GLTF.IGLTF> = {}): Promise<Document> {
    const buffers = this.#views.map(({ byteLength }, i) => ({ byteLength, uri: String(i) }))
    const lists = { accessors: this.#accessors, bufferViews: this.#views, buffers }
    const json = { asset: { version: '2.0' }, ...lists, ...more }
    return io.readJSON({ json, resources: this.#resources })
  }

  async readPrimitive(io: NodeIO, primitive: GLTF.IMeshPrimitive): Promise<Primitive> {
    const extensionsUsed = Object.keys(primitive.extensions ?? {})
    const document = await this.read(io, { extensionsUsed, meshes: [{ primitives: [primitive] }] })
    return document.getRoot().listMeshes()[0]?.listPrimitives()[0] as Primitive
  }
}

export class Decoder {
  readonly #file: GltfFile
  readonly #views: Views
  readonly #decoded = new Map<number, Float32Array>()

  constructor(file: GltfFile) {
    this.#file = file
    this.#views = new Views(file)
  }

  /** The numbers of the accessor that a field names. They are shared, and must not be changed. */
  async numbers(from: Fields, key: string, type: GLTF.AccessorType): Promise<Float32Array> {
    const [{ index }] = describe(from, key, type)
    let numbers = this.#decoded.get(index)
    if (!numbers) {
      const extract = new Extract()
      await this.#add(extract, from, key, type)
      numbers = numbersOf((await extract.read(plainIO)).getRoot().listAccessors()[0] as Accessor)
      this.#decoded.set(index, numbers)
    }
    return numbers
  }

  /** A primitive's positions and indices, as they are stored without Draco. */
  async primitive(primitive: Fields, mode: number): Promise<Primitive> {
    const extract = new Extract()
    const POSITION = await this.#add(extract, primitive.child('attributes'), 'POSITION', 'VEC3')
    const def: GLTF.IMeshPrimitive = {
      attributes: { POSITION },
      mode: mode as GLTF.MeshPrimitiveMode
    }
    if (primitive.has('indices')) {
      def.indices = await this.#add(extract, primitive, 'indices', 'SCALAR')
    }
    const decoded = await extract.readPrimitive(plainIO, def)
    if (decoded.getIndices()?.getComponentType() !== FLOAT) return decoded
    return primitive.fail("a primitive's indices must be integers")
  }

  /** The same from its Draco extension, which gives a strip back as a list. */
  async dracoPrimitive(primitive: Fields, draco: Fields): Promise<Primitive> {
    const extract = new Extract()
    const id = draco.child('attributes').size('POSITION')
    const bufferView = extract.addView((await this.#views.open(draco)).bytes)
    const [, positions] = describe(primitive.child('attributes'), 'POSITION', 'VEC3')
    const def: GLTF.IMeshPrimitive = {
      attributes: { POSITION: extract.addAccessor(positions) },
      indices: extract.addAccessor({ type: 'SCALAR', componentType: UNSIGNED_INT, count: 0 }),
      mode: TRIANGLES as GLTF.MeshPrimitiveMode,
      extensions: { [DRACO]: { bufferView, attributes: { POSITION: id } } }
    }
    const io = await (dracoIO ??= startDraco())
    return extract.readPrimitive(io, def).catch((error: unknown) => {
      // A decoder that has aborted may be in any state.
      dracoIO = undefined
      return primitive.fail(`its Draco data is broken: ${(error as Error).message}`)
    })
  }

  async #add(
    extract: Extract,
    from: Fields,
    key: string,
    type: GLTF.AccessorType
  ): Promise<number> {
    const [accessor, def] = describe(from, key, type)
    const size = componentSize(accessor) * Accessor.getElementSize(type)
    if (accessor.has('bufferView')) {
      def.bufferView = extract.addView(...(await this.#locate(accessor, def.count, size, true)))
    }
    if (accessor.has('sparse')) {
      def.sparse = await this.#addSparse(extract, accessor.child('sparse'), def.count, size)
    }
    if (!accessor.has('bufferView') && def.count > this.#file.dataBytes + FREE_ZEROS) {
      accessor.fail(`it claims ${def.count} elements, but has no bufferView`)
    }
    return extract.addAccessor(def)
  }

  async #addSparse(
    extract: Extract,
    sparse: Fields,
    limit: number,
    size: number
  ): Promise<GLTF.IAccessorSparse> {
    const [count, indices] = [sparse.size('count'), sparse.child('indices')]
    const indexSize = componentSize(indices)
    const componentType = indices.size('componentType') as GLTF.AccessorComponentType
    if (componentType === FLOAT) sparse.fail('its sparse indices must be integers')
    const [places] = await this.#locate(indices, count, indexSize, false)
    const [values] = await this.#locate(sparse.child('values'), count, size, false)
    this.#file.totals.add('bytes', places.length)
    const reader = Buffer.from(places.buffer, places.byteOffset, places.length)
    for (let i = 0, least = 0; i < count; i++) {
      const index = reader.readUIntLE(i * indexSize, indexSize)
      if (index < least || index >= limit) {
        sparse.fail('its sparse indices must rise, and stay below its count')
      }
      least = index + 1
    }
    return {
      count,
      indices: { bufferView: extract.addView(places), componentType },
      values: { bufferView: extract.addView(values) }
    }
  }

  /** The bytes of `count` elements at an object's bufferView and byteOffset, and their stride. */
  async #locate(
    from: Fields,
    count: number,
    size: number,
    mayBeStrided: boolean
  ): Promise<[Uint8Array, number]> {
    const offset = from.size('byteOffset', 0)
    const { bytes, stride } = await this.#views.open(from)
    const step = (mayBeStrided && stride) || size
    if (step < size) from.fail('its elements are larger than their byteStride')
    const end = offset + (count > 0 ? (count - 1) * step + size : 0)
    if (end > bytes.length) from.fail(`it claims ${count} elements, more than its bufferView holds`)
    return [bytes.subarray(offset, end), step]
  }
}
