import { useSettings } from './settings.ts'
import { withoutNames } from './without-names.ts'

/** Words from the service. Files and folders are often named after patients, so they are hidden with identity. */
export function Message({ text }: { text: string }): string {
  return useSettings(({ hideIdentity }) => hideIdentity) ? withoutNames(text) : text
}
