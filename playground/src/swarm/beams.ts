// The swarm's rays: three searchlights that sweep it from one lamp.
import type { RayBatch } from 'rayprobe'

export const LAMP = [0, 6.5, 0] as const
export const BEAM_COUNT = 3

const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5))
/** The tangent of half a beam's angle. */
const SPREAD = 0.25

export class Beams implements RayBatch {
  readonly origins = LAMP
  /** Ray i is in beam i % BEAM_COUNT. None is a unit vector, as none need be. */
  readonly directions: Float32Array
  readonly maxDistance = 20
  /** Two numbers each: where a ray is on its beam's disc. */
  readonly #offsets: Float32Array

  constructor(count: number) {
    this.directions = new Float32Array(3 * count)
    this.#offsets = new Float32Array(2 * count)
    for (let i = 0; i < count; i++) {
      const radius = SPREAD * Math.sqrt((i + 0.5) / count)
      const angle = GOLDEN_ANGLE * Math.floor(i / BEAM_COUNT)
      this.#offsets.set([radius * Math.cos(angle), radius * Math.sin(angle)], 2 * i)
    }
  }

  /** Aims the rays for a time, in seconds. */
  animate(time: number): void {
    for (let beam = 0; beam < BEAM_COUNT; beam++) {
      const bearing = 0.35 * time + (2 * Math.PI * beam) / BEAM_COUNT
      const dip = 0.76 + 0.1 * Math.sin(0.6 * time + 2 * beam)
      const [east, south] = [Math.sin(bearing), Math.cos(bearing)]
      const [out, down] = [Math.cos(dip), Math.sin(dip)]
      for (let i = beam; i < this.directions.length / 3; i += BEAM_COUNT) {
        const across = this.#offsets[2 * i] as number
        const up = this.#offsets[2 * i + 1] as number
        const reach = out + up * down
        this.directions[3 * i] = reach * east + across * south
        this.directions[3 * i + 1] = up * out - down
        this.directions[3 * i + 2] = reach * south - across * east
      }
    }
  }
}
