// Shapes: geometry that never changes, and that any number of colliders and worlds can share.
import { RayprobeError } from './errors.js'
import {
  type HeightfieldDesc, type HeightfieldRegion, putHeightfield, putRegion
} from './heightfield.js'
import { type Pose, poseAddress } from './pose.js'
import { addressOf, create, type Handle, Resource } from './resource.js'
import { type Bindings, type Influences, setBindings, setInfluences } from './skin.js'
import type { Bounds, Transform, Vec3, Vec3Like } from './types.js'
import { putFloats, putIndices } from './wasm/arrays.js'
import { call, callBack, reserve, reserveZeroed } from './wasm/call.js'
import type { Address, Status } from './wasm/exports.js'
import * as C from './wasm/layout.js'
import {
  getDouble, getFloat, getFloats, getUint, heap, setBool, setDouble, setFloat, setUint
} from './wasm/memory.js'
import { callbacks, wasm } from './wasm/module.js'
import { type Causes, check } from './wasm/status.js'
import {
  array, callable, float, getBounds, getVec3, numbers, object, options, refuse, setTransform,
  setVec3, uint, vec3
} from './wasm/values.js'

export type ShapeType =
  | 'box'
  | 'sphere'
  | 'capsule'
  | 'cylinder'
  | 'cone'
  | 'hull'
  | 'mesh'
  | 'wedge'
  | 'cornerWedge'
  | 'convex'
  | 'heightfield'
  | 'skin'

const TYPES: readonly ShapeType[] = [
  'box', 'sphere', 'capsule', 'cylinder', 'cone', 'hull', 'mesh', 'wedge', 'cornerWedge', 'convex',
  'heightfield', 'skin'
]

export interface MeshDesc {
  /** x, y and z of each vertex in turn. */
  vertices: ArrayLike<number>
  /** Numbers from one vertex to the next, where they are interleaved with others. Default 3. */
  stride?: number
  /** Three a triangle, counter-clockwise from the front. Without them, vertices go in threes. */
  indices?: ArrayLike<number>
}

/** A mesh as it was bound, with its weights. */
export interface SkinDesc extends MeshDesc, Influences, Bindings {
  /** The joint of the poses that places any vertex with no weight. Default 0. */
  node?: number
  /** Fronts are clockwise, as they become where every joint mirrors. Default false. */
  isMirrored?: boolean
}

/** What a shape was made from. Numbers that its type lacks are 0. */
export interface ShapeInfo {
  type: ShapeType
  /** Tight, in the shape's own space. */
  bounds: Bounds
  /** A sphere or capsule has its radius in both. */
  radiusTop: number
  /** A cone has its radius here. */
  radiusBottom: number
  height: number
  /** Of a mesh, a hull or a wedge; or of a height field, with those that its holes remove. */
  triangleCount: number
  /** The bytes that it holds. */
  memory: number
}

/**
 * A convex shape to query with. In a sweep, its position is an offset from the ray's origin. With a
 * `gap`, each query acts as if it were that much larger on every side.
 */
export type Probe = Shape | (Transform & { shape: Shape; gap?: number })

const REGION_CAUSES: Causes = {
  argument: 'the shape must be a height field, and the region must lie within it',
  limit: 'one is beyond the range of its samples'
}

type Support = (direction: Vec3) => Vec3Like

const supports = new Map<number, Support>()
let lastSupport = 0

callbacks.release_support = (context): void => void supports.delete(context)
callbacks.support = (context, direction, point): void => {
  const [x = 0, y = 0, z = 0] = [0, 8, 16].map((offset) => getDouble(direction + offset))
  let found: ArrayLike<number> = [0, 0, 0]
  callBack('nothing', () => {
    const given = object(supports.get(context)?.({ x, y, z }) as Vec3Like, 'a support point')
    const parts = 'x' in given ? [given.x, given.y, given.z] : [given[0], given[1], given[2]]
    found = parts.map((part) => float(part, 'a support point'))
  })
  for (let i = 0; i < 3; i++) setDouble(point + 8 * i, found[i] as number)
}

/** Copies points into scratch memory, and sets three fields that follow each other in a desc. */
function setPoints(at: Address, points: ArrayLike<number>, stride: number, name: string): number {
  const { length } = numbers(points, name)
  if (uint(stride, 'stride') < 3) refuse('stride', 'at least 3', stride)
  if (stride === 3 && length % 3 !== 0) refuse(name, 'x, y and z of each in turn', points)
  const copy = reserve(4, length)
  heap().floats.subarray(copy >> 2, (copy >> 2) + length).set(points)
  const count = length < 3 ? 0 : Math.floor((length - 3) / stride) + 1
  setUint(at, copy)
  setUint(at + 4, count)
  setUint(at + 8, 4 * Math.min(stride, Math.max(length, 3)))
  return count
}

function putMesh(desc: MeshDesc, at = reserveZeroed(C.mesh_desc)): Address {
  const { vertices, stride = 3, indices } = options(desc, ['vertices', 'stride', 'indices'])
  const vertexCount = setPoints(at + C.mesh_desc.vertices, vertices, stride, 'vertices')
  const corners = indices === undefined ? vertexCount : array(indices, 'indices').length
  if (corners % 3 !== 0) {
    const what = indices === undefined ? 'vertices, and no indices' : 'indices'
    throw new RayprobeError('argument', `a triangle takes three, but there are ${corners} ${what}`)
  }
  if (indices === undefined) return at

  setUint(at + C.mesh_desc.indices, putIndices(indices, 'indices'))
  setUint(at + C.mesh_desc.triangle_count, corners / 3)
  return at
}

function putSkin(desc: SkinDesc): Address {
  const { jointIndices, weights, joints, inverseBinds, node = 0, isMirrored, ...mesh } = desc
  const at = putMesh(mesh, reserveZeroed(C.skin_desc))
  const vertexCount = getUint(at + C.mesh_desc.vertex_count)
  setInfluences(at + C.skin_desc.influences, { jointIndices, weights }, vertexCount)
  setBindings(at + C.skin_desc.joints, inverseBinds ? { joints, inverseBinds } : { joints })
  setUint(at + C.skin_desc.node, uint(node, 'node'))
  setBool(at + C.skin_desc.is_mirrored, isMirrored)
  return at
}

/** A desc whose fields are all sizes. */
function putSizes<K extends string>(
  struct: { readonly sizeof: number },
  given: Readonly<Record<NoInfer<K>, number>>,
  offsets: Readonly<Record<K, number>>
): Address {
  options(given, Object.keys(offsets) as K[])
  const at = reserveZeroed(struct)
  for (const key in offsets) setFloat(at + offsets[key], float(given[key], key))
  return at
}

function putBox(desc: { size: Vec3Like }): Address {
  const at = reserveZeroed(C.box_desc)
  setVec3(at + C.box_desc.size, options(desc, ['size']).size, 'size')
  return at
}

/**
 * Each maker copies its input. Boxes and round shapes are centred on their origin, and a size may
 * be zero. A world keeps the shapes that it uses, so a shape may be disposed once it is added.
 */
export class Shape extends Resource {
  private constructor(handle: Handle) {
    super('shape', handle)
  }

  static #make(type: string, make: (made: Address) => Status, causes?: Causes): Shape {
    return new Shape(create(`the ${type}`, wasm.rpb_shape_release, make, causes))
  }

  /** @internal Another reference to a shape that a world lent. */
  static retain(address: Address): Shape {
    return new Shape({ address: wasm.rpb_shape_retain(address), free: wasm.rpb_shape_release })
  }

  /** `size` is the full extents. */
  static box(desc: { size: Vec3Like }): Shape {
    return Shape.#make('box', (made) => wasm.rpb_shape_box(putBox(desc), made))
  }

  /** A box cut in half along a slope, from its bottom edge at -Z up to its top edge at +Z. */
  static wedge(desc: { size: Vec3Like }): Shape {
    return Shape.#make('wedge', (made) => wasm.rpb_shape_wedge(putBox(desc), made))
  }

  /** The pyramid from a box's bottom face to its top corner at +X and -Z. */
  static cornerWedge(desc: { size: Vec3Like }): Shape {
    return Shape.#make('corner wedge', (made) => wasm.rpb_shape_corner_wedge(putBox(desc), made))
  }

  static sphere(desc: { radius: number }): Shape {
    const offsets = { radius: C.sphere_desc.radius }
    return Shape.#make('sphere', (made) =>
      wasm.rpb_shape_sphere(putSizes(C.sphere_desc, desc, offsets), made)
    )
  }

  /** `height` is between the centres of the caps, along Y. */
  static capsule(desc: { radius: number; height: number }): Shape {
    const { radius, height } = C.capsule_desc
    return Shape.#make('capsule', (made) =>
      wasm.rpb_shape_capsule(putSizes(C.capsule_desc, desc, { radius, height }), made)
    )
  }

  /** `height` is along Y, and the top is at +Y. */
  static cylinder(
    desc:
      | { radius: number; height: number }
      | { radiusTop: number; radiusBottom: number; height: number }
  ): Shape {
    const { radius_top: radiusTop, radius_bottom: radiusBottom, height } = C.cylinder_desc
    return Shape.#make('cylinder', (made) => {
      if (!('radius' in object(desc, 'the options'))) {
        const sizes = desc as Record<'radiusTop' | 'radiusBottom' | 'height', number>
        const at = putSizes(C.cylinder_desc, sizes, { radiusTop, radiusBottom, height })
        return wasm.rpb_shape_cylinder(at, made)
      }
      const sizes = desc as Record<'radius' | 'height', number>
      const at = putSizes(C.cylinder_desc, sizes, { radius: radiusTop, height })
      setFloat(at + radiusBottom, getFloat(at + radiusTop))
      return wasm.rpb_shape_cylinder(at, made)
    })
  }

  /** `height` is along Y, and the apex is at +Y. */
  static cone(desc: { radius: number; height: number }): Shape {
    const { radius, height } = C.cone_desc
    return Shape.#make('cone', (made) =>
      wasm.rpb_shape_cone(putSizes(C.cone_desc, desc, { radius, height }), made)
    )
  }

  /** The convex hull of points given as a mesh's vertices are. A flat one is never hit. */
  static hull(desc: { points: ArrayLike<number>; stride?: number }): Shape {
    return Shape.#make('hull', (made) => {
      const { points, stride = 3 } = options(desc, ['points', 'stride'])
      const at = reserveZeroed(C.hull_desc)
      setPoints(at + C.hull_desc.points, points, stride, 'points')
      return wasm.rpb_shape_hull(at, made)
    })
  }

  /**
   * Any convex shape, from a function that gives its farthest point along a unit direction. The
   * function must be pure, and cannot call rayprobe.
   */
  static convex(desc: { support: (direction: Vec3) => Vec3Like }): Shape {
    const context = ++lastSupport
    supports.set(context, callable(options(desc, ['support']).support, 'support'))
    try {
      return Shape.#make('convex shape', (made) => {
        const at = reserveZeroed(C.convex_desc)
        wasm.connect_support(at)
        setUint(at + C.convex_desc.context, context)
        return wasm.rpb_shape_convex(at, made)
      })
    } catch (error) {
      supports.delete(context)
      throw error
    }
  }

  /** A surface of triangles, open or closed. It is two-sided, and hollow to rays and probes. */
  static mesh(desc: MeshDesc): Shape {
    return Shape.#make('mesh', (made) => wasm.rpb_shape_mesh(putMesh(desc), made))
  }

  /**
   * A new pose of this mesh, with as many triangles, made several times as fast as by `mesh`. Every
   * answer is the same, but queries slow down as triangles that were close move apart.
   */
  refit(desc: MeshDesc): Shape {
    return Shape.#make('pose', (made) => wasm.rpb_shape_refit(this.address, putMesh(desc), made), {
      argument: 'only a mesh or a skin can be refitted, and only to as many triangles as it has'
    })
  }

  /**
   * A mesh that joints bend, for `world.pose`. It answers as a mesh of its posed triangles does.
   * With no `desc` it has none, and only carries a pose for attached shapes.
   */
  static skin(desc?: SkinDesc): Shape {
    const make = (made: Address): Status =>
      wasm.rpb_shape_skin(
        desc === undefined ? reserveZeroed(C.skin_desc) : putSkin(object(desc, 'the options')),
        made
      )
    return Shape.#make('skin', make, { argument: 'a weight is negative' })
  }

  /** This skin in another pose. The two share their triangles. */
  withPose(pose: Pose): Shape {
    const make = (made: Address): Status =>
      wasm.rpb_skin_pose(this.address, poseAddress(pose), made)
    return Shape.#make('pose', make, {
      argument: 'only a skin can be posed',
      index: 'it lacks a joint that the skin needs'
    })
  }

  /** The same shape, which `world.pose` puts on a joint. `offset` is in the joint's space. */
  attach(joint: number, offset: Transform = {}): Shape {
    const make = (made: Address): Status => {
      const at = reserve(C.transform.sizeof)
      setTransform(at, offset)
      return wasm.rpb_shape_attach(this.address, uint(joint, 'joint'), at, made)
    }
    return Shape.#make('attachment', make, { argument: 'a skin cannot be attached' })
  }

  /** Terrain. It answers as a mesh of its triangles does, in a twentieth of the memory. */
  static heightfield(desc: HeightfieldDesc): Shape {
    const make = (made: Address): Status => wasm.rpb_shape_heightfield(putHeightfield(desc), made)
    return Shape.#make('height field', make, {
      argument: 'the spacing is too fine for 32-bit floats to tell the samples apart',
      limit: 'it may have 8193 samples each way, and coordinates up to 1e18'
    })
  }

  /** The heights in a region of this height field, row after row, with NaN for a hole. */
  getHeights(region: HeightfieldRegion): Float32Array<ArrayBuffer> {
    return call(() => {
      const at = putRegion(region)
      const count = region.columns * region.rows
      const heights = reserve(4, count)
      check(wasm.rpb_heightfield_read(this.address, at, heights), 'the heights', REGION_CAUSES)
      return getFloats(heights, count)
    })
  }

  /**
   * A new version of this height field with other heights in a region, for `world.setShape`. The
   * two share the rest. A 16-bit field takes the nearest heights that it can hold.
   */
  withHeights(region: HeightfieldRegion, heights: ArrayLike<number>): Shape {
    const make = (made: Address): Status => {
      const at = putRegion(region)
      const copy = putFloats(heights, region.columns * region.rows, 'heights')
      return wasm.rpb_heightfield_edit(this.address, at, copy, made)
    }
    return Shape.#make('heights', make, REGION_CAUSES)
  }

  /**
   * Bytes for `Shape.load`, here, in a worker or in C. They are a cache, which another release of
   * rayprobe may refuse.
   */
  save(): Uint8Array<ArrayBuffer> {
    return call(() => {
      const sizeAt = reserve(4)
      const save = (bytes: Address, room: number): number => {
        check(wasm.rpb_shape_save(this.address, bytes, room, sizeAt), 'the shape', {
          unsupported: 'one with a support function cannot be saved'
        })
        return getUint(sizeAt)
      }
      const size = save(0, 0)
      const at = reserve(1, size)
      save(at, size)
      return heap().bytes.slice(at, at + size)
    })
  }

  /** The shape that `save` wrote. A mesh keeps its tree, so this is much faster than `mesh`. */
  static load(bytes: Uint8Array | ArrayBuffer): Shape {
    const make = (made: Address): Status => {
      const given = bytes instanceof ArrayBuffer ? new Uint8Array(bytes) : bytes
      if (!(given instanceof Uint8Array)) refuse('bytes', 'a Uint8Array or an ArrayBuffer', bytes)
      const [at, copy] = [reserveZeroed(C.saved_desc), reserve(1, given.length)]
      if (given.length > 0) heap().bytes.set(given, copy)
      setUint(at + C.saved_desc.bytes, copy)
      setUint(at + C.saved_desc.size, given.length)
      return wasm.rpb_shape_load(at, made)
    }
    return Shape.#make('saved shape', make, {
      format: 'the bytes are damaged or cut short, or did not come from shape.save()',
      unsupported: 'it is in another version of the format, so build the shape and save it again'
    })
  }

  get info(): ShapeInfo {
    return call(() => {
      const at = reserveZeroed(C.shape_info)
      check(wasm.rpb_shape_get_info(this.address, at), 'the shape')
      return {
        type: TYPES[getUint(at + C.shape_info.type)] as ShapeType,
        bounds: getBounds(at + C.shape_info.bounds),
        radiusTop: getFloat(at + C.shape_info.radius_top),
        radiusBottom: getFloat(at + C.shape_info.radius_bottom),
        height: getFloat(at + C.shape_info.height),
        triangleCount: getUint(at + C.shape_info.triangle_count),
        memory: getUint(at + C.shape_info.memory)
      }
    })
  }

  /** A point of a convex shape that lies farthest along a direction, in the shape's own space. */
  getSupport(direction: Vec3Like): Vec3 {
    return call(() => {
      const point = reserve(12)
      const status = wasm.rpb_shape_get_support(this.address, vec3(direction, 'direction'), point)
      check(status, 'the support', { argument: 'a surface has none, nor has a flat hull' })
      return getVec3(point)
    })
  }

  /** Nine numbers for each triangle: a mesh's as they were given, a hull's facing out. */
  getTriangles(): Float32Array<ArrayBuffer> {
    return call(() => {
      const count = wasm.rpb_shape_get_triangles(this.address, 0, 0)
      const corners = reserve(36, count)
      wasm.rpb_shape_get_triangles(this.address, corners, count)
      return getFloats(corners, 9 * count)
    })
  }
}

/** @internal */
export function shapeAddress(shape: Shape): Address {
  return addressOf(shape, Shape, 'shape must be a Shape, such as Shape.sphere({radius: 1})')
}

/** @internal A valid rpb_probe in scratch memory. */
export function putProbe(probe: Probe): Address {
  const placed = probe instanceof Shape ? { shape: probe } : object(probe, 'the probe')
  const at = reserveZeroed(C.probe)
  setUint(at + C.probe.shape, shapeAddress(placed.shape))
  setTransform(at + C.probe.transform, placed as Transform)
  setFloat(at + C.probe.gap, float((placed as { gap?: number }).gap ?? 0, 'gap'))
  const argument = 'it cannot be a mesh or a flat hull, nor a height field or a skin'
  check(wasm.rpb_probe_check(at), 'the probe', { argument })
  return at
}
