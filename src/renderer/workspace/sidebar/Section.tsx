import { Group, Title } from '@mantine/core'
import type { ReactNode } from 'react'
import classes from '../workspace.module.css'

export function Section({
  title,
  actions,
  children,
}: {
  title: string
  actions?: ReactNode
  children: ReactNode
}): ReactNode {
  return (
    <div className={classes.section}>
      <Group gap={2} h="1.6rem" mb={2} wrap="nowrap">
        <Title order={2} className={classes.sectionTitle}>
          {title}
        </Title>
        {actions}
      </Group>
      {children}
    </div>
  )
}
