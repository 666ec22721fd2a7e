// The loop that runs a compiled scene against a host.
import { setImmediate as nextTurn } from 'node:timers/promises'
import { DEFAULT_DT, Host } from '../host.js'
import { HostError } from '../program.js'
import { Clock } from './clock.js'
import { evaluateScene } from './context.js'
import { EngineApi } from './engine-api.js'
import type { SceneFolder } from './folder.js'
import { placePlayer } from './player.js'
import type { Report } from './report.js'
import { createRequire } from './system.js'

export interface RunOptions {
  ticks?: number
  program?: string
  allowLoggedErrors?: boolean
}

export const MAX_TICKS = 3600
export const TICKS_WITHOUT_TESTS = 300
const TICK_MILLISECONDS = 1000 * DEFAULT_DT

function isOver(tick: number, report: Report, { ticks }: RunOptions): boolean {
  if (ticks !== undefined) return tick >= ticks
  if (!report.hasPlan) return tick >= TICKS_WITHOUT_TESTS
  return !report.isWaiting || tick >= MAX_TICKS
}

/** Waits for a call into the scene. Time passes if it waits for something other than the host. */
async function settle(name: string, call: unknown, api: EngineApi, clock: Clock): Promise<void> {
  let isSettled = false
  const outcome = Promise.resolve(call).finally(() => (isSettled = true))
  outcome.catch(() => undefined) // It is thrown below, once the host has answered.
  for (let waited = 0; waited < MAX_TICKS; waited++) {
    await nextTurn()
    await api.idle()
    await nextTurn()
    if (isSettled) return void (await outcome)
    clock.advance(TICK_MILLISECONDS)
  }
  throw new Error(`${name} never finished`)
}

/** Runs a scene, telling `report` how it goes. Returns how many ticks it finished. */
export async function runScene(
  folder: SceneFolder,
  report: Report,
  options: RunOptions
): Promise<number> {
  const host = await Host.start(folder.path, { program: options.program })
  const clock = new Clock((error) => report.threw(error))
  const api = new EngineApi(host, folder, report)
  const require = createRequire({ host, folder, report, engineApi: api.module })
  let tick = 0
  try {
    placePlayer(host, folder.spawn.position, folder.spawn.target)
    const { allowLoggedErrors } = options
    const scene = evaluateScene(folder, { clock, report, require, allowLoggedErrors })
    if (!scene.onStart && !scene.onUpdate) {
      throw new Error('it exports neither onStart nor onUpdate: is it an SDK 7 scene?')
    }
    await settle('onStart', scene.onStart?.(), api, clock)
    for (; !isOver(tick, report, options); tick++) {
      const seconds = tick === 0 ? 0 : DEFAULT_DT
      clock.advance(1000 * seconds)
      await settle('onUpdate', scene.onUpdate?.(seconds), api, clock)
    }
  } catch (error) {
    if (!(error instanceof HostError)) report.threw(error)
  }
  await host.close()
  return tick
}
