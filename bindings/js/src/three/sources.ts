// Reads each kind of mesh as a list of parts: one for each instance, or just one.
import {
  type BatchedMesh, type InstancedMesh, type Mesh, REVISION, type SkinnedMesh, type Texture
} from 'three'
import { RayprobeError } from '../index.js'
import {
  type Coat, type Group, groupsOf, hasTriangleAt, merge, noteGroups, rangeOf
} from './ranges.js'
import { Stamp } from './stamp.js'
import { select, type SurfaceCache } from './surface-cache.js'
import type { Surface } from './surface.js'

/** A mesh's parts, as of the last `read`. */
export interface Source {
  /** The field of an intersection that gets the part's number. */
  readonly partName: 'instanceId' | 'batchId' | undefined
  readonly count: number
  /** 16 numbers for each part, to apply before the mesh's own matrix. */
  readonly matrices: ArrayLike<number> | undefined
  /** Catches up with the mesh, and notes all that its parts depend on. */
  read(cache: SurfaceCache, stamp: Stamp): void
  surfaceOf(part: number): Surface | undefined
  /** One for each time that the triangle which starts at a corner is drawn. */
  coatsAt(corner: number): readonly Coat[]
}

/** Parts that all have the triangles which the geometry's groups and draw range pick. */
abstract class GroupedSource<M extends Mesh> {
  protected readonly mesh: M
  protected surface: Surface | undefined
  readonly #stamp = new Stamp()
  #groups: Group[] = []
  #selection = select([])

  constructor(mesh: M) {
    this.mesh = mesh
  }

  surfaceOf(): Surface | undefined {
    return this.surface
  }

  coatsAt(corner: number): readonly Coat[] {
    return this.#groups.filter((group) => hasTriangleAt(group, corner))
  }

  protected readAtRest(cache: SurfaceCache): Surface {
    const { geometry, material } = this.mesh
    noteGroups(this.#stamp, geometry, material)
    if (this.#stamp.finish()) {
      this.#groups = groupsOf(geometry, material)
      this.#selection = select(merge(this.#groups))
    }
    return cache.get(geometry, this.#selection)
  }
}

function isPosed(mesh: Mesh): boolean {
  if ((mesh as SkinnedMesh).isSkinnedMesh) return true
  const influences = mesh.geometry.morphAttributes.position && mesh.morphTargetInfluences
  return influences?.some((influence) => influence !== 0) ?? false
}

function notePose(stamp: Stamp, mesh: Mesh): void {
  const { attributes, morphAttributes, morphTargetsRelative } = mesh.geometry
  stamp.note(morphTargetsRelative)
  stamp.noteAll(mesh.morphTargetInfluences ?? [])
  for (const target of morphAttributes.position ?? []) stamp.noteAttribute(target)

  const { isSkinnedMesh, skeleton, bindMatrix, bindMatrixInverse } = mesh as SkinnedMesh
  if (!isSkinnedMesh) return
  if (!skeleton) throw new RayprobeError('argument', 'it is not bound to a skeleton')
  stamp.noteAttribute(attributes.skinIndex)
  stamp.noteAttribute(attributes.skinWeight)
  stamp.noteAll(bindMatrix.elements)
  stamp.noteAll(bindMatrixInverse.elements)
  for (const bone of skeleton.bones) stamp.noteAll(bone?.matrixWorld.elements ?? [])
  for (const inverse of skeleton.boneInverses) stamp.noteAll(inverse.elements)
}

class SingleSource extends GroupedSource<Mesh> implements Source {
  readonly partName = undefined
  readonly count = 1
  readonly matrices = undefined
  #pose: Stamp | undefined

  read(cache: SurfaceCache, stamp: Stamp): void {
    const rest = this.readAtRest(cache)
    if (rest.shape && isPosed(this.mesh)) {
      const pose = (this.#pose ??= new Stamp())
      pose.note(rest)
      notePose(pose, this.mesh)
      if (pose.finish()) this.surface = cache.pose(rest, this.mesh)
      else cache.keep(this.surface as Surface)
    } else {
      this.#pose = undefined
      this.surface = rest
    }
    stamp.note(this.surface)
  }
}

/** Like Raycaster, this gives instances no morph targets. */
class InstancedSource extends GroupedSource<InstancedMesh> implements Source {
  readonly partName = 'instanceId'
  count = 0
  matrices: ArrayLike<number> | undefined

  read(cache: SurfaceCache, stamp: Stamp): void {
    const { count, instanceMatrix } = this.mesh
    this.surface = this.readAtRest(cache)
    this.matrices = instanceMatrix.array
    this.count = count > 0 ? Math.min(Math.ceil(count), instanceMatrix.count) : 0
    stamp.note(this.surface)
    stamp.note(this.count)
    stamp.noteAttribute(instanceMatrix)
  }
}

/** BatchedMesh has no public way to list its instances, nor to tell that none has moved. */
interface BatchInternals {
  _instanceInfo?: { active: boolean; visible: boolean; geometryIndex: number }[]
  _matricesTexture?: Texture & { image: { data: ArrayLike<number> } }
}

class BatchedSource implements Source {
  readonly partName = 'batchId'
  count = 0
  matrices: ArrayLike<number> | undefined
  readonly #mesh: BatchedMesh
  readonly #surfaces: (Surface | undefined)[] = []
  #coats: Coat[] = []

  constructor(mesh: BatchedMesh) {
    this.#mesh = mesh
  }

  read(cache: SurfaceCache, stamp: Stamp): void {
    const { material } = this.#mesh
    const { _instanceInfo: instances, _matricesTexture: texture } = this.#mesh as BatchInternals
    if (!instances || !texture) {
      const message = `a BatchedMesh of three.js r${REVISION} cannot be read; one of r170 can`
      throw new RayprobeError('unsupported', message)
    }
    // A batch has no groups, so that with an array of materials nothing is hit.
    const side = Array.isArray(material) ? undefined : material?.side
    this.#coats = side === undefined ? [] : [{ materialIndex: 0, side }]
    this.count = side === undefined ? 0 : instances.length
    this.matrices = texture.image.data
    stamp.note(texture)
    stamp.note(texture.version)

    const byGeometry: Surface[] = []
    this.#surfaces.length = this.count
    for (let part = 0; part < this.count; part++) {
      const { active, visible, geometryIndex: id } = instances[part] as (typeof instances)[number]
      // A hidden instance keeps its surface alive, so that showing it again builds nothing.
      const surface = active ? (byGeometry[id] ??= this.#readGeometry(cache, id)) : undefined
      stamp.note((this.#surfaces[part] = visible ? surface : undefined))
    }
  }

  surfaceOf(part: number): Surface | undefined {
    return this.#surfaces[part]
  }

  coatsAt(): readonly Coat[] {
    return this.#coats
  }

  #readGeometry(cache: SurfaceCache, id: number): Surface {
    const { geometry } = this.#mesh
    const { start = 0, count = 0 } = this.#mesh.getGeometryRangeAt(id) ?? {}
    return cache.get(geometry, select(merge([rangeOf(geometry, start, start + count)])))
  }
}

export function sourceOf(mesh: Mesh): Source {
  if ((mesh as BatchedMesh).isBatchedMesh) return new BatchedSource(mesh as BatchedMesh)
  if ((mesh as InstancedMesh).isInstancedMesh) return new InstancedSource(mesh as InstancedMesh)
  return new SingleSource(mesh)
}
