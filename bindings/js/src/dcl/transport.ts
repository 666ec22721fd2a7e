// Joins an engine of @dcl/ecs to a host.
import { Host, type HostOptions } from './host.js'

/** The shape of @dcl/ecs's Transport, so that the package is tied to no version of it. */
export interface Transport {
  type?: string
  filter(message: object): boolean
  send(message: Uint8Array | Uint8Array[]): Promise<void>
  onmessage?(message: Uint8Array): void
}

export interface Engine {
  addTransport(transport: Transport): void
}

// Higher ids are the scene's own components, which the SDK does not show to a renderer either.
const LAST_RENDERER_COMPONENT = 2048

/**
 * Starts a host on a scene's folder and makes it the engine's renderer. Each `engine.update` is
 * then one tick, whose results the next update sees. Close the host when you are done.
 */
export async function connect(
  engine: Engine,
  folder: string,
  options: HostOptions = {}
): Promise<Host> {
  const host = await Host.start(folder, options)
  const transport: Transport = {
    type: 'renderer',
    filter: ({ componentId = 0 }: { componentId?: number }) =>
      componentId <= LAST_RENDERER_COMPONENT,
    async send(message) {
      const reply = await host.tick(Array.isArray(message) ? Buffer.concat(message) : message)
      transport.onmessage?.(reply)
    }
  }
  try {
    engine.addTransport(transport)
    transport.onmessage?.(host.initialState)
  } catch (error) {
    await host.close()
    throw error
  }
  return host
}
