// Seeded glTF figures with skins and morph targets, written by glTF-Transform.
import { Document } from '@gltf-transform/core'
import { Matrix4, Quaternion, SphereGeometry } from 'three'

const JOINTS = 5

function toolsFor(random) {
  const document = new Document()
  const buffer = document.createBuffer()
  const between = random.real
  const list = (count, low, high) => Array.from({ length: count }, () => between(low, high))
  const accessor = (type, array) =>
    document.createAccessor().setType(type).setArray(array).setBuffer(buffer)
  const turn = (most) => new Quaternion(...list(3, -most, most), 1).normalize().toArray()
  const node = (name, reach) =>
    document
      .createNode(name)
      .setTranslation(list(3, -reach, reach))
      .setRotation(turn(0.6))
      .setScale(list(3, 0.8, 1.3))
  return { document, between, list, accessor, turn, node }
}

// An egg in centimetres, whose vertices each hang on four joints.
function primitiveOf({ document, between, list, accessor }, material) {
  const egg = new SphereGeometry(30, 10, 7).scale(1, 2, 1).translate(...list(3, -60, 60))
  const { count, array } = egg.attributes.position
  const [joints, weights] = [[], []]
  for (let i = 0; i < count; i++) {
    const first = Math.floor(between(0, JOINTS))
    const shares = [8, ...list(2, 0.5, 2), i % 2]
    const sum = shares.reduce((a, b) => a + b)
    joints.push(...shares.map((share, k) => (share ? (first + k) % JOINTS : 0)))
    weights.push(...shares.map((share) => share / sum))
  }
  const primitive = document
    .createPrimitive()
    .setMaterial(document.createMaterial(material).setBaseColorFactor([...list(3, 0, 1), 1]))
    .setIndices(accessor('SCALAR', egg.index.array))
    .setAttribute('POSITION', accessor('VEC3', array))
    .setAttribute('JOINTS_0', accessor('VEC4', new Uint8Array(joints)))
    .setAttribute('WEIGHTS_0', accessor('VEC4', new Float32Array(weights)))
  for (let i = 0; i < 2; i++) {
    const offsets = accessor('VEC3', new Float32Array(list(3 * count, -9, 9)))
    primitive.addTarget(document.createPrimitiveTarget().setAttribute('POSITION', offsets))
  }
  return primitive
}

// The joints are bound, and then moved, so that the rest pose is not the bind pose.
function skinUnder(tools, armature, hasInverseBinds) {
  const skin = tools.document.createSkin()
  const toArmature = new Matrix4().fromArray(armature.getWorldMatrix()).invert()
  const binds = []
  for (let i = 0; i < JOINTS; i++) {
    const joint = tools.node(`joint ${i}`, 30)
    const parent = i === 0 ? armature : skin.listJoints()[(i - 1) >> 1]
    parent.addChild(joint)
    skin.addJoint(joint)
    const bound = new Matrix4().fromArray(joint.getWorldMatrix()).premultiply(toArmature)
    binds.push(...bound.invert().elements)
  }
  for (const joint of skin.listJoints()) {
    const nudge = new Quaternion(...tools.turn(0.15))
    joint.setRotation(new Quaternion(...joint.getRotation()).multiply(nudge).toArray())
  }
  if (hasInverseBinds) skin.setInverseBindMatrices(tools.accessor('MAT4', new Float32Array(binds)))
  return skin
}

/** Two figures with one mesh, of which the second is mirrored, and two morphed rigid copies. */
export function figures(random, { hasInverseBinds }) {
  const tools = toolsFor(random)
  const { document, list, node } = tools
  const scene = document.createScene()
  const body = document.createMesh('body').setWeights([0.25, 0])
  for (const material of ['skin', 'cloth']) body.addPrimitive(primitiveOf(tools, material))
  for (const side of [1, -1]) {
    const armature = node('armature', 1).setScale([0.01 * side, 0.01, 0.01])
    const skin = skinUnder(tools, armature, hasInverseBinds)
    const figure = node('figure', 50).setMesh(body).setSkin(skin)
    if (side < 0) figure.setWeights(list(2, -1, 1))
    scene.addChild(armature.addChild(figure))
  }
  const rigid = primitiveOf(tools, 'stone')
  rigid.setAttribute('JOINTS_0', null).setAttribute('WEIGHTS_0', null)
  const statue = document.createMesh('statue').addPrimitive(rigid).setWeights([0, 0.5])
  for (const weights of [[], list(2, 0, 1)]) {
    const copy = node('statue', 1).setScale([0.01, 0.01, 0.01])
    scene.addChild(copy.setMesh(statue).setWeights(weights))
  }
  return document
}

// three.js finds a morphed primitive by its name, which the users of one mesh would share.
function copyOf(mesh) {
  const copy = mesh.clone()
  for (const primitive of mesh.listPrimitives()) {
    const own = primitive.clone()
    for (const target of own.listTargets()) own.removeTarget(target).addTarget(target.clone())
    copy.removePrimitive(primitive).addPrimitive(own)
  }
  return copy
}

/** Adds a clip of 2 seconds, named for its kind of key, that moves every joint and morph target. */
export function animate(document, random, interpolation) {
  const [buffer] = document.getRoot().listBuffers()
  const clip = document.createAnimation(interpolation)
  const accessor = (type, values) =>
    document.createAccessor().setType(type).setArray(new Float32Array(values)).setBuffer(buffer)
  function drive(node, path, type, rest, spread) {
    const times = [random.real(0, 0.2), random.real(0.3, 0.9), random.real(1, 1.9), 2]
    const near = (values) => values.map((value) => value + random.real(-spread, spread))
    const values = times.flatMap(() => {
      const value = near(rest)
      const length = path === 'rotation' ? Math.hypot(...value) : 1
      const sign = path === 'rotation' && interpolation === 'LINEAR' ? random.pick([-1, 1]) : 1
      const key = value.map((part) => (sign * part) / length)
      const tangent = () => near(rest.map(() => 0))
      return interpolation === 'CUBICSPLINE' ? [...tangent(), ...key, ...tangent()] : key
    })
    const sampler = document.createAnimationSampler().setInterpolation(interpolation)
    sampler.setInput(accessor('SCALAR', times)).setOutput(accessor(type, values))
    const channel = document.createAnimationChannel().setSampler(sampler)
    clip.addSampler(sampler).addChannel(channel.setTargetNode(node).setTargetPath(path))
  }
  for (const node of document.getRoot().listNodes()) {
    if (node.getMesh()) drive(node.setMesh(copyOf(node.getMesh())), 'weights', 'SCALAR', [0, 0], 1)
    if (!/joint|statue/.test(node.getName())) continue
    drive(node, 'rotation', 'VEC4', node.getRotation(), 0.4)
    if (node.getMesh()) continue
    if (random.below(2)) drive(node, 'translation', 'VEC3', node.getTranslation(), 10)
    if (random.below(2)) drive(node, 'scale', 'VEC3', node.getScale(), 0.2)
  }
}
