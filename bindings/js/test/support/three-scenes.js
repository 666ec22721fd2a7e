// Seeded random three.js scenes, and random edits to them.
import * as THREE from 'three'
import { hasBatches, neverCulled } from './three-compare.js'

const { BufferAttribute, Matrix4, Quaternion, Vector3 } = THREE
const SIDES = [THREE.FrontSide, THREE.BackSide, THREE.DoubleSide]
const CAPACITY = 6

const times = (count, make) => Array.from({ length: count }, (_, i) => make(i))
const floats = (random, count, low, high) =>
  Float32Array.from({ length: count }, () => random.real(low, high))

/** Ways to store positions that lie within 1 of the origin. */
export const STORAGES = {
  plain: (values) => new BufferAttribute(values, 3),
  doubles: (values) => new BufferAttribute(Float64Array.from(values), 3),
  normalized: (values) => new BufferAttribute(Int16Array.from(values, (v) => v * 32767), 3, true),
  quantized: (values) => new BufferAttribute(Int8Array.from(values, (v) => Math.round(2 * v)), 3),
  half(values) {
    const attribute = new THREE.Float16BufferAttribute(values.length, 3)
    times(attribute.count, (i) => attribute.setXYZ(i, ...values.subarray(3 * i, 3 * i + 3)))
    return attribute
  },
  interleaved(values) {
    const buffer = new THREE.InterleavedBuffer(new Float32Array(values.length * 2).fill(NaN), 6)
    const attribute = new THREE.InterleavedBufferAttribute(buffer, 3, 2)
    times(attribute.count, (i) => attribute.setXYZ(i, ...values.subarray(3 * i, 3 * i + 3)))
    return attribute
  }
}

function plainGeometry(random) {
  return neverCulled(
    random.pick([
      () => new THREE.BoxGeometry(1.5, 1, 2),
      () => new THREE.SphereGeometry(1, 6, 4),
      () => new THREE.TorusGeometry(0.7, 0.3, 4, 6),
      () => new THREE.TorusGeometry(0.7, 0.3, 5, 8),
      () => new THREE.PlaneGeometry(2, 2, 2, 2)
    ])()
  )
}

// Groups may overlap or leave gaps, and ranges may end partway through a triangle.
function regroup(random, geometry) {
  const corners = (geometry.index ?? geometry.attributes.position).count
  const range = () => {
    const start = random.below(corners / 6) * 3
    return [start, random.below(corners - start - 2)]
  }
  geometry.clearGroups()
  times(3, () => geometry.addGroup(...range(), random.below(3)))
  geometry.setDrawRange(...(random.below(3) ? [0, Infinity] : range()))
}

function randomGeometry(random) {
  const made = plainGeometry(random)
  const geometry = random.below(2) ? made : neverCulled(made.toNonIndexed())
  const { count, array } = geometry.attributes.position
  const attribute = (size, low, high) =>
    new BufferAttribute(floats(random, size * count, low, high), size)
  const storage = random.pick(['plain', 'doubles', 'normalized', 'half', 'interleaved'])
  geometry.setAttribute('position', STORAGES[storage](array))
  if (random.below(2)) geometry.setAttribute('uv1', attribute(2, 0, 1))
  if (!random.below(4)) geometry.deleteAttribute(random.pick(['uv', 'normal']))
  if (random.below(2)) regroup(random, geometry)
  geometry.morphTargetsRelative = true
  geometry.morphAttributes.position = times(2, () => attribute(3, -0.2, 0.2))
  if (geometry.attributes.normal) {
    geometry.morphAttributes.normal = times(2, () => attribute(3, -0.1, 0.1))
  }
  const bones = Uint8Array.from({ length: 4 * count }, () => random.below(2))
  geometry.setAttribute('skinIndex', new BufferAttribute(bones, 4))
  const weights = attribute(4, 0.22, 0.28)
  if (random.below(4)) {
    times(count, (i) => weights.setW(i, 1 - weights.getX(i) - weights.getY(i) - weights.getZ(i)))
  }
  geometry.setAttribute('skinWeight', weights)
  return geometry
}

function randomMaterial(random) {
  const one = () => new THREE.MeshBasicMaterial({ side: random.pick(SIDES) })
  return random.below(3) ? one() : times(6, one)
}

function randomMatrix(random) {
  const { x, y, z, w } = random.rotation()
  const scale = new Vector3().copy(random.vector(0.6, 1.5))
  if (!random.below(3)) scale.y *= -1
  const position = new Vector3().copy(random.vector(-2, 2))
  return new Matrix4().compose(position, new Quaternion(x, y, z, w), scale)
}

const instanceMatrix = (random) =>
  random.below(6) ? randomMatrix(random) : new Matrix4().makeScale(0, 0, 0)

function place(random, object) {
  randomMatrix(random).decompose(object.position, object.quaternion, object.scale)
  return object
}

const MAKERS = {
  group: () => new THREE.Group(),
  mesh: (random, geometry) => new THREE.Mesh(geometry, randomMaterial(random)),
  instanced(random, geometry) {
    const mesh = new THREE.InstancedMesh(geometry, randomMaterial(random), CAPACITY)
    times(CAPACITY, (i) => mesh.setMatrixAt(i, instanceMatrix(random)))
    return neverCulled(mesh)
  },
  skinned(random, geometry) {
    const mesh = new THREE.SkinnedMesh(geometry, randomMaterial(random))
    const bones = times(2, () => new THREE.Bone())
    mesh.add(bones[0].add(bones[1].translateY(0.3))).bind(new THREE.Skeleton(bones))
    if (!random.below(4)) mesh.bindMode = 'detached'
    return neverCulled(mesh)
  },
  batched(random) {
    if (!hasBatches) return new THREE.Group()
    const material = new THREE.MeshBasicMaterial({ side: random.pick(SIDES) })
    const mesh = new THREE.BatchedMesh(CAPACITY, 200, 800, material)
    times(3, () => mesh.addGeometry(plainGeometry(random), 60, 241))
    mesh.userData.ids = times(4, () => mesh.addInstance(random.below(3)))
    for (const id of mesh.userData.ids) mesh.setMatrixAt(id, instanceMatrix(random))
    return neverCulled(mesh)
  }
}

function editBatch(random, mesh) {
  const { ids } = mesh.userData
  const id = random.pick(ids)
  random.pick([
    () => mesh.setMatrixAt(id, instanceMatrix(random)),
    () => mesh.setVisibleAt(id, !mesh.getVisibleAt(id)),
    () => mesh.setGeometryIdAt(id, random.below(3)),
    () => mesh.setGeometryAt(random.below(3), plainGeometry(random)),
    () => ids.length < CAPACITY && ids.push(mesh.addInstance(random.below(3))),
    () => ids.length > 1 && mesh.deleteInstance(ids.splice(ids.indexOf(id), 1)[0])
  ])()
}

function editInstances(random, mesh) {
  if (random.below(2)) return void (mesh.count = random.below(CAPACITY + 1))
  mesh.setMatrixAt(random.below(CAPACITY), instanceMatrix(random))
  mesh.instanceMatrix.needsUpdate = true
}

function editPose(random, mesh) {
  if (mesh.isSkinnedMesh && random.below(3)) {
    const bone = random.pick(mesh.skeleton.bones)
    bone.position.copy(random.vector(-0.3, 0.3))
    bone.rotation.z = random.real(-0.5, 0.5)
  } else {
    mesh.morphTargetInfluences[random.below(2)] = random.pick([0, random.real(0, 1)])
  }
}

function editGeometry(random, geometry) {
  const { index, attributes: { position } } = geometry
  const edited = random.pick([position, index ?? position, geometry.morphAttributes.position[0]])
  if (edited === index) {
    index.array.reverse()
  } else {
    times(edited.count, (i) => edited.setX(i, 0.8 * edited.getX(i) + 0.1))
  }
  edited.needsUpdate = true
}

/** A tree, and a function that makes one random edit to it. */
export function randomScene(random) {
  const root = place(random, new THREE.Scene())
  const geometries = times(4, () => randomGeometry(random))
  const all = (test, top = root) => {
    const found = []
    top.traverse((object) => test(object) && found.push(object))
    return found
  }
  const withOne = (test, edit) => () => {
    const object = random.pick(all((object) => object !== root && !object.isBone && test(object)))
    if (object) edit(object)
  }
  const parentFor = (child) =>
    random.pick([root, random.pick(all((o) => !all(() => true, child).includes(o) && !o.isBone))])
  const add = () => {
    const object = random.pick(Object.values(MAKERS))(random, random.pick(geometries))
    parentFor(object).add(place(random, object))
  }
  const any = () => true
  const isUnbatched = (o) => o.isMesh && !o.isBatchedMesh
  const edits = [
    add,
    withOne(any, (o) => place(random, o)),
    withOne(any, (o) => parentFor(o).add(o)),
    withOne((o) => o.children.every((child) => child.isBone), (o) => o.removeFromParent()),
    withOne(any, (o) => o.layers.toggle(random.pick([0, 1, 31]))),
    withOne(isUnbatched, (o) => (o.geometry = random.pick(geometries))),
    withOne(isUnbatched, (o) => (o.material = randomMaterial(random))),
    withOne((o) => o.isMesh, (o) => (random.pick([o.material].flat()).side = random.pick(SIDES))),
    withOne((o) => o.isInstancedMesh, (o) => editInstances(random, o)),
    withOne((o) => o.isBatchedMesh, (o) => editBatch(random, o)),
    withOne((o) => isUnbatched(o) && !o.isInstancedMesh, (o) => editPose(random, o)),
    () => editGeometry(random, random.pick(geometries)),
    () => regroup(random, random.pick(geometries))
  ]
  times(12, add)
  return { root, edit: () => random.pick(edits)() }
}

/** Aimed near one of the tree's objects. */
export function randomRaycaster(random, root) {
  const objects = []
  root.traverse((object) => objects.push(object))
  const target = new Vector3().setFromMatrixPosition(random.pick(objects).matrixWorld)
  const origin = target.clone().add(random.vector(-5, 5))
  const direction = target.add(random.vector(-1, 1)).sub(origin).normalize()
  const raycaster = new THREE.Raycaster(origin, direction)
  if (!random.below(4)) raycaster.near = random.real(0, 4)
  if (!random.below(4)) raycaster.far = random.real(3, 8)
  raycaster.layers.mask = random.pick([1, 1, 2 | (1 << 31), -1])
  return raycaster
}
