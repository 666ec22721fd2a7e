// Follows an object tree. An update first only looks, so that a filter which throws leaves the
// world as it was, and then takes in what it found changed.
import type { Object3D, SkinnedMesh } from 'three'
import type { Colliders } from './colliders.js'
import { MatrixTable } from './matrices.js'
import { TreeNode } from './tree-node.js'

export class Tree {
  readonly root: TreeNode
  readonly nodes = new Map<Object3D, TreeNode>()
  readonly castingThemselves = new Set<TreeNode>()
  readonly #colliders: Colliders
  readonly #filter: ((object: Object3D) => boolean) | undefined
  readonly #matrices = new MatrixTable()
  readonly #statics = new WeakSet<Object3D>()
  /** Those that have lost their parent. They leave unless they have found another. */
  readonly #orphans: TreeNode[] = []
  #changed: TreeNode[] = []
  #moved: TreeNode[] = []
  #settling: TreeNode[] = []
  readonly #still: TreeNode[] = []
  #stillCount = 0
  #isInIdOrder: boolean | undefined

  constructor(root: Object3D, colliders: Colliders, filter?: (object: Object3D) => boolean) {
    this.#colliders = colliders
    this.#filter = filter
    this.root = this.#nodeOf(root)
  }

  /** Whether the meshes' ids rise in the order of the tree, so that the world breaks ties alike. */
  get isInIdOrder(): boolean {
    if (this.#isInIdOrder !== undefined) return this.#isInIdOrder
    let last = 0
    this.root.object.traverse((object) => {
      const id = this.nodes.get(object)?.tracked?.id
      if (id !== undefined) last = id > last ? id : Infinity
    })
    return (this.#isInIdOrder = last < Infinity)
  }

  setStatic(object: Object3D, isStatic: boolean): void {
    if (isStatic) this.#statics.add(object)
    else this.#statics.delete(object)
    const node = this.nodes.get(object)
    if (!node || node.isStatic === isStatic) return
    node.isStatic = isStatic
    node.isSettled = false
  }

  /** Catches up with an object and what is under it or, by default, all that is not static. */
  update(object: Object3D | undefined, updatesMatrices: boolean): void {
    this.#colliders.cache.sweep()
    this.#changed = []
    this.#moved = []
    this.#settling = []
    this.#stillCount = 0
    const top = object ? this.#locate(object) : this.root
    if (top && updatesMatrices) top.object.parent?.updateWorldMatrix(true, false)
    if (top && (object || !top.isSettled || this.#rootHasMoved(updatesMatrices))) {
      if (updatesMatrices) this.#updateMatrices(top.object, top)
      this.#visit(top)
      this.#findEdited()
      const holdsStatic = top.isStatic || top.holdsStatic
      for (let above = top.parent; above; above = above.parent) above.holdsStatic ||= holdsStatic
    }
    this.#takeIn()
  }

  #nodeOf(object: Object3D): TreeNode {
    let node = this.nodes.get(object)
    if (!node) {
      this.nodes.set(object, (node = new TreeNode(object, this.#matrices.reserve())))
      node.isStatic = this.#statics.has(object)
    }
    return node
  }

  #adopt(parent: TreeNode, object: Object3D): TreeNode {
    const node = this.#nodeOf(object)
    if (node.parent !== parent) node.isSettled = false
    node.parent = parent
    this.#isInIdOrder = undefined
    return node
  }

  /** Where to start in order to catch up with an object; nowhere if it is not under the root. */
  #locate(object: Object3D): TreeNode | undefined {
    const path: Object3D[] = []
    let above: Object3D | null = object
    for (; above && above !== this.root.object; above = above.parent) path.push(above)
    if (!above) {
      const gone = this.nodes.get(object)
      if (gone) this.#orphan(gone)
      return undefined
    }
    let node = this.root
    for (const step of path.reverse()) {
      const next = this.nodes.get(step)
      if (next?.parent !== node) {
        node.children.push(this.#adopt(node, step))
        return node.children.at(-1)
      }
      node = next
    }
    return node
  }

  #orphan(node: TreeNode): void {
    node.parent = null
    this.#orphans.push(node)
  }

  #rootHasMoved(updatesMatrices: boolean): boolean {
    const { object, slot } = this.root
    if (updatesMatrices) this.#updateOwnMatrix(object)
    return !this.#matrices.equals(slot, object.matrixWorld)
  }

  #updateOwnMatrix(object: Object3D): void {
    object.matrixWorldNeedsUpdate = true
    object.updateWorldMatrix(false, false)
  }

  // Some classes do more in updateMatrixWorld, so it is called wherever nothing is to be skipped.
  #updateMatrices(object: Object3D, node: TreeNode | undefined): void {
    if (!node?.holdsStatic || (object as SkinnedMesh).isSkinnedMesh) {
      return object.updateMatrixWorld(object.parent !== null)
    }
    this.#updateOwnMatrix(object)
    const hasMoved = !this.#matrices.equals(node.slot, object.matrixWorld)
    const { children } = object
    for (let i = 0; i < children.length; i++) {
      const child = children[i] as Object3D
      const guess: TreeNode | undefined = node.children[i]
      const known: TreeNode | undefined = guess?.object === child ? guess : this.nodes.get(child)
      if (hasMoved || !known?.isSettled || known.parent !== node) this.#updateMatrices(child, known)
    }
  }

  #visit(node: TreeNode): void {
    const { object } = node
    const hasMoved = !this.#matrices.equals(node.slot, object.matrixWorld)
    if (this.#filter && node.isDrawn) node.isWanted = Boolean(this.#filter(object))
    if (!node.looksSame() || (hasMoved && node.isEdited(this.#colliders.cache.round))) {
      this.#changed.push(node)
    } else if (hasMoved) {
      this.#moved.push(node)
    } else {
      this.#still[this.#stillCount++] = node
    }
    if (node.isStatic) this.#settling.push(node)
    if (object.children.length > 0 || node.children.length > 0) this.#visitChildren(node, hasMoved)
  }

  #visitChildren(node: TreeNode, hasMoved: boolean): void {
    const objects = node.object.children
    if (objects.length !== node.children.length) this.#matchChildren(node)
    let holdsStatic = false
    for (let i = 0; i < objects.length; i++) {
      let child = node.children[i] as TreeNode
      if (child.object !== objects[i] || child.parent !== node) {
        this.#matchChildren(node)
        child = node.children[i] as TreeNode
      }
      if (hasMoved || !child.isSettled) this.#visit(child)
      holdsStatic ||= child.isStatic || child.holdsStatic
    }
    node.holdsStatic = holdsStatic
  }

  // In a short loop of their own, the cache misses of many geometries overlap.
  #findEdited(): void {
    const { round } = this.#colliders.cache
    for (let i = 0; i < this.#stillCount; i++) {
      const node = this.#still[i] as TreeNode
      if (node.isEdited(round)) this.#changed.push(node)
    }
  }

  #matchChildren(node: TreeNode): void {
    for (const child of node.children) {
      if (child.parent === node && child.object.parent !== node.object) this.#orphan(child)
    }
    node.children = node.object.children.map((object) => this.#adopt(node, object))
  }

  #drop(node: TreeNode): void {
    if (this.nodes.get(node.object) !== node) return
    this.nodes.delete(node.object)
    this.#still.length = 0
    this.castingThemselves.delete(node)
    this.#matrices.release(node.slot)
    node.leave(this.#colliders)
    node.parent = null
    for (const child of node.children) if (child.parent === node) this.#drop(child)
  }

  #takeIn(): void {
    const colliders = this.#colliders
    colliders.begin()
    for (const node of this.#orphans.splice(0)) if (!node.parent) this.#drop(node)
    for (const node of this.#changed) {
      const before = node.tracked
      this.#matrices.set(node.slot, node.object.matrixWorld)
      node.takeIn(colliders)
      if (node.castsItself) this.castingThemselves.add(node)
      else this.castingThemselves.delete(node)
      if (node.tracked !== before) this.#isInIdOrder = undefined
    }
    for (const node of this.#moved) {
      this.#matrices.set(node.slot, node.object.matrixWorld)
      if (node.tracked) colliders.move(node.tracked)
    }
    for (const node of this.#settling) node.isSettled = true
    colliders.commit()
  }
}
