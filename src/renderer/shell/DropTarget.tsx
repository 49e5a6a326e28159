import { Center, Overlay, Text } from '@mantine/core'
import { useWindowEvent } from '@mantine/hooks'
import { useState, type ReactElement } from 'react'
import { importDropped } from '../library/importing.ts'

const holdsFiles = (event: DragEvent): boolean => event.dataTransfer?.types.includes('Files') ?? false

/** Imports whatever is dropped anywhere in the window. */
export function DropTarget(): ReactElement | false {
  // Entering a child comes before leaving its parent, so the depth is zero only outside the window.
  const [depth, setDepth] = useState(0)
  useWindowEvent('dragenter', (event) => {
    if (!holdsFiles(event)) return
    // Or a drop that follows with no movement between would be refused.
    event.preventDefault()
    setDepth((depth) => depth + 1)
  })
  useWindowEvent('dragleave', () => setDepth((depth) => Math.max(0, depth - 1)))
  useWindowEvent('dragover', (event) => holdsFiles(event) && event.preventDefault())
  useWindowEvent('drop', (event) => {
    setDepth(0)
    if (!holdsFiles(event)) return
    event.preventDefault()
    importDropped(event.dataTransfer!)
  })
  return (
    depth > 0 && (
      <Overlay fixed backgroundOpacity={0.8} p="md" zIndex={1000} style={{ pointerEvents: 'none' }}>
        <Center h="100%" bd="2px dashed accent.4" bdrs="md">
          <Text size="xl">Drop to import</Text>
        </Center>
      </Overlay>
    )
  )
}
