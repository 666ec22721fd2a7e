// Prints what a scene says and how its tests go, and reaches the verdict.
import { format } from 'node:util'
import type { SceneFolder } from './folder.js'
import { stackMapper } from './stack.js'

export interface TestResult {
  name: string
  ok: boolean
  error?: string
}

// The SDK's test runner logs one of these for every tick that a test waits.
const WAITING = /^⏱️ yield( promise| function)?$/u

const NO_TESTS =
  'the scene planned no tests. A production build drops them, and so does leaving their file ' +
  'out of what src/index.ts imports.'
const HOW_TO_REQUIRE = 'To fail on this, pass --require-tests.'

/** Where lines go. `console` is one. */
export interface Output {
  /** What the scene logs, and its tests' results. */
  log(line: string): void
  /** The runner's own notices, and the host's warnings. */
  error(line: string): void
}

export class Report {
  /** What the scene has thrown, with its stack in the scene's sources. */
  readonly thrown: string[] = []
  readonly #output: Output
  readonly #mapStack: (text: string) => string
  readonly #notes = new Set<string>()
  readonly #unfinished: string[] = []
  #hasPlan = false
  #lastLog = ''
  #passed = 0
  #failed = 0

  constructor(folder: SceneFolder, output: Output) {
    this.#output = output
    this.#mapStack = stackMapper(folder.mainPath, folder.code)
  }

  get hasPlan(): boolean {
    return this.#hasPlan
  }

  get isWaiting(): boolean {
    return this.#unfinished.length > 0
  }

  /** Whether the SDK has just announced a failed test, whose error it logs next. */
  get isFailingTest(): boolean {
    return this.#lastLog.startsWith('🔴 Test failed ')
  }

  log(...values: unknown[]): void {
    const text = format(...values)
    this.#lastLog = text
    if (!WAITING.test(text)) this.#output.log(this.#mapStack(text))
  }

  /** Says, the first time only, where this run differs from an explorer. */
  note(message: string): void {
    if (this.#notes.has(message)) return
    this.#notes.add(message)
    this.warn(message)
  }

  warn(message: string): void {
    this.relay(`rayprobe-dcl: ${message}`)
  }

  /** For a line that says whose it is. */
  relay(line: string): void {
    this.#output.error(line)
  }

  threw(error: unknown): void {
    this.thrown.push(this.#mapStack(format('%s', (error as Error)?.stack ?? error)))
    this.log('The scene threw:', error)
  }

  plan(names: string[]): void {
    this.#hasPlan ||= names.length > 0
    this.#unfinished.push(...names)
  }

  result({ name, ok, error }: TestResult): void {
    const index = this.#unfinished.indexOf(name)
    if (index >= 0) this.#unfinished.splice(index, 1)
    if (ok) this.#passed++
    else this.#failed++
    this.#output.log(ok ? `PASS ${name}` : `FAIL ${name}${error ? `: ${error}` : ''}`)
  }

  /** Prints the summary, and returns whether all went well. */
  finish(ticks: number, requiresTests: boolean): boolean {
    const unfinished = this.#unfinished.length
    for (const name of this.#unfinished) this.#output.log(`UNFINISHED ${name}`)
    const hasTests = this.#passed + this.#failed + unfinished > 0
    const tests = hasTests
      ? `${this.#passed} passed, ${this.#failed} failed, ${unfinished} unfinished`
      : 'No tests ran'
    const thrown = this.thrown.length > 0 ? '; the scene threw' : ''
    this.#output.log(`${tests} in ${ticks} tick${ticks === 1 ? '' : 's'}${thrown}.`)
    if (!hasTests && !thrown) this.warn(requiresTests ? NO_TESTS : `${NO_TESTS} ${HOW_TO_REQUIRE}`)
    return this.#failed + unfinished + this.thrown.length === 0 && (hasTests || !requiresTests)
  }
}
