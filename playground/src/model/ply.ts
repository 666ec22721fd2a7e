// Reads PLY, ASCII or binary of either byte order, as one part.
import { addPolygon, ONLY_POINTS, type Part, partsOfSoups, type Soup } from './part.js'

const TYPES = {
  char: 'Int8', uchar: 'Uint8', short: 'Int16', ushort: 'Uint16', int: 'Int32', uint: 'Uint32',
  float: 'Float32', double: 'Float64'
} as const
const BYTES = {
  Int8: 1, Uint8: 1, Int16: 2, Uint16: 2, Int32: 4, Uint32: 4, Float32: 4, Float64: 8
}
const CUT_SHORT = 'it is cut short of what its header promises'

type Type = (typeof TYPES)[keyof typeof TYPES]
/** Takes the next number from the file's body. */
type Read = (type: Type) => number

interface Element {
  name: string
  count: number
  /** A list has a `countType`. */
  properties: { name: string; type: Type; countType?: Type }[]
}

function typeOf(word = ''): Type {
  const found = Object.entries(TYPES).find((names) => names.some((n) => n.toLowerCase() === word))
  if (!found) throw new Error(`its header has the unknown type "${word.slice(0, 20)}"`)
  return found[1]
}

function readElements(header: string): Element[] {
  const elements: Element[] = []
  for (const line of header.split(/[\r\n]+/)) {
    const [keyword, first = '', ...rest] = line.trim().split(/\s+/)
    if (keyword === 'element') {
      if (!/^\d+$/.test(rest[0] ?? '')) throw new Error('its header has an element with no count')
      elements.push({ name: first, count: Number(rest[0]), properties: [] })
    } else if (keyword === 'property') {
      const types =
        first === 'list'
          ? { countType: typeOf(rest[0]), type: typeOf(rest[1]) }
          : { type: typeOf(first) }
      elements.at(-1)?.properties.push({ name: rest.at(-1) ?? '', ...types })
    }
  }
  return elements.filter(({ properties }) => properties.length > 0)
}

function makeReader(header: string, body: ArrayBuffer): Read {
  const format = /^\s*format\s+(ascii|binary_little_endian|binary_big_endian)\b/m.exec(header)?.[1]
  if (!format) throw new Error('its header has no known format')
  if (format === 'ascii') {
    const words = new TextDecoder().decode(body).matchAll(/\S+/g)
    return () => {
      const { done, value } = words.next()
      if (done) throw new Error(CUT_SHORT)
      return Number(value[0])
    }
  }
  const view = new DataView(body)
  let end = 0
  return (type) => {
    end += BYTES[type]
    if (end > view.byteLength) throw new Error(CUT_SHORT)
    return view[`get${type}`](end - BYTES[type], format === 'binary_little_endian')
  }
}

function readRow({ properties }: Element, read: Read): Map<string, number[]> {
  const row = new Map<string, number[]>()
  for (const { name, type, countType } of properties) {
    const values: number[] = []
    for (let left = countType ? read(countType) : 1; left > 0; left--) values.push(read(type))
    row.set(name, values)
  }
  return row
}

export function readPly(data: ArrayBuffer): Part[] {
  const start = new TextDecoder('latin1').decode(data.slice(0, 1 << 16))
  if (!/^(\xef\xbb\xbf)?ply\s/.test(start)) {
    throw new Error('it is not PLY, as it does not start with "ply"')
  }
  // A binary body may start with a line feed, so the first line tells how lines end.
  const ending = /^\S*\r\n/.test(start) ? '\r?\n' : '[\r\n]'
  const header = new RegExp(`^[^]*?[\r\n]end_header *${ending}`).exec(start)?.[0]
  if (!header) throw new Error('it is cut short, within its header')

  const read = makeReader(header, data.slice(header.length))
  const vertices: number[] = []
  const colors: number[] = []
  const faces: number[][] = []
  for (const element of readElements(header)) {
    const red = element.properties.find(({ name }) => name === 'red')
    const white = red?.type.startsWith('Float') ? 1 : red?.type === 'Uint16' ? 65535 : 255
    for (let i = 0; i < element.count; i++) {
      const row = readRow(element, read)
      const get = (name: string): number => row.get(name)?.[0] ?? NaN
      if (element.name === 'vertex') {
        vertices.push(get('x'), get('y'), get('z'))
        if (red) colors.push(get('red') / white, get('green') / white, get('blue') / white)
      } else if (element.name === 'face') {
        faces.push(row.get('vertex_indices') ?? row.get('vertex_index') ?? [])
      }
    }
  }
  if (faces.length === 0 && vertices.length > 0) throw new Error(ONLY_POINTS)

  const soup: Soup = { name: '', corners: [], colors: [] }
  faces.forEach((face, i) => {
    if (face.some((index) => !Number.isInteger(index) || vertices[3 * index] === undefined)) {
      throw new Error(`face ${i} has a vertex that does not exist`)
    }
    addPolygon(soup, face, vertices, colors)
  })
  return partsOfSoups([soup])
}
