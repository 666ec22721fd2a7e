// Reads what a host makes of its scene: where things are, and what a ray would meet.
import type { Key } from '../types.js'
import type { Address } from '../wasm/exports.js'
import type { World } from '../world.js'
import type { Quaternion, Vector3 } from './inputs.js'
import { Mirror } from './mirror.js'
import type { Instance } from './wasm/instance.js'
import * as C from './wasm/layout.js'
import type { WasmProgram } from './wasm/program.js'

/** The player's capsule, once the player has been set. Other avatars' ids follow it. */
export const PLAYER_KEY: Readonly<Key> = { id: 2 ** 32, part: 0 }
/** The inspector's world uses no id from this one up, and leaves alone any that is added. */
export const FREE_ID = 2 ** 33

const PLAYER = 1
const NO_ENTITY = 0xffffffff
const FINDINGS_AT_FIRST = 64
/** By rpb_dcl_verdict. */
const VERDICTS = ['hit', 'masked', 'started inside', 'back face', 'out of range'] as const

export interface Owner {
  /** Null for someone else's avatar, and from FREE_ID up. */
  entity: number | null
  /** The node's name, if the collider is part of a model. */
  meshName: string | null
}

/** Whether a Raycast would hit a collider on its line, or the first reason why not. */
export interface Finding extends Owner {
  verdict: (typeof VERDICTS)[number]
  /** Of where the ray hits it, or else of where its line first meets it. */
  distance: number
  position: Vector3
  normal: Vector3
  layers: number
}

export interface Place {
  position: Vector3
  rotation: Quaternion
  /** With the scales too: 16 numbers, by columns. */
  matrix: Float64Array
}

export interface Question {
  origin: Vector3
  /** Of any length but zero. */
  direction: Vector3
  mask: number
  /** Default no limit. */
  maxDistance?: number
}

function vectorOf([x = 0, y = 0, z = 0]: Iterable<number>): Vector3 {
  return { x, y, z }
}

function ownerFrom(instance: Instance, entity: number, name: Address): Owner {
  return {
    entity: entity === NO_ENTITY ? null : entity,
    meshName: name ? instance.getString(name) : null
  }
}

function getFinding(instance: Instance, at: Address): Finding {
  const field = (name: keyof typeof C.dcl_finding): number =>
    instance.getUint(at + C.dcl_finding[name])
  const hit = at + C.dcl_finding.hit
  return {
    ...ownerFrom(instance, field('entity'), field('mesh_name')),
    verdict: VERDICTS[field('verdict')] as Finding['verdict'],
    distance: instance.getFloats(hit + C.hit.distance, 1)[0] as number,
    position: vectorOf(instance.getFloats(hit + C.hit.position, 3)),
    normal: vectorOf(instance.getFloats(hit + C.hit.normal, 3)),
    layers: field('layers')
  }
}

/**
 * It describes the scene after its last finished tick, in the scene's coordinates. While a tick
 * waits for a model to be read, the entities that it has deleted may be gone already.
 */
export class Inspector {
  readonly #program: WasmProgram
  readonly #mirror = new Mirror()
  #mirroredTicks = 0

  constructor(program: WasmProgram) {
    this.#program = program
  }

  /**
   * The scene's colliders with their layers, those on none too. It is always the same World, and
   * reading this brings it up to date. A collider keeps its key for as long as it lasts.
   */
  get world(): World {
    return this.#updatedMirror().world
  }

  /** Every collider that the ray's line meets ahead of its origin, nearest first. */
  explain({ origin, direction, mask, maxDistance = Infinity }: Question): Finding[] {
    const { instance } = this.#program
    const { wasm } = instance
    return instance.withArena((arena) => {
      const [ray, total] = [arena.reserve(C.ray.sizeof), arena.reserve(4)]
      instance.setFloats(ray + C.ray.origin, [origin.x, origin.y, origin.z])
      instance.setFloats(ray + C.ray.direction, [direction.x, direction.y, direction.z])
      instance.setFloats(ray + C.ray.max_distance, [maxDistance])
      instance.setUint(ray + C.ray.mask, mask)
      function list(room: number): Finding[] {
        const first = arena.reserve(C.dcl_finding.sizeof, room)
        const status = wasm.rpb_dcl_scene_explain(wasm.get_scene(), ray, first, room, total)
        instance.check(status, 'the ray')
        const length = instance.getUint(total)
        if (length > room) return list(length)
        const at = (i: number): Address => first + i * C.dcl_finding.sizeof
        return Array.from({ length }, (_, i) => getFinding(instance, at(i)))
      }
      return list(FINDINGS_AT_FIRST)
    })
  }

  /** What a collider of `world` belongs to. */
  ownerOf({ id, part }: Key): Owner {
    const { instance } = this.#program
    if (id >= FREE_ID) return { entity: null, meshName: null }
    const name = instance.wasm.get_mesh_name(BigInt(id), part)
    return ownerFrom(instance, instance.wasm.get_entity(BigInt(id)) >>> 0, name)
  }

  /** An entity's own colliders in `world`, and not its children's. */
  keysOf(entity: number): Key[] {
    const mirror = this.#updatedMirror()
    const ids = entity === PLAYER ? [entity, PLAYER_KEY.id] : [entity]
    return ids.flatMap((id) => mirror.keysOf(id))
  }

  /** An entity's pose in the scene, or null if the host knows of no such entity. */
  placeOf(entity: number): Place | null {
    const { instance } = this.#program
    return instance.withArena((arena) => {
      const at = arena.reserve(8, 20)
      if (!instance.wasm.get_place(entity, at)) return null
      const place = instance.getDoubles(at, 20)
      const rotation = { ...vectorOf(place.subarray(16)), w: place[19] as number }
      return { position: vectorOf(place.subarray(12)), rotation, matrix: place.slice(0, 16) }
    })
  }

  /** The host does this when it closes. */
  dispose(): void {
    this.#mirror.dispose()
  }

  #updatedMirror(): Mirror {
    const { instance, tickCount } = this.#program
    if (this.#mirroredTicks !== tickCount) this.#mirror.update(instance)
    this.#mirroredTicks = tickCount
    return this.#mirror
  }
}
