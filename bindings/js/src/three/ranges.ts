// Which triangles of a geometry take part. A corner is a place in its index or, if it has none,
// among its vertices.
import type { BufferGeometry, Material, Side } from 'three'
import type { Stamp } from './stamp.js'

/** Whole triangles, from corner `start` up to `end`. The start need not be a multiple of three. */
export interface Range {
  readonly start: number
  readonly end: number
}

/** What a material decides about a hit. */
export interface Coat {
  readonly materialIndex: number
  readonly side: Side
}

export type Group = Range & Coat

/** The triangles that begin from `start` up to `end`, and that the geometry has all of. */
export function rangeOf(geometry: BufferGeometry, start: number, end: number): Range {
  const { position } = geometry.attributes
  const corners = position ? (geometry.index ?? position).count : 0
  const first = Math.max(start, 0)
  const count = Math.min(Math.ceil((end - first) / 3), Math.floor((corners - first) / 3))
  return { start: first, end: first + 3 * (count > 0 ? count : 0) }
}

/** What is drawn with each material. As in three.js, groups count only with an array of them. */
export function groupsOf(geometry: BufferGeometry, material?: Material | Material[]): Group[] {
  const { drawRange } = geometry
  const materials = Array.isArray(material) ? material : [material]
  const groups = Array.isArray(material) ? geometry.groups : [{ start: 0, count: Infinity }]
  return groups.flatMap(({ start, count, materialIndex = 0 }) => {
    const side = materials[materialIndex]?.side
    const end = Math.min(start + count, drawRange.start + drawRange.count)
    const range = rangeOf(geometry, Math.max(start, drawRange.start), end)
    return side === undefined ? [] : [{ ...range, materialIndex, side }]
  })
}

/** Notes all that `groupsOf` reads. */
export function noteGroups(
  stamp: Stamp,
  geometry: BufferGeometry,
  material?: Material | Material[]
): void {
  stamp.note(geometry.index?.count)
  stamp.note(geometry.attributes.position?.count)
  stamp.note(geometry.drawRange.start)
  stamp.note(geometry.drawRange.count)
  stamp.note(Array.isArray(material))
  if (!Array.isArray(material)) return stamp.note(material?.side)
  for (const { start, count, materialIndex = 0 } of geometry.groups) {
    stamp.note(start)
    stamp.note(count)
    stamp.note(materialIndex)
    stamp.note(material[materialIndex]?.side)
  }
}

/** The same triangles, each once, in a form that does not depend on how they were grouped. */
export function merge(ranges: readonly Range[]): Range[] {
  const sorted = ranges.filter(({ start, end }) => start < end)
  sorted.sort((a, b) => (a.start % 3) - (b.start % 3) || a.start - b.start)
  const merged: { start: number; end: number }[] = []
  for (const { start, end } of sorted) {
    const last = merged.at(-1)
    if (last && last.start % 3 === start % 3 && start <= last.end) {
      last.end = Math.max(last.end, end)
    } else {
      merged.push({ start, end })
    }
  }
  return merged
}

export function hasTriangleAt({ start, end }: Range, corner: number): boolean {
  return corner >= start && corner < end && (corner - start) % 3 === 0
}

/** The first corner of a triangle, where those of the ranges are numbered in turn. */
export function cornerOf(ranges: readonly Range[], triangle: number): number | null {
  let rest = 3 * triangle
  for (const { start, end } of ranges) {
    if (rest >= 0 && rest < end - start) return start + rest
    rest -= end - start
  }
  return null
}
