// Rewind: a lagging player shoots at a runner, and the shot is cast both in the past and now.
import { type Hit, Rig } from 'rayprobe'
import { modelFromThree } from 'rayprobe/three'
import * as THREE from 'three'
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js'
import { watchAim } from '../aim.js'
import { atEnd, type Session, type Update } from '../mode.js'
import { download, element, formatLength, NONE, show, watchSlider } from '../page.js'
import { makeArena } from './arena.js'
import { Puppet } from './puppet.js'
import { RUNNER, Server } from './server.js'

const MANNEQUIN = new URL('../../../examples/mannequin.glb', import.meta.url).href
/** In seconds. After a longer frame, the game falls behind the clock. */
const LONGEST_FRAME = 0.25

const SOLID = new THREE.MeshPhongMaterial({ color: '#ffb02e', emissive: '#4a2a00' })
// With no lag it lies exactly on the solid one, and is not to show.
const GHOST = new THREE.MeshPhongMaterial({
  color: '#5ff0ff', emissive: '#1a7f8c', transparent: true, opacity: 0.6, depthFunc: THREE.LessDepth
})
const mark = new THREE.Mesh(
  new THREE.SphereGeometry(0.055), new THREE.MeshBasicMaterial({ color: '#ff2d55' })
)

/** Tells the page what each shot hit, and keeps count. */
class Score {
  readonly #rig: Rig
  #shots = 0
  readonly #hits = { past: 0, present: 0 }

  constructor(rig: Rig) {
    this.#rig = rig
    show({ 'shot-past': 'No shot yet', 'shot-present': NONE })
    show({ 'score-past': NONE, 'score-present': NONE })
  }

  add(shot: { past: Hit | null; present: Hit | null }): void {
    this.#shots++
    for (const when of ['past', 'present'] as const) {
      const hit = shot[when]
      const joint = hit?.id === RUNNER ? this.#rig.jointNames[hit.joint] : undefined
      if (joint !== undefined) this.#hits[when]++
      show({
        [`shot-${when}`]: joint === undefined ? 'Miss' : `Hit: ${joint}`,
        [`score-${when}`]: `${this.#hits[when]} of ${this.#shots}`
      })
    }
  }
}

/** Leaves a mark where a shot landed. On the runner, it rides the joint that was hit. */
function placeMark(hit: Hit | null, runner: Puppet, ground: THREE.Object3D): void {
  mark.removeFromParent()
  if (!hit) return
  const holder = hit.id === RUNNER ? (runner.joints[hit.joint] as THREE.Object3D) : ground
  mark.position.copy(hit.position).applyMatrix4(holder.matrixWorld.clone().invert())
  holder.add(mark)
}

export async function startRewind(session: Session): Promise<Update> {
  const { stage, level, signal } = session
  const { scene: model, animations } = await download(new GLTFLoader().loadAsync(MANNEQUIN))
  signal.throwIfAborted()

  const arena = makeArena()
  const rig = new Rig(modelFromThree(model, animations))
  const server = new Server(arena.world, rig, Number(element<HTMLInputElement>('lag').max) / 1000)
  const { history } = server
  const [past, present] = [new Puppet(model, SOLID), new Puppet(model, GHOST)]
  level.group.visible = false
  stage.scene.add(arena.group.add(past.root, present.root))
  stage.setHome(arena.viewpoint, signal)
  atEnd(signal, () => {
    mark.removeFromParent()
    for (const owned of [past, present, history, rig, arena]) owned.dispose()
    level.group.visible = true
  })

  let [lag, speed] = [0, 0]
  watchSlider('lag', signal, (milliseconds) => (lag = milliseconds / 1000))
  watchSlider('speed', signal, (percent) => (speed = percent / 100))

  /** The times of the picture on the screen, which is what a player aims at. */
  const drawn = { past: 0, present: 0 }
  const pose = (puppet: Puppet, time: number): THREE.Vector3 => {
    const snapshot = history.snapshot(time)
    puppet.pose(snapshot)
    snapshot.dispose()
    return new THREE.Vector3().setFromMatrixPosition(puppet.root.matrixWorld)
  }
  const advanceTo = (now: number): void => {
    server.runUntil(now)
    Object.assign(drawn, { past: now - lag, present: now })
    const gap = pose(past, drawn.past).distanceTo(pose(present, drawn.present))
    show({ gap: `${formatLength(gap)} m` })
    stage.redrawShadows()
  }
  advanceTo(0)

  const score = new Score(rig)
  const fire = (at: THREE.Vector2): void => {
    const ray = stage.lens.ray(at)
    const shot = { past: history.cast(drawn.past, ray), present: history.cast(drawn.present, ray) }
    score.add(shot)
    placeMark(shot.past, past, arena.group)
    stage.isStale = true
  }
  watchAim(session, { fire })

  return (seconds) => {
    const now = drawn.present + speed * Math.min(seconds, LONGEST_FRAME)
    if (now !== drawn.present || now - lag !== drawn.past) advanceTo(now)
    if (stage.isStale) stage.draw()
  }
}
