// Whole frames of a three.js scene, from updating its matrices to its last ray, against Raycaster
// and three-mesh-bvh. Each side has a scene of its own.
import { accelerateRaycaster, ThreeWorld } from 'rayprobe/three'
import * as THREE from 'three'
import { acceleratedRaycast, MeshBVH, ObjectBVH, SAH } from 'three-mesh-bvh'
import { seeded } from '../test/support/random.js'
import { race } from './race.js'

const MESHES = 10_000
const FRAMES = 40
const BONES = 50
const material = new THREE.MeshBasicMaterial()
const tolerance = (distance) => 1e-4 * (1 + distance)

/** Balls of 352 triangles in a cube of 100 m, of which a share drift. */
function makeField(share, geometryCount) {
  const random = seeded(1)
  const scene = new THREE.Scene()
  const ball = () => new THREE.SphereGeometry(0.7, 16, 12)
  const geometries = Array.from({ length: geometryCount }, ball)
  for (let i = 0; i < MESHES; i++) {
    const mesh = new THREE.Mesh(geometries[i % geometryCount], material)
    scene.add(mesh)
    mesh.position.copy(random.vector(-50, 50))
  }
  const movers = scene.children.slice(0, share * MESHES).map((mesh) => [mesh, mesh.position.x])
  const step = (frame) => {
    for (const [mesh, x] of movers) mesh.position.x = x + Math.sin(x + frame / 10)
  }
  scene.updateMatrixWorld()
  return { scene, step, targets: scene.children.map(({ position }) => position.clone()) }
}

/** A tube of 10,000 triangles, with two weights a vertex. */
function makeTube() {
  const geometry = new THREE.CylinderGeometry(0.3, 0.3, 2, 50, 100, true).translate(0, 1, 0)
  const { position } = geometry.attributes
  const [joints, weights] = [[], []]
  for (let i = 0; i < position.count; i++) {
    const along = Math.min(position.getY(i) / 2, 0.999) * (BONES - 1)
    joints.push(Math.floor(along), Math.floor(along) + 1, 0, 0)
    weights.push(1 - (along % 1), along % 1, 0, 0)
  }
  geometry.setAttribute('skinIndex', new THREE.Uint16BufferAttribute(joints, 4))
  return geometry.setAttribute('skinWeight', new THREE.Float32BufferAttribute(weights, 4))
}

/** Twenty tubes that sway, each on 50 bones. Their spheres hold every pose. */
function makeCrowd() {
  const [scene, geometry, bones] = [new THREE.Scene(), makeTube(), []]
  for (let i = 0; i < 20; i++) {
    const mesh = new THREE.SkinnedMesh(geometry, material)
    const own = Array.from({ length: BONES }, (_, k) => new THREE.Bone().translateY(k && 2 / BONES))
    own.forEach((bone, k) => (own[k - 1] ?? mesh).add(bone))
    mesh.bind(new THREE.Skeleton(own))
    mesh.boundingSphere = new THREE.Sphere(new THREE.Vector3(0, 1, 0), 1.2)
    mesh.position.set(8 * (i % 5) - 16, 8 * Math.floor(i / 5) - 16, 0)
    scene.add(mesh)
    bones.push(...own)
  }
  const step = (frame) => bones.forEach((bone, i) => (bone.rotation.z = Math.sin(frame + i) / 40))
  const targets = scene.children.map(({ position }) => position.clone().setY(position.y + 1))
  return { scene, step, targets }
}

/** `setUp` takes a scene, and gives its update and its cast. Each ray is aimed near a mesh. */
function play(make, rayCount, setUp) {
  const { scene, step, targets } = make()
  const [update, cast] = setUp(scene)
  const random = seeded(2)
  const raycasters = Array.from({ length: FRAMES * rayCount }, () => {
    const origin = new THREE.Vector3(0, 0, 90).add(random.vector(-5, 5))
    const direction = random.pick(targets).clone().add(random.vector(-0.5, 0.5)).sub(origin)
    const raycaster = new THREE.Raycaster(origin, direction.normalize())
    return Object.assign(raycaster, { firstHitOnly: true })
  })
  return () =>
    Array.from({ length: FRAMES }, (_, frame) => {
      step(frame)
      update()
      const own = raycasters.slice(frame * rayCount, (frame + 1) * rayCount)
      return own.reduce((sum, raycaster) => sum + (cast(raycaster)?.distance ?? 0), 0)
    })
}

function ours(scene, isStatic) {
  const probe = new ThreeWorld(scene).setStatic(scene, isStatic === true)
  return [() => probe.update(), (raycaster) => probe.intersectFirst(raycaster)]
}

const plain = (scene) => [() => scene.updateMatrixWorld(), (one) => one.intersectObject(scene)[0]]
const plainAndStill = (scene) => [() => {}, plain(scene)[1]]

function withMeshTrees(scene) {
  for (const mesh of scene.children) {
    mesh.geometry.boundsTree ??= new MeshBVH(mesh.geometry, { strategy: SAH })
    mesh.raycast = acceleratedRaycast
  }
  return plain(scene)
}

function withObjectTree(scene) {
  withMeshTrees(scene)
  const tree = new ObjectBVH(scene, { strategy: SAH })
  const update = () => {
    scene.updateMatrixWorld()
    tree.refit()
  }
  return [update, (raycaster) => tree.raycast(raycaster)[0]]
}

/** The two sides take turns to have their `raycast` in place. */
function raceDropIn(make, { prototype }) {
  const original = prototype.raycast
  const undo = accelerateRaycaster()
  const [own, peer] = [prototype.raycast, original].map((raycast) => {
    const work = play(make, 1, plain)
    return () => {
      prototype.raycast = raycast
      return work()
    }
  })
  const row = race(own, { Raycaster: peer }, tolerance)
  undo()
  return row
}

export function raceFrames() {
  const row = (make, rayCount, own, peers) => {
    const sides = Object.entries(peers).map(([name, setUp]) => [name, play(make, rayCount, setUp)])
    return race(play(make, rayCount, own), Object.fromEntries(sides), tolerance)
  }
  const [still, moving] = [() => makeField(0, 10), () => makeField(0.1, 10)]
  return {
    'still, 1 ray': row(still, 1, ours, { Raycaster: plain }),
    'still, unshared': row(() => makeField(0, MESHES), 1, ours, { Raycaster: plain }),
    'static, 1 ray': row(still, 1, (scene) => ours(scene, true), { Raycaster: plainAndStill }),
    'moving, 100 rays': row(moving, 100, ours, { ObjectBVH: withObjectTree }),
    'skinned, 1 ray': row(makeCrowd, 1, ours, { Raycaster: plain }),
    'skinned, drop-in': raceDropIn(makeCrowd, THREE.SkinnedMesh)
  }
}
