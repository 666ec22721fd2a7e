// A compiled scene, its host and its player, which go on together one tick at a time.
import { setImmediate as nextTurn } from 'node:timers/promises'
import { DEFAULT_DT, Host } from '../host.js'
import type { Realm } from '../inputs.js'
import type { Inspector } from '../inspector.js'
import { Clock } from './clock.js'
import { Components } from './components.js'
import { evaluateScene, type SceneExports } from './context.js'
import { EngineApi, type Parts } from './engine-api.js'
import type { SceneFolder } from './folder.js'
import { PREVIEW } from './guest.js'
import { Player } from './player.js'
import type { Report } from './report.js'
import { createRequire } from './system.js'
import type { Traffic } from './traffic.js'

export interface SessionOptions {
  program?: string
  realm?: Realm
  allowLoggedErrors?: boolean
  /** Whether the tests that the scene plans get to start. */
  runsTests: boolean
}

export const MAX_TICKS = 3600

export class Session implements Parts {
  readonly folder: SceneFolder
  readonly report: Report
  readonly components: Components
  readonly player: Player
  readonly host: Host
  /** How many have finished. */
  tick = 0
  readonly #options: SessionOptions & { realm: Realm }
  readonly #clock = new Clock((error) => this.report.threw(error))
  readonly #api: EngineApi
  #scene: SceneExports = {}

  /** Starts the host, with the player at the spawn point. None of the scene's code runs yet. */
  static async open(folder: SceneFolder, report: Report, given: SessionOptions): Promise<Session> {
    const realm = { ...PREVIEW, ...given.realm }
    const components = new Components(folder.path)
    const player = new Player(folder.spawn.position, components)
    player.teleport(folder.spawn.position, folder.spawn.target)
    const host = await Host.start(folder.path, {
      program: given.program,
      onWarning: (line) => report.relay(line),
      player: player.avatar,
      camera: player.camera,
      realm,
      isInspected: true
    })
    return new Session({ folder, report, components, player, host }, { ...given, realm })
  }

  private constructor(parts: Parts, options: SessionOptions & { realm: Realm }) {
    const { folder, report, components, player, host } = parts
    this.folder = folder
    this.report = report
    this.components = components
    this.player = player
    this.host = host
    this.#options = options
    this.#api = new EngineApi(parts)
  }

  get inspector(): Inspector {
    return this.host.inspector
  }

  get traffic(): Traffic {
    return this.#api.traffic
  }

  /** Runs the bundle's top level and its `onStart`. */
  async start(): Promise<void> {
    const { folder, report, components, player } = this
    const { realm, runsTests, allowLoggedErrors } = this.#options
    const engineApi = this.#api.module
    const require = createRequire({ folder, report, player, realm, runsTests, engineApi })
    const surroundings = { clock: this.#clock, components, report, require, allowLoggedErrors }
    this.#scene = evaluateScene(folder, surroundings)
    if (!this.#scene.onStart && !this.#scene.onUpdate) {
      throw new Error('it exports neither onStart nor onUpdate: is it an SDK 7 scene?')
    }
    await this.#settle('onStart', this.#scene.onStart?.())
  }

  /** The player moves, the scene reads the last reply and updates, and the host answers. */
  async step(): Promise<void> {
    const seconds = this.tick === 0 ? 0 : DEFAULT_DT
    if (seconds > 0) this.player.advance(this.inspector, seconds)
    this.#clock.advance(1000 * seconds)
    await this.#settle('onUpdate', this.#scene.onUpdate?.(seconds))
    this.tick++
  }

  async close(): Promise<void> {
    this.player.body.dispose()
    await this.host.close()
  }

  /** Waits for a call into the scene. Time passes if it waits for other things than the host. */
  async #settle(name: string, call: unknown): Promise<void> {
    let isSettled = false
    const outcome = Promise.resolve(call).finally(() => (isSettled = true))
    outcome.catch(() => undefined) // It is thrown below, once the host has answered.
    for (let waited = 0; waited < MAX_TICKS; waited++) {
      await nextTurn()
      await this.#api.idle()
      await nextTurn()
      if (isSettled) return void (await outcome)
      this.#clock.advance(1000 * DEFAULT_DT)
    }
    throw new Error(`${name} never finished`)
  }
}
