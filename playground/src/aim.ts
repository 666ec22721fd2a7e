// Aims at a point of the view, with the pointer or with the arrow keys.
import * as THREE from 'three'
import { atEnd, type Session } from './mode.js'
import { CLICK_SLOP, element } from './page.js'

/** Points are in CSS pixels, from the view's top left. */
export interface Aiming {
  hover?(at: THREE.Vector2 | null): void
  /** On a click, Enter or Space. */
  fire(at: THREE.Vector2): void
}

const ARROWS: Record<string, THREE.Vector2> = {
  ArrowLeft: new THREE.Vector2(-1, 0), ArrowRight: new THREE.Vector2(1, 0),
  ArrowUp: new THREE.Vector2(0, -1), ArrowDown: new THREE.Vector2(0, 1)
}
/** In pixels, for one press of an arrow and for each repeat while it is held. */
const [FINE_STEP, FAST_STEP] = [4, 12]

function watchPointer({ stage: { view }, signal }: Session, { hover, fire }: Aiming): void {
  const pointOf = ({ clientX, clientY }: PointerEvent): THREE.Vector2 => {
    const { left, top } = view.getBoundingClientRect()
    return new THREE.Vector2(clientX - left, clientY - top)
  }
  let pressed: THREE.Vector2 | undefined
  view.addEventListener('pointerdown', (event) => (pressed = pointOf(event)), { signal })
  view.addEventListener('pointerleave', () => hover?.(null), { signal })
  view.addEventListener('pointermove', (event) => {
    if (pressed && pressed.distanceTo(pointOf(event)) > CLICK_SLOP) pressed = undefined
    element('sight').hidden = true
    hover?.(event.buttons ? null : pointOf(event))
  }, { signal })
  view.addEventListener('pointerup', (event) => {
    if (pressed && event.button === 0) fire(pointOf(event))
    pressed = undefined
  }, { signal })
}

function watchKeys({ stage, signal }: Session, { hover, fire }: Aiming): void {
  const sight = element('sight')
  /** As shares of the view's size, so that a resize cannot leave it outside. */
  const place = new THREE.Vector2(0.5, 0.5)
  // This captures, to take the plain arrows before the orbit controls pan by them.
  stage.view.addEventListener('keydown', (event) => {
    const arrow = ARROWS[event.key]
    if (event.shiftKey || event.ctrlKey || event.metaKey || event.altKey) return
    if (!arrow && event.key !== 'Enter' && event.key !== ' ') return
    event.preventDefault()
    event.stopImmediatePropagation()
    const size = new THREE.Vector2(stage.size.width, stage.size.height)
    const at = place.clone().multiply(size)
    if (arrow) at.addScaledVector(arrow, event.repeat ? FAST_STEP : FINE_STEP)
    place.copy(at).divide(size).clampScalar(0, 1)
    Object.assign(sight.style, { left: `${100 * place.x}%`, top: `${100 * place.y}%` })
    sight.hidden = false
    if (arrow) hover?.(size.multiply(place))
    else if (!event.repeat) fire(at)
  }, { signal, capture: true })
  stage.view.addEventListener('blur', () => {
    sight.hidden = true
    hover?.(null)
  }, { signal })
  atEnd(signal, () => (sight.hidden = true))
}

export function watchAim(session: Session, aiming: Aiming): void {
  watchPointer(session, aiming)
  watchKeys(session, aiming)
}
