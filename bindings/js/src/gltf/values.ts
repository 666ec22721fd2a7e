// Reads glTF-Transform's accessors and primitives into flat arrays, and names glTF's values.
import type { Accessor, Primitive } from '@gltf-transform/core'

export const [TRIANGLES, FAN] = [4, 6]
export const PROPERTIES = {
  translation: 'position', rotation: 'rotation', scale: 'scale', weights: 'weights'
} as const
export const INTERPOLATIONS = {
  LINEAR: 'linear', STEP: 'step', CUBICSPLINE: 'cubicSpline'
} as const

/** Copies each element to its own row of `stride` numbers, from `first` on. */
export function copy(
  accessor: Accessor | null,
  into: Float32Array,
  first: number,
  stride: number
): void {
  const stored = accessor?.getArray()
  if (!accessor || !stored) return
  const isAsStored = stride === accessor.getElementSize() && !accessor.getNormalized()
  if (isAsStored) return into.set(stored, first)
  const element: number[] = []
  for (let i = 0, count = accessor.getCount(); i < count; i++) {
    into.set(accessor.getElement(i, element), first + i * stride)
  }
}

export function numbersOf(accessor: Accessor): Float32Array {
  const values = new Float32Array(accessor.getCount() * accessor.getElementSize())
  copy(accessor, values, 0, accessor.getElementSize())
  return values
}

export const vertexCountOf = (primitive: Primitive): number =>
  primitive.getAttribute('POSITION')?.getCount() ?? 0

/** How many triangles a list, a strip or a fan makes of `count` indices. */
export const countTriangles = (mode: number, count: number): number =>
  mode === TRIANGLES ? Math.floor(count / 3) : Math.max(count - 2, 0)

/** Which of a primitive's indices is this corner of this triangle. */
function placeOfCorner(mode: number, triangle: number, corner: number): number {
  if (mode === TRIANGLES) return 3 * triangle + corner
  if (mode === FAN) return corner === 2 ? 0 : triangle + 1 + corner
  return triangle + (triangle % 2 && corner ? 3 - corner : corner)
}

/** Three vertices for each triangle. */
export function cornersOf(primitive: Primitive): Uint32Array {
  const [mode, indices] = [primitive.getMode(), primitive.getIndices()?.getArray()]
  const count = countTriangles(mode, indices?.length ?? vertexCountOf(primitive))
  const corners = new Uint32Array(3 * count)
  for (let i = 0; i < corners.length; i++) {
    const place = placeOfCorner(mode, Math.floor(i / 3), i % 3)
    corners[i] = indices?.[place] ?? place
  }
  return corners
}
