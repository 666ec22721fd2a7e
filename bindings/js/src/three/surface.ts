// Some triangles of a geometry as a Shape, at rest or in one mesh's pose.
import { Sphere, Vector3 } from 'three'
import type { Pose, Shape } from '../index.js'
import type { Faces, VertexReader } from './faces.js'
import type { Attribute } from './stamp.js'

/** Never changes. It has no shape if it has no triangles, or if making one failed. */
export class Surface {
  readonly faces: Faces | undefined
  readonly shape: Shape | undefined
  /** The attribute that it was made from. */
  readonly position: Attribute | undefined
  readonly error: unknown
  /** How many leases hold it. */
  users = 0
  /** Takes it out of its cache. */
  forget: (() => void) | undefined
  #sphere: Sphere | undefined

  constructor(make: () => { faces: Faces; shape: Shape } | undefined) {
    try {
      const made = make()
      this.faces = made?.faces
      this.shape = made?.shape
      this.position = made?.faces.geometry.attributes.position
    } catch (error) {
      this.error = error
    }
  }

  /** One that holds its shape. */
  get sphere(): Sphere {
    if (this.#sphere || !this.shape) return this.#sphere ?? new Sphere()
    const { min, max } = this.shape.info.bounds
    const centre = new Vector3().addVectors(min, max).divideScalar(2)
    return (this.#sphere = new Sphere(centre, centre.distanceTo(max)))
  }

  /** The same triangles, with their vertices elsewhere. */
  refitted(read: VertexReader): Surface {
    return this.#derive((faces, shape) => shape.refit(faces.describe(read)))
  }

  /** The same skin, in another pose. */
  posed(pose: Pose): Surface {
    return this.#derive((_, shape) => shape.withPose(pose))
  }

  #derive(make: (faces: Faces, shape: Shape) => Shape): Surface {
    const { faces, shape } = this
    return faces && shape ? new Surface(() => ({ faces, shape: make(faces, shape) })) : this
  }
}
