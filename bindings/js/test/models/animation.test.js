// Animated figures against three.js's AnimationMixer and SkinnedMesh, through the program and the
// package alike.
import assert from 'node:assert/strict'
import { execFileSync, spawnSync } from 'node:child_process'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { Logger, NodeIO } from '@gltf-transform/core'
import { ALL_EXTENSIONS } from '@gltf-transform/extensions'
import { quantize } from '@gltf-transform/functions'
import { Rig, World } from 'rayprobe'
import { modelFromGltf } from 'rayprobe/gltf'
import { modelFromThree } from 'rayprobe/three'
import {
  AnimationClip, AnimationMixer, Group, LoopOnce, Raycaster, Vector3, VectorKeyframeTrack
} from 'three'
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js'
import { owned } from '../support/checks.js'
import { temporaryFolder } from '../support/folder.js'
import { seeded } from '../support/random.js'
import { animate, figures } from './figures.js'

const RAYS = 150
const TOLERANCE = 3e-4 // Metres, on figures some 2 m tall.
const KINDS = ['STEP', 'LINEAR', 'CUBICSPLINE']

const program = process.env.RAYPROBE_BIN ?? 'rayprobe'
const run = (words, input) => execFileSync(program, words, { input, encoding: 'utf8' })
const io = new NodeIO().registerExtensions(ALL_EXTENSIONS)

async function writeFigures(t, random, isQuantised) {
  const document = figures(random, { hasInverseBinds: true })
  for (const kind of KINDS) animate(document, random, kind)
  document.setLogger(new Logger(Logger.Verbosity.ERROR))
  if (isQuantised) await document.transform(quantize())
  const [path, bytes] = [join(temporaryFolder(t), 'figures.glb'), await io.writeBinary(document)]
  writeFileSync(path, bytes)
  return { path, bytes }
}

const loadInThree = (bytes) => new GLTFLoader().parseAsync(Uint8Array.from(bytes).buffer, '')

async function poseInThree(bytes, playbacks) {
  const { scene, animations } = await loadInThree(bytes)
  const mixer = new AnimationMixer(scene)
  for (const { clip, time, weight = 1 } of playbacks) {
    const action = mixer.clipAction(animations.find(({ name }) => name === clip))
    Object.assign(action.setLoop(LoopOnce).play(), { clampWhenFinished: true, time, weight })
  }
  mixer.update(0)
  scene.updateMatrixWorld(true)
  // Its bounds allow only for morph weights from 0 to 1.
  scene.traverse(({ geometry }) => {
    if (geometry) [geometry.boundingBox, geometry.boundingSphere.radius] = [null, 1e9]
  })
  return scene
}

function heaviestJoint({ object, face, barycoord }) {
  if (!object.isSkinnedMesh) return undefined
  const { skinIndex, skinWeight } = object.geometry.attributes
  const weights = object.skeleton.bones.map(() => 0)
  for (const [k, vertex] of [face.a, face.b, face.c].entries()) {
    for (let i = 0; i < 4; i++) {
      const share = barycoord.getComponent(k) * skinWeight.getComponent(vertex, i)
      weights[skinIndex.getComponent(vertex, i)] += share
    }
  }
  return `joint ${weights.indexOf(Math.max(...weights))}`
}

function shotsAt(scene, random) {
  const meshes = scene.getObjectsByProperty('isMesh', true)
  const around = (point, reach) => point.clone().add(random.vector(-reach, reach))
  return Array.from({ length: RAYS }, () => {
    const mesh = random.pick(meshes)
    const vertex = random.below(mesh.geometry.attributes.position.count)
    const target = around(mesh.localToWorld(mesh.getVertexPosition(vertex, new Vector3())), 0.1)
    const origin = around(target, 2)
    const direction = target.sub(origin).normalize()
    const [hit] = new Raycaster(origin, direction).intersectObject(scene)
    const ray = { origin: origin.toArray(), direction: direction.toArray() }
    return { ray, distance: hit?.distance, joint: hit && heaviestJoint(hit) }
  })
}

function assertSameShots(shots, hits) {
  for (const [i, { ray, distance, joint }] of shots.entries()) {
    const about = JSON.stringify([ray, distance, hits[i]])
    assert.equal(hits[i] === undefined, distance === undefined, about)
    if (distance !== undefined) assert.ok(Math.abs(hits[i].distance - distance) < TOLERANCE, about)
    if (joint) assert.equal(hits[i].joint.replace('_', ' ').slice(0, 7), joint, about)
  }
  return hits.filter(Boolean).length
}

function castAtRig(t, rig, playbacks, shots) {
  const world = owned(t, new World())
  rig.add(world, { id: 1 })
  rig.animate(world, 1, playbacks)
  return shots.map(({ ray }) => {
    const hit = world.cast(ray, { cullBackFaces: true })
    return hit ? { distance: hit.distance, joint: rig.jointNames[hit.joint] } : undefined
  })
}

function castInProgram(path, { clip, time }, shots) {
  const words = ['cast', path, '-', '--cull-back-faces', '--clip', clip, '--time', `${time}`]
  const answers = run(words, shots.map(({ ray }) => JSON.stringify(ray)).join('\n'))
  return answers.trim().split('\n').map((line) => JSON.parse(line).hits[0])
}

for (const seed of [1, 2, 3]) {
  test(`every kind of key poses figures as three.js does: ${seed}`, async (t) => {
    const random = seeded(seed)
    const { path, bytes } = await writeFigures(t, random, seed === 3)
    const { scene, animations } = await loadInThree(bytes)
    const models = [modelFromThree(scene, animations), modelFromGltf(await io.readBinary(bytes))]
    const rigs = models.map((model) => owned(t, new Rig(model)))
    const single = KINDS.flatMap((clip) =>
      [random.real(0.2, 2), seed % 2 ? -1 : 9].map((time) => [{ clip, time }])
    )
    const mixed = [0.3, 1].map((weight) => KINDS.map((clip) => ({ clip, time: 0.77, weight })))
    let hits = 0
    for (const playbacks of [...single, ...mixed]) {
      const clamped = playbacks.map((each) => ({ ...each, time: Math.max(each.time, 0) }))
      const shots = shotsAt(await poseInThree(bytes, clamped), random)
      for (const rig of rigs) hits += assertSameShots(shots, castAtRig(t, rig, playbacks, shots))
      if (playbacks.length === 1) assertSameShots(shots, castInProgram(path, playbacks[0], shots))
    }
    assert.ok(hits > 6 * RAYS, `only ${hits} hits`)
  })
}

test('the commands list clips, take one by number, and refuse one that is not there', async (t) => {
  const { path } = await writeFigures(t, seeded(4), false)
  const info = (...words) => JSON.parse(run(['info', path, '--json', ...words]))
  assert.deepEqual(info().clips, KINDS.map((name, number) => ({ number, name, duration: 2 })))
  assert.match(run(['info', path]), /clip +seconds +name\n0 +2 +STEP\n/)
  assert.deepEqual(info('--clip', '1', '--time', '1'), info('--clip', 'LINEAR', '--time', '1'))
  assert.notDeepEqual(info('--clip', '1', '--time', '1').bounds, info('--clip', '1').bounds)

  const scene = join(path, '../scene.json')
  writeFileSync(scene, '{"colliders": [{"id": 1, "type": "model", "file": "figures.glb"}]}')
  const view = ['--eye', '0,0,9', '--target', '0,0,0', '--size', '32x32', '--fov', '40']
  const commands = [['info'], ['cast', '--from', '0,0,9', '--dir', '0,0,-1'],
    ['pick', ...view, '--at', '16,16'], ['render', ...view, '-o', join(path, '../out.png')]]
  for (const [command, ...words] of commands) {
    const attempt = (...more) =>
      spawnSync(program, [command, scene, ...words, ...more], { encoding: 'utf8' })
    assert.equal(attempt('--clip', 'STEP', '--time', '0.5').status, 0)
    const { status, stderr, stdout } = attempt('--clip', 'Run')
    assert.deepEqual([status, stdout], [1, ''])
    assert.match(stderr, /no clip is called "Run"; its clips are "STEP", "LINEAR", "CUBICSPLINE"/)
    assert.equal(attempt('--time', '1').status, 2)
    assert.equal(attempt('--clip', 'STEP', '--time', 'nan').status, 2)
  }
})

test("a model from three.js has the file's names, and bones from outside its root", async (t) => {
  const { bytes } = await writeFigures(t, seeded(5), false)
  const document = await io.readBinary(bytes)
  for (const [i, node] of document.getRoot().listNodes().entries()) node.setName(`rig:node ${i}`)
  const scene = await poseInThree(await io.writeBinary(document), [])
  const mesh = scene.getObjectByProperty('isSkinnedMesh', true)
  const root = new Group().translateX(3).rotateY(1)
  scene.add(root.add(mesh.clear())).updateMatrixWorld(true)

  const [rig, world] = [owned(t, new Rig(modelFromThree(root))), owned(t, new World())]
  rig.add(world, { id: 1, matrix: root.matrixWorld.elements })
  for (const bone of mesh.skeleton.bones) {
    const joint = world.getJoint(1, rig.findJoint(bone.userData.name))
    const position = new Vector3().fromArray(joint, 12)
    assert.ok(position.distanceTo(bone.getWorldPosition(new Vector3())) < TOLERANCE)
  }
  const track = new VectorKeyframeTrack('Hip.position', [0], [0, 0, 0])
  const foreign = new AnimationClip('', 1, [track])
  assert.throws(() => modelFromThree(root, [foreign]), /no track, such as "Hip.position"/)
})
