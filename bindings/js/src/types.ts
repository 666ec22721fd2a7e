// The plain values that go in and come out. Every number is rounded to a 32-bit float, but for ids,
// counts and times.

export interface Vec2 {
  x: number
  y: number
}

export interface Vec3 {
  x: number
  y: number
  z: number
}

/** `{x, y}` or `[x, y]`. */
export type Vec2Like = Readonly<Vec2> | ArrayLike<number>

/** `{x, y, z}`, as three.js and Rapier have them, or `[x, y, z]`. */
export type Vec3Like = Readonly<Vec3> | ArrayLike<number>

/** A rotation of any non-zero length: `{x, y, z, w}` or `[x, y, z, w]`. */
export type QuatLike = Readonly<Vec3 & { w: number }> | ArrayLike<number>

/** An axis-aligned box. One that holds nothing has `min` above `max`. */
export interface Bounds {
  min: Vec3
  max: Vec3
}

/** A place: scale first, then rotation, then position; or else a matrix. `{}` is the identity. */
export interface Transform {
  position?: Vec3Like
  rotation?: QuatLike
  scale?: Vec3Like | number
  /** Any affine map, by columns: 16 numbers as in three.js, or 12 without the last row. */
  matrix?: ArrayLike<number>
}

/** A whole number from 0: up to 2^53 - 1, or up to 2^64 - 1 in a `World.withBigIds()`. */
export type Id = number | bigint

/** The name of one collider. */
export interface Key<I extends Id = number> {
  id: I
  part: number
}

/** A key, such as a hit. An id with no part names part 0. */
export type KeyLike<I extends Id = number> = I | { readonly id: I; readonly part?: number }

export interface Ray<I extends Id = number> {
  origin: Vec3Like
  /** Of any non-zero length. Distances are in world units whatever it is. */
  direction: Vec3Like
  /** Inclusive. Default 0. */
  minDistance?: number
  /** Inclusive. Default Infinity. */
  maxDistance?: number
  /** The layers to hit, as 32 bits. Default all. */
  mask?: number
  /** Passes through every part of this id, usually the shooter's. */
  ignoreId?: I
}

/** A ray that the library made. Its direction is a unit vector. */
export interface FullRay {
  origin: Vec3
  direction: Vec3
  minDistance: number
  maxDistance: number
}

/** What is needed of a hit to go on from it. */
export type HitPlace = Pick<Hit, 'position' | 'normal' | 'distance'>

export interface Hit<I extends Id = number> extends Key<I> {
  /** From the ray's origin, in world units. */
  distance: number
  position: Vec3
  /** A unit vector: out of a solid, or facing the ray on a mesh. */
  normal: Vec3
  /** Its index as the mesh was given, or -1 on a solid. */
  triangle: number
  /** The joint that weighs most at that point of a skin, or that the shape is on; or -1. */
  joint: number
  /** The weight of the triangle's second corner. */
  u: number
  /** The weight of its third. */
  v: number
  /** For a probe or a point: how far along the normal it must move to be clear. */
  depth: number
  /** The back of a triangle. Mirroring a mesh does not swap its sides. */
  isBackFace: boolean
  /** The ray started inside this solid. */
  isInside: boolean
  /** The ray leaves the solid here. */
  isExit: boolean
  /** The probe started sunk in this collider, by `depth`. */
  isOverlap: boolean
}

/** The bits of `HitBatch.flags`. But for the first, they are the booleans of a Hit. */
export const HitFlag = { miss: 1, backFace: 2, inside: 4, exit: 8, overlap: 16 } as const

export interface QueryOptions<I extends Id = number> {
  /** The layers to hit, as 32 bits. A collider must be in a ray's own mask too. Default all. */
  mask?: number
  /** Passes through every part of these. */
  ignoredIds?: ArrayLike<I>
  /**
   * Whether a collider takes part. It must be pure: it is called in no set order, perhaps more than
   * once, and also for colliders that the query turns out to miss. `rayIndex` is 0 outside a batch.
   */
  predicate?: (id: I, part: number, rayIndex: number) => boolean
  /** A solid that the ray starts in is skipped (the default), or hit at the start or the exit. */
  inside?: 'skip' | 'start' | 'exit'
  /** Passes through the backs of triangles. */
  cullBackFaces?: boolean
  /** A sweep passes through the solids and triangles that it starts sunk in. */
  skipOverlaps?: boolean
}

/** New places for many colliders: the fields of a Transform, for each in turn. */
export interface MoveBatch<I extends Id = number> {
  ids: ArrayLike<I>
  /** Default 0. */
  parts?: ArrayLike<number>
  /** Three numbers each. */
  positions?: ArrayLike<number>
  /** Four numbers each. */
  rotations?: ArrayLike<number>
  /** Three numbers each. */
  scales?: ArrayLike<number>
  /** 16 or 12 numbers each, in place of the three above. */
  matrices?: ArrayLike<number>
  /** True or 1 for each that is teleported. */
  teleports?: ArrayLike<number | boolean>
  /** Whether each keeps its scale, or its rotation too, if those are left out. Default false. */
  keep?: boolean
}
