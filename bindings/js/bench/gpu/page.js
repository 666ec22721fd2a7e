// The browser's side of the race of the shaders.
import { TorusKnotGeometry } from 'three'
import { parseObj } from '../workload.js'
import { raceCompute } from './compute.js'
import { raceGlsl } from './glsl.js'

globalThis.raceAll = async (obj) => {
  const geometry = obj ? parseObj(obj) : new TorusKnotGeometry(1, 0.4, 1000, 50)
  return [await raceGlsl(geometry), await raceCompute(geometry)]
}
