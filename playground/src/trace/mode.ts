// Ray trace: the level through rayprobe's shaders, on WebGPU if that works and else on WebGL2.
import type { Frame, Tracer } from 'rayprobe'
import { atEnd, type Session, type Update } from '../mode.js'
import {
  buttons, causeOf, choose, element, formatCount, NONE, show, showMessage, watchSlider
} from '../page.js'
import { type Stage, toSun } from '../stage.js'
import { makeTracer } from './occluders.js'
import { Painter } from './painter.js'
import { openWebGl } from './webgl.js'
import { openWebGpu } from './webgpu.js'

const BACKENDS = { WebGPU: openWebGpu, WebGL2: openWebGl }
type BackendName = keyof typeof BACKENDS

let preferred: BackendName = 'WebGPU'

function frameOf(stage: Stage): Frame {
  const sun = element<HTMLInputElement>('sun').valueAsNumber
  return {
    ...stage.viewpoint,
    ...stage.pixels,
    fovDegrees: stage.camera.fov,
    maxBounces: element<HTMLInputElement>('bounces').valueAsNumber,
    ambient: [0.009, 0.013, 0.034],
    lights: [
      { type: 'directional', direction: toSun(sun), color: [1, 0.86, 0.68], intensity: 1.1 },
      { type: 'directional', direction: toSun(sun + 110), color: [0.6, 0.72, 1], intensity: 0.25 }
    ]
  }
}

/** One back end's turn at the view. It ends when `signal` aborts, or by throwing. */
async function run(
  name: BackendName, stage: Stage, tracer: Tracer, scene: Float32Array<ArrayBuffer>,
  signal: AbortSignal
): Promise<void> {
  show({ backend: 'Starting…', 'trace-state': NONE, 'trace-size': NONE, 'trace-samples': NONE })
  choose(buttons('#backends button'), name)
  const backend = await BACKENDS[name](scene)
  try {
    const painter = new Painter(backend, tracer, signal)
    for (stage.isStale = true; !signal.aborted; await new Promise(requestAnimationFrame)) {
      if (!stage.isStale) continue
      stage.isStale = false
      show({ backend: name })
      await painter.paint(frameOf(stage), () => stage.isStale)
    }
  } finally {
    backend.dispose()
  }
}

function giveUp(error: unknown): void {
  show({ backend: 'Unavailable' })
  element('traced').hidden = true
  showMessage(`Cannot ray-trace, so this is the ordinary view: ${causeOf(error)}.`)
}

export function startTrace({ stage, level, signal }: Session): Update {
  let turn = new AbortController()
  let hasFailed = false
  const fail = (error: unknown): void => {
    hasFailed = stage.isStale = true
    giveUp(error)
  }
  // The ordinary view stands in until the first draft.
  element('traced').hidden = true
  show({ 'trace-scene': NONE })
  stage.draw()
  for (const id of ['sun', 'bounces']) watchSlider(id, signal, () => (stage.isStale = true))

  try {
    const tracer = makeTracer(level)
    atEnd(signal, () => {
      turn.abort()
      tracer.dispose()
    })
    const { floats } = tracer.pack({ instanced: true })
    show({ 'trace-scene': `${formatCount(floats.byteLength / 1024)} KiB` })
    const use = (name: BackendName, note = ''): void => {
      turn.abort()
      const mine = (turn = new AbortController()).signal
      hasFailed = false
      show({ fallback: note })
      run(name, stage, tracer, floats, mine).catch((error: unknown) => {
        if (mine.aborted) return
        if (name === 'WebGPU') use('WebGL2', `Not on WebGPU, as ${causeOf(error)}.`)
        else fail(error)
      })
    }
    for (const button of buttons('#backends button')) {
      const name = button.value as BackendName
      button.addEventListener('click', () => use((preferred = name)), { signal })
    }
    use(preferred)
  } catch (error) {
    fail(error)
  }
  return () => hasFailed && stage.isStale && stage.draw()
}
