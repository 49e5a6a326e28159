// Importing the formats that hold a flat picture. Lamina writes none of them, so Python makes the files.
import { join } from 'node:path'
import { bothWays } from '../both-ways.ts'
import { scratchFolder, timePython, Unavailable, type Row } from '../measure.ts'

/** A usual picture, and ten and a hundred times its pixels. */
const SIDES = [512, 1620, 5120]
const ENDINGS = { PNG: 'png', JPEG: 'jpg', MATLAB: 'mat' }

export default async function* (): AsyncIterable<Row> {
  for (const side of SIDES) {
    yield* bothWays(`${side} x ${side}`, async function* ({ api, row }) {
      for (const [format, ending] of Object.entries(ENDINGS)) {
        const path = join(scratchFolder(), `picture.${ending}`)
        if (!timePython('pictures.py', 'write', side, path)) throw new Unavailable('needs LAMINA_PEERS')
        const peer = timePython('pictures.py', 'convert', path, join(scratchFolder(), 'picture.nii.gz'))!
        const both = await row(`import ${format}`, ['convert', path, '--out', scratchFolder()], () =>
          api.run('imports', { paths: [path] }),
        )
        yield { ...both, peer: { name: ending === 'mat' ? 'h5py + SimpleITK' : 'SimpleITK', ...peer } }
      }
    })
  }
}
