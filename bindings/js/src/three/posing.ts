// Gives one mesh's triangles the pose of its morph targets and its skeleton.
import { Mesh, type SkinnedMesh } from 'three'
import { Skinning } from './skinning.js'
import { Stamp } from './stamp.js'
import type { Lease, Selection } from './surface-cache.js'
import type { Surface } from './surface.js'

function isMorphed({ geometry, morphTargetInfluences }: Mesh): boolean {
  const influences = geometry.morphAttributes.position && morphTargetInfluences
  return influences?.some((influence) => influence !== 0) ?? false
}

function noteMorphs(stamp: Stamp, mesh: Mesh): void {
  const { morphAttributes, morphTargetsRelative } = mesh.geometry
  stamp.note(morphTargetsRelative)
  stamp.noteAll(mesh.morphTargetInfluences ?? [])
  for (const target of morphAttributes.position ?? []) stamp.noteAttribute(target)
}

function noteBones(stamp: Stamp, mesh: SkinnedMesh): void {
  stamp.noteAttribute(mesh.geometry.attributes.skinIndex)
  stamp.noteAttribute(mesh.geometry.attributes.skinWeight)
  stamp.noteAll(mesh.bindMatrixInverse.elements)
  for (const bone of mesh.skeleton.bones) stamp.noteAll(bone?.matrixWorld.elements ?? [])
}

export class Posing {
  readonly #mesh: Mesh
  readonly #skinning: Skinning | undefined
  readonly #stamp = new Stamp()
  #refitted: Surface | undefined

  constructor(mesh: Mesh) {
    this.#mesh = mesh
    if ((mesh as SkinnedMesh).isSkinnedMesh) this.#skinning = new Skinning(mesh as SkinnedMesh)
  }

  read(lease: Lease, triangles: Selection): Surface {
    const { geometry } = this.#mesh
    const skinning = this.#skinning
    if (!skinning) return this.#morph(lease, lease.get(geometry, triangles))
    const bound = skinning.bind(triangles)
    const skin = lease.get(geometry, bound)
    if (skin.shape) return lease.hold(skinning.pose(this.#morph(lease, skin)))

    // Its weights do not add up to 1, so three.js must place each vertex.
    skinning.forgetPose()
    this.#stamp.note(bound)
    noteBones(this.#stamp, this.#mesh as SkinnedMesh)
    return this.#refit(lease, lease.get(geometry, triangles), () => this.#mesh)
  }

  #morph(lease: Lease, rest: Surface): Surface {
    const { geometry, material, morphTargetInfluences } = this.#mesh
    if (isMorphed(this.#mesh)) {
      const unskinned = (): Mesh =>
        Object.assign(new Mesh(geometry, material), { morphTargetInfluences })
      return this.#refit(lease, rest, unskinned)
    }
    this.#stamp.reset()
    return rest
  }

  #refit(lease: Lease, rest: Surface, getPoser: () => Mesh): Surface {
    this.#stamp.note(rest)
    noteMorphs(this.#stamp, this.#mesh)
    if (this.#stamp.finish()) {
      const poser = getPoser()
      this.#refitted = rest.refitted((vertex, to) => void poser.getVertexPosition(vertex, to))
    }
    return lease.hold(this.#refitted as Surface)
  }
}
