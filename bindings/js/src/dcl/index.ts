// `rayprobe/dcl`: rayprobe as the renderer of a Decentraland engine, in Node.
export { Host, type HostOptions } from './host.js'
export type { Avatar, Camera, Canvas, Insets, Pointer, Pose } from './inputs.js'
export type { Quaternion, Vector3 } from './inputs.js'
export { HostError } from './program.js'
export { connect, type Engine, type Transport } from './transport.js'
