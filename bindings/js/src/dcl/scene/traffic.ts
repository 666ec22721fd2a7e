// Remembers the rays and pointer events that pass between a scene and its host.
import type { Vector3 } from '../inputs.js'
import { Fields, type Message, MessageKind } from './messages.js'
import { ComponentId } from './protocol.js'

export interface CastRay {
  origin: Vector3
  direction: Vector3
  maxDistance: number
  /** Nearest first. */
  hits: Vector3[]
}

export interface SentEvent {
  entity: number
  event: number
  action: number
}

export class Traffic {
  readonly #requests = new Map<number, Buffer>()
  #results: { result: Buffer; request?: Buffer }[] = []
  #events: Message[] = []

  hear(sent: Message[], answered: Message[]): void {
    const only = (id: ComponentId, all: Message[]): Message[] =>
      all.filter(({ kind, component }) => component === id && kind !== MessageKind.DeleteComponent)
    for (const { entity, data } of only(ComponentId.Raycast, sent)) {
      this.#requests.set(entity & 0xffff, Buffer.from(data)) // Its version would pile up keys.
    }
    this.#events = only(ComponentId.PointerEventsResult, answered)
    const results = only(ComponentId.RaycastResult, answered)
    if (results.length === 0) return
    this.#results = results.map(({ entity, data }) => ({
      result: data,
      request: this.#requests.get(entity & 0xffff)
    }))
  }

  /** Those of the last tick that cast any. */
  get rays(): CastRay[] {
    return this.#results.map(({ result, request }) => {
      const fields = new Fields(result)
      return {
        origin: fields.vector(2),
        direction: fields.vector(3),
        maxDistance: request ? new Fields(request).number(4) : 0,
        hits: fields.messages(4).map((hit) => hit.vector(1))
      }
    })
  }

  /** Those of the last tick. */
  get events(): SentEvent[] {
    return this.#events.map(({ entity, data }) => {
      const fields = new Fields(data)
      return { entity, event: fields.number(4), action: fields.number(1) }
    })
  }
}
