// Opens a glTF or GLB file of a scene, and finds its buffers as they are needed.
import { readFile, type SceneFiles } from '../folder/files.js'
import { decodeText, parseJson } from '../folder/json.js'
import { Fields } from './fields.js'
import { Totals } from './limits.js'
import { readUri } from './uri.js'

const [GLB_HEADER_SIZE, CHUNK_HEADER_SIZE] = [12, 8]
const KNOWN = [
  'KHR_mesh_quantization', 'KHR_draco_mesh_compression', 'EXT_meshopt_compression',
  'KHR_meshopt_compression', 'EXT_mesh_gpu_instancing', 'KHR_node_visibility'
]
const FOR_LOOKS = /material|texture|light|technique|xmp/

const isUnknown = (name: unknown): boolean =>
  typeof name === 'string' && !KNOWN.includes(name) && !FOR_LOOKS.test(name)

/**
 * glTF-Transform's own reader of GLB refuses a file whose textures lie beside it, and trusts the
 * sizes of its chunks.
 */
function splitGlb(file: Buffer): { json: Buffer; binary?: Buffer } {
  if (file.length < GLB_HEADER_SIZE) throw new Error('the file ends inside the GLB header')
  const [version, size] = [file.readUInt32LE(4), file.readUInt32LE(8)]
  if (version !== 2) throw new Error(`GLB version ${version}; only version 2 can be read`)
  if (size > file.length) {
    throw new Error(`the header claims ${size} bytes, but the file holds ${file.length}`)
  }
  const chunks = new Map<string, Buffer>()
  for (let at = GLB_HEADER_SIZE; at + CHUNK_HEADER_SIZE <= size; ) {
    const [length, type] = [file.readUInt32LE(at), file.toString('latin1', at + 4, at + 8)]
    at += CHUNK_HEADER_SIZE
    if (length > size - at) {
      throw new Error(`a chunk claims ${length} bytes, but only ${size - at} follow`)
    }
    if (!chunks.has(type)) chunks.set(type, file.subarray(at, at + length))
    at += length
  }
  const json = chunks.get('JSON')
  if (!json) throw new Error('the GLB file has no JSON chunk')
  // The padding should be spaces, but some exporters write zeros.
  let end = json.length
  while (json[end - 1] === 0) end--
  return { json: json.subarray(0, end), binary: chunks.get('BIN\0') }
}

function checkVersion(asset: Fields): void {
  const [version, least] = [asset.string('version'), asset.string('minVersion')]
  if (!version) asset.fail('not glTF 2: it has no asset.version')
  if (!/^2(\.|$)/.test(version)) asset.fail(`glTF version ${version}; only version 2 can be read`)
  if (parseFloat(least) > 2) asset.fail(`its minVersion is ${least}; only glTF 2.0 can be read`)
}

export class GltfFile {
  readonly root: Fields
  readonly totals = new Totals()
  readonly warn: (cause: string) => void
  /** The size of all that has been read from files, or unpacked from them. */
  dataBytes = 0
  readonly #files: SceneFiles
  readonly #path: string
  readonly #binary: Buffer | undefined
  readonly #buffers = new Map<number, Uint8Array>()

  constructor(files: SceneFiles, path: string, warn: (cause: string) => void) {
    this.warn = warn
    this.#files = files
    this.#path = path
    const bytes = readFile(path)
    this.countData(bytes.length)
    if (bytes.length === 0) throw new Error('the file is empty')
    const isBinary = bytes.toString('latin1', 0, 4) === 'glTF'
    const { json, binary } = isBinary ? splitGlb(bytes) : { json: bytes }
    const text = decodeText(json, warn)
    if (!/^\s*\{/.test(text)) throw new Error('not a glTF or GLB model')
    this.#binary = binary
    this.root = new Fields(parseJson(text))
    checkVersion(this.root.child('asset'))
    for (const list of ['scenes', 'nodes']) this.root.array(list)
    for (const name of this.root.list('extensionsRequired').filter(isUnknown)) {
      warn(`the required extension ${name} is unknown`)
    }
  }

  requires(extension: string): boolean {
    return this.root.list('extensionsRequired').includes(extension)
  }

  /** Refuses geometry that carries an unknown extension which the file requires. */
  checkExtensions(geometry: Fields): void {
    for (const name of Object.keys(geometry.child('extensions').json)) {
      if (!isUnknown(name) || !this.requires(name)) continue
      geometry.fail(`the geometry requires the unknown extension ${name}`)
    }
  }

  countData(size: number): void {
    this.totals.add('bytes', size)
    this.dataBytes += size
  }

  /** The bytes that an object names by buffer, byteOffset and byteLength. */
  range(from: Fields): Uint8Array {
    const offset = from.size('byteOffset', 0)
    const end = offset + from.size('byteLength')
    const buffer = from.follow('buffer', 'buffer')
    const whole = this.#buffers.get(buffer.index) ?? this.#load(buffer)
    if (end <= whole.length) return whole.subarray(offset, end)
    return from.fail(`it ends at byte ${end}, but buffer ${buffer.index} holds ${whole.length}`)
  }

  #load(buffer: Fields): Uint8Array {
    const [size, uri] = [buffer.size('byteLength'), buffer.string('uri')]
    let bytes = buffer.index === 0 ? this.#binary : undefined
    try {
      if (uri) bytes = readUri(uri, (name) => this.#files.find(name, this.#path))
    } catch (error) {
      buffer.fail((error as Error).message)
    }
    if (!bytes) return buffer.fail('it has no "uri" and no binary chunk')
    if (uri) this.countData(bytes.length)
    if (size > bytes.length) buffer.fail(`it claims ${size} bytes, but holds ${bytes.length}`)
    this.#buffers.set(buffer.index, bytes.subarray(0, size))
    return bytes.subarray(0, size)
  }
}
