// Paints the ray-traced picture in pieces that a GPU of any speed finishes quickly: first a whole
// draft, as small as need be, and then the full picture in strips.
import type { Frame, Tracer } from 'rayprobe'
import { element, formatCount, show } from '../page.js'
import type { Backend } from './backend.js'

/** The milliseconds that a draft and a strip should take. */
const DRAFT_TIME = 40
const STRIP_TIME = 120
/** More samples are taken only if the whole picture should take less than this. */
const FINISH_TIME = 4000
const LEAST_DRAFT_PIXELS = 96 * 64
const LEAST_ROWS = 4

export class Painter {
  readonly #canvas = element<HTMLCanvasElement>('traced')
  readonly #context = this.#canvas.getContext('2d') as CanvasRenderingContext2D
  /** Samples a millisecond, as measured lately. */
  #rate = LEAST_DRAFT_PIXELS / DRAFT_TIME

  constructor(
    private readonly backend: Backend,
    private readonly tracer: Tracer,
    private readonly signal: AbortSignal
  ) {}

  /** Paints a frame to the end, or until it is outdated. Throws once the signal has aborted. */
  async paint(frame: Frame, isOutdated: () => boolean): Promise<void> {
    const pixels = frame.width * frame.height
    await this.#paintDraft(frame)
    if (isOutdated()) return
    const affordable = Math.floor(Math.sqrt((this.#rate * FINISH_TIME) / pixels))
    const full = { ...frame, samplesPerAxis: Math.max(1, Math.min(affordable, 3)) }
    for (let top = 0; top < frame.height; ) {
      this.#describe(full, `Refining, ${Math.floor((100 * top) / frame.height)}%`)
      const fit = Math.floor((this.#rate * STRIP_TIME) / (frame.width * full.samplesPerAxis ** 2))
      // Empty sky is cheap, and says little of the rows below it.
      const most = Math.min(Math.ceil(frame.height / 8), frame.height - top)
      const rows = Math.min(Math.max(fit, LEAST_ROWS), most)
      const strip = await this.#draw(full, top, rows)
      if (isOutdated()) return
      this.#context.putImageData(strip, 0, top)
      top += rows
    }
    this.#describe(full, 'Finished')
  }

  async #paintDraft(frame: Frame): Promise<void> {
    const { width, height } = frame
    const budget = Math.max(this.#rate * DRAFT_TIME, LEAST_DRAFT_PIXELS)
    const scale = Math.min(Math.sqrt(budget / (width * height)), 1)
    const draft = { ...frame, width: Math.ceil(width * scale), height: Math.ceil(height * scale) }
    const picture = await createImageBitmap(await this.#draw(draft, 0, draft.height))
    this.signal.throwIfAborted()
    if (this.#canvas.width !== width || this.#canvas.height !== height) {
      Object.assign(this.#canvas, { width, height })
    }
    this.#context.drawImage(picture, 0, 0, width, height)
    picture.close()
    this.#canvas.hidden = false
    this.#describe(draft, 'Draft')
  }

  async #draw(frame: Frame, top: number, rows: number): Promise<ImageData> {
    const { width, height, samplesPerAxis = 1 } = frame
    const passes = this.tracer.packPasses(frame)
    const start = performance.now()
    const image = await this.backend.draw({ passes, width, height, top, rows })
    this.signal.throwIfAborted()
    const rate = (width * rows * samplesPerAxis ** 2) / Math.max(performance.now() - start, 1)
    this.#rate = Math.sqrt(this.#rate * rate)
    return image
  }

  #describe({ width, height, samplesPerAxis = 1 }: Frame, state: string): void {
    show({
      'trace-state': state,
      'trace-size': `${width} × ${height}`,
      'trace-samples': formatCount(samplesPerAxis ** 2)
    })
  }
}
