// Reads a three.js object tree and its clips as a model, for a Rig.
import {
  type AnimationClip, InterpolateDiscrete, InterpolateLinear, type KeyframeTrack, Matrix4,
  type Mesh, type Object3D, PropertyBinding, type SkinnedMesh
} from 'three'
import {
  type Model, type ModelChannel, type ModelMesh, type ModelNode, RayprobeError
} from '../index.js'
import type { Attribute } from './stamp.js'

const PROPERTIES: Readonly<Record<string, ModelChannel['property']>> = {
  position: 'position',
  quaternion: 'rotation',
  scale: 'scale',
  morphTargetInfluences: 'weights'
}
const KEYS_A_SECOND = 120 // For a curve that glTF lacks.

function refuse(message: string): never {
  throw new RayprobeError('unsupported', message)
}

/** However it is stored. */
export function numbersOf(attribute: Attribute, size: number): Float32Array {
  const values = new Float32Array(attribute.count * size)
  for (let i = 0; i < values.length; i++) {
    values[i] = attribute.getComponent(Math.floor(i / size), i % size)
  }
  return values
}

function meshOf({ geometry, morphTargetInfluences }: Mesh): ModelMesh {
  const { position, skinIndex, skinWeight } = geometry.attributes
  const vertices = position ? numbersOf(position, 3) : new Float32Array()
  const mesh: ModelMesh = { vertices }
  const { start, count } = geometry.drawRange
  const all = geometry.index?.array ?? new Uint32Array(vertices.length / 3).map((_, i) => i)
  const drawn = all.subarray(start, start + count)
  mesh.indices = drawn.subarray(0, drawn.length - (drawn.length % 3))
  if (skinIndex && skinWeight) {
    mesh.jointIndices = numbersOf(skinIndex, 4)
    mesh.weights = numbersOf(skinWeight, 4)
  }
  const targets = geometry.morphAttributes.position?.map((target) => numbersOf(target, 3))
  if (!targets || !morphTargetInfluences) return mesh
  mesh.morphWeights = morphTargetInfluences
  mesh.morphTargets = geometry.morphTargetsRelative
    ? targets
    : targets.map((target) => target.map((value, i) => value - (vertices[i] as number)))
  return mesh
}

function skinOf(mesh: SkinnedMesh, numbers: Map<Object3D, number>): ModelNode['skin'] {
  const { name, skeleton, bindMode, bindMatrix } = mesh
  if (bindMode !== 'attached') refuse(`mesh "${name}" is detached from its skeleton`)
  const inverseBind = new Matrix4()
  return {
    joints: skeleton.bones.map((bone) => numbers.get(bone) ?? refuse(`"${name}" lacks a bone`)),
    inverseBinds: skeleton.boneInverses.flatMap((inverse) =>
      Array.from(inverseBind.multiplyMatrices(inverse, bindMatrix).elements)
    )
  }
}

/** GLTFLoader takes the colons and spaces out of a name, and keeps the file's own here. */
function nameOf({ name, userData }: Object3D): string {
  const own: unknown = userData.name
  return typeof own === 'string' && name.startsWith(PropertyBinding.sanitizeNodeName(own))
    ? own
    : name
}

function placeOf(object: Object3D): ModelNode {
  const { position, quaternion: rotation, scale, matrix, matrixAutoUpdate } = object
  return matrixAutoUpdate ? { position, rotation, scale } : { matrix: matrix.elements }
}

/** Numbers the bones that are not under the root, and those above, after a node for the world. */
function listStrayBones(root: Object3D, numbers: Map<Object3D, number>): ModelNode[] {
  const strays = [...numbers.keys()]
    .flatMap((object) => (object as SkinnedMesh).skeleton?.bones ?? [])
    .filter((bone) => bone && !numbers.has(bone))
  if (strays.length === 0) return []
  root.updateWorldMatrix(true, false)
  const world = numbers.size
  const nodes: ModelNode[] = [{ matrix: root.matrixWorld.clone().invert().elements }]
  const list = (object: Object3D | null): number => {
    if (!object) return world
    if (numbers.has(object)) return numbers.get(object) as number
    const parent = list(object.parent)
    numbers.set(object, world + nodes.length)
    return world + nodes.push({ name: nameOf(object), parent, ...placeOf(object) }) - 1
  }
  strays.forEach(list)
  return nodes
}

function nodeOf(object: Object3D, numbers: Map<Object3D, number>, root: Object3D): ModelNode {
  const name = nameOf(object)
  const parent = numbers.get(object.parent as Object3D) as number
  const node: ModelNode = object === root ? { name } : { name, parent, ...placeOf(object) }
  if (!(object as Mesh).isMesh) return node
  if ('isInstancedMesh' in object || 'isBatchedMesh' in object) {
    refuse(`mesh "${name}" has instances, which a rig cannot hold`)
  }
  node.mesh = meshOf(object as Mesh)
  const skin = (object as SkinnedMesh).isSkinnedMesh && skinOf(object as SkinnedMesh, numbers)
  return skin ? { ...node, skin } : node
}

type Interpolating = KeyframeTrack & {
  createInterpolant: (() => { evaluate(time: number): ArrayLike<number> }) & {
    isInterpolantFactoryMethodGLTFCubicSpline?: boolean
  }
}

function keysOf(track: Interpolating): Pick<ModelChannel, 'interpolation' | 'times' | 'values'> {
  const { times, values } = track
  if (track.createInterpolant.isInterpolantFactoryMethodGLTFCubicSpline) {
    return { interpolation: 'cubicSpline', times, values }
  }
  if (track.getInterpolation() === InterpolateDiscrete) {
    return { interpolation: 'step', times, values }
  }
  if (track.getInterpolation() === InterpolateLinear) return { times, values }
  const [first, span] = [times[0] as number, (times.at(-1) as number) - (times[0] as number)]
  const steps = Math.max(Math.ceil(span * KEYS_A_SECOND), 1)
  const even = Array.from({ length: steps + 1 }, (_, i) => first + (span * i) / steps)
  const curve = track.createInterpolant()
  return { times: even, values: even.flatMap((time) => Array.from(curve.evaluate(time))) }
}

function targetOf({ name }: KeyframeTrack, root: Object3D): Object3D | null {
  const { nodeName, objectName, objectIndex } = PropertyBinding.parseTrackName(name)
  return PropertyBinding.findNode(root, objectName === 'bones' ? objectIndex : nodeName) as Object3D
}

/** None for a track that moves nothing here, such as a material's. */
function channelsOf(
  track: KeyframeTrack,
  root: Object3D,
  numbers: Map<Object3D, number>
): ModelChannel[] {
  const { objectName, propertyName, propertyIndex } = PropertyBinding.parseTrackName(track.name)
  const target = targetOf(track, root)
  const node = numbers.get(target as Object3D)
  const property = objectName && objectName !== 'bones' ? undefined : PROPERTIES[propertyName]
  if (node === undefined) return []
  if (propertyName === 'rotation' || (property && propertyIndex !== undefined)) {
    refuse(`track "${track.name}" must drive a whole position, quaternion, scale or set of weights`)
  }
  const isMorphed = (target as Mesh).geometry?.morphAttributes.position !== undefined
  if (!property || (property === 'weights' && !isMorphed)) return []
  return [{ node, property, ...keysOf(track as Interpolating) }]
}

/**
 * The tree as it stands is the rest pose. Joints are numbered in the order of `root.traverse`, and
 * parts likewise among the meshes. The root's own transform is left out, for a figure's to replace.
 */
export function modelFromThree(root: Object3D, clips: readonly AnimationClip[] = []): Model {
  if (!root?.isObject3D) throw new RayprobeError('argument', 'root must be a three.js Object3D')
  const numbers = new Map<Object3D, number>()
  root.traverse((object) => void numbers.set(object, numbers.size))
  const tree = [...numbers.keys()]
  const strays = listStrayBones(root, numbers)
  const tracks = clips.flatMap((clip) => clip.tracks)
  if (tracks[0] && !tracks.some((track) => targetOf(track, root))) {
    const message = `no track, such as "${tracks[0].name}", names an object under the root`
    throw new RayprobeError('not-found', message)
  }
  return {
    nodes: [...tree.map((object) => nodeOf(object, numbers, root)), ...strays],
    clips: clips.map(({ name, duration, tracks }) => ({
      name,
      duration,
      channels: tracks.flatMap((track) => channelsOf(track, root, numbers))
    }))
  }
}
