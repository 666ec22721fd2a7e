// Reads OBJ, STL and PLY through three.js's loaders, which check little and split faces as fans.
import * as THREE from 'three'
import { OBJLoader } from 'three/addons/loaders/OBJLoader.js'
import { PLYLoader } from 'three/addons/loaders/PLYLoader.js'
import { STLLoader } from 'three/addons/loaders/STLLoader.js'
import { NO_SUCH_VERTEX, NOT_FINITE, ONLY_POINTS, type Part, partsOf } from './part.js'
import { triangulate } from './polygon.js'

const STL_HEADER_BYTES = 84
const STL_FACET_BYTES = 50
const CUT_SHORT = 'it is cut short of what its header promises'

/** UTF-8, or UTF-16 with a byte order mark, as some Windows programs save it. Lines end in \n. */
function decodeText(data: ArrayBuffer): string {
  const [first, second] = new Uint8Array(data)
  const isMarked = (first === 0xff && second === 0xfe) || (first === 0xfe && second === 0xff)
  const encoding = isMarked ? `utf-16${first === 0xff ? 'le' : 'be'}` : 'utf-8'
  return new TextDecoder(encoding).decode(data).replace(/\r\n?/g, '\n')
}

/** Moves the first vertex to the origin, as the loaders' floats would crush a model far from it. */
function recenter(text: string, keyword: RegExp): { text: string; origin?: THREE.Vector3 } {
  let origin: THREE.Vector3 | undefined
  const pattern = new RegExp(`(${keyword.source})\\s+(\\S+)\\s+(\\S+)\\s+(\\S+)`, 'gm')
  const moved = text.replace(pattern, (_, start: string, x: string, y: string, z: string) => {
    const vertex = new THREE.Vector3(Number(x), Number(y), Number(z))
    if (!Number.isFinite(vertex.manhattanLength())) throw new Error(NOT_FINITE)
    vertex.sub((origin ??= vertex.clone()))
    return `${start} ${vertex.x} ${vertex.y} ${vertex.z}`
  })
  return { text: moved, origin }
}

export function readObj(data: ArrayBuffer): Part[] {
  // One line or point in an object would make the loader take its faces for lines or points too.
  const plain = decodeText(data).replaceAll('\\\n', ' ')
    .replace(/(^|[ \t])#.*|^[ \t]*[lp][ \t].*/gm, '')
  const { text, origin } = recenter(plain, /^[ \t]*v/)
  if (!origin) throw new Error('it is not an OBJ model, as it has no vertices')
  const faceLines = text.matchAll(/^[^\S\n]*f(.*)/gm)
  const sizes = Array.from(faceLines, ([, words]) => words?.match(/\S+/g)?.length ?? 0)
  if (sizes.length === 0) throw new Error(ONLY_POINTS)
  if (sizes.some((size) => size < 3)) throw new Error('a face has fewer than three vertices')

  let faceCount = 0
  const meshes = new OBJLoader().parse(text).children as THREE.Mesh[]
  return partsOf(meshes.map(({ name, geometry }) => {
    const { array, count } = geometry.getAttribute('position')
    if (array.some(Number.isNaN)) throw new Error(NO_SUCH_VERTEX)
    const corners: number[] = []
    for (let first = 0; first < count; ) {
      // A face's outline is the first triangle of its fan, and the last corner of each other one.
      const length = sizes[faceCount++] as number
      const face = Array.from({ length }, (_, i) => first + (i < 2 ? i : 3 * i - 4))
      for (const corner of triangulate(face, array)) corners.push(corner)
      first += 3 * (length - 2)
    }
    return { name, geometry, corners }
  }), origin)
}

function readBinaryStl(data: ArrayBuffer): Part[] {
  if (data.byteLength < STL_HEADER_BYTES) throw new Error('it is too short to be an STL model')
  const count = new DataView(data).getUint32(STL_HEADER_BYTES - 4, true)
  const room = Math.floor((data.byteLength - STL_HEADER_BYTES) / STL_FACET_BYTES)
  if (count > room) {
    throw new Error(`it is cut short or is not STL: it has ${room} of its ${count} triangles`)
  }
  const geometry = new STLLoader().parse(data.slice(0, STL_HEADER_BYTES + STL_FACET_BYTES * count))
  return partsOf([{ name: '', geometry, corners: [...Array(3 * count).keys()] }])
}

export function readStl(data: ArrayBuffer): Part[] {
  // A binary header may start with "solid" too, but its count of triangles has a zero byte.
  const start = decodeText(data.slice(0, STL_HEADER_BYTES))
  if (!/^\s*solid/i.test(start) || start.includes('\0')) return readBinaryStl(data)

  const whole = decodeText(data).trim()
  const names = [...whole.matchAll(/^[ \t]*solid(.*)/gim)].map(([, name]) => name?.trim())
  // The loader knows its keywords in lower case only, and would find them in names too.
  const plain = whole.toLowerCase().replace(/^[ \t]*((?:end)?solid).*/gm, '$1')
  if (plain.lastIndexOf('endsolid') < plain.lastIndexOf('facet')) {
    throw new Error('it is cut short, before its "endsolid"')
  }
  const { text, origin } = recenter(plain, /vertex/)
  const { buffer } = new TextEncoder().encode(text.padEnd(STL_HEADER_BYTES))
  const geometry = new STLLoader().parse(buffer)
  return partsOf(geometry.groups.map(({ start, count }, i) => {
    if (count % 3 !== 0) throw new Error('a facet is no triangle')
    const corners = Array.from({ length: count }, (_, corner) => start + corner)
    return { name: names[i] ?? '', geometry, corners }
  }), origin)
}

export function readPly(file: ArrayBuffer): Part[] {
  const start = new TextDecoder('latin1').decode(file.slice(0, 1 << 16))
  const mark = /^(\xef\xbb\xbf|)ply\s/.exec(start)?.[1]
  if (mark === undefined) throw new Error('it is not PLY, as it does not start with "ply"')
  const header = /^[^]*?[\r\n]end_header[\r\n]/.exec(start)?.[0]
  if (!header) throw new Error('it is cut short, within its header')
  const elements = [...header.matchAll(/^\s*element\s+(\S+)\s+(\d+)/gm)]
  const counts = new Map(elements.map(([, name, count]) => [name, Number(count)]))
  if (Math.max(...counts.values()) > file.byteLength) throw new Error(CUT_SHORT)
  if (counts.get('vertex') && !counts.get('face')) throw new Error(ONLY_POINTS)

  const faces: number[][] = []
  // vite.config.js gives the loader this hook.
  const loader = Object.assign(new PLYLoader(), { onFace: (face: number[]) => faces.push(face) })
  let geometry: THREE.BufferGeometry
  try {
    geometry = loader.parse(file.slice(mark.length))
  } catch (error) {
    throw new Error(error instanceof RangeError ? CUT_SHORT : 'its header is damaged')
  }
  const { array, count } = geometry.getAttribute('position')
  if (faces.length < (counts.get('face') ?? 0)) throw new Error(CUT_SHORT)
  if (!faces.every((face) => face?.every((at) => Number.isInteger(at) && at >= 0 && at < count))) {
    throw new Error(NO_SUCH_VERTEX)
  }
  const corners = faces.flatMap((face) => triangulate(face, array))
  return partsOf([{ name: '', geometry, corners }])
}
