// Turns what goes wrong on a device, which WebGPU reports later and aside, into rejections.
import { RayprobeError } from '../errors.js'

const SCOPES = [
  ['validation', 'argument'], ['internal', 'unsupported'], ['out-of-memory', 'out-of-memory']
] as const

function lossOf(cause: string): RayprobeError {
  const cure = 'request another, and make a GpuCaster for it'
  return new RayprobeError('device-lost', `the GPU device was lost (${cause}); ${cure}`)
}

export class DeviceWatch {
  readonly #device: GPUDevice
  // A race with `device.lost` would instead keep every call's result for the device's life.
  readonly #pending = new Set<(error: RayprobeError) => void>()
  #ending: RayprobeError | undefined

  constructor(device: GPUDevice) {
    this.#device = device
    void device.lost.then(({ reason, message }) => {
      if (!this.#ending) this.end(lossOf(message.replace(/\.$/, '') || reason))
    })
  }

  /** Rejects the pending calls, and every later one. */
  end(error: RayprobeError): void {
    this.#ending = error
    for (const reject of this.#pending) reject(error)
  }

  /** Throws if it has ended. */
  check(): void {
    if (this.#ending) throw this.#ending
  }

  /** Runs `work` at once, and waits for the device to accept that and to end what it started. */
  async run(work: () => Promise<unknown>[]): Promise<void> {
    const device = this.#device
    let waits: Promise<unknown>[]
    let errors: Promise<RayprobeError | null>[]
    for (const [filter] of [...SCOPES].reverse()) device.pushErrorScope(filter)
    try {
      waits = work()
    } finally {
      errors = SCOPES.map(([, code]) => this.#popScope(code))
    }
    await new Promise<void>((resolve, reject) => {
      this.#pending.add(reject)
      void Promise.all([Promise.all(errors), Promise.allSettled(waits)]).then(([found, ends]) => {
        this.#pending.delete(reject)
        // A want of memory leaves invalid objects, so it explains the errors of the other scopes.
        const error = found.filter(Boolean).at(-1)
        // With no error to its name, a wait fails only with its device.
        const failure = ends.find((end) => end.status === 'rejected')
        if (error) reject(error)
        else if (failure) reject(lossOf(String(failure.reason?.message).replace(/\.$/, '')))
        else resolve()
      })
    })
  }

  async #popScope(code: RayprobeError['code']): Promise<RayprobeError | null> {
    // Some browsers reject this once the device is lost, which is reported by itself.
    const error = await this.#device.popErrorScope().catch(() => null)
    return error && new RayprobeError(code, `the GPU device refused the cast: ${error.message}`)
  }
}
