// A folder that lasts as long as one test.
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'

export function temporaryFolder(t) {
  const folder = mkdtempSync(join(tmpdir(), 'rayprobe-'))
  t.after(() => rmSync(folder, { recursive: true }))
  return folder
}
