// A scene: its things, kept in step in a rayprobe world and a three.js group.
import { type Hit, World } from 'rayprobe'
import * as THREE from 'three'
import type { Viewpoint } from '../stage.js'
import { disposeThings, type Thing } from './thing.js'

export interface Layer {
  name: string
  color: string
}

/** A model is moved and scaled to fit the stage. This leads back to its file's coordinates. */
export interface Units {
  /** Where the stage's origin is. */
  origin: THREE.Vector3
  /** How long a metre of the stage is. */
  scale: number
  suffix: string
}

export interface LevelDesc {
  name: string
  summary: string
  layers: Layer[]
  /** The layers that are drawn and picked, unless a switch says otherwise. Default all. */
  mask?: number
  things: Thing[]
  viewpoint: Viewpoint
  /** What is nearest this is pointed out at first. */
  focus: THREE.Vector3
  units: Units
}

/** Where a player stands at first, facing -Z. Every level leaves this spot free. */
export const SPAWN = new THREE.Vector3(0, 0, 7)

const GHOST = new THREE.MeshBasicMaterial({
  color: '#b9c8ff', transparent: true, opacity: 0.13, depthWrite: false
})

// Copies of one mesh are drawn together, but for props and what three.js cannot instance.
function batchesOf(things: Thing[]): Thing[][] {
  const batches = new Map<string | Thing, Thing[]>()
  for (const thing of things) {
    const isAlone = thing.isProp || thing.matrix.determinant() <= 0
    const key = isAlone ? thing : `${thing.geometry.uuid} ${thing.material.uuid} ${thing.layer}`
    if (!batches.get(key)?.push(thing)) batches.set(key, [thing])
  }
  return [...batches.values()]
}

function drawable(batch: Thing[]): THREE.Mesh {
  const { geometry, material, matrix } = batch[0] as Thing
  const flags = { castShadow: true, receiveShadow: true, matrixAutoUpdate: false }
  if (batch.length === 1) {
    return Object.assign(new THREE.Mesh(geometry, material), flags, { matrix: matrix.clone() })
  }
  const mesh = new THREE.InstancedMesh(geometry, material, batch.length)
  batch.forEach((thing, i) => mesh.setMatrixAt(i, thing.matrix))
  return Object.assign(mesh, flags)
}

export class Level {
  readonly name: string
  readonly summary: string
  readonly layers: Layer[]
  readonly mask: number
  readonly viewpoint: Viewpoint
  readonly focus: THREE.Vector3
  readonly units: Units
  /** A thing's index is its id in `world`. */
  readonly things: Thing[] = []
  readonly world = new World()
  readonly group = new THREE.Group()
  /** By the first thing that each draws. */
  readonly #meshes = new Map<Thing, THREE.Mesh>()

  /** It owns the things from now on, even if it throws. */
  constructor(desc: LevelDesc) {
    this.name = desc.name
    this.summary = desc.summary
    this.layers = desc.layers
    this.mask = desc.mask ?? ~0
    this.viewpoint = desc.viewpoint
    this.focus = desc.focus
    this.units = desc.units
    try {
      this.add(desc.things)
      this.showMask(this.mask)
    } catch (error) {
      this.world.dispose()
      disposeThings(desc.things)
      throw error
    }
  }

  thing(id: number): Thing {
    return this.things[id] as Thing
  }

  add(things: Thing[]): void {
    const first = this.things.length
    this.world.addBatch(
      things.map(({ shape, layer, matrix }, i) => ({
        id: first + i, shape, layers: 1 << layer, matrix: matrix.elements
      }))
    )
    for (const thing of things) this.things.push(thing)
    for (const batch of batchesOf(things)) {
      const mesh = drawable(batch)
      this.#meshes.set(batch[0] as Thing, mesh)
      this.group.add(mesh)
    }
  }

  /** Removes and frees the things that were added after the first `count`. */
  truncate(count: number): void {
    const removed = this.things.splice(count)
    this.world.removeBatch(removed.map((_, i) => count + i))
    for (const thing of removed) {
      const mesh = this.#meshes.get(thing)
      if (mesh instanceof THREE.InstancedMesh) mesh.dispose()
      mesh?.removeFromParent()
      this.#meshes.delete(thing)
    }
    disposeThings(removed)
  }

  /** Where a thing is now. */
  matrixOf(id: number): THREE.Matrix4 {
    return new THREE.Matrix4().fromArray(this.world.get(id).matrix)
  }

  /** Of the triangle that a hit is on, where it is now. */
  cornersOf({ id, triangle }: Hit): THREE.Vector3[] {
    const { geometry } = this.thing(id)
    const matrix = this.matrixOf(id)
    return [0, 1, 2].map((corner) => {
      const at = 3 * triangle + corner
      return new THREE.Vector3()
        .fromBufferAttribute(geometry.getAttribute('position'), geometry.index?.getX(at) ?? at)
        .applyMatrix4(matrix)
    })
  }

  /** Draws a prop somewhere. Its collider is the caller's to move. */
  drawAt(id: number, matrix: THREE.Matrix4): void {
    const mesh = this.#meshes.get(this.thing(id)) as THREE.Mesh
    mesh.matrix.copy(matrix)
    mesh.matrixWorldNeedsUpdate = true
  }

  /** Draws the layers outside a mask as ghosts. */
  showMask(mask: number): void {
    for (const [{ layer, material }, mesh] of this.#meshes) {
      mesh.castShadow = (mask & (1 << layer)) !== 0
      mesh.material = mesh.castShadow ? material : GHOST
    }
  }

  dispose(): void {
    this.truncate(0)
    this.world.dispose()
    this.group.removeFromParent()
  }
}
