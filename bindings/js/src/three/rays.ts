// A Raycaster's ray, and every place at which it meets the world's meshes.
import type { Raycaster } from 'three'
import { type FullRay, type Hit, RayprobeError, type ReadonlyWorld } from '../index.js'

export type MaskedRay = FullRay & { mask: number }

// Two triangles can put the same point of their shared edge a rounding apart.
const SAME_DISTANCE = 1 + 2 ** -22

/** Null if no distance lies between its near and far. */
export function rayOf(raycaster: Raycaster): MaskedRay | null {
  if (!raycaster?.ray || !raycaster.layers) {
    throw new RayprobeError('argument', 'raycaster must be a three.js Raycaster')
  }
  const { ray, near, far, layers } = raycaster
  const minDistance = Math.max(near, 0)
  if (far < minDistance || Math.fround(minDistance) === Infinity) return null
  const { origin, direction } = ray
  return { origin, direction, minDistance, maxDistance: far, mask: layers.mask >>> 0 }
}

/**
 * Each crossing, nearest first. A ray exactly on the border of a floor or the edge of a box may
 * cross nothing, yet Raycaster and `cast` both hit it. So each collider's first touch is added.
 */
export function findHits(world: ReadonlyWorld, ray: MaskedRay): Hit[] {
  const touches = world.castAll(ray)
  if (touches.length === 0) return touches
  const hits = world.castThrough(ray)
  const crossings = hits.length
  // Both lists are in order of distance, so a touch's crossing is among the few that are as far.
  let first = 0
  for (const touch of touches) {
    while (first < crossings && distanceAt(hits, first) * SAME_DISTANCE < touch.distance) first++
    let isCrossed = false
    for (let i = first; i < crossings && !isCrossed; i++) {
      const { id, part, distance } = hits[i] as Hit
      if (distance > touch.distance * SAME_DISTANCE) break
      isCrossed = id === touch.id && part === touch.part
    }
    if (!isCrossed) hits.push(touch)
  }
  if (hits.length === crossings) return hits
  return hits.sort((a, b) => a.distance - b.distance || a.id - b.id || a.part - b.part)
}

const distanceAt = (hits: Hit[], index: number): number => (hits[index] as Hit).distance
