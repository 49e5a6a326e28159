import { useMemo, useSyncExternalStore } from 'react'

export type Place = { screen: 'library' | 'batch' } | { screen: 'series'; seriesId: string; segmentationId?: string }

// The place is in the address, so that reloading and the browser's Back button work.
function subscribe(notify: () => void): () => void {
  addEventListener('hashchange', notify)
  return () => removeEventListener('hashchange', notify)
}

export function usePlace(): Place {
  const hash = useSyncExternalStore(subscribe, () => location.hash)
  return useMemo(() => {
    const [screen, seriesId, segmentationId] = hash.slice(1).split('/')
    if (screen === 'series' && seriesId) return { screen, seriesId, segmentationId }
    return { screen: screen === 'batch' ? screen : 'library' }
  }, [hash])
}

export function openLibrary(): void {
  location.hash = 'library'
}

export function openBatch(): void {
  location.hash = 'batch'
}

export function openSeries(seriesId: string, segmentationId?: string): void {
  location.hash = ['series', seriesId, segmentationId].filter(Boolean).join('/')
}
