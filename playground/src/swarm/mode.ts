// Swarm: on each frame, one moveBatch of every collider and one castBatch of every ray, timed.
import type { HitBatch } from 'rayprobe'
import * as THREE from 'three'
import { atEnd, type Session, type Update } from '../mode.js'
import { formatCount, NONE, show, watchSlider } from '../page.js'
import { Beams } from './beams.js'
import { Flock } from './flock.js'
import { Picture } from './picture.js'

const VIEWPOINT = { eye: new THREE.Vector3(0, 15, 28), target: new THREE.Vector3(0, 0, 0) }
/** Browsers blur their clocks, so each figure is a mean over this many milliseconds. */
const WINDOW = 500

const picture = new Picture()

/** Sums over the frames since the figures were last shown. Times are in milliseconds. */
class Tally {
  readonly start = performance.now()
  frames = 0
  rays = 0
  hits = 0
  moving = 0
  casting = 0

  report(): void {
    const { frames, rays, hits, moving, casting } = this
    show({
      'ray-rate': casting > 0 ? `${(rays / casting / 1000).toFixed(2)} million` : NONE,
      'cast-time': `${(casting / frames).toFixed(2)} ms`,
      'move-time': `${(moving / frames).toFixed(2)} ms`,
      'hit-count': formatCount(hits / frames),
      'frame-rate': ((1000 * frames) / (performance.now() - this.start)).toFixed(1)
    })
  }
}

export function startSwarm({ stage, signal }: Session): Update {
  let time = 0
  let total = 0
  let tally = new Tally()
  let flock: Flock
  let beams: Beams
  let hits: HitBatch | undefined

  show({ 'ray-rate': 'Measuring…' })
  watchSlider('rays', signal, (count) => {
    beams = new Beams(count)
    tally = new Tally()
  })
  watchSlider('colliders', signal, (count) => {
    flock?.world.dispose()
    picture.setFlock((flock = new Flock(count, time)))
    tally = new Tally()
  })
  stage.setHome(VIEWPOINT, signal)
  atEnd(signal, () => {
    picture.setFlock(null)
    flock.world.dispose()
  })

  return (seconds) => {
    time += Math.min(seconds, 0.1)
    flock.animate(time)
    beams.animate(time)

    const start = performance.now()
    flock.move()
    const moved = performance.now()
    hits = flock.world.castBatch(beams, undefined, hits)
    tally.casting += performance.now() - moved
    tally.moving += moved - start
    tally.rays += hits.length
    tally.hits += hits.hitCount
    tally.frames++
    show({ 'ray-total': formatCount((total += hits.length)) })
    if (moved - tally.start > WINDOW) {
      tally.report()
      tally = new Tally()
    }

    picture.update(hits, Math.min(seconds, 0.1))
    stage.draw(picture.scene)
  }
}
