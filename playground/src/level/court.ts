// Our own scene: a walled court of exact solids, around one mesh.
import { Shape } from 'rayprobe'
import * as THREE from 'three'
import { formatCount } from '../page.js'
import { Level } from './level.js'
import { PALETTE } from './palette.js'
import { makeTableOfProps } from './props.js'
import { adder, box, type Thing } from './thing.js'

const LAYERS = [
  { name: 'Architecture', color: PALETTE.sand.color },
  { name: 'Sculptures', color: PALETTE.gold.color },
  { name: 'Plants', color: PALETTE.leaf.color },
  { name: 'Props', color: PALETTE.coral.color }
]
const [ARCHITECTURE, SCULPTURES, PLANTS, PROPS] = [0, 1, 2, 3]

const cylinder = (radius: number, height: number): Shape => Shape.cylinder({ radius, height })

function addFloorAndWalls(things: Thing[]): void {
  const add = adder(things, ARCHITECTURE)
  add('Foundation', box(17.4, 0.7, 17.4), PALETTE.slate, [0, -0.45, 0])
  for (let row = 0; row < 8; row++) {
    for (let column = 0; column < 8; column++) {
      const look = (row + column) % 2 ? PALETTE.clay : PALETTE.sand
      const center = [2 * column - 7, -0.05, 2 * row - 7]
      add(`Tile ${'ABCDEFGH'[column]}${row + 1}`, box(2, 0.1, 2), look, center)
    }
  }
  add('North wall', box(16.8, 4, 0.4), PALETTE.terracotta, [0, 1.9, -8.2])
  add('West wall', box(0.4, 1.3, 16), PALETTE.terracotta, [-8.2, 0.55, 0])
  add('East wall', box(0.4, 0.8, 16), PALETTE.chalk, [8.2, 0.3, 0])
  add('South wall', box(16.8, 0.8, 0.4), PALETTE.chalk, [0, 0.3, 8.2])
}

function addColonnade(things: Thing[]): void {
  const add = adder(things, ARCHITECTURE)
  add('Terrace', box(16, 0.24, 2.6), PALETTE.chalk, [0, 0.12, -6.7])
  add('Lintel', box(15.4, 0.36, 0.9), PALETTE.chalk, [0, 3.72, -6.1])
  for (let i = 0; i < 6; i++) {
    const x = 2.8 * i - 7
    const shaft = Shape.cylinder({ radiusTop: 0.25, radiusBottom: 0.31, height: 2.9 })
    add(`Column ${i + 1}`, shaft, PALETTE.chalk, [x, 1.89, -6.1])
    add(`Base ${i + 1}`, box(0.8, 0.2, 0.8), PALETTE.teal, [x, 0.34, -6.1])
    add(`Capital ${i + 1}`, box(0.74, 0.2, 0.74), PALETTE.teal, [x, 3.44, -6.1])
  }
  for (let i = 0; i < 11; i++) {
    add(`Rafter ${i + 1}`, box(0.22, 0.2, 3.1), PALETTE.bark, [1.4 * i - 7, 4, -6.85])
  }
}

function addSculptures(things: Thing[]): void {
  const addBase = adder(things, ARCHITECTURE)
  const add = adder(things, SCULPTURES)
  addBase('Dais', cylinder(2.4, 0.24), PALETTE.chalk, [0, 0.12, -1])
  addBase('Pedestal', cylinder(1.3, 0.6), PALETTE.teal, [0, 0.54, -1])
  const knot = new THREE.TorusKnotGeometry(1.05, 0.33, 160, 20).rotateZ(-Math.PI / 2)
  add('Golden knot', knot, PALETTE.gold, [0, 2.5, -1], 0.3)

  addBase('Plinth', box(1.7, 0.6, 1.7), PALETTE.slate, [-4.8, 0.3, 2])
  add('Mirror ball', Shape.sphere({ radius: 1.2 }), PALETTE.chrome, [-4.8, 1.8, 2])

  const girdle = [0, 1, 2, 3, 4, 5, 6].flatMap((i) => {
    const [x, z] = [Math.cos((2 * Math.PI * i) / 7), Math.sin((2 * Math.PI * i) / 7)]
    return [0.85 * x, 0.3, 0.85 * z, 0.5 * x, 0.75, 0.5 * z]
  })
  addBase('Gem stand', box(1.1, 0.9, 1.1), PALETTE.slate, [4, 0.45, 4.2])
  add('Amethyst', Shape.hull({ points: [...girdle, 0, -0.9, 0] }), PALETTE.gem, [4, 1.75, 4.2])
  const capsule = Shape.capsule({ radius: 0.55, height: 1.4 })
  add('Blue capsule', capsule, PALETTE.blue, [-4.2, 1.25, -2.2])
}

function addPlants(things: Thing[]): void {
  const add = adder(things, PLANTS)
  for (const [z, height] of [[-3.6, 3.6], [-0.8, 3], [6.6, 3.2]] as const) {
    const pot = Shape.cylinder({ radiusTop: 0.55, radiusBottom: 0.4, height: 0.6 })
    add('Pot', pot, PALETTE.terracotta, [-6.9, 0.3, z])
    add('Cypress trunk', cylinder(0.1, 0.3), PALETTE.bark, [-6.9, 0.75, z])
    add('Cypress', Shape.cone({ radius: 0.75, height }), PALETTE.pine, [-6.9, 0.9 + height / 2, z])
  }
  for (const [x, z] of [[6.9, 6.8], [6.9, 3.2], [-4.6, 6.8]] as const) {
    add('Planter', box(1, 0.5, 1), PALETTE.terracotta, [x, 0.25, z])
    add('Box hedge', Shape.sphere({ radius: 0.62 }), PALETTE.leaf, [x, 0.95, z])
  }
}

function addStack(things: Thing[]): void {
  const add = adder(things, PROPS, true)
  const looks = [PALETTE.coral, PALETTE.amber, PALETTE.teal]
  let count = 0
  for (let row = 0; row < 4; row++) {
    for (let i = 0; i < 4 - row; i++) {
      const center = [4.2 + 0.68 * (i + row / 2), 0.3 + 0.6 * row, -1]
      add(`Block ${++count}`, box(0.6, 0.6, 0.6), looks[(i + 2 * row) % 3] ?? {}, center)
    }
  }
}

export function makeCourt(): Level {
  const things = makeTableOfProps(ARCHITECTURE, PROPS)
  for (const add of [addFloorAndWalls, addColonnade, addSculptures, addPlants, addStack]) {
    add(things)
  }
  return new Level({
    name: 'The sculpture court',
    summary: formatCount(things.length, 'collider'),
    layers: LAYERS,
    things,
    viewpoint: { eye: new THREE.Vector3(9, 15, 26), target: new THREE.Vector3(-0.3, 0, 1) },
    focus: new THREE.Vector3(0.9, 3.9, -0.6),
    units: { origin: new THREE.Vector3(), scale: 1, suffix: ' m' }
  })
}
