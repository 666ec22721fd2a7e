// Describes height fields, and regions of them, to the module.
import { RayprobeError } from './errors.js'
import { putFloats } from './wasm/arrays.js'
import { reserve, reserveZeroed } from './wasm/call.js'
import type { Address } from './wasm/exports.js'
import * as C from './wasm/layout.js'
import { heap, setDouble, setUint } from './wasm/memory.js'
import { array, float, options, refuse, uint } from './wasm/values.js'

/** Row r, column c is at (c × spacing[0], height, r × spacing[1]). */
export interface HeightfieldDesc {
  /**
   * Row after row, with NaN for a hole, which removes the triangles that touch it. A Uint16Array is
   * kept as 16-bit samples, each of which means `heightOffset + sample × heightStep`.
   */
  heights: ArrayLike<number>
  /** Samples in a row, along X. There must be from 2 to 8193, and likewise of rows. */
  columns: number
  /** Between columns and between rows. Default [1, 1]. */
  spacing?: ArrayLike<number>
  /** Added to c and r. Tiles placed by this share their edges exactly. Default [0, 0]. */
  first?: ArrayLike<number>
  /** Only for a Uint16Array. Default 1. */
  heightStep?: number
  /** Only for a Uint16Array. Default 0. */
  heightOffset?: number
  /** One for each sample: other than 0 for a hole. */
  holes?: ArrayLike<number>
}

/** A rectangle of samples, counted from the field's own first. */
export interface HeightfieldRegion {
  column: number
  row: number
  columns: number
  rows: number
}

const FIELDS = [
  'heights', 'columns', 'spacing', 'first', 'heightStep', 'heightOffset', 'holes'
] as const

function putBytes(bytes: Uint8Array): Address {
  const at = reserve(1, bytes.length)
  heap().bytes.set(bytes, at)
  return at
}

function pair(value: ArrayLike<number>, name: string): number[] {
  if (array(value, name).length !== 2) refuse(name, 'two numbers', value)
  return Array.from(value, (part) => float(part, name))
}

function setGrid(at: Address, desc: HeightfieldDesc): void {
  const { heights, columns, spacing = [1, 1], first = [0, 0], heightStep, heightOffset } = desc
  const rows = array(heights, 'heights').length / uint(columns, 'columns')
  if (columns < 2) refuse('columns', 'at least 2', columns)
  if (rows < 2 || rows % 1 !== 0) refuse('heights', `two or more rows of ${columns}`, heights)
  setUint(at + C.heightfield_grid.columns, columns)
  setUint(at + C.heightfield_grid.rows, rows)
  pair(spacing, 'spacing').forEach((step, i) => {
    if (step <= 0) refuse('spacing', 'above 0', step)
    setDouble(at + C.heightfield_grid.spacing + 8 * i, step)
  })
  pair(first, 'first').forEach((index, i) => {
    if ((index | 0) !== index) refuse('first', 'two whole numbers', index)
    setUint(at + C.heightfield_grid.first_column + 4 * i, index)
  })
  if (!(heights instanceof Uint16Array)) {
    if (heightStep === undefined && heightOffset === undefined) return
    throw new RayprobeError('argument', 'heightStep and heightOffset are only for a Uint16Array')
  }
  if (heightStep === 0) refuse('heightStep', 'other than 0', heightStep)
  setUint(at + C.heightfield_grid.sample_type, 1)
  setDouble(at + C.heightfield_grid.height_step, float(heightStep ?? 1, 'heightStep'))
  setDouble(at + C.heightfield_grid.height_offset, float(heightOffset ?? 0, 'heightOffset'))
}

/** @internal */
export function putHeightfield(desc: HeightfieldDesc): Address {
  const { heights, holes } = options(desc, FIELDS)
  const at = reserveZeroed(C.heightfield_desc)
  setGrid(at + C.heightfield_desc.grid, desc)
  const samples =
    heights instanceof Uint16Array
      ? putBytes(new Uint8Array(heights.buffer, heights.byteOffset, heights.byteLength))
      : putFloats(heights, heights.length, 'heights')
  setUint(at + C.heightfield_desc.samples, samples)
  if (holes === undefined) return at
  if (array(holes, 'holes').length !== heights.length) refuse('holes', 'one a height', holes)
  setUint(at + C.heightfield_desc.holes, putBytes(Uint8Array.from(holes, (hole) => +!!hole)))
  return at
}

/** @internal */
export function putRegion(region: HeightfieldRegion): Address {
  const names = ['column', 'row', 'columns', 'rows'] as const
  const at = reserveZeroed(C.heightfield_region)
  options(region, names, 'the region')
  for (const name of names) setUint(at + C.heightfield_region[name], uint(region[name], name))
  return at
}
