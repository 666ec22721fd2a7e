// Draws a hit: a ring at the point, an arrow along the normal, the ray, and the triangle.
import type { Hit } from 'rayprobe'
import * as THREE from 'three'
import type { Level } from '../level/level.js'

/** As a share of its distance from the eye. */
export const ARROW_LENGTH = 0.07

const UP = new THREE.Vector3(0, 1, 0)

function flat(color: string, more: THREE.MeshBasicMaterialParameters = {}): THREE.Material {
  const side = THREE.DoubleSide
  return new THREE.MeshBasicMaterial({ color, side, transparent: true, ...more })
}

// One unit tall. It shows through everything, with a dark edge to stand out from any colour.
function makeArrow(color: string): THREE.Group {
  const arrow = new THREE.Group()
  for (const [paint, edge] of [['#10152a', 0.016], [color, 0]] as const) {
    const shapes = [
      new THREE.TorusGeometry(0.2, 0.018 + edge, 6, 32).rotateX(Math.PI / 2),
      new THREE.SphereGeometry(0.055 + edge, 12, 8),
      new THREE.CylinderGeometry(0.02 + edge, 0.02 + edge, 0.75, 8).translate(0, 0.375, 0),
      new THREE.ConeGeometry(0.085 + 1.5 * edge, 0.26 + 4.5 * edge, 16).translate(0, 0.87 + edge, 0)
    ]
    for (const shape of shapes) {
      const mesh = new THREE.Mesh(shape, flat(paint, { depthTest: false }))
      mesh.renderOrder = edge ? 1 : 2
      arrow.add(mesh)
    }
  }
  return arrow
}

function pointsGeometry(count: number): THREE.BufferGeometry {
  const points = new THREE.BufferAttribute(new Float32Array(3 * count), 3)
  return new THREE.BufferGeometry().setAttribute('position', points)
}

export class Marker {
  readonly group = new THREE.Group()
  readonly #arrow: THREE.Group
  readonly #ray: THREE.Line
  readonly #triangle: THREE.Mesh
  /** A tint over the whole thing, in its own geometry. */
  readonly #glow: THREE.Mesh

  constructor(color: string) {
    const over = (pull: number): THREE.MeshBasicMaterialParameters => ({
      depthWrite: false, polygonOffset: true, polygonOffsetFactor: -pull, polygonOffsetUnits: -pull
    })
    this.#arrow = makeArrow(color)
    this.#ray = new THREE.Line(pointsGeometry(2), new THREE.LineBasicMaterial({ color }))
    this.#triangle = new THREE.Mesh(pointsGeometry(3), flat(color, { opacity: 0.55, ...over(2) }))
    this.#glow = new THREE.Mesh(undefined, flat('#ffffff', { opacity: 0.16, ...over(1) }))
    this.#glow.matrixAutoUpdate = false
    this.#ray.frustumCulled = this.#triangle.frustumCulled = false
    this.group.add(this.#arrow, this.#ray, this.#triangle, this.#glow)
  }

  /** Shows the hit of a ray from `origin`, at a steady size for a camera at `eye`. */
  show(level: Level, hit: Hit | null, origin: THREE.Vector3, eye: THREE.Vector3): void {
    this.group.visible = hit !== null
    // It must not keep an old level's geometry alive.
    this.#glow.geometry = this.#triangle.geometry
    if (!hit) return
    const point = this.#arrow.position.copy(hit.position)
    this.#arrow.quaternion.setFromUnitVectors(UP, new THREE.Vector3().copy(hit.normal))
    this.#arrow.scale.setScalar(ARROW_LENGTH * eye.distanceTo(point))
    this.#ray.visible = origin.distanceTo(eye) > 0.01
    this.#ray.geometry.setFromPoints([origin, point])

    const { geometry } = level.thing(hit.id)
    const matrix = level.matrixOf(hit.id)
    Object.assign(this.#glow, { geometry, matrix, matrixWorldNeedsUpdate: true })
    this.#triangle.visible = hit.triangle >= 0
    if (hit.triangle >= 0) this.#triangle.geometry.setFromPoints(level.cornersOf(hit))
  }
}
