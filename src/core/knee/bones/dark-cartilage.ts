import type { Compute } from '../../compute/compute.ts'
import { rulerBetween, sampleProfiles } from '../../shape/profiles.ts'
import type { Surface } from '../../shape/surface.ts'
import { median } from '../../volume/statistics.ts'
import type { Volume } from '../../volume/volume.ts'
import { FEMUR } from '../anatomy.ts'
import type { KneeFit } from '../fitting/knee-fit.ts'
import type { BoneModel } from '../model.ts'
import type { Marrow } from './boundary-score.ts'
import { findContacts, USUALLY_COVERED } from './contacts.ts'
import { drawBack } from './draw-back.ts'
import { obeyGuides, type Guides } from './guides.ts'
import { swellingOf } from './swelling.ts'

/** In log intensity: cartilage that differs from marrow by less may be taken for it. */
const CLEAR_CONTRAST = 0.4
const SHADE_SPREAD = 0.15
/** As a share of the usual cartilage's thickness. */
const ENOUGH_ROOM = 0.75
/** Bare bones reach about 0.2. */
const SWOLLEN = 0.3
const IN_CARTILAGE = rulerBetween(1, 1, 1)

/**
 * Cartilage that is about as dark as the marrow shows its outer surface more clearly than its bone, so the fit may have
 * swollen over it. The bones then meet with little room and nothing bright between them. So do those of a worn knee,
 * which must stay as they are: a bone is drawn back only if the shapes, or the femur's covering, bear that out.
 * `faint` says that the scan hardly shows the joint surfaces, whether or not they were moved.
 */
export function allowForDarkCartilage(
  compute: Compute,
  image: Volume,
  bones: readonly BoneModel[],
  { fit, surfaces, homes }: { fit: KneeFit; surfaces: Surface[]; homes: Surface[] },
  marrow: Marrow,
  guides: Guides,
): { surfaces: Surface[]; faint: boolean } {
  const contacts = marrow.bright ? [] : findContacts(compute, image, bones, surfaces)
  const level = median(contacts.map((contact) => contact.level))
  const contrast = level - marrow.level
  const suspect = contrast < CLEAR_CONTRAST && contacts.some(({ room }) => room < ENOUGH_ROOM)
  if (!suspect) return { surfaces, faint: Math.abs(contrast) < CLEAR_CONTRAST }

  const swollen = swellingOf(compute, image, bones, fit, surfaces) > SWOLLEN
  const { profiles } = sampleProfiles(compute, image, surfaces[FEMUR], IN_CARTILAGE, { withinSlices: true })
  const covering = median(profiles.filter((_, v) => bones[FEMUR].cartilageFrequency[v] > USUALLY_COVERED))
  const darkFemur = covering < marrow.level + CLEAR_CONTRAST / 2
  const shades = {
    darkest: Math.min(level, marrow.level) - SHADE_SPREAD,
    brightest: Math.max(level, marrow.level) + SHADE_SPREAD,
  }
  const drawn = surfaces.map((surface, bone) =>
    swollen || (bone === FEMUR && darkFemur)
      ? drawBack(compute, image, { surface, home: homes[bone], model: bones[bone] }, shades, (targets, placed) =>
          obeyGuides(compute, targets, placed, guides, bone),
        )
      : surface,
  )
  return { surfaces: drawn, faint: true }
}
