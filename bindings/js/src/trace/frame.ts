// A picture to make: its camera and its lights. Colours are linear RGB.
import type { Vec3Like } from '../types.js'
import { reserve } from '../wasm/call.js'
import type { Address, Status } from '../wasm/exports.js'
import * as C from '../wasm/layout.js'
import { getString, getUint, setUint } from '../wasm/memory.js'
import { wasm } from '../wasm/module.js'
import { check, codeOf, forEachIndex } from '../wasm/status.js'
import {
  array, choice, float, nonZero, object, options, setLimits, setVec3, uint, vec3
} from '../wasm/values.js'

/** `[r, g, b]`, or `{r, g, b}` as three.js has it. */
export type Color = ArrayLike<number> | Readonly<{ r: number; g: number; b: number }>

export type Light = {
  /** Default white. */
  color?: Color
  /** Default 1. */
  intensity?: number
} & (
  | {
      type: 'directional'
      /** Towards the light. */
      direction: Vec3Like
    }
  | {
      type: 'point'
      position: Vec3Like
      /** At a distance d, the intensity is over 1 + falloff * d * d. Default 1. */
      falloff?: number
    }
  | {
      type: 'spot'
      position: Vec3Like
      /** Along the beam. */
      direction: Vec3Like
      halfAngleDegrees: number
      falloff?: number
    }
)

/** What lights a single ray. */
export interface Lighting {
  /** Default none. */
  lights?: readonly Light[]
  /** Added to every surface, and what a ray that misses sees. Default [0.1, 0.1, 0.1]. */
  ambient?: Color
  /** Where highlights are seen from. Default the ray's origin. */
  eye?: Vec3Like
  /** 'spheres' tests only each occluder's bounding sphere. Default 'exact'. */
  shadows?: 'exact' | 'spheres'
  /** How far shadow and mirror rays keep off a surface. Default 0.001. */
  bias?: number
  /** How far mirror rays and directional shadows go. Default 1000. */
  reach?: number
}

export interface Frame {
  eye: Vec3Like
  target: Vec3Like
  /** Default +Y. */
  up?: Vec3Like
  /** Vertical. Default 60. */
  fovDegrees?: number
  /** In pixels. */
  width: number
  height: number
  /** Default none. */
  lights?: readonly Light[]
  /** Added to every surface, and what a ray that misses sees. Default [0.1, 0.1, 0.1]. */
  ambient?: Color
  /** From 1, the default, to 4. */
  samplesPerAxis?: number
  /** Off mirrors. Default 4, and at most 16. */
  maxBounces?: number
  /** What `render` shows. The shaders always show the first, which is the default. */
  view?: 'shaded' | 'normals' | 'depth' | 'ids' | 'layers'
  /** The range of the camera's rays. This and the next three are fitted to the scene by default. */
  nearDistance?: number
  farDistance?: number
  /** How far shadow and mirror rays keep off a surface. */
  bias?: number
  /** How far mirror rays and directional shadows go. */
  reach?: number
}

const FIELDS = [
  'eye', 'target', 'up', 'fovDegrees', 'width', 'height', 'lights', 'ambient', 'samplesPerAxis',
  'maxBounces', 'view', 'nearDistance', 'farDistance', 'bias', 'reach'
] as const
const VIEWS = ['shaded', 'normals', 'depth', 'ids', 'layers'] as const

/** @internal */
export function channelsOf(color: Color, name: string): Vec3Like {
  const given = object(color, name)
  return 'r' in given ? [given.r, given.g, given.b] : given
}

/** @internal Runs a C function that gives the cause of a failure in words. */
export function checkWithReason(subject: string, run: (reason: Address) => Status): void {
  const reason = reserve(4)
  setUint(reason, 0)
  const status = run(reason)
  const at = status && getUint(reason)
  const words = at && getString(at).replace('is_instanced', '{instanced: true}')
  check(status, subject, words ? { [codeOf(status)]: words } : undefined)
}

function setLight(at: Address, light: Light): void {
  choice(object(light, 'the light').type ?? null, ['directional', 'point', 'spot'], 'type')
  const color = vec3(channelsOf(light.color ?? [1, 1, 1], 'color'), 'color')
  if (light.type === 'directional') {
    wasm.rpb_light_directional(at, vec3(light.direction, 'direction'), color)
  } else if (light.type === 'point') {
    wasm.rpb_light_point(at, vec3(light.position, 'position'), color, 1)
  } else {
    const angle = float(light.halfAngleDegrees, 'halfAngleDegrees')
    const direction = vec3(light.direction, 'direction')
    wasm.rpb_light_spot(at, vec3(light.position, 'position'), direction, color, 1, angle)
  }
  setLimits(at, light, { intensity: C.light.intensity, falloff: C.light.falloff })
}

function putLighting({ lights = [], ambient }: Lighting, eye: Address): Address {
  const count = array(lights, 'lights').length
  const first = reserve(C.light.sizeof, count)
  forEachIndex(count, 'lights', (i) => setLight(first + i * C.light.sizeof, lights[i] as Light))
  const at = reserve(C.lighting.sizeof)
  wasm.rpb_lighting_from(at, first, count, eye)
  if (ambient !== undefined) {
    setVec3(at + C.lighting.ambient, channelsOf(ambient, 'ambient'), 'ambient')
  }
  return at
}

function setRanges(at: Address, lighting: Lighting): void {
  for (const name of ['bias', 'reach'] as const) nonZero(lighting[name], name)
  setLimits(at, lighting, { bias: C.lighting.bias, reach: C.lighting.reach })
}

/** @internal A valid rpb_lighting in scratch memory. */
export function putRayLighting(lighting: Lighting, origin: Vec3Like): Address {
  options(lighting, ['lights', 'ambient', 'eye', 'shadows', 'bias', 'reach'], 'the lighting')
  const at = putLighting(lighting, vec3(lighting.eye ?? origin, 'eye'))
  setUint(at + C.lighting.shadows, choice(lighting.shadows, ['exact', 'spheres'], 'shadows'))
  setRanges(at, lighting)

  // The library gives the fault of a lighting only as that of a frame.
  const frame = reserve(C.frame.sizeof)
  wasm.rpb_frame_from(frame, vec3([0, 0, 1], 'eye'), vec3([0, 0, 0], 'target'), 1, 1, at)
  checkWithReason('the lighting', (reason) => wasm.rpb_frame_check(frame, reason))
  return at
}

/** @internal A valid rpb_frame in scratch memory, fitted to a tracer. */
export function putFrame(frame: Frame, tracer: Address): Address {
  const { up, width, height, samplesPerAxis = 1, maxBounces = 4 } = options(frame, FIELDS)
  const eye = vec3(frame.eye, 'eye')
  const target = vec3(frame.target, 'target')
  const lighting = putLighting(frame, eye)
  const at = reserve(C.frame.sizeof)
  wasm.rpb_frame_from(at, eye, target, uint(width, 'width'), uint(height, 'height'), lighting)
  check(wasm.rpb_frame_fit(at, lighting, tracer), 'the frame')

  if (up !== undefined) setVec3(at + C.frame.up, up, 'up')
  setUint(at + C.frame.view, choice(frame.view, VIEWS, 'view'))
  setUint(at + C.frame.samples_per_axis, uint(samplesPerAxis, 'samplesPerAxis'))
  setUint(at + C.frame.max_bounces, uint(maxBounces, 'maxBounces'))
  setLimits(at, frame, {
    fovDegrees: C.frame.fov_degrees,
    nearDistance: C.frame.near_distance,
    farDistance: C.frame.far_distance
  })
  setRanges(lighting, frame)
  checkWithReason('the frame', (reason) => wasm.rpb_frame_check(at, reason))
  return at
}
