import { ActionIcon, Tooltip } from '@mantine/core'
import type { Icon } from '@tabler/icons-react'
import type { ComponentProps, ReactNode } from 'react'

interface Props extends Omit<ComponentProps<'button'>, 'color' | 'style'> {
  label: string
  icon: Icon
  shortcut?: string
  /** Makes it a toggle. */
  pressed?: boolean
  small?: boolean
}

export function IconButton({ label, icon: Picture, shortcut, pressed, small, ...button }: Props): ReactNode {
  return (
    <Tooltip label={shortcut ? `${label} (${shortcut})` : label} openDelay={350}>
      <ActionIcon
        size={small ? '1.5rem' : '1.9rem'}
        variant={pressed && !small ? 'filled' : 'subtle'}
        color={pressed ? 'accent' : 'gray'}
        bg={button.disabled ? 'transparent' : undefined}
        aria-label={label}
        aria-pressed={pressed}
        {...button}
      >
        <Picture size={small ? 15 : 18} />
      </ActionIcon>
    </Tooltip>
  )
}
