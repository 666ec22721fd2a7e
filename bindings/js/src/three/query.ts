// One ray's intersections as Raycaster gives them: from the world and from the objects that cast
// at themselves, within the options, and with ties in the order of the tree.
import type { Intersection, Object3D, Raycaster, Sprite } from 'three'
import type { Colliders } from './colliders.js'
import { type Contact, makeIntersection } from './intersection.js'
import type { UnitRay } from './rays.js'
import type { Scope } from './scope.js'
import { type Accepts, findAll, findNearest } from './search.js'
import type { TreeNode } from './tree-node.js'
import type { Tree } from './tree.js'

interface Found {
  /** As a float, which is all that the world can tell apart. */
  distance: number
  /** Whose `raycast` would have found it. */
  owner: Object3D
  what: Contact | Intersection
}

/** Those whose `raycast` is running. One that asks the same world is not called again. */
const casting = new Set<Object3D>()

/** These throw if there is no camera to face. */
function needsCamera(object: Object3D): boolean {
  const { isSprite, material } = object as Sprite
  const isWideLine = 'isLineSegments2' in object
  return isSprite || (isWideLine && !(material as { worldUnits?: true }).worldUnits)
}

export class Query {
  readonly #tree: Tree
  readonly #scope: Scope
  readonly #raycaster: Raycaster
  readonly #found: Found[] = []
  /** For each that has had its turn, whether it keeps the ray from those under it. */
  #stops: Map<TreeNode, boolean> | undefined
  #hasStops = false

  /** Calls the objects that cast at themselves. */
  constructor(tree: Tree, scope: Scope, raycaster: Raycaster) {
    this.#tree = tree
    this.#scope = scope
    this.#raycaster = raycaster
    for (const node of tree.castingThemselves) this.#call(node)
    for (const owner of scope.strangers) {
      const hits = raycaster.intersectObject(owner, scope.isRecursive)
      this.#add(owner, hits.filter(({ object }) => scope.filter?.(object) ?? true))
    }
  }

  /** Whether none of those has hit anything, or stopped the ray. */
  get isUntouched(): boolean {
    return this.#found.length === 0 && !this.#hasStops
  }

  all(colliders: Colliders, ray: UnitRay): Intersection[] {
    return this.#merge(findAll(colliders, ray, this.#accepts())).map((one) => report(one, ray))
  }

  first(colliders: Colliders, ray: UnitRay): Intersection | null {
    const [nearest] = this.#merge(findNearest(colliders, ray, this.#accepts()))
    return nearest ? report(nearest, ray) : null
  }

  #accepts(): Accepts | undefined {
    if (this.#scope.isWhole && this.#tree.castingThemselves.size === 0) return undefined
    return ({ mesh }) => {
      const node = this.#tree.nodes.get(mesh) as TreeNode
      return !node.castsItself && this.#isReached(node)
    }
  }

  #isReached(node: TreeNode): boolean {
    if (!this.#scope.includes(node)) return false
    for (let at = node; at.parent && !this.#scope.isListed(at.object); at = at.parent) {
      if (at.parent.castsItself && this.#call(at.parent)) return false
    }
    return true
  }

  #call(node: TreeNode): boolean {
    let stops = (this.#stops ??= new Map()).get(node)
    if (stops !== undefined) return stops
    const { object } = node
    const { layers, camera } = this.#raycaster
    const canCast = object.layers.test(layers) && (camera || !needsCamera(object))
    stops = Boolean(canCast) && !casting.has(object) && this.#isReached(node) && this.#cast(object)
    this.#stops.set(node, stops)
    this.#hasStops ||= stops
    return stops
  }

  #cast(object: Object3D): boolean {
    const hits: Intersection[] = []
    casting.add(object)
    try {
      return (object.raycast(this.#raycaster, hits) as unknown) === false
    } finally {
      casting.delete(object)
      this.#add(object, hits)
    }
  }

  #add(owner: Object3D, hits: Intersection[]): void {
    for (const what of hits) this.#found.push({ distance: Math.fround(what.distance), owner, what })
  }

  #merge(contacts: Contact[]): Found[] {
    const found = this.#found
    for (const what of contacts) {
      found.push({ distance: Math.fround(what.hit.distance), owner: what.tracked.mesh, what })
    }
    return found.sort((a, b) => a.distance - b.distance || this.#scope.compare(a.owner, b.owner))
  }
}

function report({ what }: Found, ray: UnitRay): Intersection {
  return 'tracked' in what ? makeIntersection(what, ray.direction) : what
}
