import { convertBytes } from 'dicom-character-set'
import dicomParser, { type DataSet, type Element } from 'dicom-parser'
import { TAGS } from './tags.ts'

/** A keyword, or a private tag from `privateTag`. */
export type Key = keyof typeof TAGS | `x${string}`

const BYTES = { uint16: 2, int16: 2, uint32: 4, double: 8 }

/** A data set or sequence item. Whatever is absent reads as '', undefined or an empty list. */
export class Attributes {
  readonly #set: DataSet
  readonly #parent?: Attributes

  constructor(set: DataSet, parent?: Attributes) {
    this.#set = set
    this.#parent = parent
  }

  element(key: Key): Element | undefined {
    return this.#set.elements[TAGS[key as keyof typeof TAGS] ?? key]
  }

  bytes(key: Key): Buffer {
    const { dataOffset = 0, length = 0 } = this.element(key) ?? {}
    return (this.#set.byteArray as Buffer).subarray(dataOffset, dataOffset + length)
  }

  /** A value that is always ASCII: a code, UID, date or number. */
  code(key: Key): string {
    return this.element(key) ? unpadded(this.bytes(key).toString('latin1')) : ''
  }

  /** Free text, in the file's character set. */
  text(key: Key, vr: 'LO' | 'PN' = 'LO'): string {
    return unpadded(convertBytes(this.#characterSet(), this.bytes(key), { vr }))
  }

  #characterSet(): string {
    // Scanners that name no character set often write Latin-1, which includes the ASCII that they should write.
    return this.code('SpecificCharacterSet') || (this.#parent ? this.#parent.#characterSet() : 'ISO_IR 100')
  }

  /** Numbers written as text (DS, IS). None if any of them is malformed. */
  numbers(key: Key): number[] {
    const text = this.code(key)
    const numbers = text ? text.split('\\').map((value) => (value ? Number(value.replace(',', '.')) : NaN)) : []
    return numbers.every(Number.isFinite) ? numbers : []
  }

  number(key: Key): number | undefined {
    return this.numbers(key)[0]
  }

  /** Numbers written in binary (US, SS, UL, FD). */
  binaries(key: Key, type: keyof typeof BYTES = 'uint16'): number[] {
    const element = this.element(key)
    if (!element) return []
    const length = Math.floor(this.bytes(key).length / BYTES[type])
    return Array.from({ length }, (_, index) => this.#set[type](element.tag, index)!)
  }

  binary(key: Key, type?: keyof typeof BYTES): number | undefined {
    return this.binaries(key, type)[0]
  }

  items(key: Key): Attributes[] {
    const element = this.element(key)
    if (!element?.length) return []
    // A sequence that is private, or that an archive did not know, comes unparsed and with implicit VR.
    if (!element.items) {
      const stream = new dicomParser.ByteStream(
        dicomParser.littleEndianByteArrayParser,
        this.#set.byteArray,
        element.dataOffset,
      )
      dicomParser.readSequenceItemsImplicit(stream, element)
    }
    return element.items!.map(({ dataSet }) => new Attributes(dataSet!, this))
  }

  item(key: Key): Attributes | undefined {
    return this.items(key)[0]
  }

  /** The tag of a vendor's attribute. Its block is the one that `creator` reserved, or else the usual first one. */
  privateTag(group: string, creator: string, element: string): Key {
    const block = ['10', '11', '12', '13'].find((block) => this.code(`x${group}00${block}`) === creator) ?? '10'
    return `x${group}${block}${element}`
  }
}

function unpadded(text: string): string {
  return text.replaceAll('\0', '').trim()
}
