// rayprobe/gltf: a glTF-Transform document as a model, for a server that has no renderer.
import type { Animation, AnimationChannel, Document, Node, Primitive } from '@gltf-transform/core'
import { RayprobeError } from '../errors.js'
import type { Model, ModelChannel, ModelClip, ModelMesh, ModelNode } from '../model.js'
import {
  copy, cornersOf, INTERPOLATIONS, numbersOf, PROPERTIES, TRIANGLES, vertexCountOf
} from './values.js'

function countSets(primitive: Primitive): number {
  let sets = 0
  while (['JOINTS', 'WEIGHTS'].every((name) => primitive.getAttribute(`${name}_${sets}`))) sets++
  return sets
}

/** A mesh's primitives make one list of triangles. */
function meshOf(node: Node, isMorphed: boolean): ModelMesh {
  const primitives = (node.getMesh()?.listPrimitives() ?? []).filter(
    (primitive) => primitive.getMode() >= TRIANGLES && vertexCountOf(primitive) > 0
  )
  const most = (count: (primitive: Primitive) => number): number =>
    primitives.reduce((found, primitive) => Math.max(found, count(primitive)), 0)
  const total = primitives.reduce((sum, primitive) => sum + vertexCountOf(primitive), 0)
  const width = node.getSkin() ? 4 * most(countSets) : 0
  const rest = node.getWeights().length > 0 ? node.getWeights() : node.getMesh()?.getWeights()
  const isBent = isMorphed || rest?.some((weight) => weight !== 0)
  const targetCount = isBent ? most((primitive) => primitive.listTargets().length) : 0
  const mesh = {
    vertices: new Float32Array(3 * total),
    indices: [] as number[],
    jointIndices: new Float32Array(width * total),
    weights: new Float32Array(width * total),
    morphTargets: Array.from({ length: targetCount }, () => new Float32Array(3 * total)),
    morphWeights: Array.from({ length: targetCount }, (_, i) => rest?.[i] ?? 0)
  }
  let first = 0
  for (const primitive of primitives) {
    copy(primitive.getAttribute('POSITION'), mesh.vertices, 3 * first, 3)
    for (const corner of cornersOf(primitive)) mesh.indices.push(first + corner)
    for (let set = 0; 4 * set < width; set++) {
      const at = width * first + 4 * set
      copy(primitive.getAttribute(`JOINTS_${set}`), mesh.jointIndices, at, width)
      copy(primitive.getAttribute(`WEIGHTS_${set}`), mesh.weights, at, width)
    }
    const targets = primitive.listTargets()
    mesh.morphTargets.forEach((offsets, i) =>
      copy(targets[i]?.getAttribute('POSITION') ?? null, offsets, 3 * first, 3)
    )
    const count = vertexCountOf(primitive)
    if (width > 0 && countSets(primitive) > 0) weighAll(mesh, width, first, count)
    first += count
  }
  return mesh
}

/** Exporters leave NaN for no weight, and a vertex with none at all goes with the first joint. */
function weighAll(
  { jointIndices, weights }: { jointIndices: Float32Array; weights: Float32Array },
  width: number,
  first: number,
  count: number
): void {
  for (let at = width * first; at < width * (first + count); at += width) {
    const own = weights.subarray(at, at + width)
    own.forEach((weight, k) => (own[k] = weight > 0 ? weight : 0))
    if (own.some((weight) => weight > 0)) continue
    own[0] = 1
    jointIndices[at] = 0
  }
}

function channelsOf(
  channel: AnimationChannel,
  numbers: Map<Node, number>,
  nodes: ModelNode[]
): ModelChannel[] {
  const [node, sampler] = [numbers.get(channel.getTargetNode() as Node), channel.getSampler()]
  const property = PROPERTIES[channel.getTargetPath() as keyof typeof PROPERTIES]
  const [times, values] = [sampler?.getInput(), sampler?.getOutput()]
  if (node === undefined || !property || !sampler || !times || !values) return []
  if (property === 'weights' && !nodes[node]?.mesh?.morphTargets?.length) return []
  const interpolation = INTERPOLATIONS[sampler.getInterpolation()]
  return [{ node, property, interpolation, times: numbersOf(times), values: numbersOf(values) }]
}

function clipOf(animation: Animation, numbers: Map<Node, number>, nodes: ModelNode[]): ModelClip {
  const channels = animation.listChannels()
  const ends = channels.map((channel) => channel.getSampler()?.getInput()?.getMax([])[0] ?? 0)
  return {
    name: animation.getName(),
    duration: ends.reduce((a, b) => Math.max(a, b), 0),
    channels: channels.flatMap((channel) => channelsOf(channel, numbers, nodes))
  }
}

function nodeOf(node: Node, numbers: Map<Node, number>): ModelNode {
  const skin = node.getSkin()
  const [joints = [], binds] = [skin?.listJoints(), skin?.getInverseBindMatrices()]
  const inverseBinds = binds && numbersOf(binds).subarray(0, 16 * joints.length)
  return {
    name: node.getName(),
    parent: numbers.get(node.getParentNode() as Node) ?? -1,
    position: node.getTranslation(),
    rotation: node.getRotation(),
    scale: node.getScale(),
    ...(skin && {
      skin: {
        joints: joints.map((joint) => numbers.get(joint) ?? -1),
        ...(inverseBinds && { inverseBinds })
      }
    })
  }
}

/** The default scene, with any joints outside it. Nodes and parts are numbered depth first. */
export function modelFromGltf(document: Document): Model {
  if (typeof document?.getRoot !== 'function') {
    throw new RayprobeError('argument', 'document must be a Document of glTF-Transform')
  }
  const root = document.getRoot()
  const numbers = new Map<Node, number>()
  function number(node: Node | null): void {
    if (!node || numbers.has(node)) return
    number(node.getParentNode())
    numbers.set(node, numbers.size)
  }
  ;(root.getDefaultScene() ?? root.listScenes()[0])?.traverse(number)
  const shown = [...numbers.keys()]
  for (const node of shown) node.getSkin()?.listJoints().forEach(number)

  const channels = root.listAnimations().flatMap((animation) => animation.listChannels())
  const morphing = channels.filter((channel) => channel.getTargetPath() === 'weights')
  const morphed = new Set(morphing.map((channel) => channel.getTargetNode()))
  const nodes = [...numbers.keys()].map((node, i): ModelNode => {
    if (i >= shown.length || !node.getMesh()) return nodeOf(node, numbers)
    if (node.getExtension('EXT_mesh_gpu_instancing')) {
      const message = `node "${node.getName()}" has instances, which a rig cannot hold`
      throw new RayprobeError('unsupported', message)
    }
    return { ...nodeOf(node, numbers), mesh: meshOf(node, morphed.has(node)) }
  })
  return { nodes, clips: root.listAnimations().map((clip) => clipOf(clip, numbers, nodes)) }
}
