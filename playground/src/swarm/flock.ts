// The swarm's colliders: a spiral of small solids, each on its own orbit, in a world of their own.
import { Shape, World } from 'rayprobe'
import * as THREE from 'three'

/** Each is drawn as what it is: a box, a hull and a sphere. */
export const GEOMETRIES = [
  new THREE.BoxGeometry(1.3, 1.3, 1.3),
  new THREE.OctahedronGeometry(1.2),
  new THREE.SphereGeometry(0.85, 7, 5)
] as const

function makeShapes(): Shape[] {
  return [
    Shape.box({ size: [1.3, 1.3, 1.3] }),
    Shape.hull({ points: GEOMETRIES[1].getAttribute('position').array }),
    Shape.sphere({ radius: 0.85 })
  ]
}

interface Orbit {
  radius: number
  angle: number
  height: number
  size: number
  phase: number
  axis: THREE.Vector3
}

function makeOrbit(count: number): Orbit {
  const spread = (): number => Math.random() + Math.random() - 1
  const radius = 2.5 + 9.5 * Math.random() ** 0.75
  const arm = (2 * Math.PI * Math.floor(4 * Math.random())) / 4
  return {
    radius,
    angle: arm + 0.3 * radius + 0.6 * spread(),
    height: 0.7 * spread(),
    size: (0.6 + 0.8 * Math.random()) * 0.1 * (4000 / count) ** 0.4,
    phase: 2 * Math.PI * Math.random(),
    axis: new THREE.Vector3().randomDirection()
  }
}

export class Flock {
  readonly world = new World()
  /** Sixteen numbers for each collider, by id. rayprobe and three.js both read them from here. */
  readonly matrices: Float32Array
  /** The ids with GEOMETRIES[i] are from `starts[i]` up to the next entry. */
  readonly starts: number[]
  readonly orbits: Orbit[]
  readonly #ids: Uint32Array

  constructor(count: number, time: number) {
    this.matrices = new Float32Array(16 * count)
    this.starts = [0, 0.45, 0.9, 1].map((share) => Math.round(share * count))
    this.orbits = Array.from({ length: count }, () => makeOrbit(count))
    this.#ids = Uint32Array.from(this.orbits.keys())
    this.animate(time)
    const shapes = makeShapes()
    this.world.addBatch(
      this.orbits.map((_, id) => ({
        id,
        shape: shapes[this.starts.findIndex((start) => start > id) - 1] as Shape,
        matrix: this.matrices.subarray(16 * id, 16 * id + 16)
      }))
    )
    for (const shape of shapes) shape.dispose()
  }

  /** Works out the matrices for a time, in seconds. */
  animate(time: number): void {
    const [position, scale] = [new THREE.Vector3(), new THREE.Vector3()]
    const [rotation, matrix] = [new THREE.Quaternion(), new THREE.Matrix4()]
    this.orbits.forEach(({ radius, angle, height, size, phase, axis }, id) => {
      const bearing = angle - 0.12 * time + 0.06 * Math.sin(0.9 * time + phase)
      const wave = 0.45 * Math.sin(0.7 * radius - 1.1 * time)
      const sway = 0.3 * Math.cos(time + phase)
      position.setFromCylindricalCoords(radius + sway, bearing, height + wave)
      rotation.setFromAxisAngle(axis, phase + 1.5 * time)
      matrix.compose(position, rotation, scale.setScalar(size)).toArray(this.matrices, 16 * id)
    })
  }

  /** Gives the matrices to the world. */
  move(): void {
    this.world.moveBatch({ ids: this.#ids, matrices: this.matrices })
  }
}
