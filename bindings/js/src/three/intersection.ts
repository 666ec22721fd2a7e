// Turns a hit into what Raycaster would have made of it.
import {
  BackSide, FrontSide, type Intersection, Matrix3, type Mesh, Triangle, Vector2, Vector3
} from 'three'
import type { Hit, Vec3 } from '../index.js'
import type { Face, Faces } from './faces.js'
import { MATRIX_SIZE } from './matrices.js'
import type { Coat } from './ranges.js'
import type { Attribute } from './stamp.js'
import type { TrackedMesh } from './tracked-mesh.js'

/** A hit, traced back to its triangle and one material that draws it. */
export interface Contact {
  hit: Hit
  tracked: TrackedMesh
  faces: Faces
  position: Attribute
  face: Face
  coat: Coat
}

const triangle = new Triangle()
const vertex = new Vector3()
const uv = new Vector2()
const heading = new Vector3()
const linear = new Matrix3()

/** None if the collider has gone, and several where groups overlap. */
export function contactsOf(hit: Hit, tracked: TrackedMesh | undefined): Contact[] {
  const { faces, position } = tracked?.surfaceOf(hit.part) ?? {}
  const face = faces?.get(hit.triangle)
  if (!tracked || !faces || !position || !face) return []
  const coats = tracked.source.coatsAt(face.corner)
  return coats.map((coat) => ({ hit, tracked, faces, position, face, coat }))
}

/** Both libraries tell sides apart in the mesh's own space, so a mirror needs no care. */
export function draws({ side }: Coat, isBackFace: boolean): boolean {
  return side !== (isBackFace ? FrontSide : BackSide)
}

export function isOnDrawnSide({ hit, coat }: Contact): boolean {
  return draws(coat, hit.isBackFace)
}

/** The mesh whose pose applies to the triangle. Instances have none. */
function poserOf({ tracked: { mesh, source }, faces }: Contact): Mesh | undefined {
  return !source.partName && mesh.geometry === faces.geometry ? mesh : undefined
}

function getFaceNormal(contact: Contact): Vector3 {
  const poser = poserOf(contact)
  for (const corner of ['a', 'b', 'c'] as const) {
    if (poser) poser.getVertexPosition(contact.face[corner], triangle[corner])
    else triangle[corner].fromBufferAttribute(contact.position, contact.face[corner])
  }
  return triangle.getNormal(new Vector3())
}

/** Adds an attribute's value at the hit to `sum`. `scratch` is a vector of the same size. */
function interpolate<V extends Vector2 | Vector3>(
  contact: Contact,
  name: string,
  sum: V,
  scratch: V
): V {
  const { face, hit, faces } = contact
  const poser = poserOf(contact)
  const value = scratch as Vector3
  const add = (index: number, weight: number): void => {
    // A three.js without this method does not pose normals and uvs for its Raycaster either.
    if (poser?.getVertexAttribute) poser.getVertexAttribute(name, index, value)
    else value.fromBufferAttribute(faces.geometry.attributes[name] as Attribute, index)
    sum.addScaledVector(value, weight)
  }
  add(face.a, 1 - hit.u - hit.v)
  add(face.b, hit.u)
  add(face.c, hit.v)
  return sum
}

/** The ray's direction in the mesh's own space. With no ray, straight at the side that was hit. */
function getHeading({ hit, tracked }: Contact, faceNormal: Vector3, direction?: Vec3): Vector3 {
  if (!direction) return heading.copy(faceNormal).multiplyScalar(hit.isBackFace ? 1 : -1)
  linear.fromArray(tracked.places, MATRIX_SIZE * hit.part)
  return heading.copy(direction).applyMatrix3(linear.invert())
}

export function makeIntersection(contact: Contact, direction?: Vec3): Intersection<Mesh> {
  const { hit, tracked, faces, face, coat } = contact
  const { a, b, c, corner } = face
  const faceNormal = getFaceNormal(contact)
  const made: Intersection<Mesh> = {
    distance: hit.distance,
    point: new Vector3().copy(hit.position).add(tracked.origin),
    object: tracked.mesh,
    face: { a, b, c, normal: faceNormal, materialIndex: coat.materialIndex },
    faceIndex: Math.floor(corner / 3),
    barycoord: new Vector3(1 - hit.u - hit.v, hit.u, hit.v)
  }
  const { attributes } = faces.geometry
  if (attributes.uv) made.uv = interpolate(contact, 'uv', new Vector2(), uv)
  if (attributes.uv1) made.uv1 = interpolate(contact, 'uv1', new Vector2(), uv)
  if (attributes.normal) {
    made.normal = interpolate(contact, 'normal', new Vector3(), vertex)
    if (made.normal.dot(getHeading(contact, faceNormal, direction)) > 0) made.normal.negate()
  }
  if (tracked.source.partName) made[tracked.source.partName] = hit.part
  return made
}
