// Pick: one ray follows the aim, a click or Enter pins another, and switches set their mask.
import type { FullRay, Hit, Vec2 } from 'rayprobe'
import * as THREE from 'three'
import { watchAim } from '../aim.js'
import type { Level } from '../level/level.js'
import { atEnd, type Session, type Update } from '../mode.js'
import { element, formatLength, formatVector, NONE, show } from '../page.js'
import { ARROW_LENGTH, Marker } from './marker.js'

const hoverMarker = new Marker('#ffffff')
const pinMarker = new Marker('#5ff0ff')

/** What a visitor has set, which lasts as long as its level. */
interface Choices {
  pinned: FullRay
  mask: number
}

const remembered = new WeakMap<Level, Choices>()

function formatDistance({ units }: Level, hit: Hit): string {
  return formatLength(hit.distance * units.scale, units.scale) + units.suffix
}

function describe(level: Level, hit: Hit | null): void {
  if (!hit) {
    show({ 'hit-name': 'Nothing' })
    for (const id of ['distance', 'layer', 'triangle', 'point', 'normal']) {
      show({ [`hit-${id}`]: NONE })
    }
    return
  }
  const { name, layer, shape } = level.thing(hit.id)
  const { origin, scale } = level.units
  const point = new THREE.Vector3().copy(hit.position).multiplyScalar(scale).add(origin)
  show({
    'hit-name': name,
    'hit-distance': formatDistance(level, hit),
    'hit-layer': level.layers[layer]?.name ?? NONE,
    'hit-triangle': hit.triangle < 0 ? `none: an exact ${shape.info.type}` : String(hit.triangle),
    'hit-point': formatVector(point, scale),
    'hit-normal': formatVector(hit.normal)
  })
}

// A label beyond the tip of the hit's arrow.
function placeTag({ stage, level }: Session, hit: Hit | null): void {
  const tag = element('tag')
  const { width, height } = stage.size
  const camera = stage.lens
  const at = hit && camera.toScreen(hit.position)
  tag.hidden = !at || at.x < 0 || at.y < 0 || at.x > width || at.y > height
  if (!hit || !at) return
  show({ tag: `${level.thing(hit.id).name} · ${formatDistance(level, hit)}` })
  const normal = new THREE.Vector3().copy(hit.normal)
  const tip = camera.toScreen(normal.setLength(ARROW_LENGTH * at.depth).add(hit.position)) ?? at
  const above = Math.min(tip.y, at.y - 12) - 10 - tag.offsetHeight
  const top = tip.y > at.y + 12 ? tip.y + 10 : above
  const { clamp } = THREE.MathUtils
  tag.style.left = `${clamp(tip.x - tag.offsetWidth / 2, 4, width - tag.offsetWidth - 4)}px`
  tag.style.top = `${clamp(top, 4, height - tag.offsetHeight - 4)}px`
}

/** Makes a switch for each layer, and reports their mask now and on each change. */
function watchLayers({ layers }: Level, first: number, use: (mask: number) => void): void {
  let mask = first & ((1 << layers.length) - 1)
  const report = (): void => {
    show({ mask: `mask 0b${mask.toString(2).padStart(layers.length, '0')}` })
    use(mask)
  }
  const rows = layers.map(({ name, color }, bit) => {
    const toggle = document.createElement('input')
    Object.assign(toggle, { type: 'checkbox', role: 'switch', checked: (mask & (1 << bit)) !== 0 })
    toggle.addEventListener('change', () => {
      mask ^= 1 << bit
      report()
    })
    const row = Object.assign(document.createElement('label'), { className: 'layer' })
    row.style.setProperty('--swatch', color)
    row.append(name, toggle)
    return row
  })
  element('layers').replaceChildren(...rows)
  report()
}

// A ray is pinned from the start, to show what the mode does.
function firstRay({ stage, level }: Session): FullRay {
  const { eye } = stage.viewpoint
  const { world, focus, mask } = level
  const nearest = world.findClosest(focus, Infinity, { mask })
  const target = new THREE.Vector3().copy(nearest?.position ?? focus)
  // The nearest point is often on an edge, which a ray could pass by.
  if (nearest && nearest.triangle >= 0) {
    new THREE.Triangle(...level.cornersOf(nearest)).getMidpoint(target)
  }
  const direction = target.sub(eye).normalize()
  return { origin: eye, direction, minDistance: 0, maxDistance: Infinity }
}

export function startPick(session: Session): Update {
  const { stage, level, signal } = session
  const choices = remembered.get(level) ?? { pinned: firstRay(session), mask: level.mask }
  remembered.set(level, choices)
  let pointer: Vec2 | null = null

  watchLayers(level, choices.mask, (mask) => {
    level.showMask((choices.mask = mask))
    stage.redrawShadows()
  })
  const hover = (at: Vec2 | null): void => {
    pointer = at
    stage.isStale = true
  }
  const fire = (at: Vec2): void => {
    choices.pinned = stage.lens.ray(at)
    hover(null)
  }
  watchAim(session, { hover, fire })
  stage.scene.add(hoverMarker.group, pinMarker.group)
  atEnd(signal, () => {
    stage.scene.remove(hoverMarker.group, pinMarker.group)
    level.showMask(level.mask)
  })

  return () => {
    if (!stage.isStale) return
    const { pinned, mask } = choices
    const hovered = pointer && level.world.pick(stage.lens, pointer, { mask })
    const pin = level.world.cast(pinned, { mask })
    const eye = stage.camera.position
    hoverMarker.show(level, hovered, eye, eye)
    pinMarker.show(level, pin, new THREE.Vector3().copy(pinned.origin), eye)
    show({ 'hit-title': pointer ? 'Under the pointer' : 'The pinned ray hits' })
    describe(level, pointer ? hovered : pin)
    placeTag(session, hovered ?? pin)
    stage.draw()
  }
}
