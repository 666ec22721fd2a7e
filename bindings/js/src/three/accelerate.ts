// Speeds up Raycaster itself, by giving three.js's meshes another `raycast`. Each call first
// catches up with its own mesh, so there is nothing to update.
import {
  BatchedMesh, InstancedMesh, type Intersection, type Matrix4, Mesh, type Ray, type Raycaster,
  SkinnedMesh, type Sphere, Vector3
} from 'three'
import { Colliders } from './colliders.js'
import { Edits } from './edits.js'
import { Bench } from './far.js'
import { type Contact, contactsOf, isOnDrawnSide, makeIntersection } from './intersection.js'
import { emptyRay, readRay, type UnitRay } from './rays.js'
import { findAll } from './search.js'
import { SurfaceCache } from './surface-cache.js'
import { TrackedMesh } from './tracked-mesh.js'
import { isStock } from './tree-node.js'

const FEWEST_CORNERS = 3 * 64 // three.js is as quick with fewer.
const ORIGIN = new Vector3()

/** The sphere that three.js culls by. Skins and instanced meshes have their own. */
function sphereOf(mesh: Mesh): Sphere {
  const owner = (mesh as SkinnedMesh).boundingSphere === undefined ? mesh.geometry : mesh
  const bounded = owner as SkinnedMesh
  if (bounded.boundingSphere === null) bounded.computeBoundingSphere()
  return bounded.boundingSphere as Sphere
}

// This is all that most meshes cost, so it is written out.
function passesBy(sphere: Sphere, { elements: m }: Matrix4, { origin, direction }: Ray): boolean {
  const { center, radius } = sphere
  const x = m[0] * center.x + m[4] * center.y + m[8] * center.z + m[12] - origin.x
  const y = m[1] * center.x + m[5] * center.y + m[9] * center.z + m[13] - origin.y
  const z = m[2] * center.x + m[6] * center.y + m[10] * center.z + m[14] - origin.z
  const along = x * direction.x + y * direction.y + z * direction.z
  const t = along > 0 ? along / direction.lengthSq() : 0
  const dx = x - t * direction.x
  const dy = y - t * direction.y
  const dz = z - t * direction.z
  const limit = (dx * dx + dy * dy + dz * dz) / (radius * radius)
  return (
    m[0] * m[0] + m[1] * m[1] + m[2] * m[2] < limit &&
    m[4] * m[4] + m[5] * m[5] + m[6] * m[6] < limit &&
    m[8] * m[8] + m[9] * m[9] + m[10] * m[10] < limit
  )
}

function isSmall({ geometry: { index, attributes } }: Mesh): boolean {
  return ((index ?? attributes.position)?.count ?? 0) < FEWEST_CORNERS
}

/** What it keeps of a mesh or a geometry is freed once that has been collected. */
class Accelerator {
  readonly #cache = new SurfaceCache(true)
  readonly #bench = new Bench()
  readonly #singles = new WeakMap<Mesh, TrackedMesh>()
  readonly #crowds = new WeakMap<Mesh, [Colliders, TrackedMesh]>()

  /** Returns false to leave the mesh to three.js. */
  raycast(mesh: Mesh, raycaster: Raycaster, intersects: Intersection[]): boolean {
    const isBatch = (mesh as BatchedMesh).isBatchedMesh
    if (mesh.material === undefined) return false
    if (!isBatch && passesBy(sphereOf(mesh), mesh.matrixWorld, raycaster.ray)) return true
    const isCrowd = isBatch || (mesh as InstancedMesh).isInstancedMesh
    if ((!isCrowd && isSmall(mesh)) || !isStock(mesh)) return false
    const ray = readRay(raycaster, ORIGIN, emptyRay())
    if (!ray) return true
    const contacts = isCrowd ? this.#castAtCrowd(mesh, ray) : this.#castAtSingle(mesh, ray)
    for (const contact of contacts ?? []) intersects.push(makeIntersection(contact, ray.direction))
    return contacts !== undefined
  }

  #castAtSingle(mesh: Mesh, ray: UnitRay): Contact[] | undefined {
    const tracked = this.#singles.get(mesh) ?? new TrackedMesh(0, mesh, ORIGIN, this.#cache)
    this.#singles.set(mesh, tracked)
    tracked.update(new Edits())
    this.#cache.sweep()
    if (tracked.error) return undefined
    const hits = this.#bench.findHits(tracked, 0, ray)
    return hits.flatMap((hit) => contactsOf(hit, tracked).filter(isOnDrawnSide))
  }

  #castAtCrowd(mesh: Mesh, ray: UnitRay): Contact[] | undefined {
    const [colliders, known] = this.#crowds.get(mesh) ?? [new Colliders(ORIGIN, this.#cache)]
    colliders.begin()
    if (known) colliders.update(known)
    const tracked = known ?? colliders.add(mesh)
    this.#crowds.set(mesh, [colliders, tracked])
    colliders.commit()
    return tracked.error ? undefined : findAll(colliders, { ...ray, mask: 0xffffffff })
  }
}

let undo: (() => void) | undefined

/**
 * Makes every Raycaster faster, at meshes of all kinds. Calling it again changes nothing.
 * @returns A function that puts three.js back as it was.
 */
export function accelerateRaycaster(): () => void {
  if (undo) return undo
  let accelerator: Accelerator | undefined = new Accelerator()
  let isLeftToThree = false // It casts at instances through a mesh of its own.
  const restorers = [Mesh, SkinnedMesh, InstancedMesh, BatchedMesh].map((kind) => {
    const prototype = kind.prototype as Mesh
    const original = prototype.raycast
    prototype.raycast = function (this: Mesh, raycaster, intersects): void {
      if (isLeftToThree) return original.call(this, raycaster, intersects)
      if (accelerator?.raycast(this, raycaster, intersects)) return
      isLeftToThree = true
      try {
        return original.call(this, raycaster, intersects)
      } finally {
        isLeftToThree = false
      }
    }
    return () => void (prototype.raycast = original)
  })
  // Plain meshes are the many, so they are turned away by code that sees no other kind.
  const general = Mesh.prototype.raycast
  Mesh.prototype.raycast = function (raycaster, intersects): void {
    const sphere = this.geometry.boundingSphere
    if (sphere && passesBy(sphere, this.matrixWorld, raycaster.ray)) return
    general.call(this, raycaster, intersects)
  }
  return (undo = () => {
    for (const restore of restorers.splice(0)) restore()
    if (accelerator) accelerator = undo = undefined
  })
}
