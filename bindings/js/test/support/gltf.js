// Writes glTF files: as the usual optimisers leave a document, and by hand.
import { Logger, NodeIO } from '@gltf-transform/core'
import { ALL_EXTENSIONS } from '@gltf-transform/extensions'
import { draco, meshopt, quantize } from '@gltf-transform/functions'
import draco3d from 'draco3dgltf'
import { pack } from 'gltfpack'
import { MeshoptEncoder } from 'meshoptimizer'

await MeshoptEncoder.ready
export const io = new NodeIO().registerExtensions(ALL_EXTENSIONS).registerDependencies({
  'draco3d.encoder': await draco3d.createEncoderModule(),
  'draco3d.decoder': await draco3d.createDecoderModule(),
  'meshopt.encoder': MeshoptEncoder
})

const transformed = (step) => async (document) =>
  io.writeBinary(await document.setLogger(new Logger(Logger.Verbosity.ERROR)).transform(step))

function packed(...flags) {
  return async (document) => {
    const files = { 'in.glb': await io.writeBinary(document) }
    await pack(['-i', 'in.glb', '-o', 'out.glb', ...flags], {
      read: (path) => files[path],
      write: (path, data) => (files[path] = data.slice())
    })
    return files['out.glb']
  }
}

/** `needs` names a reader that the native program may have been built without. */
export const FORMS = {
  plain: { write: (document) => io.writeBinary(document) },
  quantised: { write: transformed(quantize()) },
  meshopt: { write: transformed(meshopt({ encoder: MeshoptEncoder })), needs: 'meshopt' },
  Draco: { write: transformed(draco()), needs: 'Draco' },
  gltfpack: { write: packed() },
  'gltfpack -kn -cc': { write: packed('-kn', '-cc'), needs: 'meshopt' }
}

/** Adds an accessor of an array to a file's JSON, in a buffer of its own, and returns its index. */
export function addAccessor(json, type, array, more) {
  const { byteLength } = array
  const uri = `data:application/octet-stream;base64,${Buffer.from(array.buffer).toString('base64')}`
  const buffer = json.buffers.push({ byteLength, uri }) - 1
  const bufferView = json.bufferViews.push({ buffer, byteLength }) - 1
  const componentType = { Int16Array: 5122, Uint16Array: 5123 }[array.constructor.name] ?? 5126
  const count = array.length / (Number(type.at(-1)) || 1)
  return json.accessors.push({ type, componentType, count, bufferView, ...more }) - 1
}

/** The JSON of a square 2 m wide that faces -Z, in a node that a scene's rays hit. */
export function square(name = 'square_collider') {
  const json = { asset: { version: '2.0' }, accessors: [], bufferViews: [], buffers: [] }
  const corners = Float32Array.of(-1, -1, 0, -1, 1, 0, 1, -1, 0, 1, 1, 0)
  const attributes = { POSITION: addAccessor(json, 'VEC3', corners) }
  const indices = addAccessor(json, 'SCALAR', Uint16Array.of(0, 1, 2, 2, 1, 3))
  const meshes = [{ primitives: [{ attributes, indices }] }]
  return { ...json, meshes, nodes: [{ name, mesh: 0 }], scenes: [{ nodes: [0] }] }
}
