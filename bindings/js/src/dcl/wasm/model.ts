// Copies a model into the host's module, as an rpb_model.
import type { Address } from '../../wasm/exports.js'
import type { SceneChannel, SceneClip, SceneMesh, SceneModel, SceneNode } from '../gltf/model.js'
import type { Arena } from './instance.js'
import * as C from './layout.js'

// In the order of their C enums.
const PROPERTIES = ['position', 'rotation', 'scale']
const INTERPOLATIONS = ['linear', 'step', 'cubicSpline']

type Struct = { readonly sizeof: number }

/** Writes fields of 32 bits: counts, indices and addresses. */
function setFields<S extends Struct>(
  arena: Arena,
  at: Address,
  struct: S,
  fields: { [name in keyof S]?: number }
): void {
  for (const name in fields) {
    arena.instance.setUint(at + (struct[name] as number), fields[name] as number)
  }
}

function putList<T>(
  arena: Arena,
  struct: Struct,
  items: readonly T[],
  set: (arena: Arena, at: Address, item: T) => void
): Address {
  const first = arena.reserve(struct.sizeof, items.length)
  items.forEach((item, i) => set(arena, first + i * struct.sizeof, item))
  return first
}

function setMesh(arena: Arena, at: Address, { vertices, indices }: SceneMesh): void {
  setFields(arena, at, C.model_mesh, {
    vertices: arena.put(vertices),
    vertex_count: vertices.length / 3,
    indices: arena.put(indices),
    triangle_count: indices.length / 3
  })
}

function setNode(arena: Arena, at: Address, node: SceneNode): void {
  const { instance } = arena
  const { transform, position, rotation, scale } = C.model_node
  const { name, parent, mesh, isSkinned } = node
  const fields = { name: arena.putString(name), parent, mesh, is_skinned: Number(isSkinned) }
  setFields(arena, at, C.model_node, fields)
  instance.setFloats(at + position, node.position)
  instance.setFloats(at + rotation, node.rotation)
  instance.setFloats(at + scale, node.scale)
  if (node.matrix) instance.setFloats(at + transform, node.matrix)
  else instance.wasm.rpb_transform_from(at + transform, at + position, at + rotation, at + scale)
}

function setChannel(arena: Arena, at: Address, channel: SceneChannel): void {
  setFields(arena, at, C.model_channel, {
    node: channel.node,
    property: PROPERTIES.indexOf(channel.property),
    interpolation: INTERPOLATIONS.indexOf(channel.interpolation),
    key_count: channel.times.length,
    times: arena.put(channel.times),
    values: arena.put(channel.values)
  })
}

function setClip(arena: Arena, at: Address, { name, duration, channels }: SceneClip): void {
  arena.instance.setFloats(at + C.model_clip.duration, [duration])
  setFields(arena, at, C.model_clip, {
    name: arena.putString(name),
    channels: putList(arena, C.model_channel, channels, setChannel),
    channel_count: channels.length
  })
}

export function putModel(arena: Arena, { meshes, nodes, clips }: SceneModel): Address {
  const at = arena.reserve(C.model.sizeof)
  setFields(arena, at, C.model, {
    meshes: putList(arena, C.model_mesh, meshes, setMesh),
    mesh_count: meshes.length,
    nodes: putList(arena, C.model_node, nodes, setNode),
    node_count: nodes.length,
    clips: putList(arena, C.model_clip, clips, setClip),
    clip_count: clips.length
  })
  return at
}
