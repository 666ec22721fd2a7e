// What every reader makes of a file, and the checks that they share.
import * as THREE from 'three'
import { PALETTE } from '../level/palette.js'
import { makeMaterial } from '../level/thing.js'
import { triangulate } from './polygon.js'

/** A geometry with its own origin and size, and the matrix that puts it back. */
export interface Piece {
  geometry: THREE.BufferGeometry
  matrix: THREE.Matrix4
}

/** A piece, placed in its file's coordinates. */
export interface Part extends Piece {
  name: string
  material: THREE.Material
}

/** Triangles, three numbers a corner. Colours are sRGB from 0 to 1, for all corners or none. */
export interface Soup {
  name: string
  corners: number[]
  colors: number[]
}

export const NO_TRIANGLES = 'it has no triangles'
export const ONLY_POINTS = 'it has points or lines, but no triangles'

/** Centres and scales vertices while they are doubles, so that floats lose nothing far away. */
export function makePiece(vertices: ArrayLike<number>): Piece {
  const bounds = new THREE.Box3().setFromArray(vertices)
  if (![...bounds.min, ...bounds.max].every(Number.isFinite)) {
    throw new Error('a vertex is not a finite number')
  }
  const center = bounds.getCenter(new THREE.Vector3())
  const size = Math.max(...bounds.getSize(new THREE.Vector3())) || 1
  const floats = new Float32Array(vertices.length)
  for (let i = 0; i < floats.length; i++) {
    floats[i] = ((vertices[i] as number) - center.getComponent(i % 3)) / size
  }
  const geometry = new THREE.BufferGeometry()
  geometry.setAttribute('position', new THREE.BufferAttribute(floats, 3))
  return { geometry, matrix: new THREE.Matrix4().makeScale(size, size, size).setPosition(center) }
}

/** Adds a polygon. Its corners index `vertices`, and `colors` if that is as long. */
export function addPolygon(soup: Soup, face: number[], vertices: number[], colors: number[]): void {
  for (const corner of triangulate(face, vertices)) {
    for (let at = 3 * corner; at < 3 * corner + 3; at++) {
      soup.corners.push(vertices[at] as number)
      if (colors.length === vertices.length) soup.colors.push(colors[at] as number)
    }
  }
}

export function partsOfSoups(soups: Soup[]): Part[] {
  const { chalk, teal, amber, coral, blue, leaf } = PALETTE
  const tints = [chalk, teal, amber, coral, blue, leaf]
  return soups
    .filter(({ corners }) => corners.length > 0)
    .map(({ name, corners, colors }, i) => {
      const piece = makePiece(corners)
      piece.geometry.computeVertexNormals()
      const vertexColors = colors.length === corners.length
      if (vertexColors) {
        const linear = colors.map((value) => Math.min(value > 0 ? value : 0, 1) ** 2.2)
        piece.geometry.setAttribute('color', new THREE.Float32BufferAttribute(linear, 3))
      }
      const color = vertexColors ? '#ffffff' : tints[i % tints.length]?.color
      const material = makeMaterial({ color, vertexColors, side: THREE.DoubleSide })
      return { name, material, ...piece }
    })
}

/** UTF-8, or UTF-16 with a byte order mark, as some Windows programs save it. */
export function decodeText(data: ArrayBuffer): string {
  const [first, second] = new Uint8Array(data)
  if (first === 0xff && second === 0xfe) return new TextDecoder('utf-16le').decode(data)
  if (first === 0xfe && second === 0xff) return new TextDecoder('utf-16be').decode(data)
  return new TextDecoder().decode(data)
}

/** Three finite numbers, from `words[first]` on. */
export function readVertex(words: string[], first: number, line: number): number[] {
  const vertex = words.slice(first, first + 3).map(Number)
  if (vertex.length < 3) throw new Error(`line ${line} has a vertex that is cut short`)
  if (!vertex.every(Number.isFinite)) {
    throw new Error(`line ${line} has a vertex that is not a finite number`)
  }
  return vertex
}
