// Races the package on one thread: rays against three-mesh-bvh, sweeps against Jolt and Rapier,
// walks against Rapier, and frames of a three.js scene against Raycaster and three-mesh-bvh.
//
//   npm run bench -- [MESH.obj]      with no file, a knot of 100,000 triangles, and a yard
import { readFileSync } from 'node:fs'
import { resolve } from 'node:path'
import { TorusKnotGeometry } from 'three'
import { raceFrames } from './frames.js'
import { raceRays } from './rays.js'
import { raceSweeps } from './sweeps.js'
import { raceWalks } from './walks.js'
import { makeYard, parseObj } from './workload.js'

const path = process.argv[2] && resolve(process.env.INIT_CWD ?? '.', process.argv[2])
const geometry = path
  ? parseObj(readFileSync(path, 'utf8'))
  : new TorusKnotGeometry(1, 0.4, 1000, 50)
const level = path ? geometry : makeYard()

console.log(`${geometry.index.count / 3} triangles, Node ${process.version}`)
console.table(raceRays(geometry))
console.table(await raceSweeps(level))
console.table(await raceWalks(level))
console.table(raceFrames())
