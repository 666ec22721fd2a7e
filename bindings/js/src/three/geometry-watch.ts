// Tells what has changed in a geometry, once an update however many meshes use it. Like a renderer,
// it sees an edit of an attribute's contents only through `needsUpdate`.
import type { BufferAttribute, BufferGeometry, InterleavedBufferAttribute } from 'three'
import { type Attribute, Stamp } from './stamp.js'

const versionOf = (attribute?: Attribute | null): number =>
  ((attribute as InterleavedBufferAttribute)?.data ?? attribute)?.version ?? 0

/**
 * Each of its first three numbers rises with a kind of change. What it compares is in its own
 * fields, since with many geometries each object that it reads is a cache miss.
 */
export class GeometryWatch {
  /** With any that matters to a mesh with one material and no pose. */
  revision = 0
  /** With one that needs a build: of the index, the weights or the number of vertices. */
  topology = 0
  /** With one that a refit will do for. */
  positions = 0
  readonly geometry: BufferGeometry
  #round = -1
  #position: Attribute | undefined
  #positionArray: unknown
  #positionVersion = 0
  #vertexCount: number | undefined
  #index: BufferAttribute | null = null
  #indexArray: unknown
  #indexVersion = 0
  #indexCount: number | undefined
  #drawStart = 0
  #drawCount: number | undefined
  #weights: Stamp | undefined

  constructor(geometry: BufferGeometry) {
    this.geometry = geometry
  }

  /** Returns the revision. Only the first call of a round looks. */
  refresh(round: number): number {
    if (round === this.#round) return this.revision
    this.#round = round
    const { attributes: { position }, index, drawRange } = this.geometry
    const isResized = position?.count !== this.#vertexCount
    const isEdited =
      position !== this.#position ||
      position?.array !== this.#positionArray ||
      versionOf(position) !== this.#positionVersion
    const isReindexed =
      index !== this.#index ||
      index?.array !== this.#indexArray ||
      index?.count !== this.#indexCount ||
      versionOf(index) !== this.#indexVersion
    const isCut =
      drawRange.start !== this.#drawStart || drawRange.count !== (this.#drawCount ?? Infinity)
    if (isEdited) this.positions++
    if (isResized || isReindexed) this.topology++
    if (isResized || isEdited || isReindexed || isCut) this.#remember()
    return this.revision
  }

  /** Only skins ask. The first look is no change, since nothing has yet been made from them. */
  refreshWeights(): void {
    const isFirst = !this.#weights
    const weights = (this.#weights ??= new Stamp())
    weights.noteAttribute(this.geometry.attributes.skinIndex)
    weights.noteAttribute(this.geometry.attributes.skinWeight)
    if (weights.finish() && !isFirst) this.topology++
  }

  #remember(): void {
    const { attributes: { position }, index, drawRange } = this.geometry
    this.revision++
    this.#position = position
    this.#positionArray = position?.array
    this.#positionVersion = versionOf(position)
    this.#vertexCount = position?.count
    this.#index = index
    this.#indexArray = index?.array
    this.#indexVersion = versionOf(index)
    this.#indexCount = index?.count
    this.#drawStart = drawRange.start
    this.#drawCount = drawRange.count === Infinity ? undefined : drawRange.count
  }
}
