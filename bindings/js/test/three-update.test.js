// How the three.js adapter keeps in step: what it sends, what it leaves out and what it frees.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { memoryInUse, Shape, World } from 'rayprobe'
import { ThreeWorld } from 'rayprobe/three'
import * as THREE from 'three'
import { seeded } from './support/random.js'
import { rayFrom } from './support/three-compare.js'

const { BoxGeometry, Group, Matrix4, Mesh } = THREE
const EDITS = ['addBatch', 'moveBatch', 'removeBatch', 'setShape', 'setLayers']
const down = (x = 0) => rayFrom([x + 0.3, 0.1, 5], [0, 0, -1])
const box = (name = '') => Object.assign(new Mesh(new BoxGeometry(2, 2, 2)), { name })
const namesHit = (scene) => scene.intersect(down()).map((hit) => hit.object.name)

function open(t, root, options) {
  const scene = new ThreeWorld(root, options)
  t.after(() => scene.dispose())
  return scene
}

function row(count) {
  const mesh = new THREE.InstancedMesh(new BoxGeometry(), undefined, count)
  for (let i = 0; i < count; i++) mesh.setMatrixAt(i, new Matrix4().makeTranslation(2 * i, 0, 0))
  return Object.assign(mesh, { name: 'row' })
}

/** Updates, and lists the calls that changed something, each with its number of colliders. */
function callsOfUpdate(t, scene) {
  const spies = EDITS.map((name) => [name, t.mock.method(World.prototype, name)])
  spies.push(['mesh', t.mock.method(Shape, 'mesh')])
  spies.push(['skin', t.mock.method(Shape, 'skin')])
  spies.push(['refit', t.mock.method(Shape.prototype, 'refit')])
  scene.update()
  const calls = spies.flatMap(([name, { mock }]) =>
    mock.calls.map(({ arguments: [given] }) => `${name} ${(given.ids ?? given).length ?? 1}`)
  )
  t.mock.reset()
  return calls.filter((call) => !call.endsWith(' 0'))
}

test('only what moved is sent, in one batch', (t) => {
  const [instances, moved] = [row(1000), box()]
  const scene = open(t, new Group().add(instances, moved, box()))
  assert.deepEqual(callsOfUpdate(t, scene), [])
  instances.setMatrixAt(7, new Matrix4().makeTranslation(-9, 0, 0))
  instances.instanceMatrix.needsUpdate = true
  moved.position.y = 1
  assert.deepEqual(callsOfUpdate(t, scene), ['moveBatch 2'])
  assert.equal(scene.intersectFirst(down(-9)).instanceId, 7)
})

test('instances that have not changed are not read', (t) => {
  const instances = row(100)
  const scene = open(t, instances)
  const reads = t.mock.method(Matrix4.prototype, 'fromArray')
  scene.update()
  assert.equal(reads.mock.callCount(), 0)
  instances.instanceMatrix.needsUpdate = true
  scene.update()
  assert.equal(reads.mock.callCount(), 100)
})

test('the users of a geometry share a shape, which is refitted after an edit', (t) => {
  const [root, instances] = [new Group(), row(3)]
  const { geometry, material } = instances
  const scene = open(t, root)
  root.add(instances, new Mesh(geometry), new Mesh(geometry, Array(6).fill(material)))
  assert.deepEqual(callsOfUpdate(t, scene), ['addBatch 5', 'mesh 1'])
  geometry.translate(0, 0, 1)
  assert.deepEqual(callsOfUpdate(t, scene), [...Array(5).fill('setShape 1'), 'refit 1'])
  assert.equal(scene.intersectFirst(down()).distance, 3.5)
  geometry.index.needsUpdate = true
  assert.deepEqual(callsOfUpdate(t, scene), [...Array(5).fill('setShape 1'), 'mesh 1'])
})

test('cloth is refitted, but vertices that are scattered afresh get a new tree', (t) => {
  const geometry = new THREE.PlaneGeometry(9, 9, 40, 40)
  const { position } = geometry.attributes
  const scene = open(t, new Mesh(geometry))
  for (let i = 0; i < position.count; i++) position.setZ(i, Math.sin(position.getX(i)))
  position.needsUpdate = true
  assert.deepEqual(callsOfUpdate(t, scene), ['setShape 1', 'refit 1'])
  const random = seeded(1)
  position.array.forEach((_, i) => (position.array[i] = random.real(-9, 9)))
  position.needsUpdate = true
  assert.deepEqual(callsOfUpdate(t, scene), ['setShape 1', 'mesh 1'])
})

function arm(geometry) {
  const mesh = new THREE.SkinnedMesh(geometry)
  const bones = [new THREE.Bone(), new THREE.Bone().translateX(2)]
  mesh.add(bones[0].add(bones[1])).bind(new THREE.Skeleton(bones))
  return mesh
}

test('skins that are bound alike share a shape, and are posed by their joints', (t) => {
  const geometry = new BoxGeometry().translate(2, 0, 0)
  const perVertex = (...values) =>
    new THREE.Float32BufferAttribute(Array(24).fill(values).flat(), 4)
  geometry.setAttribute('skinIndex', perVertex(1, 0, 0, 0))
  geometry.setAttribute('skinWeight', perVertex(1, 0, 0, 0))
  const [root, near] = [new Group(), arm(geometry)]
  const scene = open(t, root)
  root.add(near, arm(geometry).translateZ(-9))
  assert.deepEqual(callsOfUpdate(t, scene), ['addBatch 2', 'skin 1'])
  assert.deepEqual(callsOfUpdate(t, scene), [])

  // A history swings the hand about the shoulder, and does not cut the corner.
  const history = scene.createHistory()
  t.after(() => history.dispose())
  for (const tick of [0, 1]) {
    near.skeleton.bones[0].rotation.z = tick ? 1.4 : -1.4
    assert.deepEqual(callsOfUpdate(t, scene), ['setShape 1'])
    history.record(tick)
  }
  const { distance, joint } = history.cast(0.5, down(2).ray)
  assert.deepEqual([distance, joint], [4.5, 1])
})

test('what is static is not looked at until it is named, or something above it moves', (t) => {
  const [crate, player] = [box('crate'), box('player').translateX(9)]
  const level = new Group().add(crate)
  const root = new Group().add(level, player)
  const scene = open(t, root).setStatic(level)
  scene.update()
  const passes = t.mock.method(crate, 'updateMatrix')
  crate.position.z = player.position.z = 1
  const distances = () => [0, 9].map((x) => scene.intersectFirst(down(x)).distance)
  scene.update()
  assert.deepEqual([distances(), passes.mock.callCount()], [[4, 3], 0])
  player.position.z = 2
  scene.update(crate)
  assert.deepEqual(distances(), [3, 3])
  root.position.z = 1
  scene.update()
  assert.deepEqual(distances(), [2, 1])
  crate.position.z = 0
  scene.setStatic(level, false).update()
  assert.deepEqual(distances(), [3, 1])
  scene.update(crate.removeFromParent())
  assert.equal(scene.getId(crate), null)
})

test('the pass over the matrices can be left to the renderer', (t) => {
  const mesh = box()
  const scene = open(t, mesh)
  mesh.position.z = 1
  scene.update({ matrices: false })
  assert.equal(scene.intersectFirst(down()).distance, 4)
  mesh.updateMatrixWorld()
  scene.update({ matrices: false })
  assert.equal(scene.intersectFirst(down()).distance, 3)
})

test('scenery that comes piece by piece is merged once enough rays have been cast', (t) => {
  const root = new Group().add(box())
  const scene = open(t, root)
  const merges = t.mock.method(World.prototype, 'optimize')
  const play = (frames) => {
    for (let frame = 0; frame < frames; frame++) {
      scene.intersectFirst(down())
      scene.update()
    }
    return merges.mock.callCount()
  }
  const bullet = box()
  scene.update(root.add(bullet))
  bullet.position.x = 9
  assert.equal(play(100), 0)
  scene.update(root.add(box(), box()))
  assert.deepEqual([play(10), play(100), play(100)], [0, 1, 1])
})

test('a pose is refitted only when it changes', (t) => {
  const geometry = new BoxGeometry()
  geometry.morphAttributes.position = [new BoxGeometry(3, 3, 3).attributes.position]
  const mesh = new Mesh(geometry)
  const scene = open(t, mesh)
  mesh.morphTargetInfluences[0] = 1
  assert.deepEqual(callsOfUpdate(t, scene), ['setShape 1', 'refit 1'])
  mesh.position.z = 1
  assert.deepEqual(callsOfUpdate(t, scene), ['moveBatch 1'])
  assert.equal(scene.intersectFirst(down()).distance, 2.5)
})

test('a mesh keeps its id while it stays, and no other gets it', (t) => {
  const [mesh, group] = [box(), new Group()]
  const root = new Group().add(mesh, group)
  const scene = open(t, root)
  const hit = scene.world.cast(down().ray)
  group.add(box(), mesh).position.z = 1
  mesh.geometry = new BoxGeometry()
  scene.update()
  assert.equal(scene.getId(mesh), hit.id)
  group.remove(mesh).add(box())
  scene.update()
  assert.equal(scene.getId(mesh) ?? scene.getMesh(hit) ?? scene.toIntersection(hit), null)
})

test("a root follows its ancestors' moves", (t) => {
  const root = box()
  const parent = new Group().add(root)
  const scene = open(t, root)
  parent.position.z = 1
  scene.update()
  assert.equal(scene.intersectFirst(down()).distance, 3)
})

test('the filter is asked at each update, and changes nothing if it throws', (t) => {
  const [a, b] = [box('a'), box('b')]
  const scene = open(t, a.add(b), { filter: (mesh) => mesh.material.visible })
  a.material.visible = false
  scene.update()
  assert.deepEqual(namesHit(scene), ['b'])
  a.material.visible = true
  b.material = undefined
  assert.throws(() => scene.update(), TypeError)
  assert.deepEqual(namesHit(scene), ['b'])
})

test('what has no size or no triangles is absent, and is no error', (t) => {
  const [instances, flat] = [row(3), box()]
  instances.setMatrixAt(0, new Matrix4().makeScale(0, 0, 0))
  instances.instanceMatrix.array.fill(0, 16, 32)
  flat.scale.z = 0
  const empty = new Mesh(new THREE.BufferGeometry().setFromPoints([]))
  const scene = open(t, new Group().add(instances, flat, empty, new Mesh()))
  assert.deepEqual(scene.world.keys(), [{ id: scene.getId(instances), part: 2 }])
  assert.equal(scene.errors.size, 0)
  flat.scale.z = 1
  scene.update()
  assert.equal(scene.intersectFirst(down()).object, flat)
})

test('a bad mesh is left out and named until it is mended, and the rest go on', (t) => {
  const write = (attribute, value) => {
    attribute.array[0] = value
    attribute.needsUpdate = true
  }
  const faults = [
    ['not-finite', (mesh) => (mesh.position.x = NaN)],
    ['not-finite', (mesh) => (mesh.scale.x = 1e39)],
    ['not-finite', (mesh) => write(mesh.geometry.attributes.position, NaN)],
    ['index', (mesh) => write(mesh.geometry.index, 24)],
    ['argument', (mesh) => (mesh.geometry = null)]
  ]
  for (const [code, spoil] of faults) {
    const [bad, good] = [box('bad'), box('good')]
    const scene = open(t, new Group().add(bad, good))
    spoil(bad)
    good.position.z = 1
    scene.update()
    assert.deepEqual(scene.intersect(down()).map((hit) => hit.distance), [3])
    assert.deepEqual([...scene.errors.keys()], [bad])
    assert.equal(scene.errors.get(bad).code, code)
    assert.match(scene.errors.get(bad).message, /^mesh "bad" is left out: /)
    bad.copy(box('mended'))
    scene.update()
    assert.deepEqual([namesHit(scene), scene.errors.size], [['good', 'mended'], 0])
  }
})

test('a bad instance is left out alone', (t) => {
  const instances = row(3)
  instances.instanceMatrix.array[16 + 12] = NaN
  instances.instanceMatrix.array[32 + 3] = 0.5
  const scene = open(t, instances)
  assert.deepEqual(scene.world.keys().map((key) => key.part), [0])
  assert.match(scene.errors.get(instances).message, /^instance 1 of mesh "row" is left out/)
})

test('an update that is refused, or that runs out of memory, is made good by the next', (t) => {
  const [a, b] = [box('a'), box('b')]
  const root = new Group().add(a)
  const scene = open(t, root)
  root.add(b)
  a.position.z = -1
  const predicate = () => scene.update()
  assert.throws(() => scene.world.cast(down().ray, { predicate }), { code: 'busy' })
  assert.equal(scene.getId(b), null)
  t.mock.method(World.prototype, 'addBatch', () => assert.fail('no room'), { times: 1 })
  assert.throws(() => scene.update(), /no room/)
  scene.update()
  assert.deepEqual(namesHit(scene), ['b', 'a'])
})

test('memory goes when meshes leave, and all of it on dispose', () => {
  const before = memoryInUse()
  const root = new Group().add(box())
  const scene = new ThreeWorld(root)
  const afterVisit = (geometry) => {
    const visitor = new Mesh(geometry)
    root.add(visitor)
    scene.update()
    geometry.scale(2, 2, 2)
    scene.update()
    root.remove(visitor)
    scene.update()
    return memoryInUse()
  }
  const settled = afterVisit(new BoxGeometry())
  for (let i = 0; i < 5; i++) assert.equal(afterVisit(new THREE.SphereGeometry()), settled)
  scene.dispose()
  scene.dispose()
  assert.equal(memoryInUse(), before)
  assert.throws(() => new ThreeWorld(root, { filter: () => assert.fail('no') }), /no/)
  assert.equal(memoryInUse(), before)
  for (const use of [() => scene.update(), () => scene.intersect(down()), () => scene.world]) {
    assert.throws(use, { code: 'disposed' })
  }
})

test('bad arguments are refused by name', (t) => {
  assert.throws(() => new ThreeWorld([box()]), /root must be/)
  assert.throws(() => new ThreeWorld(box(), { filer: () => true }), /no option "filer"/)
  assert.throws(() => new ThreeWorld(box(), { filter: true }), /filter must be/)
  assert.throws(() => open(t, box()).intersect(down().ray), /must be a three.js Raycaster/)
  assert.throws(() => new ThreeWorld(box(), { origin: [0, 0] }), /origin must be/)
  const scene = open(t, box())
  assert.throws(() => scene.intersect(down(), { far: 1 }), /no option "far"/)
  assert.throws(() => scene.intersectFirst(down(), true), /must be an object/)
  assert.throws(() => scene.intersectObjects(down(), box()), /objects must be an array/)
  assert.throws(() => scene.update({ matrix: false }), /no option "matrix"/)
  const rays = { origins: [0, 0, 5, 1, 0, 5], directions: [0, 0, -1] }
  assert.throws(() => scene.intersectBatch({ ...rays, mask: [1] }), /mask must be a number or 2/)
  assert.throws(() => scene.intersectBatch({ ...rays, directions: [1] }), /directions must be/)
})
