// Runs rayprobe's GLSL, in a context of its own.
import { glsl } from 'rayprobe'
import { type Backend, checkFits, type Strip } from './backend.js'

type Gl = WebGL2RenderingContext

const SLOT_BYTES = 16

function useShaders(gl: Gl): void {
  const program = gl.createProgram()
  const stages = [[gl.VERTEX_SHADER, glsl.vertex], [gl.FRAGMENT_SHADER, glsl.fragment]] as const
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
  for (const [unit, name] of ['u_scene', 'u_frame'].entries()) {
    gl.activeTexture(gl.TEXTURE0 + unit)
    gl.bindTexture(gl.TEXTURE_2D, gl.createTexture())
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST)
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.NEAREST)
    gl.uniform1i(gl.getUniformLocation(program, name), unit)
  }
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

async function draw(gl: Gl, { frame, width, height, top, rows }: Strip): Promise<ImageData> {
  if (gl.canvas.width !== width || gl.canvas.height !== height) {
    Object.assign(gl.canvas, { width, height })
  }
  // OpenGL counts rows from the bottom.
  const bottom = height - top - rows
  upload(gl, 1, frame)
  gl.viewport(0, 0, width, height)
  gl.scissor(0, bottom, width, rows)
  gl.drawArrays(gl.TRIANGLES, 0, 3)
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
  const gl = document.createElement('canvas').getContext('webgl2', options) as Gl | null
  if (!gl) throw new Error('this browser has no context for it')
  const dispose = (): void => gl.getExtension('WEBGL_lose_context')?.loseContext()
  try {
    checkFits(scene, SLOT_BYTES * gl.getParameter(gl.MAX_TEXTURE_SIZE) ** 2)
    useShaders(gl)
    upload(gl, 0, scene)
    if (gl.getError() !== gl.NO_ERROR) throw new Error('the scene is too large for this device')
  } catch (error) {
    dispose()
    throw error
  }
  gl.enable(gl.SCISSOR_TEST)
  return { draw: (strip) => draw(gl, strip), dispose }
}
