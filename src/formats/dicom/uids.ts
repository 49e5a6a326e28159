const STORAGE = '1.2.840.10008.5.1.4.1.1'

export const SOP_CLASS = {
  segmentation: `${STORAGE}.66.4`,
  labelMapSegmentation: `${STORAGE}.66.7`,
  rtStructureSet: `${STORAGE}.481.3`,
  directory: '1.2.840.10008.1.3.10',
} as const

export const TRANSFER_SYNTAX = {
  implicitLittleEndian: '1.2.840.10008.1.2',
  explicitLittleEndian: '1.2.840.10008.1.2.1',
  deflated: '1.2.840.10008.1.2.1.99',
  explicitBigEndian: '1.2.840.10008.1.2.2',
  rle: '1.2.840.10008.1.2.5',
} as const

/** By what follows `STORAGE`. An entry also stands for the classes below it. */
const KINDS_WITHOUT_IMAGE = Object.entries({
  '4.2': 'MR Spectroscopy',
  '9': 'Waveform',
  '11': 'Presentation State',
  '66.1': 'Spatial Registration',
  '66.3': 'Spatial Registration',
  '66.5': 'Surface Segmentation',
  '66': 'Raw Data',
  '88': 'Structured Report',
  '104': 'Encapsulated Document',
  '481.5': 'RT Plan',
  '481.8': 'RT Ion Plan',
})

/** What an object is called, if its class is one that holds no image. */
export function kindWithoutImage(sopClassUid: string): string | undefined {
  return KINDS_WITHOUT_IMAGE.find(([ending]) => `${sopClassUid}.`.startsWith(`${STORAGE}.${ending}.`))?.[1]
}

/** CT, MR, ultrasound, nuclear medicine, secondary capture and PET, whose objects always have pixels. */
export function isImageClass(sopClassUid: string): boolean {
  return sopClassUid.startsWith(STORAGE) && /^\.(1|2|3|4|6|7|20|128|130)(\.|$)/.test(sopClassUid.slice(STORAGE.length))
}
