// What the grab controller asks of a game and its physics engine. Defaults are in metres and
// seconds.
import type { ReadonlyWorld } from '../readonly-world.js'
import type { Shape } from '../shape.js'
import type { FullRay, Id, QuatLike, Vec3, Vec3Like } from '../types.js'
import type { Holder } from './holder.js'

/** 'key' (usually E) picks up, or else drops. 'throw' and 'drop' are usually the mouse's. */
export type GrabButton = 'key' | 'throw' | 'drop'

/** Where the player looks from. */
export interface GrabView<I extends Id = number> {
  eye: Vec3Like
  forward: Vec3Like
  /** Where a prop goes when looking along the holder's axis. */
  right?: Vec3Like
  /** What is nearer the eye is not seen, as on a portal's near side. */
  minDistance?: number
  /** None for a free camera. */
  holder?: Holder<I>
}

/** A rigid body, and how it is carried. The limits may be Infinity. */
export interface Prop {
  position: Vec3Like
  velocity: Vec3Like
  angularVelocity?: Vec3Like
  /** The acceleration that the engine will give it. Default none. */
  gravity?: Vec3Like
  /** The engine's mask of what it collides with. */
  groups?: number
  /** Taken out of `groups` while it is held. */
  ignoredGroups?: number
  /** Read only on picking up. Default true; clear it while another player holds the prop. */
  canGrab?: boolean
  /** The distance left shrinks as exp(-strength * time). Default 12. */
  followStrength?: number
  /** Default 20. */
  maxSpeed?: number
  /** Applies only while something blocks it. Default 60. */
  maxAcceleration?: number
  /** The share of its spin that it loses in 1/60 s. Default 1. */
  angularDamping?: number
  /** Farther than this from the hold point, it is let go at once. Default 8. */
  maxHoldDistance?: number
  /** Blocked farther than this from the hold point, it is stuck. Default 2. */
  stuckDistance?: number
  /** Stuck or out of sight for longer, it is let go. Default 1. */
  stuckTime?: number
  /**
   * Each step is swept, so that it cannot jump a wall: by the prop's own colliders, which pass
   * other props, or by this convex shape about `position`. Where `findTarget` and `holdPoint` are
   * both replaced, as for portals, only a shape given here is swept.
   */
  shape?: Shape
  /** Of `shape`. */
  rotation?: QuatLike
  /** What it slides along; 0 turns the sweep off. Default 1. */
  wallLayers?: number
}

/** Where a prop is carried. */
export interface Hold<V = Vec3> {
  point: V
  /** The prop must stay in sight of this. */
  seenFrom: V
  throwDirection: V
}

/** A callback may query and edit worlds, and ask the controller anything, but not drive it. */
export interface GrabOptions<I extends Id = number> {
  /** What is aimed into. It must outlive the controller's use. Give this or `cast`. */
  world?: ReadonlyWorld<I>
  /** What can be grabbed or be in the way. Default all layers. */
  mask?: number
  /** From the eye. Default 3. */
  reach?: number
  /** From the eye. Default 1.5. */
  holdDistance?: number
  /** Default 12. */
  throwSpeed?: number
  /** Between the hold point and the holder. Default 0.3. */
  holderMargin?: number

  /** The body with this id; or nothing, if that is not a prop or is one no longer. */
  getProp(id: I): Prop | null | undefined
  /** Wake the body here too. */
  setVelocity(id: I, linear: Vec3, angular: Vec3): void
  /** Called only for a prop with `ignoredGroups`. */
  setGroups?(id: I, groups: number): void
  /** A pair stops or starts colliding again. Each true is followed by one false. */
  setIgnored?(holder: I, prop: I, isIgnored: boolean): void
  /** In place of `world`: the id of the first thing on a ray, in your own engine. */
  cast?(ray: FullRay & { mask: number; ignoreId?: I }): I | null | undefined
  /** In place of the controller's `findTarget`, which it may call. */
  findTarget?(view: GrabView<I>): I | null | undefined
  /** In place of the controller's `holdPoint`, whose answer it gets. */
  holdPoint?(view: GrabView<I>, usual: Hold): Hold<Vec3Like>
}
