import type brainFeature from '../../../service/features/brain.ts'
import { featureClient } from '../../api/client.ts'

export const brainClient = featureClient<typeof brainFeature>('brain')
