// Cameras, for picking and dragging. Screen points are in the viewport's units, with Y down. A
// depth is measured from the eye along the view axis.
import { RayprobeError } from './errors.js'
import type { FullRay, Vec2, Vec2Like, Vec3, Vec3Like } from './types.js'
import { call, reserve, reserveZeroed } from './wasm/call.js'
import type { Address, Status } from './wasm/exports.js'
import * as C from './wasm/layout.js'
import { getFloat, heap, setBool, setFloat, setUint } from './wasm/memory.js'
import { wasm } from './wasm/module.js'
import { getRay } from './wasm/query.js'
import { type Causes, check, codeOf } from './wasm/status.js'
import {
  choice, float, getVec3, keysOf, nonZero, object, options, refuse, setFloats, setLimits, setVec3,
  vec2, vec3
} from './wasm/values.js'

/** The rectangle of the screen that a camera draws to. A DOMRect is one. */
export interface Viewport {
  /** Its top-left corner. Default 0. */
  x?: number
  y?: number
  width: number
  height: number
  /** Taken off the height, for a GUI bar. It does not move the top edge. */
  inset?: number
  /** Whether the right edge is at `width` (the default), or at the last pixel, `width - 1`. */
  rule?: 'continuous' | 'indexed'
}

/** A camera in right-handed axes. Give either `fovDegrees` or `viewHeight`. */
export interface LookAtDesc {
  viewport: Viewport
  eye: Vec3Like
  target: Vec3Like
  /** Default +Y. */
  up?: Vec3Like
  /** For a perspective view: vertical, below 180. */
  fovDegrees?: number
  /** For an orthographic view: from bottom to top, in world units. */
  viewHeight?: number
  /** Default 0. */
  nearDepth?: number
  /** Default Infinity. */
  farDepth?: number
}

/** A camera as a renderer has it, of either handedness and with any projection. */
export interface MatricesDesc {
  viewport: Viewport
  /** From the world to the camera's space: 16 numbers, by columns. */
  view: ArrayLike<number>
  /** From there to clip space. */
  projection: ArrayLike<number>
  /** What the projection makes of the near and the far plane. The default is WebGL's, the first. */
  depthRange?: 'minusOneToOne' | 'zeroToOne' | 'oneToZero' | 'oneToMinusOne'
  /** Clip space has +Y at the bottom of the screen. */
  yDown?: boolean
}

const DEPTH_RANGES = ['minusOneToOne', 'zeroToOne', 'oneToZero', 'oneToMinusOne'] as const
const LENS = {
  fovDegrees: C.camera_desc.fov_degrees,
  viewHeight: C.camera_desc.view_height,
  nearDepth: C.camera_desc.near_depth,
  farDepth: C.camera_desc.far_depth
}
const LOOK_AT_FIELDS = ['viewport', 'eye', 'target', 'up', ...keysOf(LENS)] as const
const BEHIND = { range: 'the anchor is behind the camera' }

function setViewport(at: Address, viewport: Viewport): void {
  const { x = 0, y = 0, width, height, inset = 0, rule } = object(viewport, 'viewport')
  for (const [name, value] of Object.entries({ x, y, width, height, inset })) {
    setFloat(at + C.viewport[name as keyof typeof C.viewport], float(value, `viewport.${name}`))
  }
  setUint(at + C.viewport.rule, choice(rule, ['continuous', 'indexed'], 'viewport.rule'))
}

function setMatrix4(at: Address, values: ArrayLike<number>, name: string): void {
  if (values?.length !== 16) refuse(name, 'an array of 16', values)
  setFloats(at, values, 0, 16, name)
}

const contents = new WeakMap<Camera, Uint8Array>()

/** A camera with its viewport. It needs no disposing: make a new one whenever it moves. */
export class Camera {
  private constructor(make: (camera: Address) => Status, causes: Causes) {
    if (typeof make !== 'function') {
      throw new RayprobeError('argument', 'make a camera with Camera.lookAt or Camera.fromMatrices')
    }
    call(() => {
      const at = reserve(C.camera.sizeof)
      check(make(at), 'the camera', causes)
      contents.set(this, heap().bytes.slice(at, at + C.camera.sizeof))
    })
  }

  static lookAt(desc: LookAtDesc): Camera {
    const make = (camera: Address): Status => {
      const { viewport, eye, target, up } = options(desc, LOOK_AT_FIELDS)
      const at = reserveZeroed(C.camera_desc)
      setViewport(at + C.camera_desc.viewport, viewport)
      setVec3(at + C.camera_desc.eye, eye, 'eye')
      setVec3(at + C.camera_desc.target, target, 'target')
      if (up !== undefined) setVec3(at + C.camera_desc.up, up, 'up')
      nonZero(desc.farDepth, 'farDepth')
      setLimits(at, desc, LENS)
      return wasm.rpb_camera_look_at(at, camera)
    }
    return new Camera(make, {
      argument: 'it needs a viewport with an area, and either fovDegrees below 180 or viewHeight',
      'zero-direction': 'the target is at the eye, or up lies along the view',
      range: 'farDepth must be beyond nearDepth, which a perspective cannot have below 0'
    })
  }

  static fromMatrices(desc: MatricesDesc): Camera {
    const make = (camera: Address): Status => {
      options(desc, ['viewport', 'view', 'projection', 'depthRange', 'yDown'])
      const { viewport, view, projection, depth_range, y_down } = C.matrix_camera_desc
      const at = reserveZeroed(C.matrix_camera_desc)
      setViewport(at + viewport, desc.viewport)
      setMatrix4(at + view, desc.view, 'view')
      setMatrix4(at + projection, desc.projection, 'projection')
      setUint(at + depth_range, choice(desc.depthRange, DEPTH_RANGES, 'depthRange'))
      setBool(at + y_down, desc.yDown)
      return wasm.rpb_camera_from_matrices(at, camera)
    }
    return new Camera(make, {
      argument: 'it needs a viewport with an area, an affine view, and matrices with inverses',
      range: 'its near plane is behind the eye, as when depthRange is the wrong way round'
    })
  }

  /** The ray through any screen point, from the near plane to the far one. */
  ray(point: Vec2Like): FullRay {
    return call(() => {
      const ray = reserve(C.ray.sizeof)
      const status = wasm.rpb_camera_ray(putCamera(this), vec2(point, 'point'), ray)
      check(status, 'the ray', { range: 'an oblique plane clips all of it away' })
      return getRay(ray)
    })
  }

  /** The world position that shows at a screen point and lies at a depth. */
  toWorld(point: Vec2Like, depth: number): Vec3 {
    return this.#position(point, {}, (camera, at, position) =>
      wasm.rpb_camera_to_world(camera, at, float(depth, 'depth'), position)
    )
  }

  /** Where a world position shows, which may be outside the viewport; null if it is behind. */
  toScreen(position: Vec3Like): (Vec2 & { depth: number }) | null {
    return call(() => {
      const at = reserve(12)
      const given = vec3(position, 'position')
      const status = wasm.rpb_camera_to_screen(putCamera(this), given, at, at + 8)
      if (codeOf(status) === 'range') return null
      check(status, 'the position')
      return { x: getFloat(at), y: getFloat(at + 4), depth: getFloat(at + 8) }
    })
  }

  /** Where a pointer drags `anchor` to, on a plane through it. Keep one anchor for a whole drag. */
  dragOnPlane(point: Vec2Like, anchor: Vec3Like, normal: Vec3Like): Vec3 {
    return this.#position(point, BEHIND, (camera, at, position) =>
      wasm.rpb_drag_on_plane(camera, at, vec3(anchor, 'anchor'), vec3(normal, 'normal'), position)
    )
  }

  /** The same along a line through `anchor`, to the place that shows nearest the pointer. */
  dragAlongAxis(point: Vec2Like, anchor: Vec3Like, axis: Vec3Like): Vec3 {
    return this.#position(point, BEHIND, (camera, at, position) =>
      wasm.rpb_drag_along_axis(camera, at, vec3(anchor, 'anchor'), vec3(axis, 'axis'), position)
    )
  }

  #position(
    point: Vec2Like,
    causes: Causes,
    find: (camera: Address, point: Address, position: Address) => Status
  ): Vec3 {
    return call(() => {
      const position = reserve(12)
      check(find(putCamera(this), vec2(point, 'point'), position), 'the position', causes)
      return getVec3(position)
    })
  }
}

/** @internal An rpb_camera in scratch memory. */
export function putCamera(camera: Camera): Address {
  const bytes = contents.get(camera) ?? refuse('camera', "rayprobe's Camera", camera)
  const at = reserve(C.camera.sizeof)
  heap().bytes.set(bytes, at)
  return at
}
