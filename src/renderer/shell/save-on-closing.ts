import { isChanging } from '../api/client.ts'

// A field saves its text when it is left. The promises that this starts have run by the next listener.
addEventListener('beforeunload', () => (document.activeElement as HTMLElement | null)?.blur())
addEventListener('beforeunload', (event) => {
  if (isChanging()) event.preventDefault()
})
