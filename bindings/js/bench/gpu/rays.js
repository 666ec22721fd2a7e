// The rays of a race on the GPU, one for each pixel of a square picture.
import { PerspectiveCamera, Sphere, Vector3 } from 'three'
import { bounces } from '../workload.js'

/** From the corner of the mesh's box that `towards` points away from, at its middle. */
function view(geometry, side, towards) {
  geometry.computeBoundingBox()
  const { center, radius } = geometry.boundingBox.getBoundingSphere(new Sphere())
  const camera = new PerspectiveCamera(45)
  camera.position.copy(center).addScaledVector(towards.normalize(), -1.2 * radius)
  camera.lookAt(center)
  camera.updateMatrixWorld()
  const [origins, directions] = [0, 1].map(() => new Float32Array(3 * side * side))
  const point = new Vector3()
  for (let i = 0; i < side * side; i++) {
    point.set((2 * (i % side) + 1) / side - 1, (2 * Math.floor(i / side) + 1) / side - 1, 0.5)
    point.unproject(camera).sub(camera.position).normalize().toArray(directions, 3 * i)
    camera.position.toArray(origins, 3 * i)
  }
  return { origins, directions }
}

export function workloads(geometry, side) {
  return {
    'a view along +x +y +z': view(geometry, side, new Vector3(1, 1, 1)),
    'a view along -x -y -z': view(geometry, side, new Vector3(-1, -1, -1)),
    'random bounces': bounces(geometry, side * side)
  }
}
