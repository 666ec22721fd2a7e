// A scene that tests its own raycasts. Importing a file plans its tests.
import './cases'
import './lasers'
import './helpers'
import './world'
import { showScore } from './ui'
import { buildVault } from './vault'

export function main(): void {
  showScore()
  buildVault()
  console.log('The laser range is open.')
}
