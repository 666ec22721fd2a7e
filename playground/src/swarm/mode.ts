// Swarm: on each frame, one moveBatch of every collider and one castBatch of every ray, timed.
import type { HitBatch } from 'rayprobe'
import * as THREE from 'three'
import { atEnd, type Session, type Update } from '../mode.js'
import { buttons, formatCount, NONE, show, watchSlider } from '../page.js'
import { Beams } from './beams.js'
import { Caster, type Processor } from './caster.js'
import { Flock } from './flock.js'
import { Picture } from './picture.js'

const VIEWPOINT = { eye: new THREE.Vector3(0, 15, 28), target: new THREE.Vector3(0, 0, 0) }
/** Browsers blur their clocks, so each figure is a mean over this many milliseconds. */
const WINDOW = 500

const picture = new Picture()
let preferred: Processor = 'WebGPU'

/** Sums over the frames since the figures were last shown. Times are in milliseconds. */
class Tally {
  readonly start = performance.now()
  frames = 0
  rays = 0
  hits = 0
  moving = 0
  casting = 0

  add(hits: HitBatch, moving: number, casting: number): void {
    this.frames++
    this.rays += hits.length
    this.hits += hits.hitCount
    this.moving += moving
    this.casting += casting
  }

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
  /** The seconds that have passed since the last step began. */
  let owed = 0
  let isStepping = false
  const caster = new Caster(() => {
    tally = new Tally()
    show({ 'ray-rate': 'Measuring…' })
  })

  async function step(seconds: number): Promise<void> {
    time += seconds
    flock.animate(time)
    beams.animate(time)

    const counting = tally
    const start = performance.now()
    flock.move()
    const moved = performance.now()
    const hits = await caster.cast(flock.world, beams)
    // Each change of the settings starts a new tally, and outdates these hits.
    if (!hits || counting !== tally || signal.aborted) return
    tally.add(hits, moved - start, performance.now() - moved)
    show({ 'ray-total': formatCount((total += hits.length)) })
    if (moved - tally.start > WINDOW) {
      tally.report()
      tally = new Tally()
    }

    picture.update(hits, seconds)
    stage.draw(picture.scene)
  }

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
  for (const button of buttons('#processors button')) {
    const processor = button.value as Processor
    button.addEventListener('click', () => void caster.use((preferred = processor)), { signal })
  }
  void caster.use(preferred)
  stage.setHome(VIEWPOINT, signal)
  atEnd(signal, () => {
    caster.close()
    picture.setFlock(null)
    flock.world.dispose()
  })

  // The swarm waits for its hits, so that it is drawn where the rays found it.
  return (seconds) => {
    owed += seconds
    if (isStepping || !caster.isReady) return
    isStepping = true
    void step(Math.min(owed, 0.1)).finally(() => (isStepping = false))
    owed = 0
  }
}
