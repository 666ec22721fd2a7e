// A character controller. Its state is a copy of the C struct, in JavaScript's own memory.
import { type ReadonlyWorld, worldAddress } from './readonly-world.js'
import { putProbe, type Shape, shapeAddress } from './shape.js'
import type { Id, Key, QuatLike, QueryOptions, Vec3, Vec3Like } from './types.js'
import { call, hasFailed, reserve } from './wasm/call.js'
import type { Address } from './wasm/exports.js'
import { bigIds, type Ids, numberIds } from './wasm/ids.js'
import * as C from './wasm/layout.js'
import { heap, setFloat, setUint } from './wasm/memory.js'
import { wasm } from './wasm/module.js'
import { query } from './wasm/query.js'
import { check } from './wasm/status.js'
import {
  bits, float, getMatrix, keysOf, options, refuse, setQuat, setVec3, vec3
} from './wasm/values.js'

/** The defaults are in metres. */
export interface CharacterSettings<I extends Id = number> {
  /** Any convex shape. It must not be disposed while the character has it. */
  shape: Shape
  /** Of the shape's origin, which is a capsule's centre. */
  position: Vec3Like
  /** It passes through every part of this id. */
  id?: I
  /** The shape's Y axis stands along it. Default +Y. */
  up?: Vec3Like
  /** A further turn, in world space, as for a box's heading. */
  rotation?: QuatLike
  /** The layers that it collides with. Default all. */
  mask?: number
  /** The highest step that it climbs. Default 0.35. */
  stepHeight?: number
  /** The highest step that it goes down and stays on the ground. Default 0.35. */
  snapDistance?: number
  /** The steepest ground, from 0 to 90. Default 45. */
  maxSlopeDegrees?: number
  /** The room that it keeps around itself. Default 0.002. */
  gap?: number
}

/** A surface that a character stood on, ran into or was pushed by. */
export interface Touch<I extends Id = number> extends Key<I> {
  /** Or -1 on a solid. */
  triangle: number
  position: Vec3
  /** A unit vector, towards the character. */
  normal: Vec3
  /** How much of the move, against the normal, it stopped. */
  push: number
  /** How far it pushed the character out. */
  depth: number
}

export type MoveOptions<I extends Id = number> = Omit<QueryOptions<I>, 'mask'>

const SIZES = {
  stepHeight: C.character.step_height,
  snapDistance: C.character.snap_distance,
  maxSlopeDegrees: C.character.max_slope_degrees,
  gap: C.character.gap
}
const SETTINGS = ['shape', 'position', 'id', 'up', 'rotation', 'mask', ...keysOf(SIZES)] as const
const MOST_TOUCHES = 8

function setSettings(at: Address, given: Partial<CharacterSettings<Id>>): void {
  const { shape, position, id, up, rotation, mask } = options(given, SETTINGS)
  if (shape !== undefined) putProbe({ shape })
  if (position !== undefined) setVec3(at + C.character.position, position, 'position')
  if (typeof id === 'bigint') bigIds.set(at + C.character.id, id, 'id')
  else if (id !== undefined) numberIds.set(at + C.character.id, id, 'id')
  if (up !== undefined) setVec3(at + C.character.up, up, 'up')
  if (rotation !== undefined) setQuat(at + C.character.rotation, rotation, 'rotation')
  if (mask !== undefined) setUint(at + C.character.mask, bits(mask, 'mask'))
  for (const key of keysOf(SIZES)) {
    const value = given[key]
    if (value === undefined) continue
    const isSlope = key === 'maxSlopeDegrees'
    if (float(value, key) < 0 || (isSlope && value > 90)) {
      refuse(key, isSlope ? 'from 0 to 90' : '0 or more', value)
    }
    setFloat(at + SIZES[key], value)
  }
}

/**
 * Moves a convex shape through a world as a person walks, with the same bits as the C library.
 * It is plain data, with nothing to dispose.
 */
export class Character<I extends Id = number> {
  readonly #words = new Uint32Array(C.character.sizeof >> 2)
  readonly #floats = new Float32Array(this.#words.buffer)
  readonly #bytes = new Uint8Array(this.#words.buffer)
  #shape: Shape
  #ids = numberIds as Ids<Id> as Ids<I>

  constructor(settings: CharacterSettings<I>) {
    this.#shape = options(settings, SETTINGS).shape
    call(() => {
      const at = reserve(C.character.sizeof)
      wasm.rpb_character_from(at, shapeAddress(this.#shape), vec3(settings.position, 'position'))
      setSettings(at, settings)
      this.#take(at)
    })
  }

  /** Changes some settings. To change its shape where there may be no room, use `setShape`. */
  set(settings: Partial<CharacterSettings<I>>): void {
    call(() => {
      const at = this.#put(options(settings, SETTINGS).shape)
      setSettings(at, settings)
      this.#take(at)
      this.#shape = settings.shape ?? this.#shape
    })
  }

  /**
   * Carries it along with its ground, frees it of whatever it is sunk in, and moves it. Call this
   * once a tick, after moving the world's colliders, even to stand still.
   * @param displacement With gravity. Any upward part is a jump.
   * @param options What else to pass through, such as a held prop.
   */
  move(world: ReadonlyWorld<I>, displacement: Vec3Like, options?: MoveOptions<I>): void {
    this.#ask(world, options, (at, filters) => {
      const by = vec3(displacement, 'displacement')
      check(wasm.rpb_character_move(world.address, at, by, filters), 'the character')
      if (hasFailed()) return
      this.#take(at)
      this.#ids = world.ids
    })
  }

  /** Whether it has room to take another shape, with its feet where they are. */
  hasRoom(world: ReadonlyWorld<I>, shape: Shape, options?: MoveOptions<I>): boolean {
    return this.#ask(world, options, (at, filters) => {
      putProbe({ shape })
      return Boolean(wasm.rpb_character_has_room(world.address, at, shape.address, filters))
    })
  }

  /** Takes that shape if it has room, as for crouching, and returns whether it had. */
  setShape(world: ReadonlyWorld<I>, shape: Shape, options?: MoveOptions<I>): boolean {
    return this.#ask(world, options, (at, filters) => {
      putProbe({ shape })
      const hasRoom = wasm.rpb_character_set_shape(world.address, at, shape.address, filters)
      if (!hasRoom || hasFailed()) return false
      this.#take(at)
      this.#shape = shape
      return true
    })
  }

  get shape(): Shape {
    return this.#shape
  }

  /** A copy, so set it as a whole. */
  get position(): Readonly<Vec3> {
    return this.#vec3(C.character.position)
  }

  set position(position: Vec3Like) {
    this.set({ position })
  }

  /** Where its shape is, as 16 numbers by columns: for its own collider, or its model. */
  get matrix(): Float32Array {
    return call(() => {
      const at = reserve(C.transform.sizeof)
      wasm.rpb_character_transform(at, this.#put())
      return getMatrix(at)
    })
  }

  /** Never after a move with any upward part. */
  get isGrounded(): boolean {
    return this.#bytes[C.character.is_grounded] !== 0
  }

  /** A ceiling stopped it rising. */
  get isAtCeiling(): boolean {
    return this.#bytes[C.character.is_at_ceiling] !== 0
  }

  /** Something has moved into it, and left it no way out. */
  get isCrushed(): boolean {
    return this.#bytes[C.character.is_crushed] !== 0
  }

  get ground(): Touch<I> | null {
    return this.isGrounded ? this.#touch(C.character.ground) : null
  }

  /** What else its last move met, each surface once, up to eight. */
  get touches(): Touch<I>[] {
    const length = Math.min(this.#bytes[C.character.touch_count] as number, MOST_TOUCHES)
    return Array.from({ length }, (_, i) => this.#touch(C.character.touches + i * C.touch.sizeof))
  }

  /** How far its ground carried it in its last move. */
  get ride(): Vec3 {
    return this.#vec3(C.character.ride)
  }

  /** How that ground turned about `up`, as a quaternion. */
  get rideTurn(): Vec3 & { w: number } {
    return { ...this.#vec3(C.character.ride_turn), w: this.#float(C.character.ride_turn + 12) }
  }

  /** A copy of it all, to rewind to. */
  clone(): Character<I> {
    const copy = new Character<I>({ shape: this.#shape, position: this.position })
    copy.#words.set(this.#words)
    copy.#ids = this.#ids
    return copy
  }

  /**
   * A copy of all but its shape, laid out as the `rpb_character` of a 64-bit little-endian program.
   * Set it to take the state that a server has sent.
   */
  get bytes(): Uint8Array {
    return this.#bytes.slice().fill(0, 0, C.character.id)
  }

  set bytes(bytes: Uint8Array) {
    const { length } = this.#bytes
    if (!(bytes instanceof Uint8Array) || bytes.length !== length) {
      refuse('bytes', `a Uint8Array of ${length}`, bytes)
    }
    this.#bytes.set(bytes)
  }

  #ask<T>(
    world: ReadonlyWorld<I>,
    given: MoveOptions<I> | undefined,
    work: (character: Address, filters: Address) => T
  ): T {
    worldAddress(world)
    const mask = (given as QueryOptions<I> | undefined)?.mask
    if (mask !== undefined) refuse('mask', "among the character's own settings", mask)
    return query(world.ids, given, (q) => work(this.#put(), q.options))
  }

  #put(shape = this.#shape): Address {
    const at = reserve(C.character.sizeof)
    heap().uints.set(this.#words, at >> 2)
    setUint(at + C.character.shape, shapeAddress(shape))
    return at
  }

  #take(at: Address): void {
    this.#words.set(heap().uints.subarray(at >> 2, (at + C.character.sizeof) >> 2))
  }

  #word(offset: number): number {
    return this.#words[offset >> 2] as number
  }

  #float(offset: number): number {
    return this.#floats[offset >> 2] as number
  }

  #vec3(offset: number): Vec3 {
    return { x: this.#float(offset), y: this.#float(offset + 4), z: this.#float(offset + 8) }
  }

  #touch(offset: number): Touch<I> {
    return {
      id: this.#ids.join(this.#word(offset + C.touch.id), this.#word(offset + C.touch.id + 4)),
      part: this.#word(offset + C.touch.part),
      triangle: this.#word(offset + C.touch.triangle) | 0,
      position: this.#vec3(offset + C.touch.position),
      normal: this.#vec3(offset + C.touch.normal),
      push: this.#float(offset + C.touch.push),
      depth: this.#float(offset + C.touch.depth)
    }
  }
}
