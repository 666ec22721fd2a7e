// Reads the base and parcels of scene.json.
import type { SceneFile } from './files.js'
import { decodeText, isObject, parseJson } from './json.js'
import { ReadError, warnerFor } from './messages.js'

type Parcel = [x: number, y: number]

export interface Land {
  base: Parcel
  parcels: Parcel[]
}

const PARCEL = /^[ \t-\r]*([+-]?\d+) *,[ \t-\r]*([+-]?\d+) *$/

function readParcel(value: unknown, what: string): Parcel {
  const match = typeof value === 'string' ? PARCEL.exec(value) : null
  const parcel: Parcel = [Number(match?.[1]), Number(match?.[2])]
  if (parcel.every((number) => number === (number | 0))) return parcel
  throw new Error(`${what} must be two whole numbers in a string, as in "4,-2"`)
}

function landOf(root: unknown): Land {
  if (!isObject(root)) throw new Error('it must hold a JSON object')
  const { scene = {} } = root
  if (!isObject(scene)) throw new Error('"scene" must be an object')
  const { base, parcels: listed = [] } = scene
  if (!Array.isArray(listed)) throw new Error('"scene.parcels" must be a list')
  const parcels = listed.map((parcel) => readParcel(parcel, 'each of "scene.parcels"'))
  if (base !== undefined) return { base: readParcel(base, '"scene.base"'), parcels }
  return { base: parcels[0] ?? [0, 0], parcels }
}

/** With no file, the scene is on parcel 0,0. */
export function readLand(file: SceneFile | undefined, warn: (message: string) => void): Land {
  if (!file) return landOf({})
  try {
    return landOf(parseJson(decodeText(file.bytes, warnerFor(file.path, warn))))
  } catch (error) {
    throw ReadError.about(file.path, error)
  }
}
