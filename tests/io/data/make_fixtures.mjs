// Writes the models beside it with glTF-Transform, an encoder that shares no code with our reader.
// The geometry is ours: a grid of 8 x 6 squares with a known height at each vertex.
//
//   npm install @gltf-transform/core@4 @gltf-transform/extensions@4 @gltf-transform/functions@4 \
//     draco3dgltf meshoptimizer
//   node make_fixtures.mjs
import { Document, NodeIO } from '@gltf-transform/core';
import { ALL_EXTENSIONS, EXTMeshGPUInstancing } from '@gltf-transform/extensions';
import { draco, meshopt, quantize } from '@gltf-transform/functions';
import draco3d from 'draco3dgltf';
import { MeshoptEncoder } from 'meshoptimizer';
import { writeFileSync } from 'node:fs';

await MeshoptEncoder.ready;
const io = new NodeIO().registerExtensions(ALL_EXTENSIONS).registerDependencies({
  'draco3d.encoder': await draco3d.createEncoderModule(),
  'meshopt.encoder': MeshoptEncoder,
});

function terrain() {
  const document = new Document();
  const buffer = document.createBuffer();
  const accessor = (type, array) =>
    document.createAccessor().setType(type).setArray(array).setBuffer(buffer);
  const positions = [], indices = [];
  for (let z = 0; z <= 6; z++) {
    for (let x = 0; x <= 8; x++) {
      const at = 9 * z + x;
      positions.push(x, ((3 * x + 5 * z) % 7) / 4, z);
      if (x < 8 && z < 6) indices.push(at, at + 9, at + 1, at + 1, at + 9, at + 10);
    }
  }
  const primitive = document.createPrimitive()
    .setAttribute('POSITION', accessor('VEC3', new Float32Array(positions)))
    .setIndices(accessor('SCALAR', new Uint16Array(indices)));
  const node = document.createNode('terrain').setTranslation([10, 0, 0])
    .setMesh(document.createMesh('grid').addPrimitive(primitive));
  document.createScene().addChild(node);
  return { document, accessor, primitive, node };
}

async function write(name, change) {
  const model = terrain();
  await change(model);
  await io.write(new URL(`${name}.glb`, import.meta.url).pathname, model.document);
}

// Adds a second copy, 20 along Z and turned a quarter about Y.
function instance({ document, accessor, node }) {
  const instances = document.createExtension(EXTMeshGPUInstancing).setRequired(true)
    .createInstancedMesh()
    .setAttribute('TRANSLATION', accessor('VEC3', new Float32Array([0, 0, 0, 0, 0, 20])))
    .setAttribute('ROTATION',
      accessor('VEC4', new Float32Array([0, 0, 0, 1, 0, Math.SQRT1_2, 0, Math.SQRT1_2])));
  node.setExtension('EXT_mesh_gpu_instancing', instances);
}

await write('plain', () => {});
await write('sparse', ({ primitive }) => primitive.getAttribute('POSITION').setSparse(true));
await write('quantized', ({ document }) => document.transform(quantize()));
await write('draco', ({ document }) => document.transform(draco()));
await write('draco_quantized', ({ document }) =>
  document.transform(quantize(), draco({ method: 'sequential' })));
await write('meshopt', ({ document }) => document.transform(meshopt({ encoder: MeshoptEncoder })));
await write('instanced', instance);

// glTF-Transform uses neither meshopt's filters on geometry nor its index sequences, so these files
// call the encoder directly. They hold the same geometry as instanced.glb.
function writeFiltered(name, extension, version) {
  const { primitive } = terrain();
  const bytes = (array) => new Uint8Array(array.buffer);
  const turns = new Float32Array([0, 0, 0, 1, 0, Math.SQRT1_2, 0, Math.SQRT1_2]);
  const positions = primitive.getAttribute('POSITION').getArray();
  const streams = [
    [MeshoptEncoder.encodeFilterExp(positions, 63, 12, 16), 12, 'VEC3', 5126, 'EXPONENTIAL'],
    [bytes(primitive.getIndices().getArray()), 2, 'SCALAR', 5123],
    [bytes(new Float32Array([0, 0, 0, 0, 0, 20])), 12, 'VEC3', 5126],
    [MeshoptEncoder.encodeFilterQuat(turns, 2, 8, 16), 8, 'VEC4', 5122, 'QUATERNION'],
  ];
  const instances = { EXT_mesh_gpu_instancing: { attributes: { TRANSLATION: 2, ROTATION: 3 } } };
  const gltf = {
    asset: { version: '2.0' },
    extensionsRequired: [extension, 'EXT_mesh_gpu_instancing'],
    nodes: [{ name: 'terrain', mesh: 0, translation: [10, 0, 0], extensions: instances }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 }, indices: 1 }] }],
    accessors: [], bufferViews: [], buffers: [{ byteLength: 756 }],
  };
  for (const [data, byteStride, type, componentType, filter] of streams) {
    const count = data.length / byteStride, mode = type === 'SCALAR' ? 'INDICES' : 'ATTRIBUTES';
    const packed = Buffer.from(MeshoptEncoder.encodeGltfBuffer(data, count, byteStride, mode, version));
    const source = { buffer: gltf.buffers.length, byteLength: packed.length, byteStride, count, mode, filter };
    const normalized = filter === 'QUATERNION';
    gltf.accessors.push({ bufferView: gltf.bufferViews.length, type, componentType, count, normalized });
    gltf.bufferViews.push({ buffer: 0, byteLength: data.length, extensions: { [extension]: source } });
    gltf.buffers.push({ byteLength: packed.length, uri: `data:;base64,${packed.toString('base64')}` });
  }
  writeFileSync(new URL(`${name}.gltf`, import.meta.url), JSON.stringify(gltf) + '\n');
}

writeFiltered('meshopt_filtered', 'EXT_meshopt_compression', 0);
writeFiltered('meshopt_version_1', 'KHR_meshopt_compression', 1);
