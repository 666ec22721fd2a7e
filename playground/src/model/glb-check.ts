// Refuses, with the cause, a GLB that three.js would fail on obscurely, hang on, or fetch for.

interface Gltf {
  extensionsRequired?: string[]
  buffers?: { uri?: string }[]
  bufferViews?: { buffer: number; byteOffset?: number; byteLength: number }[]
  nodes?: { children?: number[] }[]
}

const MAGIC = 0x46546c67
const JSON_START = 20

const GEOMETRY_EXTENSIONS = [
  'KHR_draco_mesh_compression', 'EXT_meshopt_compression', 'KHR_meshopt_compression',
  'KHR_mesh_quantization', 'EXT_mesh_gpu_instancing'
]
/** A model can be shown without these. */
const LOOK_EXTENSIONS = /^(KHR|EXT)_(materials|texture|lights)_/

function readJson(data: ArrayBuffer): { gltf: Gltf; binaryBytes: number } {
  const view = new DataView(data)
  if (data.byteLength < 4 || view.getUint32(0, true) !== MAGIC) {
    throw new Error('it is not a GLB model, as it does not start with "glTF"')
  }
  if (data.byteLength < JSON_START) throw new Error('it is cut short, within its header')
  if (view.getUint32(4, true) !== 2) throw new Error('it is not version 2 of glTF')
  const length = view.getUint32(8, true)
  if (length > data.byteLength) {
    throw new Error(`it is cut short: it has ${data.byteLength} of its ${length} bytes`)
  }
  const end = JSON_START + view.getUint32(12, true)
  try {
    const gltf = JSON.parse(new TextDecoder().decode(data.slice(JSON_START, end))) as Gltf
    return { gltf: { ...gltf }, binaryBytes: Math.max(length - end - 8, 0) }
  } catch {
    throw new Error('its JSON is damaged')
  }
}

function checkTree(nodes: NonNullable<Gltf['nodes']>): void {
  const children = nodes.flatMap((node) => node.children ?? [])
  if (children.some((child) => !nodes[child])) throw new Error('a node has a child that is missing')
  const hasParent = new Set(children)
  const reached = [...nodes.keys()].filter((node) => !hasParent.has(node))
  if (hasParent.size < children.length) throw new Error('a node has two parents')
  for (const node of reached) nodes[node]?.children?.forEach((child) => reached.push(child))
  if (reached.length < nodes.length) throw new Error('a node is its own ancestor')
}

export function checkGlb(data: ArrayBuffer): void {
  const { gltf, binaryBytes } = readJson(data)
  const { extensionsRequired = [], buffers = [], bufferViews = [], nodes = [] } = gltf
  for (const name of extensionsRequired) {
    if (GEOMETRY_EXTENSIONS.includes(name) || LOOK_EXTENSIONS.test(name)) continue
    throw new Error(`it needs the extension ${name}, which this page lacks`)
  }
  if (buffers.some(({ uri }) => uri !== undefined && !/^data:/i.test(uri))) {
    throw new Error('it keeps its data in another file, and this page fetches none')
  }
  for (const { buffer, byteOffset = 0, byteLength } of bufferViews) {
    if (buffer === 0 && !buffers[0]?.uri && byteOffset + byteLength > binaryBytes) {
      throw new Error('its binary data is cut short')
    }
  }
  checkTree(nodes)
}
