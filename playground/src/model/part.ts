// What a file of any format becomes, and the checks that they share.
import * as THREE from 'three'
import { PALETTE } from '../level/palette.js'
import { makeMaterial } from '../level/thing.js'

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

/** Some triangles of a loader's geometry. */
export interface Selection {
  name: string
  geometry: THREE.BufferGeometry
  /** Three of its vertices for each triangle. */
  corners: number[]
}

export const NO_TRIANGLES = 'it has no triangles'
export const NO_SUCH_VERTEX = 'a face has a vertex that does not exist'
export const NOT_FINITE = 'a vertex is not a finite number'
export const ONLY_POINTS = 'it has points or lines, but no triangles'

/** Centres and scales vertices while they are doubles, so that floats lose nothing far away. */
export function makePiece(vertices: ArrayLike<number>): Piece {
  const bounds = new THREE.Box3().setFromArray(vertices)
  if (![...bounds.min, ...bounds.max].every(Number.isFinite)) throw new Error(NOT_FINITE)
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

function gather(values: Pick<THREE.BufferAttribute, 'getComponent'>, corners: number[]): number[] {
  return Array.from({ length: 3 * corners.length }, (_, i) =>
    values.getComponent(corners[Math.floor(i / 3)] as number, i % 3)
  )
}

/** Flat-shaded parts, in their vertices' colours or ours. Vertices are measured from `origin`. */
export function partsOf(selections: Selection[], origin = new THREE.Vector3()): Part[] {
  const { chalk, teal, amber, coral, blue, leaf } = PALETTE
  const tints = [chalk, teal, amber, coral, blue, leaf]
  return selections
    .filter(({ corners }) => corners.length > 0)
    .map(({ name, geometry: source, corners }, i) => {
      const [positions, colors] = [source.getAttribute('position'), source.attributes.color]
      const { geometry, matrix } = makePiece(gather(positions, corners))
      geometry.computeVertexNormals()
      const vertexColors = colors?.count === positions.count
      if (vertexColors) {
        const values = gather(colors, corners).map((value) => Math.min(value > 0 ? value : 0, 1))
        geometry.setAttribute('color', new THREE.Float32BufferAttribute(values, 3))
      }
      const color = vertexColors ? '#ffffff' : tints[i % tints.length]?.color
      const material = makeMaterial({ color, vertexColors, side: THREE.DoubleSide })
      matrix.premultiply(new THREE.Matrix4().makeTranslation(origin))
      return { name, geometry, material, matrix }
    })
}
