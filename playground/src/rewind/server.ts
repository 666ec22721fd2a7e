// What a game's server does: it poses a runner on each tick, and records the world.
import { History, type Rig, type World } from 'rayprobe'
import * as THREE from 'three'

export const RUNNER = 1000
export const TRACK_RADIUS = 2.2

/** Times are in seconds. */
const TICK = 1 / 30
const METRES_A_SECOND = 3.6
const UP = new THREE.Vector3(0, 1, 0)

export class Server {
  readonly history: History
  readonly #world: World
  readonly #rig: Rig
  #tick: number

  /** Adds the runner to a world. The history always reaches `longestLag` into the past. */
  constructor(world: World, rig: Rig, longestLag: number) {
    this.#world = world
    this.#rig = rig
    const lagTicks = Math.ceil(longestLag / TICK) + 1
    this.history = new History(world, { maxTicks: lagTicks + 2 })
    this.#tick = -lagTicks - 1
    rig.add(world, { id: RUNNER })
  }

  /** Ticks until the history holds a time. */
  runUntil(time: number): void {
    while (this.#tick * TICK < time) {
      const now = ++this.#tick * TICK
      const angle = (now * METRES_A_SECOND) / TRACK_RADIUS
      const position = new THREE.Vector3().setFromCylindricalCoords(TRACK_RADIUS, angle, 0)
      const rotation = new THREE.Quaternion().setFromAxisAngle(UP, angle + Math.PI / 2)
      const run = { clip: 'Run', time: now, loops: true }
      this.#rig.animate(this.#world, RUNNER, run, { position, rotation })
      this.history.record(now)
    }
  }
}
