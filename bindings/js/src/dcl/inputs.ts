// What an embedder tells the host, in scene coordinates, and its form in a frame.

export interface Vector3 {
  x: number
  y: number
  z: number
}

export interface Quaternion extends Vector3 {
  w: number
}

export interface Pose {
  position?: Vector3
  rotation?: Quaternion
}

/** Its position is at the feet. */
export interface Avatar extends Pose {
  /** As AvatarAttach names it. */
  id?: string
  /** Of its upright capsule, caps included; default 1.6. */
  height?: number
  /** Default 0.3. */
  radius?: number
  /** By AvatarAnchorPointType. Those left out are at the avatar's own pose. */
  anchors?: readonly (Pose | null | undefined)[]
}

/** It looks along its own +Z. */
export interface Camera extends Pose {
  /** A CameraType: 0 first person, 1 third person, 2 cinematic. */
  mode?: number
  pointerLocked?: boolean
  windowIdle?: boolean
}

export interface Insets {
  top?: number
  left?: number
  right?: number
  bottom?: number
}

export interface Canvas {
  width?: number
  height?: number
  devicePixelRatio?: number
  interactableArea?: Insets
  screenInsetArea?: Insets
}

export interface Pointer {
  origin?: Vector3
  /** Any length; zero if it points at nothing. */
  direction?: Vector3
}

/** What RealmInfo says. Each string may have 4,095 bytes. */
export interface Realm {
  baseUrl?: string
  realmName?: string
  commsAdapter?: string
  /** An empty one is left out of RealmInfo. */
  room?: string
  networkId?: number
  isPreview?: boolean
  isConnectedSceneRoom?: boolean
}

function vectorJson(v?: Vector3): number[] | undefined {
  return v && [v.x, v.y, v.z]
}

function poseJson({ position, rotation: q }: Pose): object {
  return { position: vectorJson(position), rotation: q && [q.x, q.y, q.z, q.w] }
}

export function avatarJson(avatar: Avatar): object {
  const { id, height, radius } = avatar
  const anchors = avatar.anchors?.map((anchor) => (anchor ? poseJson(anchor) : null))
  return { id, ...poseJson(avatar), height, radius, anchors }
}

export function cameraJson(camera: Camera): object {
  return {
    ...poseJson(camera),
    mode: camera.mode,
    pointer_locked: camera.pointerLocked,
    window_idle: camera.windowIdle
  }
}

export function canvasJson(canvas: Canvas): object {
  return {
    width: canvas.width,
    height: canvas.height,
    device_pixel_ratio: canvas.devicePixelRatio,
    interactable_area: canvas.interactableArea,
    screen_inset_area: canvas.screenInsetArea
  }
}

export function pointerJson(pointer: Pointer): object {
  return { origin: vectorJson(pointer.origin), direction: vectorJson(pointer.direction) }
}

export function realmJson(realm: Realm): object {
  return {
    base_url: realm.baseUrl,
    realm_name: realm.realmName,
    comms_adapter: realm.commsAdapter,
    room: realm.room,
    network_id: realm.networkId,
    is_preview: realm.isPreview,
    is_connected_scene_room: realm.isConnectedSceneRoom
  }
}

/** Throws on NaN and infinity, which JSON would turn into null without a word. */
export function encodeJson(value: object): Uint8Array {
  const text = JSON.stringify(value, (_key, field: unknown) => {
    if (typeof field === 'number' && !Number.isFinite(field)) {
      throw new RangeError(`the host takes only finite numbers, not ${field}`)
    }
    return field
  })
  return Buffer.from(text)
}
