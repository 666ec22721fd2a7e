// Plays a compiled scene from a test, as a person would.
import { mkdir, writeFile } from 'node:fs/promises'
import { dirname } from 'node:path'
import { fileURLToPath } from 'node:url'
import { PNG } from 'pngjs'
import { options } from '../../wasm/values.js'
import type { Avatar, Camera, Canvas, Realm, Vector3 } from '../inputs.js'
import { HostError } from '../program.js'
import { track } from './aim.js'
import { standing } from './anchors.js'
import { GROUND } from './body.js'
import type { ComponentName } from './components.js'
import { SceneFolder } from './folder.js'
import { hears, listenersOf } from './listeners.js'
import { judge, type Outcome } from './outcome.js'
import { drawScene, type PictureOptions } from './picture.js'
import { actionOf, type Button, PointerEvent } from './protocol.js'
import { Report } from './report.js'
import { Session } from './session.js'
import { pointOf } from './vectors.js'
import { type Walk, walk } from './walk.js'

/** An entity's number, or its Name. */
export type EntityName = number | string
/** An entity, or a point in the scene's coordinates. */
export type Target = EntityName | Vector3

/** A definition from the SDK, such as `Transform`, which gives its value a type. */
export interface SdkComponent<T> {
  readonly componentId: number
  get(entity: never): T
}

export interface RunnerOptions {
  /** A native rayprobe program to use as the host. */
  program?: string
  /** What RealmInfo and `getRealm` say. The default is a preview with no address. */
  realm?: Realm
  /** Does not take `console.error(error)` to mean that the scene threw. */
  allowLoggedErrors?: boolean
  /** Gets each line that the scene logs, and each notice. By default they are printed. */
  onLog?: (line: string) => void
}

export interface PlayerState {
  /** Of the feet. */
  position: Vector3
  isGrounded: boolean
  /** The entity that it stands on, or null on the land itself and in the air. */
  standingOn: number | null
}

/** The scene's code threw. The message has the stack, in the scene's sources. */
export class SceneError extends Error {
  override name = 'SceneError'
}

const OPTIONS = ['program', 'realm', 'allowLoggedErrors', 'onLog'] as const

function checkTicks(ticks: number): void {
  if (Number.isInteger(ticks) && ticks >= 0) return
  throw new RangeError(`the ticks must be a whole number from 0, not ${ticks}`)
}

/**
 * A running scene, with one player in it. Time passes only within the calls that return a promise,
 * and each of those ends once the scene has acted on what was done.
 */
export class SceneRunner {
  /** Every line so far, as `onLog` gets them. */
  readonly log: readonly string[]
  readonly #session: Session
  #state: 'idle' | 'busy' | 'closed' = 'idle'

  /** Loads the folder that has scene.json, and runs its first tick, which calls `main()`. */
  static async load(folder: string | URL, given: RunnerOptions = {}): Promise<SceneRunner> {
    const { onLog, ...rest } = options(given, OPTIONS)
    const scene = new SceneFolder(typeof folder === 'string' ? folder : fileURLToPath(folder))
    const log: string[] = []
    const keep = (print: (line: string) => void) => (line: string) => {
      log.push(line)
      print(line)
    }
    const output = { log: keep(onLog ?? console.log), error: keep(onLog ?? console.error) }
    const report = new Report(scene, output)
    const session = await Session.open(scene, report, { ...rest, runsTests: false })
    const runner = new SceneRunner(session, log)
    try {
      await runner.#guard(() => session.start())
      await runner.#step()
      session.player.body.settle(session.inspector)
    } catch (error) {
      await runner.close()
      throw error
    }
    return runner
  }

  private constructor(session: Session, log: string[]) {
    this.#session = session
    this.log = log
  }

  /** How many ticks have run. */
  get tick(): number {
    return this.#session.tick
  }

  get player(): PlayerState {
    const { player, inspector } = this.#open
    const { feet, ground } = player.body
    const standingOn = ground && ground.id !== GROUND ? inspector.ownerOf(ground).entity : null
    return { position: feet, isGrounded: ground !== null, standingOn }
  }

  /** A copy of a component as the scene has it, or null. A grow-only set comes as an array. */
  get<T>(entity: EntityName, component: SdkComponent<ReadonlySet<T>>): T[] | null
  get<T = Record<string, unknown>>(
    entity: EntityName,
    component: SdkComponent<T> | ComponentName
  ): T | null
  get(entity: EntityName, component: ComponentName): unknown {
    return this.#session.components.get(this.entity(entity), component)
  }

  /** The entities that have all these components, in order of number. */
  entitiesWith(...components: [ComponentName, ...ComponentName[]]): number[] {
    return this.#session.components.entitiesWith(components)
  }

  /** The number of the one entity with that Name. */
  entity(name: EntityName): number {
    if (typeof name === 'string') return this.#session.components.named(name)
    if (Number.isInteger(name) && name >= 0 && name < 2 ** 32) return name
    throw new TypeError(`an entity must be a number or a Name, not ${name}`)
  }

  /** Runs ticks of 1/30 s. */
  async step(ticks = 1): Promise<void> {
    checkTicks(ticks)
    await this.#act(() => this.#step(ticks))
  }

  /** Runs ticks until `check` gives something true, and returns that. Rejects if it never does. */
  async until<T>(check: () => T | Promise<T>, ticks = 300): Promise<NonNullable<T>> {
    checkTicks(ticks)
    for (let waited = 0; ; waited++) {
      const value = await check()
      if (value) return value
      if (waited === ticks) throw new Error(`after ${ticks} ticks, still not: ${check}`)
      await this.step()
    }
  }

  /** Puts the player's feet there, with the camera at its eyes. */
  async teleport(position: Vector3): Promise<void> {
    await this.#act(() => {
      this.#session.player.teleport(pointOf(position, 'the position'))
      return this.#step(2)
    })
  }

  /**
   * Walks in a straight line, up steps and along walls, and finds no way round them.
   * @param within How far short it may stop. It follows an entity until it touches it.
   */
  async walkTo(target: Target, given: { within?: number } = {}): Promise<Walk> {
    const { within = 0 } = options(given, ['within'])
    if (!(within >= 0)) throw new RangeError(`within must be 0 or more, not ${within}`)
    return this.#act(async () => {
      const ended = await walk(this.#session, this.#resolve(target), within, () => this.#step())
      if (!ended.arrived) this.#session.report.warn(`the walk ended early: ${ended.message}`)
      return ended
    })
  }

  /** Turns the player and the camera to a point, or to a part of an entity that is in view. */
  async aimAt(target: Target): Promise<void> {
    await this.#act(() => {
      this.#aim(target)
      return this.#step(2)
    })
  }

  /** Aims, and says whether the target now shows that it can be used. */
  async hover(target: Target): Promise<Outcome> {
    return this.#act(async () => {
      const entity = this.#aim(target)
      await this.#step(2)
      const outcome = judge(this.#session, entity)
      this.#session.player.focus = undefined
      await this.#step()
      return this.#tell('hover', outcome)
    })
  }

  /** Aims if there is a target, and presses a button and lets it go. */
  async click(target?: Target, button: Button = 'pointer'): Promise<Outcome> {
    const [session, action] = [this.#session, actionOf(button)]
    return this.#act(async () => {
      const entity = target === undefined ? undefined : this.#aim(target, action)
      if (entity !== undefined) await this.#step() // It shows how the entity moves.
      await this.#use(action, true)
      const down = judge(session, entity, { action, event: PointerEvent.Down })
      const meant = down.entity === null ? [] : listenersOf(session.components, down.entity)
      const heard = meant.filter((one) => hears(one, action))
      const isForRelease = heard.length > 0 && heard.every(({ event }) => event === PointerEvent.Up)
      await this.#use(action, false)
      const up = judge(session, entity, { action, event: PointerEvent.Up })
      session.player.focus = undefined
      await this.#step()
      const outcome = !down.landed && (up.landed || isForRelease) ? up : down
      return target === undefined ? outcome : this.#tell('click', outcome)
    })
  }

  /** Presses a key and lets it go, with the pointer where it is. */
  async tap(button: Button): Promise<Outcome> {
    return this.click(undefined, button)
  }

  /** Holds a button down. The keys for moving and jumping also move the player. */
  async press(button: Button): Promise<void> {
    await this.#act(() => this.#use(actionOf(button), true).then(() => this.#step()))
  }

  async release(button: Button): Promise<void> {
    await this.#act(() => this.#use(actionOf(button), false).then(() => this.#step()))
  }

  /** With a position, the camera stays there until a teleport or a position of null. */
  async setCamera(camera: Omit<Camera, 'position'> & { position?: Vector3 | null }): Promise<void> {
    options(camera, ['position', 'rotation', 'mode', 'pointerLocked', 'windowIdle'])
    await this.#act(() => {
      const { host, player } = this.#session
      host.setCamera({ ...camera, position: camera.position ?? undefined }) // It checks them.
      player.setCamera(camera)
      return this.#step(2)
    })
  }

  async setCanvas(canvas: Canvas): Promise<void> {
    await this.#act(() => {
      this.#session.host.setCanvas(canvas)
      return this.#step(2)
    })
  }

  /** Replaces the other people's avatars, which stand where they are put. */
  async setAvatars(avatars: readonly Avatar[]): Promise<void> {
    await this.#act(() => {
      this.#session.host.setAvatars(avatars.map(standing))
      return this.#step(2)
    })
  }

  /** Saves a PNG of the colliders, with the pointer and the rays of the last tick that cast any. */
  async savePicture(path: string | URL, given: PictureOptions = {}): Promise<void> {
    const picture = drawScene(this.#open, options(given, ['from', 'to', 'width', 'height']))
    const file = typeof path === 'string' ? path : fileURLToPath(path)
    await mkdir(dirname(file), { recursive: true })
    await writeFile(file, PNG.sync.write(Object.assign(new PNG(), picture)))
  }

  /** Frees the host. The scene's components and log can still be read. */
  async close(): Promise<void> {
    if (this.#state === 'closed') return
    this.#state = 'closed'
    await this.#session.close()
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.close()
  }

  get #open(): Session {
    if (this.#state === 'closed') throw new Error('the scene is closed')
    return this.#session
  }

  async #act<T>(action: () => Promise<T>): Promise<T> {
    if (this.#state === 'closed') throw new Error('the scene is closed')
    if (this.#state === 'busy') throw new Error('the last action has not finished: await it first')
    this.#state = 'busy'
    try {
      return await action()
    } finally {
      this.#session.player.focus = undefined
      if (this.#state === 'busy') this.#state = 'idle'
    }
  }

  async #step(ticks = 1): Promise<void> {
    for (let i = 0; i < ticks; i++) await this.#guard(() => this.#session.step())
  }

  /** Runs some of the scene's code, and rejects with the first thing that it threw or logged. */
  async #guard(run: () => Promise<void>): Promise<void> {
    const { report } = this.#open
    await run().catch((error: unknown) => {
      if (error instanceof HostError) throw error
      report.threw(error)
    })
    const [first] = report.thrown.splice(0)
    if (first !== undefined) throw new SceneError(`the scene threw: ${first}`)
  }

  #resolve(target: Target): number | Vector3 {
    return typeof target === 'object' ? pointOf(target, 'a point') : this.entity(target)
  }

  /** Keeps aiming until the action ends. Returns the target, if it is an entity. */
  #aim(target: Target, action?: number): number | undefined {
    const session = this.#session
    const at = this.#resolve(target)
    if (typeof at !== 'number') return void (session.player.focus = () => at)
    const listeners = listenersOf(session.components, at).filter((one) => hears(one, action))
    session.player.focus = track(session, at, listeners)
    return at
  }

  /** Runs the tick in which a button goes down or up. */
  async #use(action: number, isDown: boolean): Promise<void> {
    this.#session.player.setKey(action, isDown)
    await this.#step()
  }

  #tell(what: string, outcome: Outcome): Outcome {
    if (!outcome.landed) this.#session.report.warn(`the ${what} did nothing: ${outcome.message}`)
    return outcome
  }
}
