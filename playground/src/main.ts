// Starts the page, and switches between its modes and levels.
import { memoryInUse } from 'rayprobe'
import { makeCourt } from './level/court.js'
import type { Level } from './level/level.js'
import type { Mode, Update } from './mode.js'
import { openModel } from './model/open.js'
import {
  buttons, causeOf, choose, download, element, formatCount, hideMessage, show, showMessage
} from './page.js'
import { startPick } from './pick/mode.js'
import { Stage } from './stage.js'
import { startSwarm } from './swarm/mode.js'
import { startTrace } from './trace/mode.js'

const MODES = {
  pick: { start: startPick, hint: 'Point at anything. Click to pin the ray, and drag to orbit.' },
  grab: {
    start: async (session) => (await download(import('./grab/mode.js'))).startGrab(session),
    hint: 'WASD walks, and the mouse or the arrows look. E grabs, F throws and Q drops.'
  },
  rewind: {
    start: async (session) => (await download(import('./rewind/mode.js'))).startRewind(session),
    hint: 'Click the amber runner, which is what you see under lag. The blue one is the present.'
  },
  trace: { start: startTrace, hint: 'Every pixel, shadow and reflection is a ray. Drag to orbit.' },
  swarm: { start: startSwarm, hint: 'On each frame, every collider moves and every ray is cast.' }
} satisfies Record<string, { start: Mode; hint: string }>

type ModeName = keyof typeof MODES

class Playground {
  readonly #stage = new Stage()
  #level: Level | undefined
  #mode: ModeName = 'pick'
  #session = new AbortController()
  #update: Update | undefined
  /** Counts requests for a level, so that a slow file cannot replace a later choice. */
  #request = 0

  async start(mode: ModeName): Promise<void> {
    this.#session.abort()
    this.#session = new AbortController()
    this.#update = undefined
    this.#mode = document.body.dataset.mode = mode
    choose(buttons('nav button'), mode)
    show({ hint: MODES[mode].hint })
    this.#stage.redrawShadows()
    const { signal } = this.#session
    try {
      const level = this.#level as Level
      const update = await MODES[mode].start({ stage: this.#stage, level, signal })
      if (!signal.aborted) this.#update = update
    } catch (error) {
      if (!signal.aborted) showMessage(`This mode could not start: ${causeOf(error)}.`)
    }
  }

  goHome(): void {
    this.#request++
    this.#enter(makeCourt())
    element('home').hidden = true
  }

  async open(file: File): Promise<void> {
    const request = ++this.#request
    showMessage(`Opening ${file.name}…`, 'progress')
    try {
      const level = await openModel(file)
      if (request !== this.#request) return level.dispose()
      this.#enter(level)
      element('home').hidden = false
    } catch (error) {
      if (request === this.#request) showMessage(`Cannot open ${file.name}: ${causeOf(error)}.`)
    }
  }

  run(): void {
    let last: number | undefined
    const frame = (now: number): void => {
      requestAnimationFrame(frame)
      this.#update?.((now - (last ?? now)) / 1000)
      last = now
      show({ memory: `${formatCount(memoryInUse() / 1024)} KiB of rayprobe's memory` })
    }
    requestAnimationFrame(frame)
  }

  #enter(level: Level): void {
    this.#session.abort()
    this.#level?.dispose()
    this.#level = level
    this.#stage.scene.add(level.group)
    this.#stage.setHome(level.viewpoint)
    hideMessage()
    show({ 'scene-name': level.name, 'scene-size': level.summary })
    // These have worlds of their own, and would not show the new level.
    void this.start(['rewind', 'swarm'].includes(this.#mode) ? 'pick' : this.#mode)
  }
}

function watchForFiles(open: (file: File) => void): void {
  const chooser = element<HTMLInputElement>('file')
  element('open').addEventListener('click', () => chooser.click())
  chooser.addEventListener('change', () => {
    if (chooser.files?.[0]) open(chooser.files[0])
    chooser.value = ''
  })

  const cover = element('dropping')
  addEventListener('dragover', (event) => {
    event.preventDefault()
    cover.hidden = !event.dataTransfer?.types.includes('Files')
  })
  addEventListener('dragleave', () => (cover.hidden = true))
  addEventListener('drop', (event) => {
    event.preventDefault()
    cover.hidden = true
    // A model often comes with its materials and textures.
    const files = [...(event.dataTransfer?.files ?? [])]
    const file = files.find(({ name }) => /\.(glb|obj|stl|ply)$/i.test(name)) ?? files[0]
    if (file) open(file)
  })
}

element('dismiss').addEventListener('click', hideMessage)
try {
  const playground = new Playground()
  for (const button of buttons('nav button')) {
    button.addEventListener('click', () => {
      hideMessage()
      void playground.start(button.value as ModeName)
    })
  }
  element('home').addEventListener('click', () => playground.goHome())
  watchForFiles((file) => void playground.open(file))
  playground.goHome()
  playground.run()
} catch (error) {
  showMessage(`The playground needs WebGL2, and could not start: ${causeOf(error)}.`)
}
