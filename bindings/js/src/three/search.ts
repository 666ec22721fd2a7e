// Finds where a ray meets the drawn sides of the meshes in a world.
import type { Hit } from '../index.js'
import type { Colliders } from './colliders.js'
import { FAR, findCandidates } from './far.js'
import { type Contact, contactsOf, isOnDrawnSide } from './intersection.js'
import { findHits, reachOf, SAME_DISTANCE, type UnitRay } from './rays.js'
import type { TrackedMesh } from './tracked-mesh.js'

/** Whether a mesh takes part. */
export type Accepts = (tracked: TrackedMesh) => boolean

const FRONTS = { cullBackFaces: true }

function drawnContacts({ byId }: Colliders, hit: Hit, accepts?: Accepts): Contact[] {
  const tracked = byId.get(hit.id) as TrackedMesh
  return accepts?.(tracked) === false ? [] : contactsOf(hit, tracked).filter(isOnDrawnSide)
}

/** Whether floats may be too coarse for whatever a ray meets within a distance. */
export function mayBeFar({ far }: Colliders, ray: UnitRay, distance: number): boolean {
  return reachOf(ray.origin) > FAR || (far.size > 0 && distance > FAR / 2)
}

function isFar(colliders: Colliders, ray: UnitRay): boolean {
  if (!mayBeFar(colliders, ray, ray.maxDistance)) return false
  return (
    reachOf(ray.origin) > FAR ||
    findCandidates(colliders, ray, FAR / 2).some(({ tracked }) => colliders.far.has(tracked))
  )
}

function findFarHits(colliders: Colliders, ray: UnitRay): Hit[] {
  return findCandidates(colliders, ray, 0)
    .flatMap(({ tracked, part }) => colliders.bench.findHits(tracked, part, ray))
    .sort((a, b) => a.distance - b.distance || a.id - b.id || a.part - b.part)
}

/** Nearest first. */
export function findAll(colliders: Colliders, ray: UnitRay, accepts?: Accepts): Contact[] {
  const hits = isFar(colliders, ray) ? findFarHits(colliders, ray) : findHits(colliders.world, ray)
  return hits.flatMap((hit) => drawnContacts(colliders, hit, accepts))
}

/** The range in which to look for another mesh that is as near as a hit. */
export function tieRange(distance: number): [number, number] {
  return [distance / SAME_DISTANCE, distance * SAME_DISTANCE]
}

function isTied({ world }: Colliders, { origin, direction, mask }: UnitRay, hit: Hit): boolean {
  const [minDistance, maxDistance] = tieRange(hit.distance)
  return world.castAny({ origin, direction, minDistance, maxDistance, mask, ignoreId: hit.id })
}

// Most materials draw the front, so the nearest front nearly always cuts the search short.
function findFront(colliders: Colliders, ray: UnitRay, accepts?: Accepts): Contact | undefined {
  const predicate = accepts && ((id: number) => accepts(colliders.byId.get(id) as TrackedMesh))
  const hit = colliders.world.cast(ray, { ...FRONTS, predicate })
  return hit ? drawnContacts(colliders, hit)[0] : undefined
}

/** The start of what `findAll` gives: the nearest, any that are as near, and perhaps more. */
export function findNearest(colliders: Colliders, ray: UnitRay, accepts?: Accepts): Contact[] {
  if (reachOf(ray.origin) > FAR) return findAll(colliders, ray, accepts)
  const hit = colliders.world.cast(ray, colliders.drawingBacks.size > 0 ? undefined : FRONTS)
  if (mayBeFar(colliders, ray, hit?.distance ?? ray.maxDistance) && isFar(colliders, ray)) {
    return findAll(colliders, ray, accepts)
  }
  if (!hit) return []
  const contacts = drawnContacts(colliders, hit, accepts)
  if (contacts.length > 0 && !isTied(colliders, ray, hit)) return contacts

  const bound = contacts[0] ?? findFront(colliders, ray, accepts)
  const maxDistance = Math.min(tieRange(bound?.hit.distance ?? Infinity)[1], ray.maxDistance)
  const found = findAll(colliders, { ...ray, maxDistance }, accepts)
  return found.length === 0 && bound ? [bound] : found
}
