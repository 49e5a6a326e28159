/** An unscaled picture is measured as though its pixels were cubes of 1 mm. */
export const PIXELS_PER_UNIT: Record<string, number> = { mm: 1, ml: 1000 }

/** In CSV and JSON a figure's name ends in its unit. */
export const pixelName = (name: string): string => name.replace(/M[ml]$/, 'Px')

/** Rounded so that a count of pixels comes out whole. */
export const scaled = (value: number, factor: number): number => Number((value * factor).toPrecision(12))
