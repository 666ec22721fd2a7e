// Reads STL, binary or ASCII. Each solid is a part.
import { decodeText, type Part, partsOfSoups, readVertex, type Soup } from './part.js'

const HEADER_BYTES = 84
const FACET_BYTES = 50

function readBinary(view: DataView): Soup[] {
  if (view.byteLength < HEADER_BYTES) throw new Error('it is too short to be an STL model')
  const count = view.getUint32(80, true)
  const room = Math.floor((view.byteLength - HEADER_BYTES) / FACET_BYTES)
  if (count > room) {
    throw new Error(`it is cut short or is not STL: it has ${room} of its ${count} triangles`)
  }
  const corners: number[] = []
  for (let facet = 0; facet < count; facet++) {
    const afterNormal = HEADER_BYTES + FACET_BYTES * facet + 12
    for (let i = 0; i < 9; i++) corners.push(view.getFloat32(afterNormal + 4 * i, true))
  }
  return [{ name: '', corners, colors: [] }]
}

function readText(text: string): Soup[] {
  const soups: Soup[] = []
  let soup: Soup | undefined
  let facet: number[] = []
  for (const [index, line] of text.split(/\r\n?|\n/).entries()) {
    const words = line.trim().toLowerCase().split(/\s+/)
    if (words[0]?.startsWith('solid')) {
      soup = { name: line.trim().slice('solid'.length).trim(), corners: [], colors: [] }
      soups.push(soup)
    } else if (words[0]?.startsWith('endsolid')) {
      soup = undefined
    }
    words.forEach((word, i) => {
      if (words[0]?.includes('solid')) return
      if (word === 'vertex') facet.push(...readVertex(words, i + 1, index + 1))
      if (word !== 'endfacet') return
      if (facet.length !== 9) throw new Error(`line ${index + 1} ends a facet that is no triangle`)
      soup?.corners.push(...facet)
      facet = []
    })
  }
  if (soup || facet.length > 0) throw new Error('it is cut short, before its "endsolid"')
  return soups
}

export function readStl(data: ArrayBuffer): Part[] {
  // A binary header may start with "solid" too, but its count of triangles has a zero byte.
  const start = decodeText(data.slice(0, HEADER_BYTES))
  const isText = /^\s*solid/i.test(start) && !start.includes('\0')
  const soups = isText ? readText(decodeText(data)) : readBinary(new DataView(data))
  return partsOfSoups(soups)
}
