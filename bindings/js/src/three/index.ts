// rayprobe/three: a three.js object tree as a world, with answers in Raycaster's shape.
export { accelerateRaycaster } from './accelerate.js'
export type { IntersectionBatch, Rays } from './batch.js'
export { modelFromThree } from './model.js'
export type { IntersectOptions } from './scope.js'
export {
  type BatchOptions, type MeshFaces, ThreeWorld, type ThreeWorldOptions, type UpdateOptions
} from './three-world.js'
