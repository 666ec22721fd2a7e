// Checked values from a glTF file's JSON. glTF-Transform takes what it is given on trust.
import { isObject, type JsonObject } from '../folder/json.js'

const LISTS = {
  accessor: 'accessors', animation: 'animations', buffer: 'buffers', bufferView: 'bufferViews',
  mesh: 'meshes', node: 'nodes', scene: 'scenes'
}

type Kind = keyof typeof LISTS

/** An object of the file. Anything else in its place reads as an empty one. */
export class Fields {
  readonly json: JsonObject
  readonly isObject: boolean
  /** Of the item of the file's lists that it is, or is part of. */
  readonly index: number
  readonly #root: Fields
  readonly #kind: Kind | undefined

  constructor(value: unknown, root?: Fields, kind?: Kind, index = 0) {
    this.isObject = isObject(value)
    this.json = isObject(value) ? value : {}
    this.index = index
    this.#root = root ?? this
    this.#kind = kind
  }

  /** Says where in the file a cause lies. */
  describe(cause: string): string {
    return this.#kind ? `${this.#kind} ${this.index}: ${cause}` : cause
  }

  fail(cause: string): never {
    throw new Error(this.describe(cause))
  }

  has(key: string): boolean {
    return this.json[key] !== undefined
  }

  /** Empty if it is absent, or something else. */
  string(key: string): string {
    const value = this.json[key]
    return typeof value === 'string' ? value : ''
  }

  /** Empty if it is absent, or something else. */
  list(key: string): readonly unknown[] {
    const value = this.json[key]
    return Array.isArray(value) ? value : []
  }

  /** Empty only if it is absent. */
  array(key: string): readonly unknown[] {
    if (this.has(key) && !Array.isArray(this.json[key])) this.fail(`"${key}" must be an array`)
    return this.list(key)
  }

  size(key: string, fallback?: number): number {
    const value = this.has(key) ? this.json[key] : fallback
    if (value === undefined) this.fail(`"${key}" is missing`)
    if (Number.isInteger(value) && (value as number) >= 0) return value as number
    return this.fail(`"${key}" must be a whole number, 0 or more`)
  }

  /** As many numbers as `fallback` has, each in a float's range. */
  numbers(key: string, fallback: readonly number[]): readonly number[] {
    if (!this.has(key)) return fallback
    const values = this.list(key)
    const fits = (value: unknown): value is number =>
      typeof value === 'number' && Number.isFinite(Math.fround(value))
    if (values.length === fallback.length && values.every(fits)) return values
    return this.fail(`"${key}" must be ${fallback.length} numbers that fit in floats`)
  }

  /** A value within this object. */
  wrap(value: unknown): Fields {
    return new Fields(value, this.#root, this.#kind, this.index)
  }

  child(key: string): Fields {
    return this.wrap(this.json[key])
  }

  extension(name: string): Fields | undefined {
    const extensions = this.child('extensions')
    return extensions.has(name) ? extensions.child(name) : undefined
  }

  /** One of the file's lists. */
  all(kind: Kind): Fields[] {
    return this.#root.list(LISTS[kind]).map((item, i) => new Fields(item, this.#root, kind, i))
  }

  /** The item of such a list that a field names, or that `index`, a part of that field, does. */
  follow(key: string, kind: Kind, index = this.json[key]): Fields {
    const items = this.#root.list(LISTS[kind])
    if (index === undefined) this.fail(`"${key}" is missing`)
    if (typeof index !== 'number' || items[index] === undefined) {
      this.fail(`"${key}" names no ${kind} of the ${items.length} that there are`)
    }
    const item = new Fields(items[index], this.#root, kind, index)
    return item.isObject ? item : item.fail('it must be an object')
  }
}
