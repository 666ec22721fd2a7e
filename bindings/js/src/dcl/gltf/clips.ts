// Reads glTF animations into clips, leaving out the channels that are broken.
import type { GLTF } from '@gltf-transform/core'
import { INTERPOLATIONS, PROPERTIES } from '../../gltf/values.js'
import type { Decoder } from './decoder.js'
import type { Fields } from './fields.js'
import type { GltfFile } from './file.js'
import { LimitError } from './limits.js'
import type { SceneChannel, SceneClip } from './model.js'

// Each may have tried to load a whole buffer, so a file gets only so many.
const MOST_BROKEN_CHANNELS = 64

const lookUp = <T>(table: Readonly<Record<string, T>>, name: string): T | undefined =>
  Object.hasOwn(table, name) ? table[name] : undefined

export class Clips {
  readonly #file: GltfFile
  readonly #decoder: Decoder
  readonly #numbers: ReadonlyMap<number, number>

  /** @param numbers Where each of the file's nodes is in the model, if it is there. */
  constructor(file: GltfFile, decoder: Decoder, numbers: ReadonlyMap<number, number>) {
    this.#file = file
    this.#decoder = decoder
    this.#numbers = numbers
  }

  async read(): Promise<SceneClip[]> {
    const clips: SceneClip[] = []
    let brokenCount = 0
    for (const animation of this.#file.root.all('animation')) {
      const clip: SceneClip = { name: animation.string('name'), duration: 0, channels: [] }
      if (!Array.isArray(animation.json.channels)) {
        this.#file.warn(animation.describe('"channels" must be an array'))
      }
      for (const [i, channel] of animation.list('channels').entries()) {
        if (brokenCount === MOST_BROKEN_CHANNELS) break
        try {
          await this.#addChannel(clip, animation, animation.wrap(channel))
        } catch (error) {
          if (error instanceof LimitError) throw error
          const cause = (error as Error).message.replace(animation.describe(''), '')
          this.#file.warn(animation.describe(`channel ${i} is left out: ${cause}`))
          brokenCount++
        }
      }
      clips.push(clip)
    }
    return clips
  }

  /** A channel that moves no node is not kept, but it still makes its clip last as long. */
  async #addChannel(clip: SceneClip, animation: Fields, channel: Fields): Promise<void> {
    const listed = animation.list('samplers')[channel.size('sampler')]
    if (listed === undefined) channel.fail('its sampler does not exist')
    const [sampler, target] = [animation.wrap(listed), this.#readTarget(channel.child('target'))]
    const times = await this.#readTimes(sampler)
    clip.duration = Math.max(clip.duration, times.at(-1) as number)
    if (!target) return

    const name = sampler.string('interpolation') || 'LINEAR'
    const interpolation =
      lookUp(INTERPOLATIONS, name) ?? sampler.fail(`unknown interpolation ${name.slice(0, 40)}`)
    const width = target.property === 'rotation' ? 4 : 3
    const values = await this.#readKeys(sampler, 'output', `VEC${width}`)
    if (values.length !== width * times.length * (interpolation === 'cubicSpline' ? 3 : 1)) {
      sampler.fail(`it has ${values.length / width} values for ${times.length} times`)
    }
    clip.channels.push({ ...target, interpolation, times, values })
  }

  #readTarget(target: Fields): Pick<SceneChannel, 'node' | 'property'> | undefined {
    const property = lookUp(PROPERTIES, target.string('path'))
    if (!property || property === 'weights' || !target.has('node')) return undefined
    const moved = target.follow('node', 'node')
    if (moved.has('matrix')) moved.fail('a node with a "matrix" cannot be animated')
    const node = this.#numbers.get(moved.index)
    return node === undefined ? undefined : { node, property }
  }

  async #readTimes(sampler: Fields): Promise<Float32Array> {
    const times = await this.#readKeys(sampler, 'input', 'SCALAR')
    if (times.length === 0) sampler.fail('it has no keys')
    if (times.some((time, i) => time < (times[i - 1] ?? time))) sampler.fail('its times must rise')
    return times
  }

  async #readKeys(sampler: Fields, key: string, type: GLTF.AccessorType): Promise<Float32Array> {
    const numbers = await this.#decoder.numbers(sampler, key, type)
    // Counted at each use, since any number of channels can name one accessor.
    this.#file.totals.add('bytes', numbers.byteLength)
    return numbers.every(Number.isFinite) ? numbers : sampler.fail('a key is not finite')
  }
}
