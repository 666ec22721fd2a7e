// Reads Wavefront OBJ. Each object or group is a part.
import {
  addPolygon, decodeText, ONLY_POINTS, type Part, partsOfSoups, readVertex, type Soup
} from './part.js'

function readFace(words: string[], vertexCount: number, line: number): number[] {
  if (words.length < 3) throw new Error(`line ${line} has a face that is cut short`)
  return words.map((word) => {
    const number = Number(word.split('/')[0] || NaN)
    const index = number < 0 ? vertexCount + number : number - 1
    if (!Number.isInteger(index) || index < 0) {
      throw new Error(`line ${line} has a face with a vertex that does not exist`)
    }
    return index
  })
}

export function readObj(data: ArrayBuffer): Part[] {
  const lines = decodeText(data).split(/\r\n?|\n/)
  const vertices: number[] = []
  const colors: number[] = []
  const faces: { soup: Soup; face: number[]; line: number }[] = []
  let soup: Soup = { name: '', corners: [], colors: [] }
  for (let line = 1; line <= lines.length; line++) {
    let text = lines[line - 1] as string
    while (text.endsWith('\\')) text = `${text.slice(0, -1)} ${lines[line++] ?? ''}`
    const [keyword, ...words] = text.replace(/(^|\s)#.*/, '').trim().split(/\s+/)
    if (keyword === 'v') {
      vertices.push(...readVertex(words, 0, line))
      if (words.length >= 6) colors.push(...words.slice(3, 6).map(Number))
    } else if (keyword === 'f') {
      faces.push({ soup, face: readFace(words, vertices.length / 3, line), line })
    } else if (keyword === 'o' || keyword === 'g') {
      soup = { name: text.trim().slice(1).trim(), corners: [], colors: [] }
    }
  }
  if (vertices.length === 0) throw new Error('it is not an OBJ model, as it has no vertices')
  if (faces.length === 0) throw new Error(ONLY_POINTS)

  // A face may come before its vertices.
  for (const { soup, face, line } of faces) {
    if (face.some((index) => 3 * index >= vertices.length)) {
      throw new Error(`line ${line} has a face with a vertex that does not exist`)
    }
    addPolygon(soup, face, vertices, colors)
  }
  return partsOfSoups([...new Set(faces.map((face) => face.soup))])
}
