// A fixed scene with materials, to pack for the shaders or to draw on the CPU.
import { create, Resource } from '../resource.js'
import { type Shape, shapeAddress } from '../shape.js'
import type { Bounds, Id, Transform } from '../types.js'
import { call, reserve, reserveZeroed } from '../wasm/call.js'
import type { Address, Status } from '../wasm/exports.js'
import { bigIds, numberIds } from '../wasm/ids.js'
import * as C from '../wasm/layout.js'
import { getFloat, getFloats, getUint, heap, setFloat, setUint } from '../wasm/memory.js'
import { wasm } from '../wasm/module.js'
import { check, forEachIndex } from '../wasm/status.js'
import {
  array, bits, choice, float, getBounds, object, options, setTransform, setVec3, uint
} from '../wasm/values.js'
import {
  channelsOf, checkWithReason, type Color, type Frame, type Lighting, putFrame, putRayLighting
} from './frame.js'
import { MovableScene } from './movable-scene.js'
import { allocatePacked, type PackOptions, putPackOptions, viewFloats } from './packed.js'
import {
  getRgb, getTraceHit, MATERIAL_KINDS, putTraceRay, type Rgb, type TraceHit, type TraceRay
} from './ray.js'

export interface Material {
  /** Default 'lambert'. */
  kind?: 'lambert' | 'phong' | 'pbr'
  /** Default [0.8, 0.8, 0.8]. */
  albedo?: Color
  emissive?: Color
  /** Phong's highlight; and for every kind, how much of a mirror it is. Default 0. */
  specular?: number
  /** Default 32. */
  shininess?: number
}

/** A run of a mesh's triangles whose colour replaces the material's albedo. */
export interface Surface {
  firstTriangle: number
  triangleCount: number
  color: Color
}

/** A collider with a material. Every layer is traced. */
export interface Occluder extends Transform {
  shape: Shape
  material?: Material
  /** For a mesh, in order. */
  surfaces?: readonly Surface[]
  /** With the next two, shown by the views of those names. The default is its index. */
  id?: Id
  part?: number
  layers?: number
}

export interface PackedScene {
  /** Four to a slot, for the shaders' scene. */
  floats: Float32Array<ArrayBuffer>
  /** Occluder `i` became the primitives from `firstPrimitives[i]` up to the next entry. */
  firstPrimitives: Uint32Array<ArrayBuffer>
}

/** Pixels, from the top left corner. */
export interface Tile {
  x: number
  y: number
  width: number
  height: number
}

const OCCLUDER_COLLIDER = 3
/** The bytes of a frame array before the w of slot 4. */
const LIGHT_COUNT_OFFSET = 76

function setMaterial(at: Address, material: Material): void {
  options(material, ['kind', 'albedo', 'emissive', 'specular', 'shininess'])
  const { kind, albedo = [0.8, 0.8, 0.8], emissive = [0, 0, 0] } = material
  setUint(at + C.material.kind, choice(kind, MATERIAL_KINDS, 'kind'))
  setVec3(at + C.material.albedo, channelsOf(albedo, 'albedo'), 'albedo')
  setVec3(at + C.material.emissive, channelsOf(emissive, 'emissive'), 'emissive')
  setFloat(at + C.material.specular, float(material.specular ?? 0, 'specular'))
  setFloat(at + C.material.shininess, float(material.shininess ?? 32, 'shininess'))
}

function setSurfaces(occluder: Address, surfaces: readonly Surface[]): void {
  const count = array(surfaces, 'surfaces').length
  const first = reserveZeroed(C.model_surface, count)
  forEachIndex(count, 'surfaces', (i) => {
    const at = first + i * C.model_surface.sizeof
    const { firstTriangle, triangleCount, color } = object(surfaces[i] as Surface, 'the surface')
    setUint(at + C.model_surface.first_triangle, uint(firstTriangle, 'firstTriangle'))
    setUint(at + C.model_surface.triangle_count, uint(triangleCount, 'triangleCount'))
    setVec3(at + C.model_surface.color, channelsOf(color, 'color'), 'color')
    setFloat(at + C.model_surface.color + 12, 1)
  })
  setUint(occluder + C.occluder.surfaces, first)
  setUint(occluder + C.occluder.surface_count, count)
}

function createTracer(occluders: readonly Occluder[], made: Address): Status {
  const count = array(occluders, 'occluders').length
  const first = reserveZeroed(C.occluder, count)
  const pieces = reserve(C.transform.sizeof)
  forEachIndex(count, 'occluders', (i) => {
    const at = first + i * C.occluder.sizeof
    const occluder = object(occluders[i] as Occluder, 'the occluder')
    const { id = i, part = 0, layers = 1, surfaces } = occluder
    setUint(at + C.occluder.type, OCCLUDER_COLLIDER)
    setMaterial(at + C.occluder.material, occluder.material ?? {})
    setUint(at + C.occluder.shape, shapeAddress(occluder.shape))
    setTransform(at + C.occluder.transform, occluder, pieces)
    if (surfaces !== undefined) setSurfaces(at, surfaces)
    if (typeof id === 'bigint') bigIds.set(at + C.occluder.id, id, 'id')
    else numberIds.set(at + C.occluder.id, id, 'id')
    setUint(at + C.occluder.part, uint(part, 'part'))
    setUint(at + C.occluder.layers, bits(layers, 'layers'))
  })
  return wasm.rpb_tracer_create(first, count, 0, made)
}

function putTile(tile: Tile): Address {
  const at = reserve(C.tile.sizeof)
  for (const name of ['x', 'y', 'width', 'height'] as const) {
    setUint(at + C.tile[name], uint(object(tile, 'the tile')[name], `the tile's ${name}`))
  }
  return at
}

/** A scene that never changes. It keeps the shapes that it uses. */
export class Tracer extends Resource {
  constructor(occluders: readonly Occluder[]) {
    const make = (made: Address): Status => createTracer(occluders, made)
    super('tracer', create('the tracer', wasm.rpb_tracer_destroy, make))
  }

  /** The box around everything that can be hit. */
  get bounds(): Bounds {
    return call(() => {
      const at = reserve(24)
      wasm.rpb_tracer_bounds(at, this.address)
      return getBounds(at)
    })
  }

  /** The nearest hit within the ray's range, or null. */
  closestHit(ray: TraceRay): TraceHit | null {
    return call(() => {
      const hit = reserve(C.trace_hit.sizeof)
      return wasm.rpb_trace_closest(this.address, putTraceRay(ray), hit) ? getTraceHit(hit) : null
    })
  }

  /** Whether anything lies within the ray's range. */
  occluded(ray: TraceRay): boolean {
    return call(() => wasm.rpb_trace_occluded(this.address, putTraceRay(ray)) !== 0)
  }

  /** The linear colour along a ray, with up to four mirror bounces. */
  trace(ray: TraceRay, lighting: Lighting = {}): Rgb {
    return this.traceWithBounces(ray, lighting, 4)
  }

  /** The same, bouncing until the ray's depth reaches `maxBounces`. */
  traceWithBounces(ray: TraceRay, lighting: Lighting, maxBounces: number): Rgb {
    return call(() => {
      const color = reserve(12)
      const at = putTraceRay(ray)
      const lit = putRayLighting(lighting, ray.origin)
      wasm.rpb_trace_with_bounces(color, this.address, at, lit, uint(maxBounces, 'maxBounces'))
      return getRgb(color)
    })
  }

  /** The scene, for the shaders. Unless instanced, all but spheres and boxes become triangles. */
  pack(given: PackOptions = {}): PackedScene {
    return call(() => {
      const packed = reserve(C.packed.sizeof)
      this.#pack(options(given, ['tolerance', 'instanced']), packed)
      try {
        const firsts = getUint(packed + C.packed.first_primitives) >> 2
        const occluderCount = getUint(packed + C.packed.occluder_count)
        return {
          floats: viewFloats(packed).slice(),
          firstPrimitives: heap().uints.slice(firsts, firsts + occluderCount + 1)
        }
      } finally {
        wasm.rpb_packed_destroy(packed)
      }
    })
  }

  /** The instanced scene, in a form whose occluders can be moved. */
  packMovable(given: Pick<PackOptions, 'tolerance'> = {}): MovableScene {
    const handle = call(allocatePacked)
    try {
      const { tolerance } = options(given, ['tolerance'])
      call(() => this.#pack({ tolerance, instanced: true }, handle.address))
      return new MovableScene(handle)
    } catch (error) {
      handle.free(handle.address)
      throw error
    }
  }

  #pack(given: PackOptions, packed: Address): void {
    const at = putPackOptions(given)
    checkWithReason('the scene', (reason) => wasm.rpb_tracer_pack(this.address, at, packed, reason))
  }

  /** The camera and the lights, for the shaders. */
  packFrame(frame: Frame): Float32Array<ArrayBuffer> {
    return call(() => {
      const at = putFrame(frame, this.address)
      const count = wasm.rpb_frame_float_count(at)
      const floats = reserve(4, count)
      checkWithReason('the frame', (reason) => wasm.rpb_frame_pack(at, floats, count, reason))
      return getFloats(floats, count)
    })
  }

  /**
   * The frame as passes of at most 128 rays a pixel. The shaders draw each in linear colour, and
   * they add up to the picture before its clamp and gamma.
   */
  packPasses(frame: Frame): Float32Array<ArrayBuffer>[] {
    return call(() => {
      const at = putFrame(frame, this.address)
      const room = wasm.rpb_frame_float_count(at)
      const floats = reserve(4, room)
      return Array.from({ length: wasm.rpb_frame_pass_count(at) }, (_, pass) => {
        checkWithReason('the frame', (reason) =>
          wasm.rpb_frame_pack_pass(at, pass, floats, room, reason)
        )
        return getFloats(floats, 32 + 16 * getFloat(floats + LIGHT_COUNT_OFFSET))
      })
    })
  }

  /** Draws a picture or a part of one on the CPU, as the RGBA bytes of an ImageData. */
  render(frame: Frame, tile?: Tile): Uint8ClampedArray<ArrayBuffer> {
    return call(() => {
      const at = putFrame(frame, this.address)
      const part = putTile(tile ?? { x: 0, y: 0, width: frame.width, height: frame.height })
      const width = getUint(part + C.tile.width)
      const count = width * getUint(part + C.tile.height)
      const rgb = reserve(3, count)
      const status = wasm.rpb_render(this.address, at, part, rgb, 3 * width)
      check(status, 'the tile', { argument: 'it must lie within the picture' })
      const { bytes } = heap()
      const rgba = new Uint8ClampedArray(4 * count).fill(255)
      for (let i = 0; i < count; i++) {
        for (let c = 0; c < 3; c++) rgba[4 * i + c] = bytes[rgb + 3 * i + c] as number
      }
      return rgba
    })
  }
}
