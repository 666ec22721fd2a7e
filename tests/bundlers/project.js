// A user's project in a temporary folder: the package, installed from its tarball, and three.js.
import { execFileSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { inRepository } from '../../bindings/js/tools/cmake.js'

/** Like the server that sends it, the page names no charset. */
export const pageFor = (script) => `<!doctype html><link rel="icon" href="data:,">${script}`

export class Project {
  root = realpathSync(mkdtempSync(join(tmpdir(), 'rayprobe-bundlers-')))
  installed = join(this.root, 'node_modules/rayprobe')

  install() {
    const npm = (...args) => execFileSync('npm', args, { cwd: this.root, encoding: 'utf8' })
    writeFileSync(join(this.root, 'package.json'), '{"type": "module"}')
    const tarball = npm('pack', '--silent', inRepository('bindings/js')).trim()
    npm('install', '--silent', '--prefer-offline', '--no-audit', `./${tarball}`)
    const three = inRepository('tests/bundlers/node_modules/three')
    symlinkSync(three, join(this.root, 'node_modules/three'), 'junction')
  }

  /** Makes a new folder with `program` as its main.js, and an index.html that loads it. */
  addApp(program) {
    mkdirSync(join(this.root, 'apps'), { recursive: true })
    const app = mkdtempSync(join(this.root, 'apps/app-'))
    writeFileSync(join(app, 'main.js'), program)
    writeFileSync(join(app, 'index.html'), pageFor('<script type="module" src="main.js"></script>'))
    return app
  }

  remove() {
    rmSync(this.root, { recursive: true })
  }
}
