// Which objects of a tree a query is of, and the order in which Raycaster would come to them.
import type { Object3D } from 'three'
import { options, refuse } from '../wasm/values.js'
import type { TreeNode } from './tree-node.js'
import type { Tree } from './tree.js'

export interface IntersectOptions {
  /** Only these. One that is not in the tree is left to three.js. By default, the root. */
  objects?: readonly Object3D[]
  /** Whether what is under them takes part too. Default true. */
  recursive?: boolean
  /** Whether an object takes part. It is asked in no set order, and not of all. */
  filter?: (object: Object3D) => boolean
}

const LOOKS_BEFORE_INDEXING = 32
const NONE: readonly Object3D[] = []

export class Scope {
  readonly isWhole: boolean
  readonly isRecursive: boolean
  readonly filter: IntersectOptions['filter']
  /** The listed objects that the tree does not have. */
  readonly strangers: readonly Object3D[]
  readonly #tree: Tree
  readonly #objects: readonly Object3D[]
  #ranks: Map<Object3D, number> | undefined
  #looks = 0
  #paths: Map<Object3D, number[]> | undefined

  constructor(tree: Tree, given: IntersectOptions = {}) {
    const { objects, recursive = true, filter } = options(given, ['objects', 'recursive', 'filter'])
    if (objects !== undefined && !Array.isArray(objects)) refuse('objects', 'an array', objects)
    if (typeof recursive !== 'boolean') refuse('recursive', 'true or false', recursive)
    if (filter !== undefined && typeof filter !== 'function') refuse('filter', 'a function', filter)
    this.isWhole = !objects && recursive && !filter
    this.isRecursive = recursive
    this.filter = filter
    this.strangers = objects?.filter((object) => !tree.nodes.has(object)) ?? NONE
    for (const each of this.strangers) if (!each?.isObject3D) refuse('objects', 'Object3Ds', each)
    this.#tree = tree
    this.#objects = objects ?? [tree.root.object]
  }

  isListed(object: Object3D): boolean {
    return this.#rankOf(object) >= 0
  }

  includes(node: TreeNode): boolean {
    let at: TreeNode | null = node
    while (at && !this.isListed(at.object)) at = this.isRecursive ? at.parent : null
    return at !== null && (!this.filter || Boolean(this.filter(node.object)))
  }

  compare(a: Object3D, b: Object3D): number {
    if (a === b) return 0
    const [first, second] = [this.#pathOf(a), this.#pathOf(b)]
    const fork = first.findIndex((step, i) => step !== second[i])
    return fork < 0 ? first.length - second.length : (first[fork] as number) - (second[fork] ?? -1)
  }

  // Most queries ask about a few objects, which is quicker than indexing a long list.
  #rankOf(object: Object3D): number {
    if (++this.#looks <= LOOKS_BEFORE_INDEXING) return this.#objects.indexOf(object)
    this.#ranks ??= new Map(this.#objects.map((each, rank) => [each, rank] as const).reverse())
    return this.#ranks.get(object) ?? -1
  }

  /** The rank of the first listed object that leads to it, and then of each child on the way. */
  #pathOf(object: Object3D): number[] {
    let path = (this.#paths ??= new Map<Object3D, number[]>()).get(object)
    if (path) return path
    const rank = this.#rankOf(object)
    const parent = this.isRecursive ? this.#tree.nodes.get(object)?.parent?.object : undefined
    path = parent ? [...this.#pathOf(parent), parent.children.indexOf(object)] : [Infinity]
    if (rank >= 0 && rank < (path[0] as number)) path = [rank]
    this.#paths.set(object, path)
    return path
  }
}
