// The rayprobe-dcl command: its arguments and its exit status.
import { parseArgs } from 'node:util'
import { HostError } from './program.js'
import { SceneFolder, UsageError } from './scene/folder.js'
import { Report } from './scene/report.js'
import { MAX_TICKS, Session, type SessionOptions } from './scene/session.js'

const TICKS_WITHOUT_TESTS = 300

const HELP = `Usage: rayprobe-dcl DIR [--ticks N]

Runs a compiled Decentraland scene (the "main" of DIR/scene.json) against rayprobe, and
prints its log and the results of its tests. The scene's code runs with your own rights.

  --ticks N              run exactly N ticks of 1/30 s. By default it runs until the tests
                         are done, for ${MAX_TICKS} ticks at most, or ${TICKS_WITHOUT_TESTS} if \
there are none
  --require-tests        fail if no test ran
  --program PATH         a native rayprobe program to use as the host. By default
                         RAYPROBE_BIN, or else the package's own WebAssembly
  --allow-logged-errors  do not take console.error(error) to mean that the scene threw
  -h, --help             show this

Exit status: 0 if all went well; 1 if a test failed or never finished, the scene threw, or
the host failed; 2 for bad usage, or a folder with no compiled scene.`

const OPTIONS = {
  ticks: { type: 'string' },
  'require-tests': { type: 'boolean' },
  program: { type: 'string' },
  'allow-logged-errors': { type: 'boolean' },
  help: { type: 'boolean', short: 'h' }
} as const

interface Request extends SessionOptions {
  folder: string
  ticks?: number
  requiresTests: boolean
}

function parseTicks(text?: string): number | undefined {
  if (text === undefined) return undefined
  if (/^\d{1,15}$/.test(text)) return Number(text)
  throw new Error(`--ticks takes a whole number, not '${text}'`)
}

function parse(args: string[]): Request | 'help' {
  try {
    const { values, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true })
    if (values.help) return 'help'
    const [folder, ...extra] = positionals
    if (folder === undefined || extra.length > 0) throw new Error("name one scene's folder")
    return {
      folder,
      ticks: parseTicks(values.ticks),
      requiresTests: values['require-tests'] ?? false,
      runsTests: true,
      program: values.program,
      allowLoggedErrors: values['allow-logged-errors']
    }
  } catch (error) {
    throw new UsageError(`${(error as Error).message}\nTry 'rayprobe-dcl --help'.`)
  }
}

function isOver(tick: number, report: Report, { ticks }: Request): boolean {
  if (ticks !== undefined) return tick >= ticks
  if (!report.hasPlan) return tick >= TICKS_WITHOUT_TESTS
  return !report.isWaiting || tick >= MAX_TICKS
}

/** Returns how many ticks it finished. */
async function run(folder: SceneFolder, report: Report, request: Request): Promise<number> {
  const session = await Session.open(folder, report, request)
  try {
    await session.start()
    while (!isOver(session.tick, report, request)) await session.step()
  } catch (error) {
    if (!(error instanceof HostError)) report.threw(error)
  }
  await session.close()
  return session.tick
}

// A reader such as `head` may leave early; the exit status should still be the scene's.
function ignoreBrokenPipe(error: NodeJS.ErrnoException): void {
  if (error.code !== 'EPIPE') throw error
}

/** Runs the command, and returns its exit status. */
export async function main(args: string[]): Promise<number> {
  process.stdout.on('error', ignoreBrokenPipe)
  try {
    const request = parse(args)
    if (request === 'help') {
      console.log(HELP)
      return 0
    }
    const folder = new SceneFolder(request.folder)
    const report = new Report(folder, console)
    // The scene shares this process, so that is where its stray promises surface.
    process.on('unhandledRejection', (reason) => report.threw(reason))
    return report.finish(await run(folder, report, request), request.requiresTests) ? 0 : 1
  } catch (error) {
    if (!(error instanceof UsageError || error instanceof HostError)) throw error
    console.error(`rayprobe-dcl: ${error.message}`)
    return error instanceof UsageError ? 2 : 1
  }
}
