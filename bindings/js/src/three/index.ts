// rayprobe/three: a three.js object tree as a world, with answers in Raycaster's shape.
export { ThreeWorld, type ThreeWorldOptions } from './three-world.js'
