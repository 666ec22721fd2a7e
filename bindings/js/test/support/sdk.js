// The real @dcl/ecs, its wire codec, and hosts that last for one test.
import { createRequire } from 'node:module'
import { connect } from 'rayprobe/dcl'
import { temporaryFolder } from './folder.js'

// Node cannot load its ES modules, which import folders.
const require = createRequire(import.meta.url)
export const ecs = require('@dcl/ecs/dist-cjs')
export const components = require('@dcl/ecs/dist-cjs/components')
const { ReadWriteByteBuffer } = require('@dcl/ecs/dist-cjs/serialization/ByteBuffer')
const crdt = require('@dcl/ecs/dist-cjs/serialization/crdt')
const { readMessage } = require('@dcl/ecs/dist-cjs/serialization/crdt/message')

// An engine drops messages for components that it has not been told of.
const BOUND = [
  ...['Transform', 'MeshCollider', 'Raycast', 'RaycastResult', 'AvatarAttach'],
  ...['CameraMode', 'PointerLock', 'UiCanvasInformation']
]

export const v = (x, y, z) => ({ x, y, z })

/** An engine on a host of its own. After `step`, it has the results of what it has written. */
export async function connected(t, folder = temporaryFolder(t), engine = ecs.Engine()) {
  const host = await connect(engine, folder)
  t.after(() => host.close())
  const bound = Object.fromEntries(BOUND.map((name) => [name, components[name](engine)]))
  async function step() {
    await engine.update(1 / 30)
    await engine.update(1 / 30)
  }
  return { engine, host, step, bound }
}

export function encode(component, value) {
  const buffer = new ReadWriteByteBuffer()
  component.schema.serialize(value, buffer)
  return buffer.toCopiedBinary()
}

export const decode = (component, data) =>
  component.schema.deserialize(new ReadWriteByteBuffer(new Uint8Array(data)))

/** A message with no data deletes its component. */
export function writeBatch(messages) {
  const buffer = new ReadWriteByteBuffer()
  for (const { entityId, componentId, timestamp, data } of messages) {
    if (data) crdt.PutComponentOperation.write(entityId, timestamp, componentId, data, buffer)
    else crdt.DeleteComponent.write(entityId, componentId, timestamp, buffer)
  }
  return buffer.toCopiedBinary()
}

export function readBatch(batch) {
  const buffer = new ReadWriteByteBuffer(batch)
  const messages = []
  while (buffer.remainingBytes() > 0) {
    const message = readMessage(buffer)
    if (!message) throw new Error('the SDK cannot read a message from the host')
    messages.push(message)
  }
  return messages
}
