// What WebGPU and WebGL2 each do for the ray-traced view.

/** Some whole rows of a picture. */
export interface Strip {
  /** From `Tracer.packPasses`. Each is a draw of its own, and their colours add up. */
  passes: Float32Array<ArrayBuffer>[]
  /** Of the whole picture. */
  width: number
  height: number
  top: number
  rows: number
}

export interface Backend {
  /** One at a time. The pixels come back, so the wait is the true cost of the strip. */
  draw(strip: Strip): Promise<ImageData>
  dispose(): void
}

/** Gets ready to draw a packed scene, or throws the reason why it cannot. */
export type OpenBackend = (scene: Float32Array<ArrayBuffer>) => Promise<Backend>

export function checkFits(scene: Float32Array, limitBytes: number): void {
  if (scene.byteLength <= limitBytes) return
  const [size, limit] = [scene.byteLength, limitBytes].map((bytes) => (bytes / 2 ** 20).toFixed(1))
  throw new Error(`the scene is too large for this device: ${size} MiB, where ${limit} fit`)
}
