/** What a voxel may be described by: its distance to the primary structure, and that structure's form where nearest. */
export const PRIMITIVES = ['distance', 'normal', 'curvature', 'position'] as const

export type Primitive = (typeof PRIMITIVES)[number]

/** Per primitive, an array for each of its components, with a value per voxel. */
export type Description = Record<Primitive, Float32Array[]>

export function copyDescription(description: Description): Description {
  const copies = PRIMITIVES.map((primitive) => [primitive, description[primitive].map((values) => values.slice())])
  return Object.fromEntries(copies)
}
