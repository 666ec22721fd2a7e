// The player of a scene under test: where it stands and looks, and what the host is told of that.
import type { Host } from '../host.js'
import type { Avatar, Camera, Pointer, Quaternion, Vector3 } from '../inputs.js'
import type { Inspector } from '../inspector.js'
import { AVATAR_HEIGHT, standing } from './anchors.js'
import { Body } from './body.js'
import type { Components } from './components.js'
import { GUEST } from './guest.js'
import { Locomotion } from './locomotion.js'
import { actionOf, Reserved } from './protocol.js'
import {
  add, facing, FORWARD, length, level, NO_ROTATION, rotate, subtract, vector, withLength
} from './vectors.js'

export class Player {
  readonly body: Body
  readonly locomotion: Locomotion
  /** Where it is walking, whatever its keys say. A teleport clears it. */
  goal: Vector3 | undefined
  /** Gives what to aim at in each tick, once the player has moved. */
  focus: (() => Vector3) | undefined
  readonly #components: Components
  #rotation = NO_ROTATION
  /** With no position, it is at the eyes. */
  #camera: Camera & { rotation: Quaternion } = { rotation: NO_ROTATION }
  /** What the pointer is aimed at while a virtual camera, which it cannot turn, is in use. */
  #cursor: Vector3 | undefined
  readonly #presses: { action: number; isDown: boolean }[] = []
  readonly #told = new Map<string, string>()

  constructor(feet: Vector3, components: Components) {
    this.body = new Body(feet)
    this.locomotion = new Locomotion(components)
    this.#components = components
  }

  get avatar(): Avatar {
    return standing({ id: GUEST.userId, position: this.body.feet, rotation: this.#rotation })
  }

  /** Its own, which a virtual camera may stand in for. */
  get camera(): Camera & { position: Vector3; rotation: Quaternion } {
    const eyes = add(this.body.feet, vector(0, AVATAR_HEIGHT, 0))
    return { ...this.#camera, position: this.#camera.position ?? eyes }
  }

  /** Keeps the fields left out. A position of null returns it to the eyes. */
  setCamera({ position, ...rest }: Omit<Camera, 'position'> & { position?: Vector3 | null }): void {
    const given = Object.entries(rest).filter(([, value]) => value !== undefined)
    Object.assign(this.#camera, structuredClone(Object.fromEntries(given)))
    if (position !== undefined) this.#camera.position = position ? { ...position } : undefined
  }

  /** The camera comes along. With no target, none turns. */
  teleport(feet: Vector3, cameraTarget?: Vector3, avatarTarget = cameraTarget): void {
    this.body.place(feet)
    this.goal = this.#camera.position = undefined
    if (cameraTarget) this.#camera.rotation = facing(subtract(cameraTarget, this.camera.position))
    if (avatarTarget) this.#turn(subtract(avatarTarget, feet))
  }

  /** It goes through the middle of the view, unless it has been aimed under a virtual camera. */
  pointer(inspector: Inspector): Required<Pointer> {
    const isVirtual = this.#hasVirtualCamera
    if (!isVirtual) this.#cursor = undefined
    const { position, rotation } = (isVirtual && inspector.placeOf(Reserved.Camera)) || this.camera
    const direction = this.#cursor ? subtract(this.#cursor, position) : rotate(FORWARD, rotation)
    return { origin: position, direction: withLength(direction, 1) }
  }

  setKey(action: number, isDown: boolean): void {
    this.#presses.push({ action, isDown })
    this.locomotion.keys[isDown ? 'add' : 'delete'](action)
    if (isDown && action === actionOf('jump')) this.body.jump(this.locomotion.jumpHeight)
  }

  advance(inspector: Inspector, seconds: number): void {
    const way = this.goal ? level(subtract(this.goal, this.body.feet)) : this.#steer(inspector)
    const speed = length(way) > 0 ? this.locomotion.speed : 0
    const allowed = this.goal ? Math.min(speed, length(way) / seconds) : speed
    if (allowed > 0) this.#turn(way)
    this.body.move(inspector, withLength(way, allowed), seconds)
    if (this.focus) this.#aimAt(this.focus())
  }

  /** Sends what has changed. */
  tell(host: Host): void {
    const isNew = (name: string, value: unknown): boolean => {
      const [before, now] = [this.#told.get(name), JSON.stringify(value)]
      this.#told.set(name, now)
      return now !== before
    }
    const [camera, pointer] = [this.camera, this.pointer(host.inspector)]
    if (isNew('avatar', [this.body.feet, this.#rotation])) host.setPlayer(this.avatar)
    if (isNew('camera', camera)) host.setCamera(camera)
    if (isNew('pointer', pointer)) host.setPointer(pointer)
    for (const { action, isDown } of this.#presses.splice(0)) {
      host[isDown ? 'press' : 'release'](action)
    }
  }

  get #hasVirtualCamera(): boolean {
    type MainCamera = { virtualCameraEntity?: number }
    const entity = this.#components.own<MainCamera>(Reserved.Camera, 'MainCamera')
    return Boolean(this.#components.own(entity?.virtualCameraEntity ?? 0, 'VirtualCamera'))
  }

  #aimAt(point: Vector3): void {
    this.#turn(subtract(point, this.body.feet))
    if (this.#hasVirtualCamera) this.#cursor = point
    else this.#camera.rotation = facing(subtract(point, this.camera.position))
  }

  #steer(inspector: Inspector): Vector3 {
    const { steering } = this.locomotion
    if (length(steering) === 0) return steering
    return rotate(steering, facing(level(this.pointer(inspector).direction)))
  }

  #turn(way: Vector3): void {
    if (length(level(way)) > 0) this.#rotation = facing(level(way))
  }
}
