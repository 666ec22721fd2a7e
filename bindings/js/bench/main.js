// Races the package against three-mesh-bvh, on one thread and the same rays.
//
//   npm run bench -- [MESH.obj]      with no file, a generated knot of 100,000 triangles
import { readFileSync } from 'node:fs'
import { resolve } from 'node:path'
import { Shape, World } from 'rayprobe'
import { DoubleSide, Ray, TorusKnotGeometry } from 'three'
import { MeshBVH, SAH } from 'three-mesh-bvh'
import { race } from './race.js'
import { bounces, parseObj } from './workload.js'

const RAY_COUNT = 1 << 16

const path = process.argv[2] && resolve(process.env.INIT_CWD ?? '.', process.argv[2])
const geometry = path
  ? parseObj(readFileSync(path, 'utf8'))
  : new TorusKnotGeometry(1, 0.4, 1000, 50)
const mesh = { vertices: geometry.attributes.position.array, indices: geometry.index.array }
const { origins, directions } = bounces(geometry, RAY_COUNT)

const world = new World()
world.add({ id: 1, shape: Shape.mesh(mesh) })
const bvh = new MeshBVH(geometry.clone(), { strategy: SAH })

/** Casts every ray, one a call, and returns their distances. */
function eachRay(cast) {
  const ray = new Ray()
  const distances = new Float32Array(RAY_COUNT)
  return () => {
    for (let i = 0; i < RAY_COUNT; i++) {
      ray.origin.fromArray(origins, 3 * i)
      ray.direction.fromArray(directions, 3 * i)
      distances[i] = cast(ray)?.distance ?? Infinity
    }
    return distances
  }
}

let hits
const peer = eachRay((ray) => bvh.raycastFirst(ray, DoubleSide))
const rows = {
  'one ray a call': eachRay((ray) => world.cast(ray)),
  'in a batch': () => (hits = world.castBatch({ origins, directions }, {}, hits)).distances
}

console.log(`${mesh.indices.length / 3} triangles, ${RAY_COUNT} rays, Node ${process.version}`)
const table = {}
for (const [name, ours] of Object.entries(rows)) table[name] = race(ours, peer)
console.table(table)
