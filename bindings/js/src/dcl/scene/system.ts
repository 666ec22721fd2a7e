// The `~system/*` modules, for a scene with one guest in it and no network.
import { createHash } from 'node:crypto'
import type { Pose, Realm, Vector3 } from '../inputs.js'
import type { SceneFolder } from './folder.js'
import { GUEST } from './guest.js'
import type { Player } from './player.js'
import type { Report, TestResult } from './report.js'
import { pointOf } from './vectors.js'

export interface Services {
  player: Player
  realm: Realm
  folder: SceneFolder
  report: Report
  engineApi: object
  runsTests: boolean
}

interface MoveRequest {
  newRelativePosition: Vector3
  cameraTarget?: Vector3
  avatarTarget?: Vector3
  duration?: number
}

const PREFIX = '~system/'
const PLATFORM = 'desktop'

function testing({ player, report, runsTests }: Services): object {
  return {
    async plan({ tests }: { tests: { name: string }[] }) {
      // The SDK starts its tests when this resolves.
      if (!runsTests) await new Promise(() => undefined)
      report.plan(tests.map((test) => test.name))
      return {}
    },
    async logTestResult(result: TestResult) {
      report.result(result)
      return {}
    },
    async setCameraTransform({ position, rotation }: Pose) {
      player.setCamera({ position: position && pointOf(position, 'position'), rotation })
      return {}
    }
  }
}

function restrictedActions({ player, report }: Services): object {
  return {
    async movePlayerTo({ newRelativePosition, cameraTarget, avatarTarget, duration }: MoveRequest) {
      if (duration) report.note("movePlayerTo's duration is not implemented: it moves at once")
      player.teleport(
        pointOf(newRelativePosition, 'newRelativePosition'),
        cameraTarget && pointOf(cameraTarget, 'cameraTarget'),
        avatarTarget && pointOf(avatarTarget, 'avatarTarget')
      )
      return { success: true }
    }
  }
}

function runtime({ folder, realm, report }: Services): object {
  return {
    getExplorerInformation: async () => ({
      agent: 'rayprobe',
      platform: PLATFORM,
      configurations: {}
    }),
    getRealm: async () => ({ realmInfo: { ...realm } }),
    async getSceneInformation() {
      report.note('the scene is not deployed: getSceneInformation gives only its metadata')
      return { urn: '', baseUrl: '', content: [], metadataJson: folder.manifestText }
    },
    async readFile({ fileName }: { fileName: string }) {
      const content = folder.read(fileName)
      return { content, hash: createHash('sha256').update(content).digest('hex') }
    }
  }
}

function communications({ report }: Services): object {
  const noteAlone = (): void => report.note('there are no other players: messages reach nobody')
  return {
    async send() {
      noteAlone()
      return {}
    },
    // The SDK polls with this in every tick, whether or not it has anything to say.
    async sendBinary({ data, peerData }: { data?: unknown[]; peerData?: unknown[] }) {
      if (data?.length || peerData?.length) noteAlone()
      return { data: [] }
    }
  }
}

function implemented(services: Services): Record<string, object> {
  const everyone = async (): Promise<object> => ({ players: [{ userId: GUEST.userId }] })
  return {
    CommunicationsController: communications(services),
    EngineApi: services.engineApi,
    EnvironmentApi: {
      isPreviewMode: async () => ({ isPreview: services.realm.isPreview }),
      getPlatform: async () => ({ platform: PLATFORM })
    },
    Players: {
      getPlayersInScene: everyone,
      getConnectedPlayers: everyone,
      getPlayerData: async ({ userId }: { userId: string }) =>
        userId.toLowerCase() === GUEST.userId ? { data: { ...GUEST } } : {}
    },
    RestrictedActions: restrictedActions(services),
    Runtime: runtime(services),
    Testing: testing(services),
    UserIdentity: {
      getUserData: async () => ({ data: { ...GUEST } }),
      getUserPublicKey: async () => ({}) // A guest has no wallet.
    }
  }
}

/**
 * Gives a module every function that it lacks, as one that says so and fails. They are on the
 * prototype, since that is all a bundler's `import * as` keeps besides the listed properties.
 */
function completed(name: string, functions: object, report: Report): object {
  const missing = new Proxy(Object.create(Object.prototype), {
    get(target, key) {
      if (typeof key === 'symbol' || key in target) return Reflect.get(target, key)
      if (['then', 'toJSON', '__esModule'].includes(key)) return undefined
      return async () => {
        const message = `${PREFIX}${name}.${key} is not implemented`
        report.note(message)
        // An explorer may refuse any of these, and scenes seldom wait to hear.
        if (name === 'RestrictedActions') return { success: false }
        throw new Error(message)
      }
    }
  })
  return Object.assign(Object.create(missing), functions)
}

/** Makes the `require` of a scene. */
export function createRequire(services: Services): (name: string) => object {
  const modules = new Map(Object.entries(implemented(services)))
  return (name) => {
    if (!name.startsWith(PREFIX)) {
      throw new Error(`cannot require '${name}': a scene must bundle all but ${PREFIX}*`)
    }
    const shortName = name.slice(PREFIX.length)
    return completed(shortName, modules.get(shortName) ?? {}, services.report)
  }
}
