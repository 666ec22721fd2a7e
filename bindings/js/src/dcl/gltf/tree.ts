// Lists the nodes of a glTF file's scene in the file's order, but each after its ancestors.
import type { Fields } from './fields.js'
import { checkLimit } from './limits.js'

export interface TreeNode {
  readonly fields: Fields
  parent?: TreeNode
  /** From 1 at a root of the scene, or 0 outside the scene, once that is known. */
  depth?: number
}

function linkChildren(nodes: TreeNode[], parent: TreeNode): void {
  const { fields } = parent
  if (!fields.isObject) fields.fail('it must be an object')
  for (const index of fields.array('children')) {
    const child = nodes[fields.follow('children', 'node', index).index] as TreeNode
    if (child.parent && child.parent !== parent) {
      const other = child.parent.fields.index
      child.fields.fail(`it has two parents, nodes ${other} and ${fields.index}`)
    }
    child.parent = parent
  }
}

/** The scene is the one that the file names, or its first, or else every root. */
function listRoots(root: Fields, nodes: TreeNode[]): Set<TreeNode | undefined> {
  const [first] = root.all('scene')
  if (!first) return new Set(nodes.filter(({ parent }) => !parent))
  const scene = root.has('scene') ? root.follow('scene', 'scene') : first
  const listed = scene.array('nodes').map((index) => scene.follow('nodes', 'node', index))
  return new Set(listed.map(({ index }) => nodes[index]))
}

/** A node and those above it that have no depth yet, from the top down. */
function climb(from: TreeNode | undefined): TreeNode[] {
  const path = new Set<TreeNode>()
  for (let node = from; node && node.depth === undefined; node = node.parent) {
    if (path.has(node)) node.fields.fail('it is its own ancestor: the nodes form a cycle')
    path.add(node)
  }
  return [...path].reverse()
}

export function listSceneNodes(root: Fields): TreeNode[] {
  checkLimit('nodes', root.list('nodes').length)
  const nodes = root.all('node').map((fields): TreeNode => ({ fields }))
  for (const node of nodes) linkChildren(nodes, node)
  const roots = listRoots(root, nodes)
  const order: TreeNode[] = []
  for (const start of nodes) {
    for (const node of climb(start)) {
      const { fields, parent } = node
      if (parent && roots.has(node)) {
        fields.fail(`it has two parents, the scene and node ${parent.fields.index}`)
      }
      node.depth = parent?.depth ? parent.depth + 1 : Number(roots.has(node))
      checkLimit('levels of nodes', node.depth)
      if (node.depth > 0) order.push(node)
    }
  }
  return order
}
