// One named object, as rayprobe and three.js each have it.
import { Shape } from 'rayprobe'
import * as THREE from 'three'

/** Things may share a shape, a geometry and a material. */
export interface Thing {
  name: string
  /** An index into its level's layers, and so a bit of a mask. */
  layer: number
  shape: Shape
  geometry: THREE.BufferGeometry
  material: THREE.Material
  /** Where it starts. Only a mesh may be scaled. */
  matrix: THREE.Matrix4
  /** A rigid body, that can be grabbed. */
  isProp?: boolean
}

export interface Look extends THREE.MeshPhongMaterialParameters {
  /** The share of light that it reflects when it is ray-traced. */
  mirror?: number
}

export function makeMaterial({ mirror = 0, ...look }: Look): THREE.Material {
  return new THREE.MeshPhongMaterial({ shininess: 60, userData: { mirror }, ...look })
}

export function box(...size: [number, number, number]): Shape {
  return Shape.box({ size })
}

export function meshShape(geometry: THREE.BufferGeometry): Shape {
  const vertices = geometry.getAttribute('position').array
  return Shape.mesh({ vertices, indices: geometry.index?.array })
}

function geometryOf(shape: Shape): THREE.BufferGeometry {
  const { type, bounds, radiusTop, radiusBottom, height } = shape.info
  switch (type) {
    case 'box':
      return new THREE.BoxGeometry(2 * bounds.max.x, 2 * bounds.max.y, 2 * bounds.max.z)
    case 'sphere':
      return new THREE.SphereGeometry(radiusTop, 36, 20)
    case 'capsule':
      return new THREE.CapsuleGeometry(radiusTop, height, 8, 28)
    case 'cylinder':
    case 'cone':
      return new THREE.CylinderGeometry(radiusTop, radiusBottom, height, radiusBottom > 1 ? 96 : 32)
    default: {
      const geometry = new THREE.BufferGeometry()
      geometry.setAttribute('position', new THREE.BufferAttribute(shape.getTriangles(), 3))
      geometry.computeVertexNormals()
      return geometry
    }
  }
}

/** Adds a thing by its centre, turned about Y by `turn` radians. */
type Add = (
  name: string, form: Shape | THREE.BufferGeometry, look: Look, center: number[], turn?: number
) => void

/** A way to add things of one layer to a list. */
export function adder(things: Thing[], layer: number, isProp = false): Add {
  return (name, form, look, center, turn = 0) => {
    const shape = form instanceof Shape ? form : meshShape(form)
    const geometry = form instanceof Shape ? geometryOf(form) : form
    const matrix = new THREE.Matrix4().makeRotationY(turn).setPosition(new THREE.Vector3(...center))
    things.push({ name, layer, shape, geometry, material: makeMaterial(look), matrix, isProp })
  }
}

/** Frees what they hold in WebAssembly and on the GPU. */
export function disposeThings(things: Iterable<Thing>): void {
  for (const { shape, geometry, material } of things) {
    shape.dispose()
    geometry.dispose()
    material.dispose()
    for (const value of Object.values(material)) {
      if (!(value instanceof THREE.Texture)) continue
      value.dispose()
      if (value.image instanceof ImageBitmap) value.image.close()
    }
  }
}
