import { useSettings } from './settings.ts'
import { withoutPaths } from './without-paths.ts'

/** Words from the service. Folders are often named after patients, so paths are hidden with identity. */
export function Message({ text }: { text: string }): string {
  return useSettings(({ hideIdentity }) => hideIdentity) ? withoutPaths(text) : text
}
