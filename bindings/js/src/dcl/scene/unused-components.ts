// The SDK's components that the host writes or main.crdt holds, and that a scene's code never uses.
// A build drops their definitions, so they are kept as bytes for the scene's own SDK to decode.
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { type Message, MessageKind } from './messages.js'

/** What every version of the SDK's definitions has. */
export interface Definition {
  componentId: number
  componentName: string
  has(entity: number): boolean
  get(entity: number): unknown
  iterator(): Iterable<[number, unknown]>
}

interface Decodable extends Definition {
  schema: { deserialize(reader: object): unknown }
}

const MOST_APPENDED = 100 // As the SDK keeps.

/** None if the scene has no SDK installed. */
function loadDefinitions(folder: string): Decodable[] {
  const require = createRequire(join(folder, 'scene.json'))
  try {
    return [...require('@dcl/ecs/dist-cjs').engine.componentsIter()]
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'MODULE_NOT_FOUND') return []
    throw error
  }
}

export class UnusedComponents {
  readonly #folder: string
  /** By component and entity. An array is a grow-only set. */
  readonly #values = new Map<number, Map<number, Buffer | Buffer[]>>()
  #definitions: Definition[] | undefined

  constructor(folder: string) {
    this.#folder = folder
  }

  get definitions(): Definition[] {
    this.#definitions ??= loadDefinitions(this.#folder)
      .filter(({ componentId }) => componentId > 1000 && componentId < 2048) // Protocol buffers.
      .map((definition) => this.#overBytes(definition))
    return this.#definitions
  }

  apply({ kind, entity, component, data }: Message): void {
    if (kind === MessageKind.DeleteEntity) {
      for (const values of this.#values.values()) values.delete(entity)
      return
    }
    const values = this.#valuesOf(component)
    if (kind === MessageKind.Put) values.set(entity, Buffer.from(data))
    else if (kind === MessageKind.DeleteComponent) values.delete(entity)
    else {
      const appended = [values.get(entity) ?? [], Buffer.from(data)].flat()
      values.set(entity, appended.slice(-MOST_APPENDED))
    }
  }

  #valuesOf(component: number): Map<number, Buffer | Buffer[]> {
    if (!this.#values.has(component)) this.#values.set(component, new Map())
    return this.#values.get(component) as Map<number, Buffer | Buffer[]>
  }

  #overBytes({ componentId, componentName, schema }: Decodable): Definition {
    const values = this.#valuesOf(componentId)
    const decode = (data: Buffer): unknown =>
      schema.deserialize({ buffer: () => data, remainingBytes: () => data.length })
    const get = (entity: number): unknown => {
      const value = values.get(entity) as Buffer | Buffer[]
      return Array.isArray(value) ? value.map(decode) : decode(value)
    }
    const has = (entity: number): boolean => values.has(entity)
    const iterator = (): [number, unknown][] => [...values.keys()].map((one) => [one, get(one)])
    return { componentId, componentName, has, get, iterator }
  }
}
