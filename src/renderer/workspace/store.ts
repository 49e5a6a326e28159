import { create } from 'zustand'
import { persist } from 'zustand/middleware'
import type { LabelPair } from '../../core/metrics/pairing.ts'
import { invert, transformPoint } from '../../core/volume/affine.ts'
import type { Label } from '../../core/volume/labels.ts'
import { planesOf, type Plane, type PlaneName } from '../../core/volume/planes.ts'
import { perAxis, type Vec3 } from '../../core/volume/vector.ts'
import { offsetAt, type Volume, type Voxels } from '../../core/volume/volume.ts'
import type { Segmentation, Series } from '../api/library.ts'
import type { Camera } from '../viewer/camera.ts'
import type { GreyWindow } from '../viewer/slice-viewport.ts'
import type { Surface } from '../viewer/surface.ts'
import type { LabelDocument } from './editing/label-document.ts'

export type ViewTool = 'crosshairs' | 'window' | 'pan' | 'zoom' | 'ruler' | 'pick'
export const EDIT_TOOLS = ['brush', 'eraser', 'threshold', 'polygon', 'fill', 'islands'] as const
export type ToolName = ViewTool | (typeof EDIT_TOOLS)[number]

export type ViewName = PlaneName | 'reference' | 'test' | 'difference' | '3D'

/** Fractional voxel indices in one slice. */
export interface Drawing {
  plane: Plane
  points: readonly Vec3[]
}

/** A map of an automatic result, by its name in the run record. */
export interface StoredHeat {
  segmentationId: string
  map: string
}

/** A map that a panel holds itself, on the open series' grid. */
export interface OwnHeat {
  voxels: Voxels
  title: string
  range: readonly [number, number]
}

/** Values below `threshold` are left clear. */
export type Heat = (StoredHeat | OwnHeat) & { threshold?: number }

export interface Comparison {
  reference: string
  test: string
  /** The user's own matching of labels. */
  pairs?: LabelPair[]
  /** The one pair that the views and the plot are narrowed to. */
  focus?: LabelPair
}

/** The open series, and all that is set for as long as it stays open. */
export interface WorkspaceState {
  series: Series
  image: Volume
  planes: Plane[]
  /** Of the whole study. */
  segmentations: Segmentation[]
  activeId?: string
  /** The voxels of the segmentations on screen, and of a few that were, by id. */
  documents: ReadonlyMap<string, LabelDocument>
  /** Documents change in place. `drawn` counts every change, and `edits` the finished ones. */
  drawn: number
  edits: number

  /** The voxel at the crosshairs, which sets every plane's slice. */
  cursor: Vec3
  /** The plane last used. */
  plane: Plane
  hover?: { view: ViewName; plane: Plane; index: Vec3 }
  cameras: Partial<Record<PlaneName, Camera>>
  enlarged?: ViewName
  keysListed?: boolean
  window: GreyWindow
  labelsShown: boolean
  heat?: Heat
  heatMap?: Volume
  /** A panel's surfaces, in place of the labels'. */
  surfaces?: readonly Surface[]
  comparison?: Comparison

  tool: ToolName
  label?: number
  hidden: ReadonlySet<number>
  locked: ReadonlySet<number>
  /** Of the threshold brush. */
  range: readonly [number, number]
  /** Whether the polygon and the fill erase. */
  erasing: boolean
  keepIsland: boolean
  rulers: readonly Drawing[]
  polygon?: Drawing
  /** A stroke or an operation is under way, so that nothing else may edit. */
  busy?: 'stroke' | 'operation'
}

/** Empty until `openWorkspace`; nothing that reads it is rendered before. */
export const useWorkspace = create(() => ({}) as WorkspaceState)
export const { getState: workspace, setState: update } = useWorkspace

/** Another series of the same study opens at the place where the last was left. */
let left: { studyId: string; pointLps: Vec3 } | undefined

export function openWorkspace(series: Series, image: Volume): void {
  const planes = planesOf(image)
  const index = left?.studyId === series.studyId ? transformPoint(invert(image.voxelToLps), left.pointLps) : undefined
  const window = series.window ?? series.defaultWindow
  const state: WorkspaceState = {
    series,
    image,
    planes,
    segmentations: [],
    documents: new Map(),
    drawn: 0,
    edits: 0,
    cursor: perAxis((axis) =>
      index && offsetAt(image, index) !== undefined ? Math.round(index[axis]) : image.dimensions[axis] >> 1,
    ),
    plane: planes[0],
    cameras: {},
    window,
    labelsShown: true,
    tool: 'crosshairs',
    hidden: new Set(),
    locked: new Set(),
    range: [(window.lower + window.upper) / 2, Infinity],
    erasing: false,
    keepIsland: false,
    rulers: [],
  }
  update(state, true)
}

/** Lets go of the voxels. */
export function closeWorkspace(): void {
  const { series, cursor } = workspace()
  if (series) left = { studyId: series.studyId, pointLps: transformPoint(series.grid.voxelToLps, cursor) }
  update({} as WorkspaceState, true)
}

export function segmentationOf({ segmentations }: WorkspaceState, id?: string): Segmentation | undefined {
  return segmentations.find((segmentation) => segmentation.id === id)
}

export const activeSegmentation = (state: WorkspaceState): Segmentation | undefined =>
  segmentationOf(state, state.activeId)

export const activeDocument = (state: WorkspaceState): LabelDocument | undefined =>
  state.documents.get(state.activeId ?? '')

export function activeLabel(state: WorkspaceState): Label | undefined {
  const labels = activeSegmentation(state)?.labels
  return labels?.find(({ value }) => value === state.label) ?? labels?.[0]
}

export const storedHeat = ({ heat }: WorkspaceState): StoredHeat | undefined =>
  heat && 'map' in heat ? heat : undefined

export const ownHeat = ({ heat }: WorkspaceState): OwnHeat | undefined => (heat && 'voxels' in heat ? heat : undefined)

export const isEditTool = (tool: ToolName): boolean => EDIT_TOOLS.some((name) => name === tool)

const PREFERENCES = {
  fill: true,
  outline: true,
  opacity: 0.3,
  heatOpacity: 0.65,
  smooth: true,
  crosshairs: true,
  workflowsShown: true,
  brushMm: 6,
  ball: false,
  overOthers: true,
}

/** What carries over from one series to the next. */
export const usePreferences = create(persist(() => PREFERENCES, { name: 'lamina.viewer' }))
export const { getState: preferences, setState: prefer } = usePreferences
