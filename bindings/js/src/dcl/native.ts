// A running `rayprobe dcl serve`, over its standard input and output.
import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process'
import { statSync } from 'node:fs'
import { resolve } from 'node:path'
import { createInterface } from 'node:readline'
import { encodeFrame, FrameReader, Kind } from './frames.js'
import { HostError, type Program, type ProgramOptions } from './program.js'

interface Waiter {
  resolve: (batch: Uint8Array) => void
  reject: (error: HostError) => void
}

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile()
  } catch {
    return false
  }
}

export class NativeProgram implements Program {
  failure: HostError | undefined
  readonly #child: ChildProcessWithoutNullStreams
  readonly #waiters: Waiter[] = []
  readonly #ended: Promise<void>
  #lastWarning = ''
  #isClosing = false

  /**
   * @param name A file, or else a command on the PATH.
   * @param source What gave that name, for a message.
   */
  constructor(name: string, source: string, folder: string, { dt, onWarning }: ProgramOptions) {
    const program = isFile(name) ? resolve(name) : name
    const child = spawn(program, ['dcl', 'serve', folder, '--wait', '--dt', String(dt)])
    this.#child = child

    const reader = new FrameReader()
    child.stdout.on('data', (chunk: Uint8Array) => {
      for (const { kind, payload } of reader.push(chunk)) {
        if (kind === Kind.Batch) this.#waiters.shift()?.resolve(payload)
      }
    })
    createInterface({ input: child.stderr }).on('line', (line) => {
      this.#lastWarning = line
      onWarning(line)
    })
    // A broken pipe means that the program has ended, and 'close' can say why.
    child.stdin.on('error', () => undefined)
    child.on('error', ({ message }) => {
      this.#fail(`${source} names '${name}', which is not a program: ${message}`)
    })
    this.#ended = new Promise((ended) => {
      child.on('close', (status, signal) => {
        if (status !== 0 || !this.#isClosing || this.#waiters.length > 0) {
          const how = signal ? `was killed by ${signal}` : `ended with status ${status}`
          this.#fail(`${program} ${how}${this.#lastWarning && `: ${this.#lastWarning}`}`)
        }
        ended()
      })
    })
  }

  send(kind: Kind, payload: Uint8Array): void {
    this.#child.stdin.write(encodeFrame(kind, payload))
  }

  tick(batch: Uint8Array): Promise<Uint8Array> {
    this.send(Kind.Batch, batch)
    return new Promise((resolve, reject) => this.#waiters.push({ resolve, reject }))
  }

  close(): Promise<void> {
    this.#isClosing = true
    this.#child.stdin.end()
    return this.#ended
  }

  #fail(message: string): void {
    this.failure ??= new HostError(message)
    for (const waiter of this.#waiters.splice(0)) waiter.reject(this.failure)
  }
}
