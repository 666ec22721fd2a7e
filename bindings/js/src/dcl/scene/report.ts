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

export class Report {
  readonly #mapStack: (text: string) => string
  readonly #notes = new Set<string>()
  readonly #unfinished: string[] = []
  #hasPlan = false
  #lastLog = ''
  #passed = 0
  #failed = 0
  #thrown = 0

  constructor(folder: SceneFolder) {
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
    if (!WAITING.test(text)) console.log(this.#mapStack(text))
  }

  /** Says, the first time only, where this run differs from an explorer. */
  note(message: string): void {
    if (this.#notes.has(message)) return
    this.#notes.add(message)
    console.error(`rayprobe-dcl: ${message}`)
  }

  threw(error: unknown): void {
    this.#thrown++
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
    console.log(ok ? `PASS ${name}` : `FAIL ${name}${error ? `: ${error}` : ''}`)
  }

  /** Prints the summary, and returns whether all went well. */
  finish(ticks: number): boolean {
    const unfinished = this.#unfinished.length
    for (const name of this.#unfinished) console.log(`UNFINISHED ${name}`)
    const tests =
      this.#passed + this.#failed + unfinished === 0
        ? 'No tests ran'
        : `${this.#passed} passed, ${this.#failed} failed, ${unfinished} unfinished`
    const thrown = this.#thrown > 0 ? '; the scene threw' : ''
    console.log(`${tests} in ${ticks} tick${ticks === 1 ? '' : 's'}${thrown}.`)
    return this.#failed + unfinished + this.#thrown === 0
  }
}
