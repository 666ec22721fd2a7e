// Reads a running scene's components, its own included, from the engine inside its bundle.
import { type Context, runInContext } from 'node:vm'
import { type Message, MessageKind } from './messages.js'
import { type Definition, UnusedComponents } from './unused-components.js'

/** A name such as 'Transform' or 'my::Door', an id, or a definition from the SDK. */
export type ComponentName = string | number | { readonly componentId: number }

const SDK_PREFIXES = ['core::', 'core-schema::']
const MOST_LISTED = 20

function findIn(definitions: Iterable<Definition>, name: ComponentName): Definition | undefined {
  const id = typeof name === 'object' ? name?.componentId : name
  const fullNames = SDK_PREFIXES.map((prefix) => prefix + id)
  let found: Definition | undefined
  for (const definition of definitions) {
    if (definition.componentId === id || definition.componentName === id) return definition
    if (fullNames.includes(definition.componentName)) found = definition
  }
  return found
}

function listSome(items: (string | number)[]): string {
  const more = items.length > MOST_LISTED ? ` and ${items.length - MOST_LISTED} more` : ''
  return items.slice(0, MOST_LISTED).join(', ') + more
}

function valueIn<T>(definition: Definition | undefined, entity: number): T | undefined {
  return definition?.has(entity) ? (definition.get(entity) as T) : undefined
}

export class Components {
  #definitions = new Map<number, Definition>()
  readonly #unused: UnusedComponents

  constructor(folder: string) {
    this.#unused = new UnusedComponents(folder)
  }

  /**
   * A bundle exports no engine, and sends the renderer none of its own components. But the engine
   * keeps its definitions in a Map by id, and shows that Map as it adds the first.
   */
  watch(context: Context): void {
    const prototype = runInContext('Map.prototype', context) as Map<unknown, unknown>
    const { set } = prototype
    const found = (map: Map<unknown, unknown>): void => {
      this.#definitions = map as Map<number, Definition>
      prototype.set = set
    }
    prototype.set = function (key, value) {
      const { componentId, componentName } = (value ?? {}) as Partial<Definition>
      if (componentId === key && typeof componentName === 'string') found(this)
      return set.call(this, key, value)
    }
  }

  hear(sent: Message[], answered: Message[]): void {
    for (const message of sent) {
      if (message.kind === MessageKind.DeleteEntity) this.#unused.apply(message)
    }
    for (const message of answered) {
      if (!this.#definitions.has(message.component)) this.#unused.apply(message)
    }
  }

  /** A value that is no copy, if the scene's code uses the component and the entity has it. */
  own<T>(entity: number, name: string): T | undefined {
    return valueIn(findIn(this.#definitions.values(), name), entity)
  }

  /** The same for any component. */
  peek<T>(entity: number, name: string): T | undefined {
    return valueIn(this.#find(name), entity)
  }

  /** Every entity that has it, with the scene's own values. */
  peekAll<T>(name: string): [number, T][] {
    return [...(this.#find(name)?.iterator() ?? [])] as [number, T][]
  }

  /** A copy, or null. A grow-only set, such as PointerEventsResult, comes as an array. */
  get(entity: number, name: ComponentName): unknown {
    const definition = this.#need(name)
    if (!definition.has(entity)) return null
    const value = structuredClone(definition.get(entity))
    return value instanceof Set ? [...value] : value
  }

  entitiesWith(names: ComponentName[]): number[] {
    const [first, ...others] = names.map((name) => this.#need(name))
    return Array.from(first?.iterator() ?? [], ([entity]) => entity)
      .filter((entity) => others.every((other) => other.has(entity)))
      .sort((a, b) => a - b)
  }

  /** The entity with that Name. Throws unless there is exactly one. */
  named(name: string): number {
    const all = this.peekAll<{ value: string }>('Name')
    const matches = all.filter(([, { value }]) => value === name).map(([entity]) => entity)
    if (matches.length === 1) return matches[0] as number
    if (matches.length > 1) throw new Error(`entities ${listSome(matches)} are named "${name}"`)
    const isAlike = (other: string): number =>
      Number(other.toLowerCase().includes(name.trim().toLowerCase()))
    const known = [...new Set(all.map(([, { value }]) => value))]
    const names = listSome(known.sort((a, b) => isAlike(b) - isAlike(a)).map((one) => `"${one}"`))
    const others = names ? `there are ${names}` : 'none has a Name'
    throw new Error(`no entity is named "${name}"; ${others}`)
  }

  /** For a message. */
  describe(entity: number | null, meshName?: string | null): string {
    if (entity === null) return 'another avatar'
    const name = this.peek<{ value: string }>(entity, 'Name')?.value
    const model = this.peek<{ src: string }>(entity, 'GltfContainer')?.src
    const details = [model, meshName && `mesh "${meshName}"`].filter(Boolean).join(', ')
    return `entity ${entity}${name ? ` "${name}"` : ''}${details && ` (${details})`}`
  }

  #find(name: ComponentName): Definition | undefined {
    return findIn(this.#definitions.values(), name) ?? findIn(this.#unused.definitions, name)
  }

  #need(name: ComponentName): Definition {
    const definition = this.#find(name)
    if (definition) return definition
    const asked = typeof name === 'object' ? name?.componentId : JSON.stringify(name)
    const names = Array.from(this.#definitions.values(), ({ componentName }) =>
      componentName.replace(/^core(-schema)?::/, '')
    )
    throw new Error(`there is no component ${asked}; the scene uses ${names.sort().join(', ')}`)
  }
}
