// Finds the bytes of a glTF file's buffer views, and has meshoptimizer unpack those that need it.
import type { Fields } from './fields.js'
import type { GltfFile } from './file.js'
import { LimitError } from './limits.js'

const MESHOPT = ['EXT_meshopt_compression', 'KHR_meshopt_compression']

/** The decoder only asserts these rules of the extension's. */
function isValidLayout(mode: string, filter: string, stride: number, count: number): boolean {
  if (mode === 'TRIANGLES' || mode === 'INDICES') {
    const isWhole = mode === 'INDICES' || count % 3 === 0
    return filter === 'NONE' && (stride === 2 || stride === 4) && isWhole
  }
  if (mode !== 'ATTRIBUTES' || stride === 0 || stride > 256 || stride % 4 !== 0) return false
  if (filter === 'OCTAHEDRAL') return stride <= 8
  return filter === 'QUATERNION' ? stride === 8 : filter === 'NONE' || filter === 'EXPONENTIAL'
}

async function unpack(file: GltfFile, stream: Fields): Promise<Uint8Array> {
  const [count, stride] = [stream.size('count'), stream.size('byteStride')]
  const [mode, filter] = [stream.string('mode'), stream.string('filter') || 'NONE']
  const packed = file.range(stream)
  if (!isValidLayout(mode, filter, stride, count)) {
    stream.fail("meshopt's mode, filter, stride and count do not agree")
  }
  // An index or a triangle takes a byte at least; 256 bytes of attributes take two bits.
  const mostInByte = mode === 'ATTRIBUTES' ? 1024 / stride : mode === 'INDICES' ? 1 : 3
  if (Math.floor(count / mostInByte) > packed.length) {
    stream.fail('it claims more than its meshopt data can hold')
  }
  file.countData(count * stride)

  const { MeshoptDecoder } = await import('meshoptimizer/decoder')
  await MeshoptDecoder.ready
  const unpacked = new Uint8Array(count * stride)
  try {
    MeshoptDecoder.decodeGltfBuffer(unpacked, count, stride, packed, mode, filter)
  } catch {
    stream.fail('its meshopt data is broken')
  }
  return unpacked
}

export class Views {
  readonly #file: GltfFile
  readonly #found = new Map<number, Uint8Array>()

  constructor(file: GltfFile) {
    this.#file = file
  }

  /** The view that an object names. Its stride is 0 if it gives none. */
  async open(from: Fields): Promise<{ bytes: Uint8Array; stride: number }> {
    const view = from.follow('bufferView', 'bufferView')
    const stride = view.size('byteStride', 0)
    if (stride > 4096) view.fail('"byteStride" is too large')
    const bytes = this.#found.get(view.index) ?? (await this.#read(view))
    this.#found.set(view.index, bytes)
    return { bytes, stride }
  }

  /** A file that does not require its compression holds both forms. */
  async #read(view: Fields): Promise<Uint8Array> {
    const name = MESHOPT.find((name) => view.extension(name))
    if (!name) return this.#file.range(view)
    try {
      return await unpack(this.#file, view.extension(name) as Fields)
    } catch (error) {
      if (error instanceof LimitError || this.#file.requires(name)) throw error
      try {
        return this.#file.range(view)
      } catch {
        throw error
      }
    }
  }
}
