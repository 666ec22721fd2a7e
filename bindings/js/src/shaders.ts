// The ray tracer's shaders, as minified source text. They read what a Tracer packs.
import { queryGlsl, queryWgsl, traceGlsl, traceWgsl } from './embedded/shaders.js'

/** GLSL ES 3.00, for WebGL 2. The RGBA32F textures `u_scene` and `u_frame` hold the two arrays. */
export const glsl: {
  /** A whole vertex shader. Draw three vertices with no attributes. */
  readonly vertex: string
  /** A whole fragment shader. Its colours have their gamma already. */
  readonly fragment: string
  /** `rpb_closest_hit` and `rpb_occluded`, to follow the `#version` of a shader of your own. */
  readonly query: string
} = {
  vertex: `#version 300 es\n#define RPB_VERTEX_STAGE\n${traceGlsl}`,
  fragment: `#version 300 es\n${queryGlsl}${traceGlsl}`,
  query: queryGlsl
}

/** WGSL, for WebGPU. Group 0 binds the scene at 0 and the frame at 1, as read-only storage. */
export const wgsl: {
  /** A whole module, with the entry points `rpb_vertex` and `rpb_fragment`. Draw three vertices. */
  readonly module: string
  /** `rpb_closest_hit` and `rpb_occluded`, for a module of your own. */
  readonly query: string
} = { module: queryWgsl + traceWgsl, query: queryWgsl }
