// Training for knees and brains. Lesions are in `features.ts` and `lesion.ts`.
import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { bothWays } from '../both-ways.ts'
import { realData, scratchFolder, timeLamina, type Row } from '../measure.ts'

const [KNEES, BRAINS] = [10, 5]

function casesIn(dataSet: string, count: number): string[] {
  const folders = readdirSync(realData(dataSet), { withFileTypes: true }).filter((entry) => entry.isDirectory())
  return folders.slice(0, count).map(({ parentPath, name }) => join(parentPath, name))
}

export default async function* (): AsyncIterable<Row> {
  const out = (): string[] => ['--out', join(scratchFolder(), 'trained.model')]
  const knees = casesIn('knee/labels_oai_zib_uq', KNEES)
  yield* bothWays(`${knees.length} label maps, 384 x 384 x 160`, async function* ({ api, row }) {
    const paths = knees.map((folder) => join(folder, 'labels.nii.gz'))
    yield row('Train knee', ['train', 'knee', ...knees, ...out()], () =>
      api.run('knee/train', { name: 'Knees', segmentationIds: [], paths }),
    )
  })
  const brains = casesIn('brain/ibsr18', BRAINS)
  const ours = timeLamina('train', 'brain', ...brains, '--channels', 't1', ...out())
  yield { task: 'Train brain', input: `${brains.length} IBSR heads`, ours, note: 'the app trains no brains' }
}
