// Grab: a first-person view, in which rayprobe's controllers walk, and carry Rapier's bodies.
import RAPIER from '@dimforge/rapier3d-compat'
import type { GrabButton, Vec3 } from 'rayprobe'
import * as THREE from 'three'
import { makeTableOfProps } from '../level/props.js'
import { atEnd, type Session, type Update } from '../mode.js'
import { element, formatVector, NONE, show } from '../page.js'
import { Controls, type Hand } from './controls.js'
import { Physics, STEP } from './physics.js'

/** After a longer frame, the game falls behind the clock and does not race to catch up. */
const LONGEST_FRAME = 0.5
/** No level uses these. */
const SPARE_LAYERS = [16, 17] as const

let started: Promise<void> | undefined

/** Passes presses to the controller, and tells the page what comes of them. */
class Reporter implements Hand {
  readonly #session: Session
  readonly #physics: Physics
  #held: number | null = null
  #lastHeld: number | null = null

  constructor(session: Session, physics: Physics) {
    this.#session = session
    this.#physics = physics
    show({ action: NONE })
  }

  isHolding(): boolean {
    return this.#physics.grab.held !== null
  }

  press(button: GrabButton): void {
    this.#physics.press(button)
    this.report(button)
  }

  report(cause?: GrabButton): void {
    const { grab, view } = this.#physics
    const { held } = grab
    if (held !== this.#held) show({ action: this.#nameAction(cause) })
    this.#held = held
    this.#lastHeld = held ?? this.#lastHeld

    const nameOf = (id: number | null): string | null =>
      id === null ? null : this.#session.level.thing(id).name
    const target = nameOf(held === null ? grab.findTarget(view) : null)
    const prop = this.#lastHeld === null ? null : this.#physics.bodyOf(this.#lastHeld)
    element('crosshair').classList.toggle('ready', target !== null)
    show({
      held: nameOf(held) ?? 'Nothing',
      target: target ?? NONE,
      prompt: target ? `E · Grab ${target}` : '',
      'prop-position': prop ? formatVector(prop.translation()) : NONE,
      'player-position': formatVector(view.eye as Vec3)
    })
  }

  #nameAction(cause?: GrabButton): string {
    if (this.#held === null) return 'Grabbed'
    if (cause !== 'throw') return cause ? 'Dropped' : 'Let go'
    const { x, y, z } = this.#physics.bodyOf(this.#held).linvel()
    return `Thrown at ${Math.hypot(x, y, z).toFixed(1)} m/s`
  }
}

export async function startGrab(session: Session): Promise<Update> {
  const { stage, level, signal } = session
  await (started ??= RAPIER.init())
  signal.throwIfAborted()

  // A model has nothing to throw, so it borrows our table.
  const ownCount = level.things.length
  if (!level.things.some(({ isProp }) => isProp)) level.add(makeTableOfProps(...SPARE_LAYERS))
  const physics = new Physics(level)
  const reporter = new Reporter(session, physics)
  const controls = new Controls(stage.view, reporter, signal)
  element('reset').addEventListener('click', () => {
    physics.reset()
    controls.reset()
  }, { signal })
  stage.orbit.enabled = false
  stage.redrawShadows()
  atEnd(signal, () => {
    if (level.things.length === ownCount) physics.settle()
    physics.dispose()
    level.truncate(ownCount)
    stage.orbit.enabled = true
  })

  const camera = new THREE.PerspectiveCamera(62, 1, 0.05, 200)
  let owed = 0
  return (seconds) => {
    physics.facing.setFromEuler(controls.angles)
    for (owed += Math.min(seconds, LONGEST_FRAME); owed >= STEP; owed -= STEP) {
      const velocity = controls.step(STEP)
      physics.facing.setFromEuler(controls.angles)
      physics.step(velocity)
      if (physics.isAwake) stage.redrawShadows()
    }
    reporter.report()
    const eye = physics.pose(owed / STEP)
    const isStill = eye.distanceTo(camera.position) < 1e-3
    if (isStill && physics.facing.equals(camera.quaternion) && !stage.isStale) return
    camera.position.copy(eye)
    camera.quaternion.copy(physics.facing)
    camera.aspect = stage.camera.aspect
    camera.updateProjectionMatrix()
    stage.draw(stage.scene, camera)
  }
}
