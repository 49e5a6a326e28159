import { glob } from 'node:fs/promises'
import { basename, join } from 'node:path'
import { inNaturalOrder } from '../../core/natural-order.ts'
import { quoted } from '../../core/errors.ts'
import type { SubjectFiles } from './subject.ts'

interface BidsFile {
  path: string
  /** Such as sub-01, ses-2 and run-1. */
  entities: string[]
  /** Its channel's name, or the suffix in lower case. */
  kind: string
}

const CHANNEL_OF_SUFFIX: Record<string, string> = { T1w: 't1', T2w: 't2', PDw: 'pd' }
const sessionOf = ({ entities }: BidsFile): string => entities.filter((entity) => /^(sub|ses)-/.test(entity)).join('_')

/** The anatomical volumes in the scanner's own space. */
async function anatomicalFiles(root: string): Promise<BidsFile[]> {
  const found = await Array.fromAsync(glob('sub-*/{,ses-*/}anat/sub-*.{nii,nii.gz}', { cwd: root }))
  return found.sort(inNaturalOrder).flatMap((relative) => {
    const entities = basename(relative).split('.')[0].split('_')
    const suffix = entities.pop()!
    if (entities.some((entity) => /^(space-|part-(?!mag))/.test(entity))) return []
    const enhanced = suffix === 'T1w' && entities.some((entity) => entity.startsWith('ce-'))
    return {
      path: join(root, relative),
      entities,
      kind: enhanced ? 't1c' : (CHANNEL_OF_SUFFIX[suffix] ?? suffix.toLowerCase()),
    }
  })
}

/**
 * A subject for each image of the `leading` kind, so that every session and run is one. The session's other images
 * and its `_dseg` file under `references` go with it.
 */
export async function subjectsInBids(root: string, leading?: string, references?: string): Promise<SubjectFiles[]> {
  const drawn = Map.groupBy(
    (references ? await anatomicalFiles(references) : []).filter(({ kind }) => kind === 'dseg'),
    sessionOf,
  )
  const sessions = Map.groupBy(
    (await anatomicalFiles(root)).filter(({ kind }) => !/^(dseg|probseg|.*mask)$/.test(kind)),
    sessionOf,
  )
  const subjects = [...sessions].flatMap(([session, files]) => {
    const kinds = Map.groupBy(files, ({ kind }) => kind)
    const leaders = kinds.get(leading ?? 't1') ?? [...kinds.values()][0]
    return leaders.map((leader): SubjectFiles => {
      const labels = nearestTo(leader, drawn.get(session) ?? [])
      return {
        id: leaders.length > 1 ? leader.entities.join('_') : session,
        channels: [...kinds].flatMap(([name, all]) => nearestTo(leader, all).map(({ path }) => ({ name, path }))),
        reference: labels[0] && { path: labels[0].path },
        problem:
          labels.length > 1
            ? `several references fit: ${labels.map(({ path }) => quoted(basename(path))).join(', ')}`
            : undefined,
      }
    })
  })
  const found = new Set(Array.from(sessions.keys(), (session) => session.split('_')[0]))
  const without = (await Array.fromAsync(glob('sub-*/', { cwd: root }))).filter(
    (id) => !id.includes('.') && !found.has(id),
  )
  return [
    ...subjects,
    ...without.sort(inNaturalOrder).map((id) => ({ id, channels: [], problem: 'it has no anatomical image' })),
  ]
}

/** The files whose names differ least from the leader's; more than one if that leaves it open. */
function nearestTo(leader: BidsFile, files: BidsFile[]): BidsFile[] {
  const differences = files.map(({ entities }) => new Set(entities).symmetricDifference(new Set(leader.entities)).size)
  return files.filter((_, index) => differences[index] === Math.min(...differences))
}
