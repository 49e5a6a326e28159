import type kneeFeature from '../../../service/features/knee.ts'
import { featureClient } from '../../api/client.ts'

export const kneeClient = featureClient<typeof kneeFeature>('knee')
