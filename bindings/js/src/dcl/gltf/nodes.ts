// Reads the nodes of a glTF file's scene, and their instances. They come from the JSON, since
// glTF-Transform splits a matrix into a position, a rotation and a scale, and loses its last bits.
import type { Decoder } from './decoder.js'
import type { Fields } from './fields.js'
import type { GltfFile } from './file.js'
import type { Meshes } from './meshes.js'
import { NONE, type Placement, type SceneNode } from './model.js'
import { listSceneNodes } from './tree.js'

const IDENTITY = { position: [0, 0, 0], rotation: [0, 0, 0, 1], scale: [1, 1, 1] }
const IDENTITY_MATRIX = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]
const INSTANCE_ATTRIBUTES = [
  ['TRANSLATION', 'position', 'VEC3'], ['ROTATION', 'rotation', 'VEC4'], ['SCALE', 'scale', 'VEC3']
] as const

function checked(node: Fields, placement: Placement): Placement {
  const { position, rotation, scale } = placement
  if (Float32Array.from(rotation).every((part) => part === 0)) node.fail('a rotation is all zeros')
  const parts = [position, rotation, scale].flatMap((part) => Array.from(part))
  return parts.every(Number.isFinite) ? placement : node.fail('a transform is not finite')
}

function readPlacement(node: Fields): Placement {
  if (!node.has('matrix')) {
    return checked(node, {
      position: node.numbers('translation', IDENTITY.position),
      rotation: node.numbers('rotation', IDENTITY.rotation),
      scale: node.numbers('scale', IDENTITY.scale)
    })
  }
  const matrix = node.numbers('matrix', IDENTITY_MATRIX)
  // Exporters that invert matrices leave rounding errors in the last row.
  const errors = matrix.map((value, i) => (i % 4 === 3 ? Math.abs(value - Number(i === 15)) : 0))
  if (errors.reduce((a, b) => a + b) > 1e-3) {
    node.fail('"matrix" must be by columns, with a last row of 0, 0, 0, 1')
  }
  return { ...IDENTITY, matrix: matrix.filter((_, i) => i % 4 !== 3) }
}

/** Undefined for a node that has no EXT_mesh_gpu_instancing. */
async function readInstances(
  file: GltfFile,
  decoder: Decoder,
  node: Fields
): Promise<Placement[] | undefined> {
  const attributes = node.extension('EXT_mesh_gpu_instancing')?.child('attributes')
  let instances: Placement[] | undefined
  for (const [key, property, type] of INSTANCE_ATTRIBUTES) {
    if (!attributes?.has(key)) continue
    const values = await decoder.numbers(attributes, key, type)
    const width = IDENTITY[property].length
    const count = values.length / width
    if (!instances) file.totals.add('nodes', count)
    instances ??= Array.from({ length: count }, () => ({ ...IDENTITY }))
    if (instances.length !== count) node.fail('its instance attributes differ in count')
    instances.forEach((each, i) => (each[property] = values.subarray(i * width, (i + 1) * width)))
  }
  return instances?.map((instance) => checked(node, instance))
}

/** A skin cannot bend a mesh that has no joints, so such a node is rigid. */
const hasSkeleton = (node: Fields, mesh: Fields): boolean =>
  node.has('skin') && mesh.wrap(mesh.list('primitives')[0]).child('attributes').has('JOINTS_0')

/**
 * Instances follow their node as its children, and have the mesh in its place.
 * `numbers` says where each of the file's nodes went, if it is in the scene.
 */
export async function readNodes(
  file: GltfFile,
  decoder: Decoder,
  meshes: Meshes
): Promise<{ nodes: SceneNode[]; numbers: Map<number, number> }> {
  const nodes: SceneNode[] = []
  const numbers = new Map<number, number>()
  for (const { fields, parent: above } of listSceneNodes(file.root)) {
    const parent = above ? (numbers.get(above.fields.index) as number) : NONE
    const [name, own] = [fields.string('name'), nodes.length]
    const node = { name, parent, mesh: NONE, isSkinned: false, ...readPlacement(fields) }
    file.totals.add('nodes', 1)
    numbers.set(fields.index, own)
    nodes.push(node)
    if (!fields.has('mesh')) continue

    const source = fields.follow('mesh', 'mesh')
    const instances = await readInstances(file, decoder, fields)
    const mesh = meshes.place(source, instances?.length ?? 1)
    const isSkinned = hasSkeleton(fields, source)
    if (!instances) Object.assign(node, { mesh, isSkinned })
    for (const each of instances ?? []) nodes.push({ name, parent: own, mesh, isSkinned, ...each })
  }
  return { nodes, numbers }
}
