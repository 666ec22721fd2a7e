// Makes model files. Each is one box, so that a test knows where any ray hits it.

const QUADS = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]]
const TRIANGLES = QUADS.flatMap(([a, b, c, d]) => [[a, b, c], [a, c, d]])

/** The corners of a cube. */
export function cube(center = [0, 0, 0], size = 2) {
  return [0, 1, 2, 3, 4, 5, 6, 7].map((corner) =>
    center.map((middle, axis) => middle + size * (((corner >> axis) & 1) - 0.5))
  )
}

const bytes = (Type, values) => Buffer.from(Type.from(values).buffer)
const lines = (...parts) => `${parts.flat().join('\n')}\n`

export function obj(name, corners, faces = QUADS) {
  const rows = faces.map((face) => `f ${face.map((corner) => corner + 1).join(' ')}`)
  return lines(`o ${name}`, corners.map((corner) => `v ${corner.join(' ')}`), rows)
}

export function textStl(name, corners) {
  const facets = TRIANGLES.flatMap((triangle) => [
    'facet normal 0 0 0', 'outer loop', ...triangle.map((i) => `vertex ${corners[i].join(' ')}`),
    'endloop', 'endfacet'
  ])
  return lines(`solid ${name}`, facets, 'endsolid')
}

export function binaryStl(corners) {
  const facets = TRIANGLES.flatMap((triangle) => [
    bytes(Float32Array, [0, 0, 0, ...triangle.flatMap((i) => corners[i])]), Buffer.alloc(2)
  ])
  const header = Buffer.from('solid, as some exporters start a binary file'.padEnd(80))
  return Buffer.concat([header, bytes(Uint32Array, [TRIANGLES.length]), ...facets])
}

function plyHeader(format, faceCount) {
  return lines(
    'ply', `format ${format} 1.0`, 'element vertex 8',
    [...'xyz'].map((n) => `property double ${n}`),
    `element face ${faceCount}`, 'property list uchar uchar vertex_indices', 'end_header'
  )
}

export function textPly(corners, faces = QUADS) {
  const rows = [...corners, ...faces.map((face) => [face.length, ...face])]
  return plyHeader('ascii', faces.length) + lines(rows.map((row) => row.join(' ')))
}

export function binaryPly(corners, faces = QUADS) {
  return Buffer.concat([
    Buffer.from(plyHeader('binary_big_endian', faces.length)),
    bytes(Float64Array, corners.flat()).swap64(),
    Buffer.from(faces.flatMap((face) => [face.length, ...face]))
  ])
}

/**
 * Accessors 2 and 3 bind every vertex to joint 0, 4 is the one translation (0, 0, 7), and 5 has
 * texture coordinates whose u goes from 0 to 1 along X.
 */
export function glb(corners, changes = {}) {
  const arrays = [
    [bytes(Float32Array, corners.flat()), 5126, 'VEC3', 8],
    [bytes(Uint16Array, TRIANGLES.flat()), 5123, 'SCALAR', 36],
    [Buffer.alloc(32), 5121, 'VEC4', 8],
    [bytes(Float32Array, corners.flatMap(() => [1, 0, 0, 0])), 5126, 'VEC4', 8],
    [bytes(Float32Array, [0, 0, 7]), 5126, 'VEC3', 1],
    [bytes(Float32Array, corners.flatMap((_, i) => [i & 1, 0.5])), 5126, 'VEC2', 8]
  ]
  const binary = Buffer.concat(arrays.map(([data]) => data))
  let end = 0
  const json = JSON.stringify({
    asset: { version: '2.0' },
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 }, indices: 1 }] }],
    accessors: arrays.map(([, componentType, type, count], bufferView) => ({
      bufferView, componentType, type, count
    })),
    bufferViews: arrays.map(([{ length }]) => ({
      buffer: 0, byteOffset: (end += length) - length, byteLength: length
    })),
    buffers: [{ byteLength: binary.length }],
    ...changes
  })
  const text = Buffer.from(json.padEnd(4 * Math.ceil(json.length / 4)))
  const length = 28 + text.length + binary.length
  return Buffer.concat([
    Buffer.from('glTF'), bytes(Uint32Array, [2, length, text.length]), Buffer.from('JSON'), text,
    bytes(Uint32Array, [binary.length]), Buffer.from('BIN\0'), binary
  ])
}
