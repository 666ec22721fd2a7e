// Tells what has changed in a geometry, once an update however many meshes use it.
import type { BufferGeometry, InterleavedBufferAttribute } from 'three'
import type { Attribute } from './stamp.js'

/** Like a renderer, this sees an edit of the contents only through `needsUpdate`. */
class AttributeWatch {
  #attribute: Attribute | null | undefined
  #array: unknown
  #version = 0
  #count = 0

  hasChanged(attribute: Attribute | null | undefined): boolean {
    const isReplaced = attribute !== this.#attribute
    if (isReplaced) this.#attribute = attribute
    if (!attribute) return isReplaced
    const { version, array } = (attribute as InterleavedBufferAttribute).data ?? attribute
    const { count } = attribute
    if (version === this.#version && array === this.#array && count === this.#count) {
      return isReplaced
    }
    this.#version = version
    this.#array = array
    this.#count = count
    return true
  }
}

/** Each of its numbers rises with a kind of change. */
export class GeometryWatch {
  /** With any that matters to a mesh with one material and no pose. */
  revision = 0
  /** With one that needs a build: of the index, the weights or the number of vertices. */
  topology = 0
  /** With one that a refit will do for. */
  positions = 0
  readonly geometry: BufferGeometry
  readonly #position = new AttributeWatch()
  readonly #index = new AttributeWatch()
  #weights: [AttributeWatch, AttributeWatch] | undefined
  #vertexCount: number | undefined
  #drawStart = 0
  #drawCount = Infinity
  #round = -1

  constructor(geometry: BufferGeometry) {
    this.geometry = geometry
  }

  /** Returns the revision. Only the first call of a round looks. */
  refresh(round: number): number {
    if (round === this.#round) return this.revision
    this.#round = round
    const { attributes: { position }, index, drawRange: { start, count } } = this.geometry
    const isEdited = this.#position.hasChanged(position)
    const isIndexed = this.#index.hasChanged(index)
    if (isEdited || isIndexed || start !== this.#drawStart || count !== this.#drawCount) {
      this.revision++
      if (isEdited) this.positions++
      if (isIndexed || position?.count !== this.#vertexCount) this.topology++
      this.#vertexCount = position?.count
      this.#drawStart = start
      this.#drawCount = count
    }
    return this.revision
  }

  /** Only skins ask. The first look is no change, since nothing has yet been made from them. */
  refreshWeights(): void {
    const isFirst = !this.#weights
    const [joints, weights] = (this.#weights ??= [new AttributeWatch(), new AttributeWatch()])
    const { skinIndex, skinWeight } = this.geometry.attributes
    const changes = [joints.hasChanged(skinIndex), weights.hasChanged(skinWeight)]
    if (!isFirst && changes.includes(true)) this.topology++
  }
}
