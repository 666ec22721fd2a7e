// Reads a SkinnedMesh's binding and pose, for a skin whose joints are the skeleton's bones.
import { type Bone, Matrix4, type SkinnedMesh } from 'three'
import { type MeshDesc, Pose, RayprobeError, Shape } from '../index.js'
import type { Faces } from './faces.js'
import { MATRIX_SIZE, writeAffine } from './matrices.js'
import { Stamp } from './stamp.js'
import type { Selection } from './surface-cache.js'
import type { Surface } from './surface.js'

const INFLUENCES = 4
const MOST_DEPTH = 512
// three.js takes weights as they are, where a skin scales them to add up to 1.
const WEIGHT_TOLERANCE = 2 ** -21

const IDENTITY = new Matrix4()
const product = new Matrix4()

/** A bone whose parent is no earlier bone is a root. That matters only to a history. */
function listParents(bones: readonly Bone[]): Int32Array {
  const numbers = new Map<unknown, number>()
  const depths: number[] = []
  return Int32Array.from(bones, (bone, joint) => {
    const parent = numbers.get(bone?.parent) ?? -1
    const depth = ((depths[parent] ?? 0) % MOST_DEPTH) + 1
    depths.push(depth)
    if (bone) numbers.set(bone, joint)
    return depth > 1 ? parent : -1
  })
}

/** None if three.js would put the vertices elsewhere. */
function makeSkin(faces: Faces, mesh: MeshDesc, inverseBinds: Float32Array): Shape | undefined {
  const { skinIndex, skinWeight } = faces.geometry.attributes
  if (!skinIndex || !skinWeight) return undefined
  const jointIndices = new Uint32Array(INFLUENCES * faces.vertices.length)
  const weights = new Float32Array(jointIndices.length)
  for (let i = 0, at = 0; i < faces.vertices.length; i++) {
    const vertex = faces.vertices[i] as number
    let sum = 0
    for (let k = 0; k < INFLUENCES; k++, at++) {
      sum += weights[at] = skinWeight.getComponent(vertex, k)
      if (weights[at] !== 0) jointIndices[at] = skinIndex.getComponent(vertex, k)
    }
    if (!(Math.abs(sum - 1) <= WEIGHT_TOLERANCE)) return undefined
  }
  const joints = new Uint32Array(inverseBinds.length / MATRIX_SIZE).map((_, joint) => joint)
  return Shape.skin({ ...mesh, jointIndices, weights, joints, inverseBinds })
}

export class Skinning {
  readonly #mesh: SkinnedMesh
  readonly #binding = new Stamp()
  #selection: Selection | undefined
  #parents: Int32Array = new Int32Array()
  #matrices = new Float32Array()
  #unposed: Surface | undefined
  #posed: Surface | undefined

  constructor(mesh: SkinnedMesh) {
    this.#mesh = mesh
  }

  /** The same triangles as a skin. Meshes that are bound alike get the same name, and share it. */
  bind(triangles: Selection): Selection {
    const { skeleton, bindMatrix } = this.#mesh
    if (!skeleton) throw new RayprobeError('argument', 'it is not bound to a skeleton')
    const { bones, boneInverses } = skeleton
    this.#binding.note(triangles)
    this.#binding.noteAll(bindMatrix.elements)
    for (let joint = 0; joint < bones.length; joint++) {
      this.#binding.note(bones[joint]?.parent)
      this.#binding.noteAll((boneInverses[joint] ?? IDENTITY).elements)
    }
    if (!this.#binding.finish()) return this.#selection as Selection

    const inverseBinds = new Float32Array(MATRIX_SIZE * bones.length)
    for (let joint = 0; joint < bones.length; joint++) {
      product.multiplyMatrices(boneInverses[joint] ?? IDENTITY, bindMatrix)
      writeAffine(product, inverseBinds, MATRIX_SIZE * joint)
    }
    this.#parents = listParents(bones)
    this.#matrices = new Float32Array(inverseBinds.length)
    this.#unposed = undefined
    return (this.#selection = {
      ranges: triangles.ranges,
      name: `${triangles.name} bound by ${inverseBinds.join()}`,
      bind: (faces, mesh) => makeSkin(faces, mesh, inverseBinds)
    })
  }

  /** A skin of the last binding, as the bones place it now. It is a new one only if they moved. */
  pose(skin: Surface): Surface {
    const { skeleton: { bones }, bindMatrixInverse } = this.#mesh
    let hasChanged = skin !== this.#unposed
    for (let joint = 0; joint < bones.length; joint++) {
      product.multiplyMatrices(bindMatrixInverse, bones[joint]?.matrixWorld ?? IDENTITY)
      if (writeAffine(product, this.#matrices, MATRIX_SIZE * joint)) hasChanged = true
    }
    if (!hasChanged) return this.#posed as Surface
    const pose = Pose.from({ parents: this.#parents, matrices: this.#matrices })
    this.#unposed = skin
    this.#posed = skin.posed(pose)
    pose.dispose()
    return this.#posed
  }

  /** The last posed surface is no longer held. */
  forgetPose(): void {
    this.#unposed = this.#posed = undefined
  }
}
