import type { DicomHeaders, DicomReferences } from '../scan.ts'

/**
 * The image that a segmentation or structure set was drawn on: the one with most of the images that it names, or else
 * of its series, or else in its frame of reference. Nothing if no candidate shares any of these.
 */
export function bestReferenced<Image extends { dicom?: DicomHeaders }>(
  { imageUids, seriesUids, frameOfReferenceUid }: DicomReferences,
  candidates: readonly Image[],
): { image: Image; warnings: string[] } | undefined {
  const named = new Set(imageUids)
  const [best] = candidates
    .flatMap((image) => {
      if (!image.dicom) return []
      const images = image.dicom.images.filter(({ sopInstanceUid }) => named.has(sopInstanceUid)).length
      const series = Number(seriesUids.includes(image.dicom.seriesUid))
      const frame = Number(frameOfReferenceUid !== '' && image.dicom.frameOfReferenceUid === frameOfReferenceUid)
      return images + series + frame > 0 ? [{ image, images, series, frame, size: image.dicom.images.length }] : []
    })
    .sort((a, b) => b.images - a.images || b.series - a.series || b.size - a.size)
  if (!best) return undefined
  const warnings = []
  if (!best.frame) {
    warnings.push(
      "The segmentation's frame of reference differs from that of the images it refers to. Check its position.",
    )
  }
  if (best.images + best.series === 0) {
    warnings.push(
      'The images that the segmentation refers to are not here. It was placed on a series with the same frame of reference.',
    )
  }
  return { image: best.image, warnings }
}
