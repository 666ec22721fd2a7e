// Builds examples/decentraland in place, for rayprobe-dcl to run.
import { bundle, EXAMPLE } from './bundle.js'

await bundle(EXAMPLE)
