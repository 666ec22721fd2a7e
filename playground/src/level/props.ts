// A table of things to throw, within reach of where the player starts.
import { Shape } from 'rayprobe'
import { SPAWN } from './level.js'
import { PALETTE } from './palette.js'
import { adder, box, type Thing } from './thing.js'

export function makeTableOfProps(tableLayer: number, propLayer: number): Thing[] {
  const things: Thing[] = []
  const addFixed = adder(things, tableLayer)
  const addProp = adder(things, propLayer, true)
  const z = SPAWN.z - 2.3
  const top = 0.9
  addFixed('Table', box(2.8, 0.12, 1), PALETTE.chalk, [0, top - 0.06, z])
  for (const x of [-1.1, 1.1]) {
    addFixed('Table leg', box(0.16, top - 0.12, 0.8), PALETTE.slate, [x, top / 2 - 0.06, z])
  }
  const drum = Shape.cylinder({ radius: 0.19, height: 0.48 })
  addProp('Red crate', box(0.44, 0.44, 0.44), PALETTE.coral, [0, top + 0.22, z], 0.5)
  addProp('Blue ball', Shape.sphere({ radius: 0.22 }), PALETTE.blue, [-0.9, top + 0.22, z])
  addProp('Green drum', drum, PALETTE.teal, [0.9, top + 0.24, z])
  return things
}
