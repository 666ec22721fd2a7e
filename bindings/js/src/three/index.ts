// rayprobe/three: a three.js object tree as a world, with answers in Raycaster's shape.
export { modelFromThree } from './model.js'
export { ThreeWorld, type ThreeWorldOptions } from './three-world.js'
