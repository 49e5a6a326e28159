import { IconArrowsDiagonal, IconArrowsDiagonalMinimize2 } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import { IconButton } from '../IconButton.tsx'
import { toggleEnlarged } from '../navigation.ts'
import { useWorkspace, type ViewName } from '../store.ts'

export function EnlargeButton({ view }: { view: ViewName }): ReactNode {
  const enlarged = useWorkspace((state) => state.enlarged !== undefined)
  return (
    <IconButton
      small
      label={enlarged ? 'Show all views' : 'Enlarge'}
      shortcut="L"
      icon={enlarged ? IconArrowsDiagonalMinimize2 : IconArrowsDiagonal}
      onClick={() => toggleEnlarged(view)}
    />
  )
}
