// `~system/EngineApi`, which carries a scene's batches to the host and the replies back.
import { setImmediate as nextTurn } from 'node:timers/promises'
import type { Host } from '../host.js'
import type { Components } from './components.js'
import type { SceneFolder } from './folder.js'
import { guestComponents } from './guest.js'
import { type Message, messagesOf } from './messages.js'
import type { Player } from './player.js'
import type { Report } from './report.js'
import { Traffic } from './traffic.js'

// Components that an explorer acts on in ways that a scene can see, and the host does not.
const UNANSWERED = new Map([
  [1043, 'VideoPlayer is not implemented: no video events will come'],
  [1213, 'AssetLoad is not implemented: no loading states will come'],
  [1215, 'forces on the player are not implemented: the player will not move'],
  [1216, 'forces on the player are not implemented: the player will not move']
])

export interface Parts {
  folder: SceneFolder
  report: Report
  components: Components
  player: Player
  host: Host
}

export class EngineApi {
  readonly traffic = new Traffic()
  readonly #host: Host
  readonly #folder: SceneFolder
  readonly #report: Report
  readonly #components: Components
  readonly #player: Player
  #lastTick: Promise<unknown> = Promise.resolve()

  constructor({ host, folder, report, components, player }: Parts) {
    this.#host = host
    this.#folder = folder
    this.#report = report
    this.#components = components
    this.#player = player
    const saved = messagesOf(host.initialState)
    this.#hear(saved, saved)
  }

  /** Waits for the batches in flight. Rejects if the host failed, which the SDK would only log. */
  async idle(): Promise<void> {
    await this.#lastTick
  }

  get module(): object {
    return {
      crdtGetState: async () => ({
        hasEntities: this.#folder.hasEntities,
        data: [this.#host.initialState, guestComponents()]
      }),
      crdtSendToRenderer: async ({ data }: { data: Uint8Array }) => {
        const tick = this.#tick(new Uint8Array(data))
        this.#lastTick = tick
        // If the host is gone, `idle` ends the run. The scene is not to blame.
        return { data: await tick.then((reply) => [reply]).catch(() => []) }
      },
      // Replies come with crdtSendToRenderer, and events only from other people.
      crdtGetMessageFromRenderer: async () => ({ data: [] }),
      sendBatch: async ({ actions = [] }: { actions?: unknown[] } = {}) => {
        if (actions.length > 0) this.#report.note("SDK 6's actions are not implemented")
        return { events: [] }
      },
      subscribe: async ({ eventId }: { eventId: string }) => {
        this.#report.note(`'${eventId}' events are not implemented: none will come`)
        return {}
      },
      unsubscribe: async () => ({}),
      isServer: async () => ({ isServer: false })
    }
  }

  async #tick(batch: Uint8Array): Promise<Uint8Array> {
    // Code that this update woke runs first, so that a camera which it moves is in this tick.
    await nextTurn()
    this.#player.tell(this.#host)
    const reply = await this.#host.tick(batch)
    this.#hear(messagesOf(batch), messagesOf(reply))
    return reply
  }

  #hear(sent: Message[], answered: Message[]): void {
    this.traffic.hear(sent, answered)
    this.#components.hear(sent, answered)
    for (const { component } of sent) {
      const note = UNANSWERED.get(component)
      if (note) this.#report.note(note)
    }
  }
}
