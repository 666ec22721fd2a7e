// rayprobe: what a ray hits. The C library as WebAssembly, with the same answers to the bit.
// This file only exports, so that a bundler leaves out the module if nothing imported needs it.
export { type AllHits, HitBatch, type PerRay, type RayBatch } from './batch.js'
export { Camera, type LookAtDesc, type MatricesDesc, type Viewport } from './camera.js'
export { Character, type CharacterSettings, type MoveOptions, type Touch } from './character.js'
export { clipToBounds, clipToBox, type Span } from './clip.js'
export { type ErrorCode, RayprobeError } from './errors.js'
export { Boom, type BoomOptions, type BoomPose } from './grab/boom.js'
export { Grab } from './grab/grab.js'
export { type Holder, holderExit } from './grab/holder.js'
export type { GrabButton, GrabOptions, GrabView, Hold, Prop } from './grab/types.js'
export type { HeightfieldDesc, HeightfieldRegion } from './heightfield.js'
export { History, type HistoryInfo, type HistoryOptions } from './history.js'
export { rayLeaving } from './leave.js'
export type { Model, ModelChannel, ModelClip, ModelMesh, ModelNode } from './model.js'
export { Pose, type PoseDesc } from './pose.js'
export { type ColliderInfo, type Marquee, type ReadonlyWorld, Snapshot } from './readonly-world.js'
export { memoryInUse, type Resource } from './resource.js'
export { type Figure, type Hitbox, type Playback, Rig, type RigOptions } from './rig.js'
export { glsl, wgsl } from './shaders.js'
export {
  type MeshDesc, type Probe, Shape, type ShapeInfo, type ShapeType, type SkinDesc
} from './shape.js'
export type { Bindings, Influences } from './skin.js'
export type { Color, Frame, Light, Lighting } from './trace/frame.js'
export { MovableScene, type OccluderMove } from './trace/movable-scene.js'
export type { FloatRange, PackOptions } from './trace/packed.js'
export type { Rgb, TraceHit, TraceRay } from './trace/ray.js'
export {
  type Material, type Occluder, type PackedScene, type Surface, type Tile, Tracer
} from './trace/tracer.js'
export type { Lasso, TriangleList } from './triangles.js'
export {
  type Bounds, type FullRay, type Hit, HitFlag, type HitPlace, type Id, type Key, type KeyLike,
  type MoveBatch, type QuatLike, type QueryOptions, type Ray, type Transform, type Vec2,
  type Vec2Like, type Vec3, type Vec3Like
} from './types.js'
export { version } from './version.js'
export { type Collider, type Posing, World } from './world.js'
