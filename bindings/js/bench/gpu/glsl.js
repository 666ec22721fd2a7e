// Races query.glsl against three-mesh-bvh's shader: the same rays in, a normal and a distance out.
import { glsl, Shape, Tracer } from 'rayprobe'
import * as three from 'three'
import { FullScreenQuad } from 'three/addons/postprocessing/Pass.js'
import { BVHShaderGLSL, getBVHExtremes, MeshBVH, MeshBVHUniformStruct, SAH } from 'three-mesh-bvh'
import { millisecondsOf, race } from './race.js'
import { workloads } from './rays.js'

const LEAF_SIZES = [1, 2, 4, 10] // The peer gets whichever is quickest.

const OURS = `${glsl.query}
vec4 answer(vec3 origin, vec3 direction) {
  rpb_hit hit;
  return rpb_closest_hit(rpb_ray(origin, 0.0, direction, 1e30), hit) ? vec4(hit.normal, hit.t)
                                                                     : vec4(-1);
}`

const { common_functions, bvh_struct_definitions, bvh_ray_functions } = BVHShaderGLSL
const THEIRS = `precision highp float; precision highp int;
precision highp sampler2D; precision highp usampler2D; precision highp isampler2D;
${common_functions}${bvh_struct_definitions}${bvh_ray_functions}
uniform BVH bvh;
vec4 answer(vec3 origin, vec3 direction) {
  uvec4 face = uvec4(0); vec3 normal = vec3(0), weights = vec3(0); float side = 1.0, t = 0.0;
  return bvhIntersectFirstHit(bvh, origin, direction, face, normal, weights, side, t)
    ? vec4(normal, t) : vec4(-1);
}`

const MAIN = `
uniform highp sampler2D origins, directions;
out vec4 result;
void main() {
  ivec2 at = ivec2(gl_FragCoord.xy);
  result = answer(texelFetch(origins, at, 0).xyz, texelFetch(directions, at, 0).xyz);
}`

/** Nearly square, from items of `size` floats. */
function textureOf(floats, size) {
  const count = floats.length / size
  const width = Math.ceil(Math.sqrt(count))
  const height = Math.ceil(count / width)
  const padded = new Float32Array(4 * width * height)
  floats.forEach((value, i) => (padded[4 * Math.floor(i / size) + (i % size)] = value))
  const texture = new three.DataTexture(padded, width, height, three.RGBAFormat, three.FloatType)
  texture.needsUpdate = true
  return texture
}

function materialOf(source, uniforms, defines = {}) {
  return new three.RawShaderMaterial({
    glslVersion: three.GLSL3,
    vertexShader: 'in vec3 position; void main() { gl_Position = vec4(position.xy, 0, 1); }',
    fragmentShader: source + MAIN,
    depthTest: false,
    uniforms: { ...uniforms, origins: {}, directions: {} },
    defines
  })
}

function ourMaterial({ attributes, index }) {
  const shape = Shape.mesh({ vertices: attributes.position.array, indices: index.array })
  const { floats } = new Tracer([{ shape }]).pack()
  return materialOf(OURS, { u_scene: { value: textureOf(floats, 4) } })
}

function theirMaterial(geometry, targetLeafSize) {
  const tree = new MeshBVH(geometry.clone(), { strategy: SAH, targetLeafSize })
  const value = new MeshBVHUniformStruct()
  value.updateFrom(tree)
  const BVH_STACK_DEPTH = getBVHExtremes(tree)[0].depth.max + 2
  return materialOf(THEIRS, { bvh: { value } }, { BVH_STACK_DEPTH })
}

export async function raceGlsl(geometry) {
  const renderer = new three.WebGLRenderer()
  renderer.debug.onShaderError = (gl, program, vertex, fragment) => {
    throw new Error(gl.getShaderInfoLog(fragment))
  }
  const gl = renderer.getContext()
  const { UNMASKED_RENDERER_WEBGL } = gl.getExtension('WEBGL_debug_renderer_info')
  const adapter = gl.getParameter(UNMASKED_RENDERER_WEBGL)
  const isSoftware = /swiftshader|llvmpipe/i.test(adapter)
  const [side, draws] = isSoftware ? [256, 1] : [1024, 20]
  const target = new three.WebGLRenderTarget(side, side, { type: three.FloatType })
  renderer.setRenderTarget(target)
  const pixels = new Float32Array(4 * side * side)

  const ours = ourMaterial(geometry)
  const theirs = LEAF_SIZES.map((size) => theirMaterial(geometry, size))
  const rows = {}
  for (const [name, rays] of Object.entries(workloads(geometry, side))) {
    const [origins, directions] = [textureOf(rays.origins, 3), textureOf(rays.directions, 3)]
    const drawing = (material) => () => {
      material.uniforms.origins.value = origins
      material.uniforms.directions.value = directions
      for (let i = 0; i < draws; i++) new FullScreenQuad(material).render(renderer)
      renderer.readRenderTargetPixels(target, 0, 0, side, side, pixels)
      const distances = new Float32Array(side * side)
      for (let i = 0; i < distances.length; i++) distances[i] = pixels[4 * i + 3]
      return distances.map((t) => (t === -1 ? Infinity : t))
    }
    const trials = []
    for (const draw of theirs.map(drawing)) {
      const times = []
      while (times.length < 3) times.push(await millisecondsOf(draw))
      trials.push({ draw, time: Math.min(...times) })
    }
    const [best] = trials.sort((a, b) => a.time - b.time)
    const sides = { rayprobe: drawing(ours), 'three-mesh-bvh': best.draw }
    rows[name] = await race(sides, draws * side * side)
  }
  renderer.dispose()
  return { title: `GLSL on ${adapter}`, rows }
}
