import type { Matrix } from '../../algebra/cholesky.ts'
import type { Compute } from '../../compute/compute.ts'
import type { TissueClass } from '../../em/classes.ts'
import { resize } from '../../filters/resize.ts'
import { transformPoint } from '../../volume/affine.ts'
import { indexMap, resampleNearest, sampleLinear } from '../../volume/resample.ts'
import { quantile } from '../../volume/statistics.ts'
import type { Vec3 } from '../../volume/vector.ts'
import { indexOfOffset, withVoxels, type Mask, type Volume } from '../../volume/volume.ts'
import { priorWeight } from '../geometric-prior.ts'
import { measureGeometry, type Geometry } from '../geometry.ts'
import { fitIntensities } from '../methods/em-mf.method.ts'
import { brainParametersSchema } from '../parameters.ts'
import { prepareBrain, withoutShading } from '../prepare.ts'
import { sampleOffsets } from '../samples.ts'
import type { Primitives } from '../shift-tables.ts'
import { measureShares } from '../tissue-shares.ts'
import { CSF, GREY, WHITE } from '../tissues.ts'

/** All on one grid. Labels are 1 to 3, or 0 where unknown. */
export interface TrainingCase {
  image: Volume
  labels: Volume<Uint8Array>
  mask: Mask
}

/** What training keeps of a case: a few coarse maps and a sample of its voxels. */
export interface StudiedCase {
  tissue: Volume<Float32Array>
  /** The same, but NaN outside the mask, which may leave out the cerebellum. */
  knownTissue: Volume<Float32Array>
  whiteExcess: Volume<Float32Array>
  /** That of the geometric prior: a simulated head, whose intensities never mislead, has nothing to teach it. */
  weight: number
  /** Per sample: its place on the coarse grid, its class, and its intensity from -1 at CSF to 0 at grey and 1 at white. */
  places: Vec3[]
  classes: number[]
  positions: number[]
  primitives: Omit<Primitives, 'whiteExcess'>
}

const SAMPLE_COUNT = 30_000
const FURTHEST_POSITION = 1.6

/** Runs the first pass of segmentation on a case, and records how its labels differ from what intensity says. */
export function studyCase(
  compute: Compute,
  source: TrainingCase,
  interaction: Matrix,
): { studied: StudiedCase; geometry: Geometry; classes: readonly TissueClass[] } {
  const parameters = brainParametersSchema.parse({})
  const prepared = prepareBrain(compute, [source.image], source.mask, 'auto')
  const brain = withoutShading(compute, prepared)?.brain ?? prepared
  const fit = fitIntensities({ compute, brain, parameters, onIteration() {} }, interaction)
  const shares = measureShares(compute, fit, brain.surface)
  const geometry = measureGeometry(compute, shares, brain)
  const { tissue } = shares
  const labels = resampleNearest(source.labels, brain.mask).voxels.map((label, at) => label * brain.mask.voxels[at])
  const corrected = fit.corrected(0).voxels
  const samples = sampleOffsets(withVoxels(brain.mask, labels), [corrected], SAMPLE_COUNT)
  const toCoarse = indexMap(brain.mask, tissue)
  const places = samples.map((at) => transformPoint(toCoarse, indexOfOffset(brain.mask, at)))
  const sampled = (map: Float32Array): number[] =>
    places.map((place) => sampleLinear(withVoxels(tissue, map), ...place, 0) || 0)
  const [csf, grey, white] = [CSF, GREY, WHITE].map((k) => fit.classes[k].mean[0])
  const position = (value: number): number => {
    const towardsWhite = (value - grey) / (white - grey)
    return Math.max(
      -FURTHEST_POSITION,
      Math.min(FURTHEST_POSITION, towardsWhite > 0 ? towardsWhite : (value - grey) / (grey - csf)),
    )
  }
  const positions = samples.map((at) => position(corrected[at]))
  const classes = samples.map((at) => labels[at] - 1)
  // The threshold that gives as much white matter as was labelled, so that the excess is about place and not about the rater.
  const threshold = quantile(
    new Float32Array(positions).sort(),
    classes.filter((k) => k !== WHITE).length / classes.length,
  )
  const excess = corrected.map(
    (value, at) => labels[at] && Number(labels[at] === WHITE + 1) - Number(position(value) > threshold),
  )
  const studied: StudiedCase = {
    tissue: withVoxels(tissue, tissue.voxels.slice()),
    knownTissue: withVoxels(
      tissue,
      tissue.voxels.map((level, at) => (shares.inside.voxels[at] > 0 ? level : NaN)),
    ),
    whiteExcess: withVoxels(tissue, resize(compute, withVoxels(brain.mask, excess), tissue).voxels.slice()),
    weight: priorWeight(fit.classes, brain.noise),
    places,
    classes,
    positions,
    primitives: {
      csfNearby: sampled(geometry.csfNearby),
      skullNearby: sampled(geometry.skullNearby),
      ventricleNearby: sampled(geometry.ventricleNearby),
      sliceThickness: sampled(geometry.sliceThickness),
    },
  }
  return { studied, geometry, classes: fit.classes }
}
