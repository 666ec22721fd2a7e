// Races ray casts against three-mesh-bvh.
import { Shape, World } from 'rayprobe'
import { DoubleSide, Ray } from 'three'
import { MeshBVH, SAH } from 'three-mesh-bvh'
import { race } from './race.js'
import { bounces } from './workload.js'

const RAY_COUNT = 1 << 16

/** Casts every ray, one a call, and returns their distances. */
function eachRay({ origins, directions }, cast) {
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

export function raceRays(geometry) {
  const rays = bounces(geometry, RAY_COUNT)
  const world = new World()
  const mesh = { vertices: geometry.attributes.position.array, indices: geometry.index.array }
  world.add({ id: 1, shape: Shape.mesh(mesh) })
  const bvh = new MeshBVH(geometry.clone(), { strategy: SAH })

  let hits
  const peers = { 'three-mesh-bvh': eachRay(rays, (ray) => bvh.raycastFirst(ray, DoubleSide)) }
  const against = (ours) => race(ours, peers, (distance) => 1e-3 * distance)
  return {
    'one ray a call': against(eachRay(rays, (ray) => world.cast(ray))),
    'rays in a batch': against(() => (hits = world.castBatch(rays, {}, hits)).distances)
  }
}
