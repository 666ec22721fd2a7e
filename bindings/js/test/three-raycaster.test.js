// The adapter beside Raycaster, where a scene has more than plain meshes near the origin.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { Shape, World } from 'rayprobe'
import { accelerateRaycaster, ThreeWorld } from 'rayprobe/three'
import * as THREE from 'three'
import { MeshBVH } from 'three-mesh-bvh'
import { owned } from './support/checks.js'
import { seeded } from './support/random.js'
import { compare, compareBatch, rayFrom } from './support/three-compare.js'

const { Group, Mesh, Vector3 } = THREE
const down = (x = 0.25) => rayFrom([x, 0.125, 5], [0, 0, -1])
const named = (name, object, z = 0) => Object.assign(object.translateZ(z), { name })
const box = (name, z) => named(name, new Mesh(new THREE.BoxGeometry(2, 2, 2)), z)
const namesOf = (hits) => hits.map(({ object }) => object.name).join(' ')

/** The names that are hit, once every kind of query has given what Raycaster gives. */
function checkedNames(scene, objects, raycaster = down(), recursive = true) {
  const expected = raycaster.intersectObjects([objects].flat(), recursive)
  const options = Array.isArray(objects) ? { objects, recursive } : {}
  const brief = (hit) => hit && [hit.object.name, hit.distance.toFixed(5), hit.faceIndex, hit.index]
  assert.deepEqual(scene.intersect(raycaster, options).map(brief), expected.map(brief))
  assert.deepEqual(brief(scene.intersectFirst(raycaster, options)), brief(expected[0] ?? null))
  compareBatch(scene, [raycaster, down(99)], options)
  return namesOf(expected)
}

test('an index that three-mesh-bvh reorders, or makes, still gives the right face', (t) => {
  const knot = () => new THREE.TorusKnotGeometry(1, 0.4, 40, 8)
  for (const geometry of [knot(), knot().toNonIndexed()]) {
    const [mesh, random] = [new Mesh(geometry), seeded(1)]
    const scene = owned(t, new ThreeWorld(mesh))
    let hits = 0
    for (const strategy of [0, 2, 1]) {
      void new MeshBVH(geometry, { strategy })
      for (let i = 0; i < 40; i++) {
        const raycaster = down(random.real(-1.5, 1.5))
        hits += compare(scene, mesh, raycaster).hits.length
        compareBatch(scene, [raycaster])
      }
      if (strategy === 2) scene.update()
    }
    assert.ok(hits > 60)
  }
})

test('points, lines, sprites and levels of detail are merged in', (t) => {
  const through = (...points) =>
    new THREE.BufferGeometry().setFromPoints(points.map((x) => new Vector3(x, 0, 0)))
  const lod = new THREE.LOD().addLevel(box('level', -9))
  const root = new Group().add(
    box('box'),
    named('points', new THREE.Points(through(0, 7)), 3),
    named('line', new THREE.Line(through(-1, 1)), -3),
    named('sprite', new THREE.Sprite(), 2),
    lod
  )
  const scene = owned(t, new ThreeWorld(root))
  const raycaster = Object.assign(down(), { camera: new THREE.PerspectiveCamera() })
  assert.equal(checkedNames(scene, root, raycaster), 'points sprite box line level level')
  raycaster.params.Points.threshold = 0.1
  root.getObjectByName('line').layers.set(1)
  assert.equal(checkedNames(scene, root, raycaster), 'sprite box level level')
  assert.equal(namesOf(scene.intersect(down())), 'points box level level', 'sprites need a camera')
  const filtered = owned(t, new ThreeWorld(root, { filter: (object) => object.isMesh }))
  assert.equal(namesOf(filtered.intersect(raycaster)), 'box level level')
})

test("an object's own raycast is called in place of ours, and may stop the ray", (t) => {
  const [ghost, proxy, gate] = [box('ghost', 2), box('proxy', -4), new Group()]
  const root = new Group().add(ghost.add(box('child', -1)), proxy, gate.add(box('behind', -1)))
  const scene = owned(t, new ThreeWorld(root))
  assert.equal(checkedNames(scene, root), 'ghost child behind proxy')
  ghost.raycast = () => null
  proxy.raycast = (_, hits) => hits.push({ distance: 1, point: new Vector3(), object: proxy })
  scene.update()
  assert.equal(checkedNames(scene, root), 'proxy child behind')
  proxy.raycast = gate.raycast = () => false
  ghost.raycast = () => false
  scene.update()
  assert.equal(checkedNames(scene, root), '')
  assert.equal(checkedNames(scene, gate.children), 'behind')
  delete ghost.raycast
  scene.update()
  assert.equal(checkedNames(scene, root), 'ghost child')
})

test('a raycast may itself ask the world', (t) => {
  const root = new Group().add(box('box'))
  const scene = owned(t, new ThreeWorld(root))
  root.raycast = (raycaster, hits) => !hits.push(...scene.intersect(raycaster)) && false
  scene.update()
  assert.equal(namesOf(scene.intersect(down())), 'box')
})

test('ties go by the order of the tree, or of the list', (t) => {
  const [a, b, c, own] = ['a', 'b', 'c', 'own'].map((name) => box(name))
  const root = new Group().add(a, b, c)
  const scene = owned(t, new ThreeWorld(root))
  assert.equal(checkedNames(scene, root), 'a b c')
  assert.equal(checkedNames(scene, [c, a, b]), 'c a b')
  root.children.reverse()
  scene.update()
  assert.equal(checkedNames(scene, root), 'c b a')
  own.raycast = (...given) => Mesh.prototype.raycast.apply(own, given)
  root.add(b.add(c.add(own)))
  scene.update()
  assert.equal(checkedNames(scene, root), 'a b c own')
  root.add(own, b, a)
  scene.update()
  assert.equal(checkedNames(scene, root), 'own b c a')
})

test('a list may be shallow or hold strangers, and a filter narrows one query', (t) => {
  const [parent, other, stranger] = [box('parent'), box('other', 2), box('stranger', 1)]
  const scene = owned(t, new ThreeWorld(new Group().add(parent.add(box('child', -1)), other)))
  stranger.updateMatrixWorld()
  assert.equal(checkedNames(scene, [parent, stranger]), 'stranger parent child')
  assert.equal(checkedNames(scene, [parent], down(), false), 'parent')
  assert.equal(checkedNames(scene, []), '')
  assert.equal(namesOf(scene.intersectObjects(down(), [other, parent], false)), 'other parent')
  const filter = (object) => object !== other
  assert.equal(namesOf(scene.intersect(down(), { filter })), 'parent child')
  assert.equal(scene.intersectFirst(down(), { filter }).object, parent)
  compareBatch(scene, [down()], { filter })
})

test('a ray that is not finite misses, alone or in a batch', (t) => {
  const mesh = box('box')
  const scene = owned(t, new ThreeWorld(mesh))
  const spoilers = [
    (ray) => (ray.origin.x = NaN),
    (ray) => (ray.origin.z = Infinity),
    (ray) => (ray.direction.y = NaN),
    (ray) => ray.direction.set(0, 0, 0)
  ]
  for (const spoil of spoilers) {
    const raycaster = down()
    spoil(raycaster.ray)
    assert.deepEqual([scene.intersect(raycaster), scene.intersectFirst(raycaster)], [[], null])
    compareBatch(scene, [raycaster, down()])
  }
  assert.equal(checkedNames(scene, mesh, Object.assign(down(), { near: NaN, far: NaN })), 'box')
})

/** Small things at two places on the Earth, and one whose vertices are themselves out there. */
function globe() {
  const places = [new Vector3(4027893.7, 307045.6, 4919475.1), new Vector3(-2.7e6, -4.3e6, 3.9e6)]
  const root = new Group()
  for (const place of places) {
    const crowd = new THREE.InstancedMesh(new THREE.BoxGeometry(0.1, 0.1, 0.1), undefined, 2)
    crowd.setMatrixAt(1, new THREE.Matrix4().makeTranslation(0.13, 0.02, 0))
    const site = new Group().add(crowd, new Mesh(new THREE.SphereGeometry(0.05)).translateY(0.11))
    site.position.copy(place)
    root.add(site.rotateX(1))
  }
  root.add(new Mesh(new THREE.BoxGeometry(1, 1, 1).translate(6e6, 0, 0))).updateMatrixWorld()
  return { root, places: [...places, new Vector3(6e6, 0.45, 0.45)] }
}

/** Checks rays from beside each place, from orbit and from the centre, to 10 microns. */
function checkGlobe(root, places, intersect) {
  const random = seeded(1)
  let hits = 0
  for (let i = 0; i < 600; i++) {
    const target = places[i % 3].clone().add(random.vector(-0.1, 0.1))
    const away = new Vector3().copy(random.vector(-1, 1)).multiplyScalar([3, 4e5][i % 2])
    const origin = i % 5 === 0 && i % 3 < 2 ? away.setLength(9) : away.add(target)
    if (i % 3 === 2) origin.sub(target).setLength(3).add(target)
    const raycaster = new THREE.Raycaster(origin, target.sub(origin).normalize())
    const [found, expected] = [intersect(raycaster), intersectUnculled(raycaster, root)]
    const nameOf = ({ object, instanceId, faceIndex }) => [object.id, instanceId, faceIndex]
    assert.deepEqual(found.map(nameOf), expected.map(nameOf))
    found.forEach(({ point, distance }, k) => {
      assert.ok(point.distanceTo(expected[k].point) < 1e-5)
      assert.ok(Math.abs(distance - expected[k].distance) < 1e-5)
    })
    hits += found.length
  }
  assert.ok(hits > 200, `only ${hits} hits`)
}

// From so far away, Raycaster's spheres lose hits to rounding.
function intersectUnculled(raycaster, root) {
  root.traverse((object) => {
    for (const owner of [object.isInstancedMesh && object, object.geometry].filter(Boolean)) {
      owner.computeBoundingSphere()
      owner.boundingSphere.radius += 9
    }
  })
  return raycaster.intersectObject(root)
}

test('objects at globe coordinates are hit as Raycaster hits them', (t) => {
  const { root, places } = globe()
  const [floating, pinned] = [0, 1].map(() => owned(t, new ThreeWorld(root)))
  assert.equal(pinned.world.size, 7)
  for (const scene of [floating, pinned]) {
    checkGlobe(root, places, (raycaster) => {
      const hits = scene.intersect(raycaster)
      assert.equal(scene.intersectFirst(raycaster)?.distance, hits[0]?.distance)
      compareBatch(scene, [raycaster])
      return hits
    })
  }
  checkGlobe(root, places, (raycaster) => {
    const undo = accelerateRaycaster()
    const hits = intersectUnculled(raycaster, root)
    undo()
    return hits
  })
})

test('the origin follows the rays, until the world is asked for', (t) => {
  const { root, places: [place, other] } = globe()
  const scene = owned(t, new ThreeWorld(root))
  const aimAt = ({ x, y, z }) => rayFrom([x - 1, y, z + 0.01], [1, 0, 0])
  const sweeps = t.mock.method(World.prototype, 'sweepAll')
  const origins = [...aimAt(place).ray.origin]
  const batch = scene.intersectBatch({ origins, directions: [1, 0, 0] })
  assert.ok(Math.abs(scene.intersectFirst(aimAt(other)).distance - 0.95) < 1e-6)
  assert.equal(sweeps.mock.callCount(), 0)
  assert.ok(batch.get(0).point.distanceTo(aimAt(place).ray.at(0.95, new Vector3())) < 1e-6)
  const { matrix } = scene.world.get(scene.getId(root.children[0].children[0]))
  assert.deepEqual([...matrix.subarray(12, 15)], [...place].map(Math.fround))
})

test('about an origin, the world itself is as exact out there', (t) => {
  const { root, places: [origin] } = globe()
  const scene = owned(t, new ThreeWorld(root, { origin }))
  const hit = scene.world.cast({ origin: [-1, 0.01, 0], direction: [1, 0, 0] })
  assert.ok(Math.abs(hit.distance - 0.95) < 1e-6)
  assert.ok(scene.toIntersection(hit).point.sub(origin).distanceTo(hit.position) < 1e-6)
})

test('the drop-in builds a tree once, refits it, and can be undone', (t) => {
  const original = Mesh.prototype.raycast
  const undo = accelerateRaycaster()
  t.after(undo)
  assert.equal(accelerateRaycaster(), undo)
  const [builds, refits] = [t.mock.method(Shape, 'mesh'), t.mock.method(Shape.prototype, 'refit')]
  const geometries = [1, 2].map((size) => new THREE.BoxGeometry(size, size, size, 9, 9, 9))

  // One mesh stands in for others in turn, as libraries of instances have it.
  const mesh = new Mesh()
  const distanceTo = (geometry) =>
    down(0.2).intersectObject(Object.assign(mesh, { geometry }))[0].distance
  assert.deepEqual([...geometries, ...geometries].map(distanceTo), [4.5, 4, 4.5, 4])
  assert.equal(distanceTo(geometries[0].translate(0, 0, 1)), 3.5)
  assert.deepEqual([builds.mock.callCount(), refits.mock.callCount()], [2, 1])

  const scene = owned(t, new ThreeWorld(mesh))
  const casts = t.mock.method(Mesh.prototype, 'raycast')
  scene.update()
  assert.deepEqual([scene.intersect(down(0.2)).length, casts.mock.callCount()], [1, 0])
  t.mock.reset()
  undo()
  assert.equal(Mesh.prototype.raycast, original)
})

test('the triangles of a brush are named as faces', (t) => {
  const geometry = new THREE.PlaneGeometry(8, 8, 8, 8)
  geometry.setDrawRange(30, Infinity)
  const crowd = new THREE.InstancedMesh(geometry, undefined, 2)
  crowd.setMatrixAt(0, new THREE.Matrix4().makeTranslation(0, 0, -9))
  const scene = owned(t, new ThreeWorld(crowd))
  void new MeshBVH(geometry)
  const brush = { shape: owned(t, Shape.sphere({ radius: 0.01 })), position: [0.25, 0.125, 0] }
  const [{ faceIndex }] = down().intersectObject(crowd)
  const [{ object, ...found }, ...others] = scene.toFaces(scene.world.overlapTriangles(brush))
  assert.deepEqual([found, others], [{ instanceId: 1, faceIndices: [faceIndex] }, []])
  assert.equal(object, crowd)
})
