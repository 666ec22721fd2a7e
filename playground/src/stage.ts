// The three.js side of the view: the renderer, the lights, and a camera that orbits.
import { Camera } from 'rayprobe'
import * as THREE from 'three'
import { OrbitControls } from 'three/addons/controls/OrbitControls.js'
import { atEnd } from './mode.js'
import { element } from './page.js'

export interface Viewpoint {
  eye: THREE.Vector3
  target: THREE.Vector3
}

/** Vertical, in a view at least as wide as WIDE. */
export const FOV_DEGREES = 36
const WIDE = 1.35

/** The camera looks at a point in this box, from above the floor. */
const TARGETS = new THREE.Box3(new THREE.Vector3(-8, 0, -8), new THREE.Vector3(8, 7, 8))
const LOWEST_EYE = 0.2
const KEY_ZOOM = 0.85

/** The unit vector to the sun, from its bearing about Y. */
export function toSun(degrees: number): THREE.Vector3 {
  return new THREE.Vector3().setFromSphericalCoords(1, 0.9, THREE.MathUtils.degToRad(degrees))
}

function makeSun(): THREE.DirectionalLight {
  const sun = new THREE.DirectionalLight('#fff0d4', 2.9)
  sun.position.copy(toSun(-35)).multiplyScalar(20)
  sun.castShadow = true
  sun.shadow.mapSize.set(2048, 2048)
  sun.shadow.normalBias = 0.03
  sun.shadow.bias = -0.0003
  sun.shadow.radius = 2
  Object.assign(sun.shadow.camera, { left: -12, right: 12, top: 12, bottom: -12, far: 40 })
  return sun
}

export class Stage {
  readonly view = element('view')
  readonly scene = new THREE.Scene()
  readonly camera = new THREE.PerspectiveCamera(FOV_DEGREES, 1, 0.1, 400)
  readonly orbit = new OrbitControls(this.camera, this.view)
  /** Of the view, in CSS pixels. */
  readonly size = { width: 1, height: 1 }
  /** Whether the picture is out of date. Whoever draws it clears this. */
  isStale = true
  readonly #renderer: THREE.WebGLRenderer
  /** Where a reset takes the view. */
  #home = this.viewpoint

  constructor() {
    const canvas = element<HTMLCanvasElement>('raster')
    this.#renderer = new THREE.WebGLRenderer({ canvas, antialias: true, alpha: true })
    this.#renderer.shadowMap.enabled = true
    this.#renderer.shadowMap.autoUpdate = false
    this.scene.add(makeSun(), new THREE.HemisphereLight('#d0dcff', '#c9a488', 1.45))

    Object.assign(this.orbit, { minDistance: 0.5, maxDistance: 80, zoomToCursor: true })
    // Looking straight up or down, a camera would have no right.
    Object.assign(this.orbit, { minPolarAngle: 0.02, maxPolarAngle: Math.PI - 0.02 })
    this.orbit.keyRotateSpeed = 8
    this.orbit.listenToKeyEvents(this.view)
    this.orbit.addEventListener('change', () => this.#confine())
    this.view.addEventListener('keydown', (event) => this.#press(event))
    element('reset-view').addEventListener('click', () => (this.viewpoint = this.#home))
    canvas.addEventListener('webglcontextrestored', () => this.redrawShadows())
    new ResizeObserver(() => this.#measure()).observe(this.view)
    this.#measure()
  }

  get viewpoint(): Viewpoint {
    return { eye: this.camera.position.clone(), target: this.orbit.target.clone() }
  }

  set viewpoint({ eye, target }: Viewpoint) {
    this.camera.position.copy(eye)
    this.orbit.target.copy(target)
    this.orbit.update()
    this.isStale = true
  }

  /** The camera, as rayprobe has it. */
  get lens(): Camera {
    return Camera.lookAt({ viewport: this.size, ...this.viewpoint, fovDegrees: this.camera.fov })
  }

  /** Goes to a viewpoint, which a reset returns to. When `signal` aborts, all is as it was. */
  setHome(home: Viewpoint, signal?: AbortSignal): void {
    const [oldHome, oldViewpoint] = [this.#home, this.viewpoint]
    this.viewpoint = this.#home = home
    if (!signal) return
    atEnd(signal, () => {
      this.#home = oldHome
      this.viewpoint = oldViewpoint
    })
  }

  /** The size of a sharp picture of the view. */
  get pixels(): { width: number; height: number } {
    const ratio = Math.min(devicePixelRatio, 2)
    const { width, height } = this.size
    return { width: Math.ceil(width * ratio), height: Math.ceil(height * ratio) }
  }

  /** Call this when something that casts a shadow has changed. */
  redrawShadows(): void {
    this.#renderer.shadowMap.needsUpdate = true
    this.isStale = true
  }

  draw(scene = this.scene, camera = this.camera): void {
    const { width, height } = this.pixels
    const canvas = this.#renderer.domElement
    // Resizing clears the canvas, so it waits until there is a picture to put there.
    if (canvas.width !== width || canvas.height !== height) {
      this.#renderer.setSize(width, height, false)
    }
    this.#renderer.render(scene, camera)
    this.isStale = false
  }

  #press(event: KeyboardEvent): void {
    if (!this.orbit.enabled || event.ctrlKey || event.metaKey || event.altKey) return
    if (event.key === 'Home') this.viewpoint = this.#home
    else if (event.key === '+' || event.key === '=') this.orbit.dollyIn(KEY_ZOOM)
    else if (event.key === '-') this.orbit.dollyOut(KEY_ZOOM)
    else return
    event.preventDefault()
  }

  #confine(): void {
    const { position } = this.camera
    const { target } = this.orbit
    const arm = new THREE.Spherical().setFromVector3(position.sub(target))
    TARGETS.clampPoint(target, target)
    const lowest = THREE.MathUtils.clamp((LOWEST_EYE - target.y) / arm.radius, -1, 1)
    arm.phi = Math.min(arm.phi, Math.acos(lowest))
    position.setFromSpherical(arm).add(target)
    this.camera.lookAt(target)
    this.isStale = true
  }

  // A narrow view looks wider, so that the scene still fits across it.
  #measure(): void {
    const { degToRad, radToDeg } = THREE.MathUtils
    this.size.width = Math.max(this.view.clientWidth, 1)
    this.size.height = Math.max(this.view.clientHeight, 1)
    this.camera.aspect = this.size.width / this.size.height
    const slope = Math.tan(degToRad(FOV_DEGREES / 2)) * Math.max(1, WIDE / this.camera.aspect)
    this.camera.fov = 2 * radToDeg(Math.atan(slope))
    this.camera.updateProjectionMatrix()
    this.isStale = true
  }
}
