import { existsSync } from 'node:fs'
import { whyNoDesktop } from '../../src/cli/desktop.ts'
import { SHARED_DATA } from './shared-data.ts'

/** Neither runner's usual report says why a test was skipped. */
export default function announceSkips() {
  if (!existsSync(SHARED_DATA)) console.log('Tests on real scans are skipped: ../shared/data is missing.')
  if (whyNoDesktop()) console.log(`Tests of the desktop window are skipped: ${whyNoDesktop()}`)
}
