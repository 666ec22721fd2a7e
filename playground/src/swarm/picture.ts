// Draws the swarm: the colliders, lit where rays hit them, and a sample of those rays.
import type { HitBatch } from 'rayprobe'
import * as THREE from 'three'
import { BEAM_COUNT, LAMP } from './beams.js'
import { type Flock, GEOMETRIES } from './flock.js'

/** More lines than this would hide the swarm. */
const MOST_LINES = 900
/** Seconds for a collider's glow to fall to a third. */
const AFTERGLOW = 0.35

const BEAM_COLORS = ['#ffb340', '#3ff0d8', '#ff6f7d'].map((color) => new THREE.Color(color))
const INNER = new THREE.Color('#7a63d0')
const OUTER = new THREE.Color('#3558a8')

function makeLines(): THREE.LineSegments {
  const geometry = new THREE.BufferGeometry()
  for (const name of ['position', 'color']) {
    geometry.setAttribute(name, new THREE.BufferAttribute(new Float32Array(6 * MOST_LINES), 3))
  }
  const material = new THREE.LineBasicMaterial({
    vertexColors: true, transparent: true, opacity: 0.13, depthWrite: false
  })
  return Object.assign(new THREE.LineSegments(geometry, material), { frustumCulled: false })
}

export class Picture {
  readonly scene = new THREE.Scene()
  readonly #material = new THREE.MeshLambertMaterial()
  readonly #lines = makeLines()
  #meshes: THREE.InstancedMesh[] = []
  /** Three numbers for each collider: its colour now, and when no ray has hit it. */
  #colors = new Float32Array()
  #restColors = new Float32Array()

  constructor() {
    const bulb = new THREE.Mesh(GEOMETRIES[1], new THREE.MeshBasicMaterial())
    const light = new THREE.DirectionalLight('#ffffff', 2.2)
    bulb.position.set(...LAMP)
    bulb.scale.setScalar(0.22)
    light.position.set(1, 3, 2)
    this.scene.add(bulb, light, new THREE.AmbientLight('#ffffff', 1.2), this.#lines)
  }

  /** Draws this flock from now on, or none. */
  setFlock(flock: Flock | null): void {
    for (const mesh of this.#meshes.splice(0)) mesh.removeFromParent().dispose()
    if (!flock) return
    this.#restColors = Float32Array.from(
      flock.orbits.flatMap(({ radius }) => INNER.clone().lerp(OUTER, radius / 12).toArray())
    )
    this.#colors = this.#restColors.slice()
    this.#meshes = GEOMETRIES.map((geometry, i) => {
      const [start, end] = flock.starts.slice(i) as [number, number]
      const share = (values: Float32Array, size: number): THREE.InstancedBufferAttribute =>
        new THREE.InstancedBufferAttribute(values.subarray(size * start, size * end), size)
      return Object.assign(new THREE.InstancedMesh(geometry, this.#material, end - start), {
        instanceMatrix: share(flock.matrices, 16),
        instanceColor: share(this.#colors, 3),
        frustumCulled: false
      })
    })
    this.scene.add(...this.#meshes)
  }

  update(hits: HitBatch, seconds: number): void {
    const kept = Math.exp(-seconds / AFTERGLOW)
    const colors = this.#colors
    this.#restColors.forEach((rest, i) => {
      colors[i] = rest + ((colors[i] as number) - rest) * kept
    })

    const ends = this.#lines.geometry.getAttribute('position')
    const tints = this.#lines.geometry.getAttribute('color')
    const linesAHit = Math.min(MOST_LINES / hits.hitCount, 1)
    let [seen, drawn] = [0, 0]
    for (let i = 0; i < hits.length; i++) {
      if (hits.distances[i] === Infinity) continue
      const color = BEAM_COLORS[i % BEAM_COUNT] as THREE.Color
      color.toArray(colors, 3 * (hits.ids[i] as number))
      if (++seen * linesAHit < drawn + 1) continue
      ends.array.set(LAMP, 6 * drawn)
      ends.array.set(hits.positions.subarray(3 * i, 3 * i + 3), 6 * drawn + 3)
      for (const end of [0, 1]) tints.setXYZ(2 * drawn + end, color.r, color.g, color.b)
      drawn++
    }
    this.#lines.geometry.setDrawRange(0, 2 * drawn)
    ends.needsUpdate = tints.needsUpdate = true
    for (const { instanceMatrix, instanceColor } of this.#meshes) {
      instanceMatrix.needsUpdate = true
      if (instanceColor) instanceColor.needsUpdate = true
    }
  }
}
