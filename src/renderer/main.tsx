import './shell/content-policy.ts'
import '@mantine/core/styles.css'
import '@mantine/notifications/styles.css'
import './shell/global.css'
import './shell/save-on-closing.ts'
import { MantineProvider } from '@mantine/core'
import { Notifications } from '@mantine/notifications'
import { QueryClientProvider } from '@tanstack/react-query'
import { createRoot } from 'react-dom/client'
import { queryClient } from './api/client.ts'
import { followJobs } from './api/jobs.ts'
import { App } from './shell/App.tsx'
import { styleNonce } from './shell/content-policy.ts'
import { loadSettings } from './shell/privacy.ts'
import { cssVariables, theme } from './shell/theme.ts'

void followJobs()
// No name may flash on screen before it is known whether names are hidden.
await loadSettings()

createRoot(document.querySelector('#root')!).render(
  <MantineProvider
    theme={theme}
    cssVariablesResolver={cssVariables}
    forceColorScheme="dark"
    getStyleNonce={() => styleNonce}
  >
    <QueryClientProvider client={queryClient}>
      <App />
      <Notifications position="bottom-left" limit={4} mb="1.25rem" />
    </QueryClientProvider>
  </MantineProvider>,
)
