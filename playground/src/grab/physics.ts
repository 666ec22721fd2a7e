// A level in Rapier, with a player who pushes and carries its props.
// A body has the same id in both worlds.
import RAPIER from '@dimforge/rapier3d-compat'
import { Grab, type GrabButton, type GrabView, type Prop, type Touch } from 'rayprobe'
import * as THREE from 'three'
import type { Level } from '../level/level.js'
import type { Thing } from '../level/thing.js'
import { GRAVITY, type Load, Player, PLAYER } from './player.js'

export const STEP = 1 / 60

const ZERO = { x: 0, y: 0, z: 0 }
const ONE = new THREE.Vector3(1, 1, 1)
/** Whatever falls this low starts again. */
const ABYSS = -20
/** In seconds: time enough for a prop to fall into the abyss, start again and roll to a stop. */
const LONGEST_SETTLING = 30

// Rapier's groups: what a collider is in the high half, and what it meets in the low.
const AS_PLAYER = 0x0001_ffff
const AS_OTHER = 0x0002_ffff
const AS_HELD = 0x0002_fffe

interface Body {
  rigid: RAPIER.RigidBody
  /** As of the step before, to draw between steps. */
  lastPosition: THREE.Vector3
  lastRotation: THREE.Quaternion
}

function solidOf({ shape }: Thing): RAPIER.ColliderDesc | null {
  const { type, bounds, radiusTop, radiusBottom, height } = shape.info
  if (type === 'box') return RAPIER.ColliderDesc.cuboid(bounds.max.x, bounds.max.y, bounds.max.z)
  if (type === 'sphere') return RAPIER.ColliderDesc.ball(radiusTop)
  if (type === 'capsule') return RAPIER.ColliderDesc.capsule(height / 2, radiusTop)
  if (type === 'cone') return RAPIER.ColliderDesc.cone(height / 2, radiusBottom)
  const isTube = type === 'cylinder' && radiusTop === radiusBottom
  return isTube ? RAPIER.ColliderDesc.cylinder(height / 2, radiusTop) : null
}

function fixedColliderOf(thing: Thing): RAPIER.ColliderDesc {
  const { geometry, matrix } = thing
  const solid = solidOf(thing)
  if (solid) {
    const { x, y, z } = new THREE.Vector3().setFromMatrixPosition(matrix)
    const rotation = new THREE.Quaternion().setFromRotationMatrix(matrix)
    return solid.setTranslation(x, y, z).setRotation(rotation)
  }
  const points = geometry.getAttribute('position').clone().applyMatrix4(matrix)
  const indices = Uint32Array.from(geometry.index?.array ?? Array(points.count).keys())
  return RAPIER.ColliderDesc.trimesh(points.array as Float32Array, indices)
}

export class Physics {
  readonly grab: Grab
  /** The way that the player looks. */
  readonly facing = new THREE.Quaternion()
  readonly #level: Level
  readonly #world = new RAPIER.World(GRAVITY)
  readonly #bodies = new Map<number, Body>()
  readonly #player: Player
  /** For props to bounce off. */
  readonly #playerBody: RAPIER.RigidBody

  /** Rapier must have been started. Props carry on from where the level has them. */
  constructor(level: Level) {
    this.#level = level
    this.#world.timestep = STEP
    level.things.forEach((thing, id) => {
      if (thing.isProp) this.#addProp(id)
      else this.#world.createCollider(fixedColliderOf(thing).setCollisionGroups(AS_OTHER))
    })
    const capsule = RAPIER.ColliderDesc.capsule(PLAYER.height / 2, PLAYER.radius)
    this.#playerBody = this.#world.createRigidBody(RAPIER.RigidBodyDesc.kinematicPositionBased())
    this.#world.createCollider(capsule.setCollisionGroups(AS_PLAYER), this.#playerBody)
    this.#player = new Player(level.world)
    this.#spawn()

    this.grab = new Grab({
      world: level.world,
      holdDistance: 1.7,
      getProp: (id) => this.#getProp(id),
      setVelocity: (id, linear, angular) => {
        this.bodyOf(id).setLinvel(linear, true)
        this.bodyOf(id).setAngvel(angular, true)
      },
      setIgnored: (_, id, isIgnored) =>
        this.bodyOf(id).collider(0).setCollisionGroups(isIgnored ? AS_HELD : AS_OTHER)
    })
  }

  /** The player's eye and capsule, as the controller needs them. */
  get view(): GrabView {
    return {
      eye: this.#player.eyeAt(1),
      forward: new THREE.Vector3(0, 0, -1).applyQuaternion(this.facing),
      right: new THREE.Vector3(1, 0, 0).applyQuaternion(this.facing),
      holder: this.#player.holder
    }
  }

  bodyOf(id: number): RAPIER.RigidBody {
    return (this.#bodies.get(id) as Body).rigid
  }

  press(button: GrabButton): void {
    this.grab.press(this.view, button)
  }

  /** Advances by STEP, with the player trying to walk at a level velocity. */
  step(velocity: THREE.Vector3): void {
    for (const touch of this.#player.walk(velocity, STEP, this.#load)) this.#push(touch)
    this.#playerBody.setNextKinematicTranslation(this.#player.holder.center)
    for (const { rigid, lastPosition, lastRotation } of this.#bodies.values()) {
      const { x, y, z, w } = rigid.rotation()
      lastPosition.copy(rigid.translation())
      lastRotation.set(x, y, z, w)
    }
    this.grab.tick(this.view, STEP)
    this.#stepProps()
    if (this.#player.holder.center.y < ABYSS) this.#spawn()
  }

  /** Draws the props a `share` of the way through the last step, and returns the eye then. */
  pose(share: number): THREE.Vector3 {
    for (const [id, { rigid, lastPosition, lastRotation }] of this.#bodies) {
      const { x, y, z, w } = rigid.rotation()
      const position = lastPosition.clone().lerp(rigid.translation(), share)
      const rotation = lastRotation.clone().slerp(new THREE.Quaternion(x, y, z, w), share)
      this.#level.drawAt(id, new THREE.Matrix4().compose(position, rotation, ONE))
    }
    return this.#player.eyeAt(share)
  }

  /** Whether any prop is moving. */
  get isAwake(): boolean {
    return [...this.#bodies.values()].some(({ rigid }) => !rigid.isSleeping())
  }

  /** Puts the props and the player back where they began. */
  reset(): void {
    this.grab.drop()
    for (const id of this.#bodies.keys()) this.#place(id, this.#level.thing(id).matrix)
    this.#spawn()
  }

  /** Takes the player away and lets the props come to rest, since no other mode moves them. */
  settle(): void {
    this.grab.drop()
    this.#world.removeRigidBody(this.#playerBody)
    for (const { rigid } of this.#bodies.values()) rigid.wakeUp()
    for (let time = 0; time < LONGEST_SETTLING && this.isAwake; time += STEP) this.#stepProps()
  }

  dispose(): void {
    this.pose(1)
    this.grab.dispose()
    this.#player.dispose()
    this.#world.free()
  }

  #stepProps(): void {
    this.#world.step()
    for (const [id, { rigid }] of this.#bodies) {
      if (rigid.translation().y < ABYSS) this.#place(id, this.#level.thing(id).matrix)
      this.#level.world.move(id, { position: rigid.translation(), rotation: rigid.rotation() })
    }
  }

  #addProp(id: number): void {
    const desc = RAPIER.RigidBodyDesc.dynamic().setCcdEnabled(true).setAngularDamping(0.6)
    const rigid = this.#world.createRigidBody(desc)
    const solid = solidOf(this.#level.thing(id)) as RAPIER.ColliderDesc
    solid.setMass(2).setFriction(0.7).setRestitution(0.2).setCollisionGroups(AS_OTHER)
    this.#world.createCollider(solid, rigid)
    const [lastPosition, lastRotation] = [new THREE.Vector3(), new THREE.Quaternion()]
    this.#bodies.set(id, { rigid, lastPosition, lastRotation })
    this.#place(id, this.#level.matrixOf(id))
  }

  #place(id: number, matrix: THREE.Matrix4): void {
    const { rigid, lastPosition, lastRotation } = this.#bodies.get(id) as Body
    rigid.setTranslation(lastPosition.setFromMatrixPosition(matrix), true)
    rigid.setRotation(lastRotation.setFromRotationMatrix(matrix).normalize(), true)
    rigid.setLinvel(ZERO, true)
    rigid.setAngvel(ZERO, true)
    this.#level.world.move(id, { matrix: matrix.elements })
  }

  #spawn(): void {
    this.#player.spawn()
    this.#playerBody.setTranslation(this.#player.holder.center, true)
  }

  get #load(): Load | null {
    const id = this.grab.held
    if (id === null) return null
    const { shape, layer } = this.#level.thing(id)
    const probe = { shape, rotation: this.bodyOf(id).rotation() }
    return { id, probe, wallLayers: ~(1 << layer), forward: this.view.forward as THREE.Vector3 }
  }

  #getProp(id: number): Prop | null {
    const rigid = this.#bodies.get(id)?.rigid
    if (!rigid) return null
    const { shape, layer } = this.#level.thing(id)
    return {
      position: rigid.translation(),
      rotation: rigid.rotation(),
      velocity: rigid.linvel(),
      angularVelocity: rigid.angvel(),
      gravity: GRAVITY,
      shape,
      // It slides along everything but other props, which it pushes.
      wallLayers: ~(1 << layer)
    }
  }

  /** Brings a prop that the player has run into up to the speed that it stopped. */
  #push({ id, normal, push }: Touch): void {
    const rigid = this.#bodies.get(id)?.rigid
    if (!rigid) return
    const way = new THREE.Vector3(-normal.x, 0, -normal.z).normalize()
    const gain = push / STEP - way.dot(rigid.linvel())
    if (gain > 0) rigid.applyImpulse(way.multiplyScalar(gain * rigid.mass()), true)
  }
}
