import type { Compute } from '../../compute/compute.ts'
import { InputError } from '../../errors.ts'
import { fillHoles, largestComponent } from '../../filters/components.ts'
import { smooth } from '../../filters/gaussian.ts'
import { dilate, erode } from '../../filters/morphology.ts'
import { interpolateMask } from '../../filters/interpolate.ts'
import { boundingBox, crop, padBox } from '../../volume/box.ts'
import { quantile, sortedSample } from '../../volume/statistics.ts'
import { AXES } from '../../volume/vector.ts'
import { spacingMm, withVoxels, type Grid, type Mask, type Volume } from '../../volume/volume.ts'
import { sampleOffsets } from '../samples.ts'
import { detectContrast, layersOf } from '../start.ts'
import { findSurface } from '../surface.ts'
import { boundByOutline, boundByRadius, isThin, type Bounds } from './bounds.ts'
import { findCranium, type Cranium } from './cranium.ts'
import { findHead, NO_BRAIN, type Head } from './head.ts'
import { localMean } from './local-mean.ts'

export interface Extraction {
  mask: Mask
  /** Absent if the scan was already stripped. */
  head?: Pick<Head, 'mask'>
  cutShare: Cranium['cutShare']
}

/** Tissue is brighter than this far from the skull's intensity to the brain's local mean. */
const TISSUE_THRESHOLD = 0.5
const MOST_DARKNESS = 0.55
/** Against the median of the brain: bright CSF must not raise that mean. */
const BRIGHTEST = 1.15
/** Takes off dura, sinuses and nerves. */
const OPENING_MM = 3
/** Takes in sulci and cisterns. */
const CLOSING_MM = 8
const CSF_RIM_MM = 1.6
const BONE_RIM_MM = 0.8
/** Of the cranium's surface. Nerves, vessels and the stem usually cross under 2% of it. */
const [DOUBTFUL_CUT_SHARE, HOPELESS_CUT_SHARE] = [0.07, 0.15]

/** Finds the brain and the CSF around it in a head, or recognises that the scan shows nothing else. */
export function extractBrain(compute: Compute, scan: Volume): Extraction {
  const head = findHead(compute, scan)
  const within = (bounds: Bounds): Cranium => findCranium(compute, bounds, head.depthMm)
  const [thin, upright] = [AXES.some((axis) => isThin(scan, axis)), !scan.orientationUnknown]
  let cranium = within(thin ? boundByRadius(head) : boundByOutline(compute, head, upright))
  // With no bone to stop at, an outline may settle within the brain. A flood from the middle does not.
  const floodsAll = (): boolean => !thin && hasNoSkull(head, within(boundByRadius(head)))
  const stripped =
    (hasNoSkull(head, cranium) || (cranium.cutShare > DOUBTFUL_CUT_SHARE && floodsAll())) && foreground(scan)
  if (stripped) return { mask: stripped, cutShare: 0 }

  if (cranium.cutShare > DOUBTFUL_CUT_SHARE && !thin && upright) {
    // The head may not lie as its file says.
    const turned = within(boundByOutline(compute, head, false))
    if (turned.cutShare < cranium.cutShare / 2) cranium = turned
  }
  return {
    mask: onFinerGrid(compute, brainIn(compute, cranium), scan),
    head: { mask: head.mask },
    cutShare: cranium.cutShare,
  }
}

/** Throws if the mask cannot be trusted, and returns what makes it doubtful. */
export function checkExtraction({ cutShare }: Extraction): string[] {
  if (cutShare > HOPELESS_CUT_SHARE)
    throw new InputError(
      'the scan does not seem to show a head with dark bone around its brain. If it is a head, give a brain mask',
    )
  return cutShare > DOUBTFUL_CUT_SHARE
    ? [
        'In places no dark layer of bone parts the brain from its surroundings, so that the brain mask may be wrong. Review it, or give a mask.',
      ]
    : []
}

/** The tissue in the cranium without dura and nerves, and the CSF around it. */
function brainIn(compute: Compute, cranium: Cranium): Mask {
  const box = boundingBox(cranium.mask)
  if (!box || !(cranium.level > 0)) throw new InputError(NO_BRAIN)
  // The box may reach beyond the scan, or the closing would join the brain to a face that is near.
  const around = padBox(box, (axis) =>
    isThin(cranium.mask, axis) ? 0 : Math.ceil((CLOSING_MM + 2) / spacingMm(cranium.mask)[axis]),
  )
  const image = crop(cranium.image, around)
  const sure = crop(cranium.sure, around).voxels
  const tissue = brightTissue(compute, image, crop(cranium.mask, around), cranium.level)
  const core = largestComponent(erode(compute, tissue, OPENING_MM))
  const brain = dilate(compute, core, OPENING_MM + 1.5)
  for (let at = 0; at < sure.length; at++) brain.voxels[at] = (brain.voxels[at] & tissue.voxels[at]) | sure[at]
  if (!boundingBox(brain)) throw new InputError(NO_BRAIN)
  // Bright CSF is in the mask already, and what lies beyond it is bone that would pass for white matter.
  const brightCsf = compute.scratch(
    () => detectContrast(image, layersOf(image, sampleOffsets(brain, []), findSurface(compute, brain))) === 't2',
  )
  return erode(
    compute,
    fillHoles(dilate(compute, brain, CLOSING_MM)),
    CLOSING_MM + (brightCsf ? BONE_RIM_MM : -CSF_RIM_MM),
  )
}

/** A coarse mask on another grid, without its steps. */
export function onFinerGrid(compute: Compute, mask: Mask, grid: Grid): Mask {
  return compute.scratch(() =>
    withVoxels(grid, interpolateMask(compute, smooth(compute, mask, 1), grid).voxels.slice()),
  )
}

function brightTissue(compute: Compute, image: Volume<Float32Array>, cranium: Mask, level: number): Mask {
  const edge = cranium.voxels.map((inside, at) => inside & (1 - cranium.voxels[at + 1]))
  const darkness = Math.min(MOST_DARKNESS, quantile(sortedSample(image.voxels, edge, edge.length), 0.5) / level || 0)
  const threshold = darkness + TISSUE_THRESHOLD * (1 - darkness)
  const tissue = cranium.voxels.slice()
  // The first round's mean is lowered by CSF and bone; the second is that of tissue alone.
  for (let round = 0; round < 2; round++) {
    compute.scratch(() => {
      const mean = localMean(compute, image, tissue, BRIGHTEST * level)
      for (let at = 0; at < tissue.length; at++)
        tissue[at] = cranium.voxels[at] && image.voxels[at] > threshold * mean[at] ? 1 : 0
    })
  }
  return withVoxels(image, tissue)
}

/** In a stripped scan the cranium takes in all but the outermost layer, or else nothing under that is as dark as bone. */
function hasNoSkull({ depthMm }: Head, { mask, image, level }: Cranium): boolean {
  let [deep, inside, dark] = [0, 0, 0]
  for (let at = 0; at < depthMm.length; at++) {
    if (depthMm[at] < 7) continue
    deep++
    if (mask.voxels[at]) inside++
    else if (image.voxels[at] < 0.5 * level) dark++
  }
  // Bone is 3 to 15% of a head by this measure, and the dark gaps of a stripped scan are under 1%.
  return inside > 0.93 * deep || dark < 0.013 * deep
}

/** Everything but the background, if that has one value (or NaN), as stripping leaves it. */
function foreground(scan: Volume): Mask | undefined {
  const background = scan.voxels[0]
  const voxels = new Uint8Array(scan.voxels.length)
  let count = 0
  for (let at = 0; at < voxels.length; at++)
    count += voxels[at] = Number(scan.voxels[at] !== background && !Number.isNaN(scan.voxels[at]))
  return count < 0.9 * voxels.length ? fillHoles(withVoxels(scan, voxels)) : undefined
}
