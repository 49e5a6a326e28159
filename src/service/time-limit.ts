import { z } from 'zod'

export const DEFAULT_LIMIT_MINUTES = 60

/** How long one subject of a batch may take. A timer cannot count much further. */
export const limitMinutesSchema = z.number().positive().max(10_000)
