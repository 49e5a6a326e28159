// The part of dcmjs that we use; the package has no types.
declare module 'dcmjs' {
  export const data: {
    DicomMetaDictionary: { denaturalizeDataset(dataset: object): object }
    DicomDict: new (meta: object) => { dict: object; write(): ArrayBuffer }
  }
}
