// First-person input: keys, the mouse with or without pointer lock, and buttons for a touch screen.
import type { GrabButton } from 'rayprobe'
import * as THREE from 'three'
import { atEnd } from '../mode.js'
import { buttons, CLICK_SLOP, show } from '../page.js'

export interface Hand {
  isHolding(): boolean
  press(button: GrabButton): void
}

const WALK_SPEED = 3.6
const RADIANS_A_PIXEL = 0.0026
const KEY_PIXELS_A_SECOND = 600
/** The seconds of walking that the briefest press of a button gives. */
const NUDGE = 0.1
const PRESSES: Record<string, GrabButton> = { KeyE: 'key', KeyF: 'throw', KeyQ: 'drop' }
const MAX_PITCH = 1.5
/** Down at the table of props. */
const FIRST_PITCH = -0.2

const isPress = ({ key }: KeyboardEvent): boolean => key === 'Enter' || key === ' '

export class Controls {
  readonly angles = new THREE.Euler(FIRST_PITCH, 0, 0, 'YXZ')
  readonly #keys = new Set<string>()
  /** The seconds for which a key still counts as down, so that no press falls between steps. */
  readonly #owed = new Map<string, number>()
  readonly #view: HTMLElement
  readonly #hand: Hand

  constructor(view: HTMLElement, hand: Hand, signal: AbortSignal) {
    this.#view = view
    this.#hand = hand
    this.#watchKeys(signal)
    this.#watchButtons(signal)
    this.#watchPointer(signal)
    this.#watchLock(signal)
  }

  /** Turns as the keys ask for one step, and returns where they ask to go, in metres a second. */
  step(seconds: number): THREE.Vector3 {
    const down = (code: string): number => Number(this.#keys.has(code) || this.#owed.has(code))
    const axis = (less: string, more: string): number => down(more) - down(less)
    const pixels = KEY_PIXELS_A_SECOND * seconds
    this.#turn(pixels * axis('ArrowLeft', 'ArrowRight'), pixels * axis('ArrowUp', 'ArrowDown'))
    const [right, back] = [axis('KeyA', 'KeyD'), axis('KeyW', 'KeyS')]
    for (const [code, left] of this.#owed) {
      if (left > seconds) this.#owed.set(code, left - seconds)
      else this.#owed.delete(code)
    }
    const heading = new THREE.Euler(0, this.angles.y, 0)
    return new THREE.Vector3(right, 0, back).setLength(WALK_SPEED).applyEuler(heading)
  }

  reset(): void {
    this.angles.set(FIRST_PITCH, 0, 0)
  }

  get #isLocked(): boolean {
    return document.pointerLockElement === this.#view
  }

  #turn(right: number, down: number): void {
    const pitch = this.angles.x - down * RADIANS_A_PIXEL
    this.angles.x = THREE.MathUtils.clamp(pitch, -MAX_PITCH, MAX_PITCH)
    this.angles.y -= right * RADIANS_A_PIXEL
  }

  #watchKeys(signal: AbortSignal): void {
    addEventListener('keydown', (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey) return
      if (event.code.startsWith('Arrow')) event.preventDefault()
      const press = PRESSES[event.code]
      if (press && !event.repeat) this.#hand.press(press)
      this.#keys.add(event.code)
      this.#owed.set(event.code, 0)
    }, { signal })
    addEventListener('keyup', (event) => this.#keys.delete(event.code), { signal })
    addEventListener('blur', () => this.#keys.clear(), { signal })
  }

  #watchButtons(signal: AbortSignal): void {
    for (const button of buttons('[data-press]')) {
      const press = (): void => this.#hand.press(button.dataset.press as GrabButton)
      button.addEventListener('click', press, { signal })
    }
    for (const button of buttons('[data-walk]')) {
      const code = button.dataset.walk as string
      button.addEventListener('pointerdown', () => this.#keys.add(code), { signal })
      button.addEventListener('keydown', (key) => isPress(key) && this.#keys.add(code), { signal })
      // A click with no pointer is from the keyboard or a screen reader.
      button.addEventListener('click', ({ detail }) => {
        if (detail === 0) this.#owed.set(code, NUDGE)
      }, { signal })
      button.addEventListener('keyup', (key) => isPress(key) && this.#keys.delete(code), { signal })
      for (const end of ['pointerup', 'pointerleave', 'blur']) {
        button.addEventListener(end, () => this.#keys.delete(code), { signal })
      }
    }
  }

  #watchPointer(signal: AbortSignal): void {
    const view = this.#view
    let drag: { x: number; y: number; travel: number } | undefined
    view.addEventListener('contextmenu', (event) => event.preventDefault(), { signal })
    // Unlike pointerdown, this also comes for a second button while the first is down.
    view.addEventListener('mousedown', ({ button }) => {
      if (button === 2) this.#hand.press('drop')
      if (button === 0 && this.#isLocked) this.#hand.press('throw')
    }, { signal })
    view.addEventListener('pointerdown', ({ button, clientX, clientY }) => {
      if (button === 0 && !this.#isLocked) drag = { x: clientX, y: clientY, travel: 0 }
    }, { signal })
    addEventListener('pointermove', (event) => {
      if (this.#isLocked) return this.#turn(event.movementX, event.movementY)
      if (!drag) return
      const [right, down] = [event.clientX - drag.x, event.clientY - drag.y]
      drag = { x: event.clientX, y: event.clientY, travel: drag.travel + Math.hypot(right, down) }
      this.#turn(right, down)
    }, { signal })
    addEventListener('pointerup', ({ pointerType }) => {
      const isClick = drag && drag.travel <= CLICK_SLOP
      drag = undefined
      if (isClick && this.#hand.isHolding()) this.#hand.press('throw')
      else if (isClick && pointerType === 'mouse') void this.#lock()
    }, { signal })
    addEventListener('pointercancel', () => (drag = undefined), { signal })
  }

  #watchLock(signal: AbortSignal): void {
    document.addEventListener('pointerlockchange', () => this.#explain(false), { signal })
    document.addEventListener('pointerlockerror', () => this.#explain(true), { signal })
    atEnd(signal, () => this.#isLocked && document.exitPointerLock())
    this.#explain(false)
  }

  async #lock(): Promise<void> {
    try {
      await this.#view.requestPointerLock()
    } catch {
      this.#explain(true)
    }
  }

  #explain(isRefused: boolean): void {
    const free = isRefused
      ? 'The browser kept the mouse, so drag to look.'
      : 'Click or drag in the view to look, or use the arrow keys.'
    show({ look: this.#isLocked ? 'The mouse looks around. Esc frees it.' : free })
  }
}
