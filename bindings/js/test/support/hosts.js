// The WebAssembly host beside the native one, and batches to send them.
import assert from 'node:assert/strict'
import { Host } from 'rayprobe/dcl'
import { PROGRAM } from '../../tools/cmake.js'
import { components, decode, ecs, encode, readBatch, writeBatch } from './sdk.js'

/** The `program` option that chooses each host. */
export const PROGRAMS = { WebAssembly: '', native: PROGRAM }
export const [NOT_FOUND, FINISHED_WITH_ERROR, FINISHED] = [2, 3, 4]

const engine = ecs.Engine()
const componentOf = (name) => components[name](engine)
let timestamp = 1000

/** Writes `{entity: {Component: value}}`, which wins over all earlier writes. Null deletes. */
export function batchOf(entities) {
  const messages = Object.entries(entities).flatMap(([entity, values]) =>
    Object.entries(values).map(([name, value]) => ({
      entityId: Number(entity),
      componentId: componentOf(name).componentId,
      timestamp: (timestamp += 1000),
      data: value && encode(componentOf(name), value)
    }))
  )
  return writeBatch(messages)
}

/** The values that a reply gives one component, by entity. */
export function valuesIn(reply, name) {
  const component = componentOf(name)
  const puts = readBatch(reply).filter((m) => m.componentId === component.componentId && m.data)
  return new Map(puts.map(({ entityId, data }) => [entityId, decode(component, data)]))
}

export function transform(position, more) {
  const [rotation, scale] = [{ x: 0, y: 0, z: 0, w: 1 }, { x: 1, y: 1, z: 1 }]
  return { position, rotation, scale, parent: 0, ...more }
}

export function assertSameBytes(own, native) {
  if (Buffer.compare(own, native) === 0) return
  const show = ({ data = [], ...header }) => [header, Buffer.from(data).toString('hex')]
  assert.deepEqual(readBatch(own).map(show), readBatch(native).map(show))
  assert.fail('the replies differ')
}

/** Both hosts on one folder. Each tick checks that their replies are the same bytes. */
export async function startBoth(t, folder, options = {}) {
  const warnings = [[], []]
  const hosts = await Promise.all(
    Object.values(PROGRAMS).map((program, i) =>
      Host.start(folder, { ...options, program, onWarning: (line) => warnings[i].push(line) })
    )
  )
  const close = () => Promise.all(hosts.map((host) => host.close()))
  t.after(close)
  assertSameBytes(...hosts.map((host) => host.initialState))
  return {
    initialState: hosts[0].initialState,
    call: (name, value) => hosts.forEach((host) => host[name](value)),
    async tick(batch) {
      const replies = await Promise.all(hosts.map((host) => host.tick(batch)))
      assertSameBytes(...replies)
      return replies[0]
    },
    /** Closes them, since a program's warnings come apart from its replies. */
    async warnings() {
      await close()
      return warnings
    }
  }
}

/** Continuous rays of every layer that cross a cube about `middle`, and report all their hits. */
export function raysThrough(random, count, reach, middle = { x: 0, y: 0, z: 0 }) {
  const near = (far) => {
    const { x, y, z } = random.vector(-far, far)
    return { x: x + middle.x, y: y + middle.y, z: z + middle.z }
  }
  const ray = () => ({
    Transform: transform(near(2 * reach)),
    Raycast: {
      direction: { $case: 'globalTarget', globalTarget: near(reach / 2) },
      maxDistance: 1000,
      queryType: 1,
      continuous: true,
      collisionMask: 0xffffffff
    }
  })
  return Object.fromEntries(Array.from({ length: count }, (_, i) => [20000 + i, ray()]))
}

export const hitsIn = (reply) =>
  [...valuesIn(reply, 'RaycastResult').values()].flatMap(({ hits }) => hits)
