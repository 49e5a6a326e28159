import { Tabs } from '@mantine/core'
import type { ReactNode } from 'react'
import type { Workflow } from './panel.ts'
import { usePreferences, useWorkspace } from './store.ts'
import classes from './workspace.module.css'

const WORKFLOWS = Object.values(
  import.meta.glob<Workflow>('../workflows/*/index.tsx', { eager: true, import: 'default' }),
)

/** A tab for each folder in `renderer/workflows`. The panels stay mounted, so that they keep their settings. */
export function Workflows(): ReactNode {
  const series = useWorkspace((state) => state.series)
  const shown = usePreferences((state) => state.workflowsShown)
  if (WORKFLOWS.length === 0) return null
  const first = WORKFLOWS.find(({ suits }) => suits?.(series)) ?? WORKFLOWS[0]
  return (
    <aside className={classes.side} aria-label="Automatic segmentation" hidden={!shown}>
      <Tabs
        defaultValue={first.title}
        keepMountedMode="display-none"
        className={classes.tabs}
        styles={{ tab: { justifyContent: 'center' }, tabLabel: { flex: 'none' } }}
      >
        <Tabs.List grow>
          {WORKFLOWS.map(({ title, icon: Picture }) => (
            <Tabs.Tab key={title} value={title} px="xs" leftSection={<Picture size={16} />}>
              {title}
            </Tabs.Tab>
          ))}
        </Tabs.List>
        {WORKFLOWS.map(({ title, Panel }) => (
          <Tabs.Panel key={title} value={title} className={classes.panel}>
            <Panel />
          </Tabs.Panel>
        ))}
      </Tabs>
    </aside>
  )
}
