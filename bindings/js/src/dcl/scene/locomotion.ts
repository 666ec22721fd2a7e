// How fast the player goes and how high it jumps, by its keys and by what the scene allows.
import type { Vector3 } from '../inputs.js'
import type { Components } from './components.js'
import { actionOf, type ButtonName, Reserved } from './protocol.js'
import { vector } from './vectors.js'

/** Those of the Unity explorer, in the names of AvatarLocomotionSettings. */
const DEFAULTS = { walkSpeed: 1.5, jogSpeed: 8, runSpeed: 10, jumpHeight: 1, runJumpHeight: 1.5 }

type Bans = Partial<Record<`disable${'All' | 'Walk' | 'Jog' | 'Run' | 'Jump'}`, boolean>>
type Gait = 'Walk' | 'Jog' | 'Run'

const SPEEDS = { Walk: 'walkSpeed', Jog: 'jogSpeed', Run: 'runSpeed' } as const

export class Locomotion {
  /** The InputActions that are held. */
  readonly keys = new Set<number>()
  readonly #components: Components

  constructor(components: Components) {
    this.#components = components
  }

  /** Where the keys steer, with +Z ahead. */
  get steering(): Vector3 {
    const along = (plus: ButtonName, minus: ButtonName): number =>
      Number(this.#holds(plus)) - Number(this.#holds(minus))
    return vector(along('right', 'left'), 0, along('forward', 'backward'))
  }

  /** 0 if an InputModifier holds the player still. */
  get speed(): number {
    const gait = this.#gait
    return gait ? this.#setting(SPEEDS[gait]) : 0
  }

  get jumpHeight(): number {
    const { disableAll, disableJump } = this.#bans
    if (disableAll || disableJump) return 0
    return this.#setting(this.#gait === 'Run' ? 'runJumpHeight' : 'jumpHeight')
  }

  get #gait(): Gait | undefined {
    const bans = this.#bans
    const wanted = this.#holds('modifier') ? 'Run' : this.#holds('walk') ? 'Walk' : 'Jog'
    const choices: Gait[] = bans.disableAll ? [] : [wanted, 'Jog', 'Walk', 'Run']
    return choices.find((gait) => !bans[`disable${gait}`])
  }

  get #bans(): Bans {
    type Modifier = { mode?: { standard?: Bans } }
    return this.#components.own<Modifier>(Reserved.Player, 'InputModifier')?.mode?.standard ?? {}
  }

  #setting(name: keyof typeof DEFAULTS): number {
    type Settings = Partial<typeof DEFAULTS>
    const set = this.#components.own<Settings>(Reserved.Player, 'AvatarLocomotionSettings')?.[name]
    return Number.isFinite(set) ? Math.max(set as number, 0) : DEFAULTS[name]
  }

  #holds(name: ButtonName): boolean {
    return this.keys.has(actionOf(name))
  }
}
