// Runs rayprobe's GLSL, in a context of its own.
import { glsl } from 'rayprobe'
import { type Backend, checkFits, type Strip } from './backend.js'

type Gl = WebGL2RenderingContext

const SLOT_BYTES = 16

/** The samplers of both programs, in the order of their texture units. */
const SAMPLERS = ['u_scene', 'u_frame', 'u_sum']
const [SCENE, FRAME, SUM] = [0, 1, 2]

/** Turns the sum of the passes into the picture. */
const DEVELOP = `#version 300 es
precision highp float;
uniform highp sampler2D u_sum;
out vec4 color;
void main() {
  vec3 sum = texelFetch(u_sum, ivec2(gl_FragCoord.xy), 0).rgb;
  color = vec4(pow(clamp(sum, 0.0, 1.0), vec3(1.0 / 2.2)), 1.0);
}`

interface Studio {
  gl: Gl
  trace: WebGLProgram
  develop: WebGLProgram
  /** Where the passes are added up, in half floats. */
  sum: WebGLFramebuffer
}

function makeProgram(gl: Gl, fragment: string): WebGLProgram {
  const program = gl.createProgram()
  const stages = [[gl.VERTEX_SHADER, glsl.vertex], [gl.FRAGMENT_SHADER, fragment]] as const
  for (const [stage, source] of stages) {
    const shader = gl.createShader(stage) as WebGLShader
    gl.shaderSource(shader, source)
    gl.compileShader(shader)
    gl.attachShader(program, shader)
  }
  gl.linkProgram(program)
  if (!gl.getProgramParameter(program, gl.LINK_STATUS)) {
    throw new Error(`the shaders did not compile: ${gl.getProgramInfoLog(program)}`)
  }
  gl.useProgram(program)
  SAMPLERS.forEach((name, unit) => gl.uniform1i(gl.getUniformLocation(program, name), unit))
  return program
}

function makeStudio(gl: Gl): Studio {
  const extensions = ['EXT_color_buffer_float', 'EXT_color_buffer_half_float']
  if (!extensions.some((name) => gl.getExtension(name))) {
    throw new Error('this device cannot draw into a texture of floats')
  }
  const textures = SAMPLERS.map((_, unit) => {
    const texture = gl.createTexture()
    gl.activeTexture(gl.TEXTURE0 + unit)
    gl.bindTexture(gl.TEXTURE_2D, texture)
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST)
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.NEAREST)
    return texture
  })
  const [sum, texture] = [gl.createFramebuffer(), textures[SUM] as WebGLTexture]
  gl.bindFramebuffer(gl.FRAMEBUFFER, sum)
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0)
  gl.blendFunc(gl.ONE, gl.ONE)
  gl.enable(gl.SCISSOR_TEST)
  return { gl, sum, trace: makeProgram(gl, glsl.fragment), develop: makeProgram(gl, DEVELOP) }
}

// As a nearly square texture, with its last row padded.
function upload(gl: Gl, unit: number, floats: Float32Array): void {
  const width = Math.ceil(Math.sqrt(floats.length / 4))
  const height = Math.ceil(floats.length / 4 / width)
  const padded = new Float32Array(4 * width * height)
  padded.set(floats)
  gl.activeTexture(gl.TEXTURE0 + unit)
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA32F, width, height, 0, gl.RGBA, gl.FLOAT, padded)
}

// Reading pixels before they are drawn would freeze the page until they were.
async function finish(gl: Gl): Promise<void> {
  const fence = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0)
  gl.flush()
  while (fence && gl.clientWaitSync(fence, 0, 0) === gl.TIMEOUT_EXPIRED) {
    await new Promise((resolve) => setTimeout(resolve))
  }
  gl.deleteSync(fence)
  if (gl.isContextLost()) throw new Error('the browser took the GPU away')
}

function drawPasses({ gl, trace, develop, sum }: Studio, passes: Strip['passes']): void {
  gl.bindFramebuffer(gl.FRAMEBUFFER, sum)
  gl.clear(gl.COLOR_BUFFER_BIT)
  gl.enable(gl.BLEND)
  gl.useProgram(trace)
  for (const pass of passes) {
    upload(gl, FRAME, pass)
    gl.drawArrays(gl.TRIANGLES, 0, 3)
    // A driver's watchdog times each batch of commands.
    gl.flush()
  }
  gl.bindFramebuffer(gl.FRAMEBUFFER, null)
  gl.disable(gl.BLEND)
  gl.useProgram(develop)
  gl.drawArrays(gl.TRIANGLES, 0, 3)
}

async function draw(studio: Studio, strip: Strip): Promise<ImageData> {
  const [{ gl }, { passes, width, height, top, rows }] = [studio, strip]
  if (gl.canvas.width !== width || gl.canvas.height !== height) {
    Object.assign(gl.canvas, { width, height })
    gl.activeTexture(gl.TEXTURE0 + SUM)
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA16F, width, height, 0, gl.RGBA, gl.HALF_FLOAT, null)
  }
  // OpenGL counts rows from the bottom.
  const bottom = height - top - rows
  gl.viewport(0, 0, width, height)
  gl.scissor(0, bottom, width, rows)
  drawPasses(studio, passes)
  await finish(gl)
  const flipped = new Uint8Array(4 * width * rows)
  gl.readPixels(0, bottom, width, rows, gl.RGBA, gl.UNSIGNED_BYTE, flipped)
  const image = new ImageData(width, rows)
  for (let row = 0; row < rows; row++) {
    const start = 4 * width * (rows - 1 - row)
    image.data.set(flipped.subarray(start, start + 4 * width), 4 * width * row)
  }
  return image
}

export async function openWebGl(scene: Float32Array<ArrayBuffer>): Promise<Backend> {
  const options = { antialias: false, depth: false, preserveDrawingBuffer: true }
  // With no width, so that the first strip sizes the sum along with it.
  const canvas = Object.assign(document.createElement('canvas'), { width: 0 })
  const gl = canvas.getContext('webgl2', options) as Gl | null
  if (!gl) throw new Error('this browser has no context for it')
  const dispose = (): void => gl.getExtension('WEBGL_lose_context')?.loseContext()
  try {
    checkFits(scene, SLOT_BYTES * gl.getParameter(gl.MAX_TEXTURE_SIZE) ** 2)
    const studio = makeStudio(gl)
    upload(gl, SCENE, scene)
    if (gl.getError() !== gl.NO_ERROR) throw new Error('the scene is too large for this device')
    return { draw: (strip) => draw(studio, strip), dispose }
  } catch (error) {
    dispose()
    throw error
  }
}
