// What an update remembers of one object, to tell at a glance that nothing about it has changed.
import {
  BatchedMesh, type BufferGeometry, InstancedMesh, type Material, Mesh, Object3D, SkinnedMesh
} from 'three'
import type { Colliders } from './colliders.js'
import type { GeometryWatch } from './geometry-watch.js'
import { canPose } from './sources.js'
import type { TrackedMesh } from './tracked-mesh.js'

/** A wide line passes for a mesh, but a shader puts its triangles in place. */
function isMesh(object: Object3D): object is Mesh {
  return (object as Mesh).isMesh === true && !('isLineSegments2' in object)
}

/** Whether three.js would test just the triangles that a world has of a mesh. */
export function isStock(mesh: Mesh): boolean {
  const kind = [InstancedMesh, BatchedMesh, SkinnedMesh].find((type) => mesh instanceof type)
  const { raycast, getVertexPosition } = (kind ?? Mesh).prototype as Mesh
  return mesh.raycast === raycast && mesh.getVertexPosition === getVertexPosition
}

export class TreeNode {
  readonly object: Object3D
  /** Where its matrix is in the tree's table. */
  readonly slot: number
  /** Whether it is a mesh, points, a line or a sprite. */
  readonly isDrawn: boolean
  parent: TreeNode | null = null
  children: TreeNode[] = []
  /** What the filter said at the last visit. */
  isWanted = true
  isStatic = false
  /** It is static, and has been taken in where it is. */
  isSettled = false
  holdsStatic = false
  /** Whether queries call its `raycast`. */
  castsItself = false
  tracked: TrackedMesh | undefined

  #isKnown = false
  #wasWanted = true
  #raycast: unknown
  // These are set only for a plain mesh: one with a single material, and no instances or pose.
  #watch: GeometryWatch | undefined
  #geometry: BufferGeometry | undefined
  #material: Material | undefined
  #revision = 0
  #side = 0
  #layers = 0

  constructor(object: Object3D, slot: number) {
    this.object = object
    this.slot = slot
    this.isDrawn = 'geometry' in object
  }

  /** Whether it is surely as `takeIn` found it, but for its matrix and what is in its geometry. */
  looksSame(): boolean {
    const mesh = this.object as Mesh
    if (mesh.raycast !== this.#raycast || this.isWanted !== this.#wasWanted) return false
    if (!this.#watch) return this.#isKnown
    return (
      mesh.geometry === this.#geometry &&
      mesh.material === this.#material &&
      mesh.material.side === this.#side &&
      mesh.layers.mask === this.#layers &&
      mesh.morphTargetInfluences === undefined
    )
  }

  isEdited(round: number): boolean {
    return this.#watch !== undefined && this.#watch.refresh(round) !== this.#revision
  }

  takeIn(colliders: Colliders): void {
    const { object, isWanted } = this
    this.#raycast = object.raycast
    this.#wasWanted = isWanted
    this.#watch = undefined
    if (isWanted && isMesh(object)) {
      if (this.tracked) colliders.update(this.tracked)
      this.tracked ??= colliders.add(object)
      this.castsItself = !isStock(object) || this.tracked.error?.code === 'unsupported'
      this.#isKnown = false
      if (!this.tracked.error && !this.tracked.source.partName) this.#noteLook(object, colliders)
    } else {
      this.leave(colliders)
      this.castsItself = isWanted && object.raycast !== Object3D.prototype.raycast
      this.#isKnown = true
    }
  }

  leave(colliders: Colliders): void {
    if (this.tracked) colliders.remove(this.tracked)
    this.tracked = undefined
  }

  #noteLook(mesh: Mesh, { cache }: Colliders): void {
    if (canPose(mesh) || !mesh.material || Array.isArray(mesh.material)) return
    this.#geometry = mesh.geometry
    this.#material = mesh.material
    this.#side = mesh.material.side
    this.#layers = mesh.layers.mask
    this.#watch = cache.watch(mesh.geometry)
    this.#revision = this.#watch.revision
  }
}
