// Evaluates a scene's bundle among the globals of an explorer. This is no security boundary.
import { types } from 'node:util'
import { compileFunction, createContext, runInContext } from 'node:vm'
import type { Clock } from './clock.js'
import type { Components } from './components.js'
import type { SceneFolder } from './folder.js'
import type { Report } from './report.js'

export interface SceneExports {
  onStart?: () => unknown
  onUpdate?: (seconds: number) => unknown
}

export interface Surroundings {
  clock: Clock
  components: Components
  report: Report
  require: (name: string) => object
  allowLoggedErrors?: boolean
}

type Callback = (...args: unknown[]) => void

function sceneConsole({ report, allowLoggedErrors }: Surroundings): object {
  const log: Callback = (...values) => report.log(...values)
  // The SDK catches what main() and executeTask throw, and this call is all that shows of it.
  const error: Callback = (...values) => {
    const isThrown = values.length === 1 && types.isNativeError(values[0])
    if (isThrown && !allowLoggedErrors && !report.isFailingTest) report.threw(values[0])
    else log(...values)
  }
  return { log, error, info: log, warn: log, debug: log, trace: log }
}

function timers(clock: Clock): object {
  const cancel = (id: number): void => clock.cancel(id)
  return {
    setTimeout: (run: Callback, delay: unknown, ...args: unknown[]) =>
      clock.schedule(() => run(...args), delay, false),
    setInterval: (run: Callback, delay: unknown, ...args: unknown[]) =>
      clock.schedule(() => run(...args), delay, true),
    setImmediate: (run: Callback, ...args: unknown[]) =>
      clock.schedule(() => run(...args), 0, false),
    clearTimeout: cancel,
    clearInterval: cancel,
    clearImmediate: cancel,
    queueMicrotask: (run: Callback) => void Promise.resolve().then(() => run()),
    performance: { now: () => clock.now }
  }
}

function noNetwork(report: Report): object {
  function refusal(name: string): Error {
    const message = `${name} is not available: the scene runs with no network`
    report.note(message)
    return new Error(message)
  }
  return {
    fetch: () => Promise.reject(refusal('fetch')),
    WebSocket: function WebSocket() {
      throw refusal('WebSocket')
    }
  }
}

function dateOnClock(original: DateConstructor, clock: Clock): DateConstructor {
  const start = Date.now()
  const now = (): number => start + Math.round(clock.now)
  original.now = now
  return new Proxy(original, {
    construct: (target, args, derived) =>
      Reflect.construct(target, args.length > 0 ? args : [now()], derived)
  })
}

/** Runs the bundle's top level, and returns what it exports. */
export function evaluateScene(folder: SceneFolder, surroundings: Surroundings): SceneExports {
  const { clock, report, require } = surroundings
  const module = { exports: {} }
  const context = createContext({
    console: sceneConsole(surroundings),
    ...timers(clock),
    ...noNetwork(report),
    module,
    exports: module.exports,
    require,
    // The SDK's decoders check with instanceof, so the scene must share these with the host.
    Uint8Array,
    ArrayBuffer,
    TextEncoder,
    TextDecoder
  })
  context.self = runInContext('globalThis', context)
  context.Date = dateOnClock(runInContext('Date', context), clock)
  surroundings.components.watch(context)
  compileFunction(folder.code, [], { filename: folder.mainPath, parsingContext: context })()
  return module.exports
}
