// The round track that the runner runs on.
import { Shape } from 'rayprobe'
import * as THREE from 'three'
import { Level } from '../level/level.js'
import { PALETTE } from '../level/palette.js'
import { adder, type Thing } from '../level/thing.js'
import { TRACK_RADIUS } from './server.js'

export function makeArena(): Level {
  const things: Thing[] = []
  const add = adder(things, 0)
  const disc = (margin: number, height: number): Shape =>
    Shape.cylinder({ radius: TRACK_RADIUS + margin, height })
  add('Foundation', disc(0.85, 0.3), PALETTE.chalk, [0, -0.17, 0])
  add('Track', disc(0.7, 0.1), PALETTE.slate, [0, -0.05, 0])
  add('Kerb', disc(-0.7, 0.04), PALETTE.chalk, [0, 0.02, 0])
  add('Lawn', disc(-0.8, 0.06), PALETTE.pine, [0, 0.03, 0])
  const target = new THREE.Vector3(0, 0.3, 0)
  return new Level({
    name: 'The track',
    summary: '',
    layers: [],
    things,
    viewpoint: { eye: new THREE.Vector3(0, 4.4, 8.6), target },
    focus: target,
    units: { origin: new THREE.Vector3(), scale: 1, suffix: ' m' }
  })
}
