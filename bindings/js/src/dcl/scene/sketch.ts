// Draws lines in space over a rendered picture, faintly where a collider hides them.
import type { Camera, World } from '../../index.js'
import type { Vector3 } from '../inputs.js'
import { add, distance, scale, subtract, transform, vector, withLength } from './vectors.js'

export type Ink = readonly [number, number, number]

export interface View {
  /** RGBA. */
  pixels: Uint8ClampedArray
  width: number
  height: number
  camera: Camera
  eye: Vector3
}

const HIDDEN_OPACITY = 0.35
const CIRCLE = Array.from({ length: 32 }, (_, i) => (i * Math.PI) / 16)

/** Each of the three ways to give the axes their turns. */
const AXES: (typeof vector)[] = [vector, (x, y, z) => vector(y, z, x), (x, y, z) => vector(z, x, y)]

export class Sketch {
  readonly #view: View
  readonly #world: World
  readonly #under: Uint8ClampedArray

  constructor(view: View, world: World) {
    this.#view = view
    this.#world = world
    this.#under = view.pixels.slice()
  }

  dot(point: Vector3, ink: Ink, size = 7): void {
    const { pixels, width, height, camera, eye } = this.#view
    const at = camera.toScreen(point)
    if (!at || at.x < 0 || at.x >= width || at.y < 0 || at.y >= height) return
    const sight = { origin: eye, direction: subtract(point, eye) }
    const isHidden = this.#world.castAny({ ...sight, maxDistance: 0.998 * distance(point, eye) })
    const opacity = isHidden ? HIDDEN_OPACITY : 1
    const [left, top] = [Math.round(at.x - size / 2), Math.round(at.y - size / 2)]
    for (let y = Math.max(top, 0); y < Math.min(top + size, height); y++) {
      for (let x = Math.max(left, 0); x < Math.min(left + size, width); x++) {
        const first = 4 * (y * width + x)
        ink.forEach((value, c) => {
          pixels[first + c] = opacity * value + (1 - opacity) * (this.#under[first + c] as number)
        })
      }
    }
  }

  line(from: Vector3, to: Vector3, ink: Ink): void {
    const { eye, height } = this.#view
    const way = withLength(subtract(to, from), 1)
    for (let along = 0, end = distance(from, to); along <= end; ) {
      const point = add(from, scale(way, along))
      this.dot(point, ink, 2)
      along += (0.6 * Math.max(distance(point, eye), 0.1)) / height // About a pixel.
    }
  }

  loop(points: Vector3[], ink: Ink): void {
    points.forEach((point, i) => this.line(points.at(i - 1) as Vector3, point, ink))
  }

  /** The edges of a unit cube, under a matrix. */
  box(matrix: ArrayLike<number>, ink: Ink): void {
    for (const point of AXES) {
      for (const [y, z] of [[-0.5, -0.5], [-0.5, 0.5], [0.5, -0.5], [0.5, 0.5]] as const) {
        this.line(transform(point(-0.5, y, z), matrix), transform(point(0.5, y, z), matrix), ink)
      }
    }
  }

  /** Three great circles of a ball one across, under a matrix. */
  ball(matrix: ArrayLike<number>, ink: Ink): void {
    for (const point of AXES) {
      const circle = CIRCLE.map((angle) => point(0, Math.cos(angle) / 2, Math.sin(angle) / 2))
      this.loop(circle.map((local) => transform(local, matrix)), ink)
    }
  }

  /** The pixels with left and right swapped, since the camera's axes are right-handed. */
  mirrored(): Buffer {
    const { pixels, width, height } = this.#view
    const words = new Uint32Array(pixels.slice().buffer)
    for (let y = 0; y < height; y++) words.subarray(y * width, (y + 1) * width).reverse()
    return Buffer.from(words.buffer)
  }
}
