// What the three.js adapter answers, one feature at a time.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { test } from 'node:test'
import { Shape } from 'rayprobe'
import { ThreeWorld } from 'rayprobe/three'
import * as THREE from 'three'
import { compare, hasBatches, neverCulled, rayFrom } from './support/three-compare.js'
import { STORAGES } from './support/three-scenes.js'

const { BackSide, DoubleSide, FrontSide, Matrix4 } = THREE
const material = (side = FrontSide) => new THREE.MeshBasicMaterial({ side })
const box = (side) => new THREE.Mesh(neverCulled(new THREE.BoxGeometry(2, 2, 2)), material(side))
const down = (x = 0.3, near, far) => rayFrom([x, 0.1, 5], [0, 0, -1], near, far)

/** The intersections, once they are known to be Raycaster's. */
function checked(root, raycaster = down()) {
  const scene = new ThreeWorld(root)
  const { hits, grazes } = compare(scene, root, raycaster)
  assert.equal(grazes + scene.errors.size, 0)
  scene.dispose()
  return hits
}
const distances = (root, raycaster) => checked(root, raycaster).map((hit) => hit.distance)

test('the programs in the manual print what it says', () => {
  const page = readFileSync(new URL('../../../docs/three.md', import.meta.url), 'utf8')
  const programs = [...page.matchAll(/```js\n(import .*?)```/gs)].map((match) => match[1])
  assert.equal(programs.length, 3)
  programs.forEach(assertPrintsItsComments)
})

function assertPrintsItsComments(input) {
  const options = { input, cwd: new URL('..', import.meta.url), encoding: 'utf8' }
  const printed = execFileSync(process.execPath, ['--input-type=module'], options)
  const promised = [...input.matchAll(/^console\.log.* \/\/ (.*)$/gm)].map((match) => match[1])
  assert.deepEqual(printed.trim().split('\n'), promised)
}

test('a material picks the side that is hit, in a mirror too', () => {
  for (const [side, expected] of [[FrontSide, [4]], [BackSide, [6]], [DoubleSide, [4, 6]]]) {
    const mesh = box(side)
    assert.deepEqual(distances(mesh), expected)
    mesh.scale.z = -1
    assert.deepEqual(distances(mesh), expected)
  }
})

test('near and far are inclusive, and may hold nothing', () => {
  const mesh = box(DoubleSide)
  assert.deepEqual(distances(mesh, down(0.3, 4, 6)), [4, 6])
  assert.deepEqual(distances(mesh, down(0.3, -1, 5)), [4])
  assert.deepEqual(distances(mesh, down(0.3, 5)), [6])
  assert.deepEqual(distances(mesh, down(0.3, 7, 3)), [])
  assert.deepEqual(distances(mesh, down(0.3, Infinity)), [])
})

test('layers count, and are not inherited; being invisible does not', () => {
  const [parent, child] = [box(), box()]
  child.position.z = 1
  parent.add(child).layers.set(31)
  parent.visible = false
  assert.deepEqual(distances(parent), [3])
  const raycaster = down()
  raycaster.layers.set(31)
  assert.deepEqual(distances(parent, raycaster), [4])
})

test('groups count only with an array of materials, and the draw range always', () => {
  const mesh = box(DoubleSide)
  const materialsHit = () => checked(mesh).map((hit) => hit.face.materialIndex)
  mesh.geometry.addGroup(24, 6, 0)
  assert.deepEqual(materialsHit(), [0, 0])
  mesh.material = [0, 1, 2, 3, 4, 5].map(() => material(DoubleSide))
  assert.deepEqual(materialsHit(), [4, 0, 5])
  mesh.material[4].side = BackSide
  assert.deepEqual(materialsHit(), [0, 5])
  mesh.geometry.setDrawRange(30, 6)
  assert.deepEqual(materialsHit(), [5])
})

test('a range may start partway through a triangle', () => {
  const corners = [9, 9, 9, -1, -1, 0, 2, -1, 0, 0, 2, 0, 9, 9, 9]
  const geometry = new THREE.BufferGeometry()
  geometry.setAttribute('position', new THREE.Float32BufferAttribute(corners, 3))
  geometry.setDrawRange(1, 3)
  assert.deepEqual(checked(new THREE.Mesh(geometry)).map((hit) => hit.face.a), [1])
})

test('a face that is doubled to have two fronts is hit from either side', () => {
  const geometry = new THREE.PlaneGeometry(2, 2)
  const { array } = geometry.index
  const mesh = new THREE.Mesh(geometry.setIndex([...array, ...array.toReversed()]))
  assert.deepEqual(distances(mesh), [5])
  assert.deepEqual(distances(mesh, rayFrom([0.3, 0.1, -2], [0, 0, 1])), [2])
})

test('a group with no material is not hit', () => {
  const mesh = box()
  mesh.material = [material(DoubleSide)]
  const scene = new ThreeWorld(mesh)
  assert.deepEqual(scene.intersect(down()), [])
  assert.equal(scene.intersect(rayFrom([5, 0.1, 0.3], [-1, 0, 0])).length, 1)
  scene.dispose()
})

test('positions may be stored in any way, with or without an index', () => {
  for (const [name, store] of Object.entries(STORAGES)) {
    for (const geometry of [box().geometry, box().geometry.toNonIndexed()]) {
      geometry.setAttribute('position', store(geometry.attributes.position.array))
      const mesh = new THREE.Mesh(neverCulled(geometry), material())
      assert.deepEqual(distances(mesh), [name === 'quantized' ? 3 : 4], name)
    }
  }
})

test('every crossing of a mesh is given', () => {
  const torus = new THREE.Mesh(new THREE.TorusGeometry(2, 0.5), material(DoubleSide))
  assert.equal(checked(torus, rayFrom([5, 0.1, 0.1], [-1, 0, 0])).length, 4)
})

test('a ray exactly on a shared edge or a border hits once', () => {
  const scene = new ThreeWorld(new THREE.Mesh(new THREE.PlaneGeometry(2, 2, 2, 2)))
  for (const x of [-1, -0.5, 0, 0.5, 1]) {
    for (const y of [-1, -0.5, 0, 0.5, 1]) {
      const raycaster = rayFrom([x, y, 5], [0, 0, -1])
      assert.deepEqual(scene.intersect(raycaster).map((hit) => hit.distance), [5])
      assert.equal(scene.intersectFirst(raycaster).distance, 5)
    }
  }
  scene.dispose()
})

test('morph targets and skins pose one mesh, and not others of its geometry', () => {
  const { geometry } = box()
  const perVertex = (...values) =>
    new THREE.Float32BufferAttribute(Array(24).fill(values).flat(), values.length)
  geometry.morphAttributes.position = [geometry.attributes.position.clone()]
  geometry.morphAttributes.position[0].applyMatrix4(new Matrix4().makeTranslation(0, 0, 2))
  geometry.setAttribute('skinIndex', perVertex(0, 0, 0, 0))
  geometry.setAttribute('skinWeight', perVertex(1, 0, 0, 0))
  const [still, morphed] = [new THREE.Mesh(geometry), new THREE.Mesh(geometry)]
  const [skinned, bone] = [neverCulled(new THREE.SkinnedMesh(geometry)), new THREE.Bone()]
  skinned.add(bone).bind(new THREE.Skeleton([bone]))
  morphed.morphTargetInfluences[0] = 0.5
  bone.position.z = -2
  assert.deepEqual(distances(new THREE.Group().add(still, morphed, skinned)), [3, 4, 6])
})

test('an instance is named by instanceId', () => {
  const mesh = new THREE.InstancedMesh(box().geometry, material(), 4)
  for (let i = 0; i < 4; i++) mesh.setMatrixAt(i, new Matrix4().makeTranslation(0, 0, i))
  mesh.count = 3
  assert.deepEqual(checked(mesh).map((hit) => hit.instanceId), [2, 1, 0])
})

test('an instance of a batch is named by batchId', { skip: !hasBatches }, () => {
  const mesh = new THREE.BatchedMesh(4, 100, 100, material())
  const ids = [new THREE.PlaneGeometry(), box().geometry].map((g) => mesh.addGeometry(g))
  for (let i = 0; i < 4; i++) mesh.addInstance(ids[i % 2])
  mesh.setVisibleAt(1, false).deleteInstance(0)
  assert.deepEqual(checked(mesh).map((hit) => [hit.batchId, hit.distance]), [[3, 4], [2, 5]])
})

test('the world holds no points, lines or sprites, but holds meshes under them', () => {
  const { geometry } = box()
  const wideLine = Object.assign(box(), { isLineSegments2: true })
  const others = [new THREE.Points(geometry), new THREE.Line(geometry), new THREE.Sprite()]
  const mesh = box()
  const scene = new ThreeWorld(wideLine.add(...others, new THREE.Line().add(mesh)))
  assert.deepEqual(scene.world.keys(), [{ id: scene.getId(mesh), part: 0 }])
  scene.dispose()
})

test('hits of batches, sweeps and histories lead back to their meshes', () => {
  const mesh = box()
  const scene = new ThreeWorld(mesh)
  const { ray } = down()
  const hit = scene.world.castBatch({ origins: [...ray.origin], directions: [0, 0, -1] }).get(0)
  assert.equal(scene.getMesh(hit), mesh)
  assert.deepEqual(scene.toIntersection(hit), scene.intersectFirst(down()))
  assert.equal(scene.toIntersection(null), null)
  assert.equal(scene.world.cast({ ...ray, ignoreId: scene.getId(mesh) }), null)

  const ball = Shape.sphere({ radius: 0.5 })
  const swept = scene.toIntersection(scene.world.sweep(ball, ray))
  assert.deepEqual([swept.distance, swept.point.z, swept.normal.z], [3.5, 1, 1])

  const history = scene.createHistory()
  history.record(0)
  mesh.position.z = 2
  scene.update()
  history.record(1)
  const past = history.cast(0.5, ray)
  assert.deepEqual([past.distance, scene.getMesh(past.id)], [3, mesh])
  for (const resource of [ball, history, scene]) resource.dispose()
})
