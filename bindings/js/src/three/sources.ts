// Reads each kind of mesh as a list of parts: one for each instance, or just one.
import {
  type BatchedMesh, FrontSide, type InstancedMesh, type Mesh, REVISION, type SkinnedMesh,
  type Texture
} from 'three'
import { RayprobeError } from '../index.js'
import { Posing } from './posing.js'
import {
  type Coat, type Group, groupsOf, hasTriangleAt, merge, noteGroups, rangeOf
} from './ranges.js'
import { Stamp } from './stamp.js'
import { type Lease, select, type Selection } from './surface-cache.js'
import type { Surface } from './surface.js'

/** A mesh's parts, as of the last `read`. */
export interface Source {
  /** The field of an intersection that gets the part's number. */
  readonly partName: 'instanceId' | 'batchId' | undefined
  readonly count: number
  /** 16 numbers for each part, to apply before the mesh's own matrix. */
  readonly matrices: ArrayLike<number> | undefined
  /** Whether any of its materials draws the backs of triangles. */
  readonly drawsBacks: boolean
  /** Catches up with the mesh, and notes all that its parts depend on. */
  read(lease: Lease, stamp: Stamp): void
  surfaceOf(part: number): Surface | undefined
  /** One for each time that the triangle which starts at a corner is drawn. */
  coatsAt(corner: number): readonly Coat[]
}

export function canPose(mesh: Mesh): boolean {
  return (mesh as SkinnedMesh).isSkinnedMesh === true || mesh.morphTargetInfluences !== undefined
}

/** Parts that all have the triangles which the geometry's groups and draw range pick. */
abstract class GroupedSource<M extends Mesh> {
  drawsBacks = false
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
    const groups = this.#groups
    return groups.length === 1 ? groups : groups.filter((group) => hasTriangleAt(group, corner))
  }

  protected select(): Selection {
    const { geometry, material } = this.mesh
    noteGroups(this.#stamp, geometry, material)
    if (this.#stamp.finish()) {
      this.#groups = groupsOf(geometry, material)
      this.#selection = select(merge(this.#groups))
      this.drawsBacks = this.#groups.some(({ side }) => side !== FrontSide)
    }
    return this.#selection
  }
}

class SingleSource extends GroupedSource<Mesh> implements Source {
  readonly partName = undefined
  readonly count = 1
  readonly matrices = undefined
  #posing: Posing | undefined

  read(lease: Lease, stamp: Stamp): void {
    const { mesh } = this
    if (canPose(mesh)) {
      this.surface = (this.#posing ??= new Posing(mesh)).read(lease, this.select())
    } else {
      this.#posing = undefined
      this.surface = lease.get(mesh.geometry, this.select())
    }
    stamp.note(this.surface)
  }
}

/** Like Raycaster, this gives instances no morph targets. */
class InstancedSource extends GroupedSource<InstancedMesh> implements Source {
  readonly partName = 'instanceId'
  count = 0
  matrices: ArrayLike<number> | undefined

  read(lease: Lease, stamp: Stamp): void {
    const { count, instanceMatrix, geometry } = this.mesh
    this.surface = lease.get(geometry, this.select())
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
  drawsBacks = false
  matrices: ArrayLike<number> | undefined
  readonly #mesh: BatchedMesh
  readonly #surfaces: (Surface | undefined)[] = []
  #coats: Coat[] = []

  constructor(mesh: BatchedMesh) {
    this.#mesh = mesh
  }

  read(lease: Lease, stamp: Stamp): void {
    const { material } = this.#mesh
    const { _instanceInfo: instances, _matricesTexture: texture } = this.#mesh as BatchInternals
    if (!instances || !texture) {
      const message = `a BatchedMesh of three.js r${REVISION} cannot be read; one of r170 can`
      throw new RayprobeError('unsupported', message)
    }
    // A batch has no groups, so that with an array of materials nothing is hit.
    const side = Array.isArray(material) ? undefined : material?.side
    this.#coats = side === undefined ? [] : [{ materialIndex: 0, side }]
    this.drawsBacks = side !== FrontSide
    this.count = side === undefined ? 0 : instances.length
    this.matrices = texture.image.data
    stamp.note(texture)
    stamp.note(texture.version)

    const byGeometry: Surface[] = []
    this.#surfaces.length = this.count
    for (let part = 0; part < this.count; part++) {
      const { active, visible, geometryIndex: id } = instances[part] as (typeof instances)[number]
      // A hidden instance keeps its surface alive, so that showing it again builds nothing.
      const surface = active ? (byGeometry[id] ??= this.#readGeometry(lease, id)) : undefined
      stamp.note((this.#surfaces[part] = visible ? surface : undefined))
    }
  }

  surfaceOf(part: number): Surface | undefined {
    return this.#surfaces[part]
  }

  coatsAt(): readonly Coat[] {
    return this.#coats
  }

  #readGeometry(lease: Lease, id: number): Surface {
    const { geometry } = this.#mesh
    const { start = 0, count = 0 } = this.#mesh.getGeometryRangeAt(id) ?? {}
    return lease.get(geometry, select(merge([rangeOf(geometry, start, start + count)])))
  }
}

export function sourceOf(mesh: Mesh): Source {
  if ((mesh as BatchedMesh).isBatchedMesh) return new BatchedSource(mesh as BatchedMesh)
  if ((mesh as InstancedMesh).isInstancedMesh) return new InstancedSource(mesh as InstancedMesh)
  return new SingleSource(mesh)
}
