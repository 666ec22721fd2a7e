// A model as plain data, from any loader, and its copy in the module.
import { type Bindings, type Influences, setBindings, setInfluences } from './skin.js'
import type { Transform } from './types.js'
import { putFloats, putIndices } from './wasm/arrays.js'
import { reserve, reserveZeroed } from './wasm/call.js'
import type { Address } from './wasm/exports.js'
import * as C from './wasm/layout.js'
import { heap, setFloat, setUint } from './wasm/memory.js'
import { forEachIndex } from './wasm/status.js'
import {
  array, choice, float, numbers, object, options, refuse, setTransform, uint
} from './wasm/values.js'

export interface ModelMesh extends Partial<Influences> {
  /** x, y and z of each vertex in turn, before any morph. */
  vertices: ArrayLike<number>
  /** Three a triangle. Without them, vertices go in threes. */
  indices?: ArrayLike<number>
  /** For each morph target, how far it moves each vertex. */
  morphTargets?: readonly ArrayLike<number>[]
  /** One for each target, at rest. Default 0. */
  morphWeights?: ArrayLike<number>
}

/** Its transform is to its parent's space. */
export interface ModelNode extends Transform {
  name?: string
  /** An earlier node. Default none, as is -1. */
  parent?: number
  /** The nodes that have one are the model's parts, numbered in order. */
  mesh?: ModelMesh
  /** Its `joints` are nodes. They place the mesh, and this node does not. */
  skin?: Bindings
}

/** One property of one node over time, as in glTF. */
export interface ModelChannel {
  node: number
  property: 'position' | 'rotation' | 'scale' | 'weights'
  /** Default 'linear'. */
  interpolation?: 'linear' | 'step' | 'cubicSpline'
  /** In seconds, never falling. */
  times: ArrayLike<number>
  /** A value for each key; for a spline, a tangent before it and another after. */
  values: ArrayLike<number>
}

export interface ModelClip {
  name?: string
  /** Default the time of its last key. */
  duration?: number
  channels: readonly ModelChannel[]
}

export interface Model {
  /** Parents before their children. */
  nodes: readonly ModelNode[]
  clips?: readonly ModelClip[]
}

const PROPERTIES = ['position', 'rotation', 'scale', 'weights'] as const
const INTERPOLATIONS = ['linear', 'step', 'cubicSpline'] as const
const MESH_FIELDS = [
  'vertices', 'indices', 'jointIndices', 'weights', 'morphTargets', 'morphWeights'
] as const
const NODE_FIELDS = [
  'name', 'parent', 'mesh', 'skin', 'position', 'rotation', 'scale', 'matrix'
] as const

/** The module wants each vertex's offsets together, and the weights at rest already applied. */
function setMorphs(at: Address, mesh: ModelMesh, vertices: Address): void {
  const { morphTargets = [], morphWeights = new Float32Array(morphTargets.length) } = mesh
  const [count, size] = [array(morphTargets, 'morphTargets').length, mesh.vertices.length]
  if (count === 0) return
  const offsets = reserve(4 * count, size)
  setUint(at + C.model_mesh.morph_offsets, offsets)
  setUint(at + C.model_mesh.morph_weights, putFloats(morphWeights, count, 'morphWeights'))
  setUint(at + C.model_mesh.morph_count, count)
  const { floats } = heap()
  morphTargets.forEach((target, t) => {
    if (numbers(target, 'a morph target').length !== size) {
      refuse('a morph target', `${size} numbers, as the vertices are`, target)
    }
    const weight = morphWeights[t] as number
    for (let i = 0, own = vertices >> 2; i < size; i++, own++) {
      const offset = target[i] as number
      floats[(offsets >> 2) + (i - (i % 3)) * count + 3 * t + (i % 3)] = offset
      if (weight !== 0) floats[own] = (floats[own] as number) + weight * offset
    }
  })
}

function setMesh(at: Address, mesh: ModelMesh): void {
  const { length } = array(options(mesh, MESH_FIELDS, 'mesh').vertices, 'vertices')
  if (length % 3 !== 0) refuse('vertices', 'x, y and z of each in turn', mesh.vertices)
  const indices = mesh.indices ?? Uint32Array.from({ length: length / 3 }, (_, i) => i)
  if (array(indices, 'indices').length % 3 !== 0) refuse('indices', 'three a triangle', indices)
  const vertices = putFloats(mesh.vertices, length, 'vertices')
  setUint(at + C.model_mesh.vertices, vertices)
  setUint(at + C.model_mesh.vertex_count, length / 3)
  setUint(at + C.model_mesh.indices, putIndices(indices, 'indices'))
  setUint(at + C.model_mesh.triangle_count, indices.length / 3)
  setInfluences(at + C.model_mesh.influences, mesh, length / 3)
  setMorphs(at, mesh, vertices)
}

function setNodes(at: Address, nodes: readonly ModelNode[]): void {
  const count = array(nodes, 'nodes').length
  const [first, meshes] = [reserveZeroed(C.model_node, count), reserveZeroed(C.model_mesh, count)]
  const numbered = new Map<ModelMesh, number>()
  let parts = 0
  forEachIndex(count, 'nodes', (i) => {
    const node = options(nodes[i] as ModelNode, NODE_FIELDS, 'the node')
    const { parent = -1, mesh, skin } = node
    const own = first + i * C.model_node.sizeof
    if (parent !== -1 && uint(parent, 'parent') >= i) refuse('parent', 'an earlier node', parent)
    setUint(own + C.model_node.parent, parent)
    setTransform(own + C.model_node.transform, node, own + C.model_node.position)
    if (mesh && !numbered.has(mesh)) {
      setMesh(meshes + numbered.size * C.model_mesh.sizeof, mesh)
      numbered.set(mesh, numbered.size)
    }
    setUint(own + C.model_node.mesh, mesh ? (numbered.get(mesh) as number) : -1)
    setUint(own + C.model_node.part, mesh ? parts++ : -1)
    if (!skin) return
    const bound = reserveZeroed(C.model_skin)
    setBindings(bound + C.model_skin.joints, options(skin, ['joints', 'inverseBinds'], 'skin'))
    setUint(own + C.model_node.skin, bound)
  })
  setUint(at + C.model.nodes, first)
  setUint(at + C.model.node_count, count)
  setUint(at + C.model.meshes, meshes)
  setUint(at + C.model.mesh_count, numbered.size)
}

function setChannel(at: Address, channel: ModelChannel, nodes: readonly ModelNode[]): void {
  const { node, property, interpolation, times, values } = channel
  options(channel, ['node', 'property', 'interpolation', 'times', 'values'])
  if (!nodes[uint(node, 'node')]) refuse('node', `one of the ${nodes.length}`, node)
  const targets = nodes[node]?.mesh?.morphTargets?.length ?? 0
  const kind = choice(property ?? null, PROPERTIES, 'property')
  const width = ([3, 4, 3, targets][kind] as number) * (interpolation === 'cubicSpline' ? 3 : 1)
  const { length } = array(times, 'times')
  setUint(at + C.model_channel.node, node)
  setUint(at + C.model_channel.property, kind)
  const curve = choice(interpolation, INTERPOLATIONS, 'interpolation')
  setUint(at + C.model_channel.interpolation, curve)
  setUint(at + C.model_channel.key_count, length)
  setUint(at + C.model_channel.times, putFloats(times, length, 'times'))
  setUint(at + C.model_channel.values, putFloats(values, width * length, 'values'))
}

/** @internal */
export function durationOf({ duration, channels }: ModelClip): number {
  const ends = channels.map(({ times }) => times[times.length - 1] ?? 0)
  return Math.fround(float(duration ?? ends.reduce((a, b) => Math.max(a, b), 0), 'duration'))
}

function setClip(at: Address, clip: ModelClip, nodes: readonly ModelNode[]): void {
  const { channels } = options(clip, ['name', 'duration', 'channels'], 'the clip')
  const first = reserveZeroed(C.model_channel, array(channels, 'channels').length)
  const moving = channels.filter((each) => object(each, 'a channel').property !== 'weights').length
  let [nextMoving, nextMorphing] = [0, moving]
  forEachIndex(channels.length, 'channels', (i) => {
    const channel = channels[i] as ModelChannel
    const place = channel.property === 'weights' ? nextMorphing++ : nextMoving++
    setChannel(first + place * C.model_channel.sizeof, channel, nodes)
  })
  setUint(at + C.model_clip.name, reserveZeroed({ sizeof: 4 }))
  setFloat(at + C.model_clip.duration, durationOf(clip))
  setUint(at + C.model_clip.channels, first)
  setUint(at + C.model_clip.channel_count, moving)
  setUint(at + C.model_clip.morph_channels, first + moving * C.model_channel.sizeof)
  setUint(at + C.model_clip.morph_channel_count, channels.length - moving)
}

/** @internal An rpb_model in scratch memory. Its names stay in JavaScript. */
export function putModel(model: Model): Address {
  const { nodes, clips = [] } = options(model, ['nodes', 'clips'], 'the model')
  const at = reserveZeroed(C.model)
  setNodes(at, nodes)
  const first = reserveZeroed(C.model_clip, array(clips, 'clips').length)
  forEachIndex(clips.length, 'clips', (i) =>
    setClip(first + i * C.model_clip.sizeof, clips[i] as ModelClip, nodes)
  )
  setUint(at + C.model.clips, first)
  setUint(at + C.model.clip_count, clips.length)
  return at
}
