import { resize } from '../filters/resize.ts'
import { alignAtlas, LEAST_LIKENESS, suitsAtlas } from './atlas.ts'
import { METHODS } from './methods/list.ts'
import type { BrainMethod, MethodInput, TissueFit } from './methods/method.ts'
import { parametersInUse } from './parameters.ts'
import { hasBrainShape, hasUsualWhiteShare } from './plausibility.ts'
import { withoutShading, type PreparedBrain } from './prepare.ts'
import { applyShading } from './shading.ts'
import { BOX_REACH } from './surface.ts'

const METHOD_FILES = import.meta.glob<BrainMethod>('./methods/*.method.ts', { eager: true, import: 'default' })

/** Another contrast must fit this much better, since the detected one had the intensities on its side. */
const LEAD = 0.1

interface BrainFit {
  brain: PreparedBrain
  fit: TissueFit
}

/** Runs the chosen method. If the result is unlike a brain the contrast may have been mistaken, and the others are tried. */
export function fitBrain(input: MethodInput): BrainFit {
  const { compute, brain, parameters } = input
  const fit = fitAndRate(input)
  if (parameters.contrast !== 'auto' || fit.likeness === undefined) return { brain, fit }
  if (merit(fit) >= LEAST_LIKENESS || !hasBrainShape(brain.mask)) return { brain, fit }
  const [likelier, rarer] = (['t1', 't2', 'flair'] as const)
    .filter((contrast) => contrast !== brain.contrast)
    .map((contrast) => ({ ...brain, contrast }))
  const fitAs = (other: PreparedBrain): BrainFit => ({ brain: other, fit: fitAndRate({ ...input, brain: other }) })
  // A large scan leaves room for two fits and not three, so only the one that is tried last can be kept.
  const rarerMerit = compute.scratch(() => merit(fitAs(rarer).fit))
  const toBeat = merit(fit) + LEAD
  const winner = compute.keepIf(
    () => fitAs(likelier),
    (tried) => merit(tried.fit) > toBeat && merit(tried.fit) >= rarerMerit,
  )
  return winner ?? (rarerMerit > toBeat ? fitAs(rarer) : { brain, fit })
}

/** Ventricles alone make for some likeness, even where grey and white matter are confused. */
function merit(fit: TissueFit): number {
  return hasUsualWhiteShare(fit.totals()) ? fit.likeness! : 0
}

function fitAndRate(input: MethodInput): TissueFit {
  const { compute, brain, model } = input
  const fit = fitUnshaded(input)
  if (fit.likeness !== undefined || !suitsAtlas(brain.mask)) return fit
  return compute.scratch(() => {
    const { inside } = brain.surface
    const tissue = resize(compute, fit.labels(), inside, BOX_REACH)
    for (let at = 0; at < tissue.voxels.length; at++) tissue.voxels[at] -= inside.voxels[at]
    return { ...fit, likeness: alignAtlas(compute, model.atlas.tissue, tissue).correlationRatio }
  })
}

/** Takes a strong coil's shading out first, and counts it to the method's own bias field. */
function fitUnshaded(input: MethodInput): TissueFit {
  const { compute, brain, parameters } = input
  const method = METHOD_FILES[`./methods/${parameters.method}.method.ts`]
  const estimatesBias = METHODS[parameters.method].alwaysBias || parametersInUse(parameters).bias
  const flat = estimatesBias && withoutShading(compute, brain)
  if (!flat) return method(input)
  const fit = method({ ...input, brain: flat.brain })
  return {
    ...fit,
    gain() {
      const gain = fit.gain()
      applyShading(compute, gain, flat.shading, 1, gain.voxels)
      return gain
    },
  }
}
