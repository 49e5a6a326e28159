import { create } from 'zustand'
import type pathsFeature from '../../service/features/paths.ts'
import type { PickRequest } from '../../service/host.ts'
import { featureClient, json } from '../api/client.ts'

export const pathsClient = featureClient<typeof pathsFeature>('paths')

/** The question that the page's own picker is showing. */
export const usePickRequest = create<{ asking?: PickRequest & { answer(paths: string[]): void } }>(() => ({}))

/** Asks for files or folders on the machine that runs Lamina. Empty if the user cancels. */
export async function pickPaths(request: PickRequest): Promise<string[]> {
  const { paths } = await json(pathsClient.pick.$post({ json: request }))
  if (paths) return paths
  const picked = await new Promise<string[]>((answer) => usePickRequest.setState({ asking: { ...request, answer } }))
  usePickRequest.setState({ asking: undefined })
  return picked
}

export async function pickPath(title: string, kind: PickRequest['kind']): Promise<string | undefined> {
  return (await pickPaths({ title, kind }))[0]
}
