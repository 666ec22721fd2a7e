// Splits a face into triangles that cover it and no more.
import * as THREE from 'three'

// The face as seen along its normal, from the side where it runs anticlockwise.
function outlineOf(face: number[], vertices: ArrayLike<number>): THREE.Vector2[] {
  const first = new THREE.Vector3().fromArray(vertices, 3 * (face[0] as number))
  const points = face.map((i) => new THREE.Vector3().fromArray(vertices, 3 * i).sub(first))
  const normal = new THREE.Vector3()
  points.forEach((point, i) => normal.add((points.at(i - 1) as THREE.Vector3).clone().cross(point)))
  const turn = new THREE.Quaternion()
  turn.setFromUnitVectors(normal.normalize(), new THREE.Vector3(0, 0, 1))
  return points.map((point) => new THREE.Vector2().copy(point.applyQuaternion(turn)))
}

function isConcave(outline: THREE.Vector2[]): boolean {
  return outline.some((point, i) => {
    const [before, last] = [outline.at(i - 2), outline.at(i - 1)] as [THREE.Vector2, THREE.Vector2]
    return last.clone().sub(before).cross(point.clone().sub(last)) < 0
  })
}

/** Three of the face's corners for each triangle. A convex face becomes a fan. */
export function triangulate(face: number[], vertices: ArrayLike<number>): number[] {
  if (face.length <= 3) return face.length === 3 ? face : []
  const outline = outlineOf(face, vertices)
  const triangles = isConcave(outline)
    ? THREE.ShapeUtils.triangulateShape(outline, [])
    : face.slice(2).map((_, i) => [0, i + 1, i + 2])
  return triangles.flat().map((i) => face[i] as number)
}
