import {
  IconArrowsMove,
  IconBrightnessHalf,
  IconBrush,
  IconBucketDroplet,
  IconChartBubble,
  IconColorPicker,
  IconCrosshair,
  IconEraser,
  IconPolygon,
  IconRulerMeasure,
  IconWand,
  IconZoomIn,
  type Icon,
} from '@tabler/icons-react'
import { update, type ToolName } from '../store.ts'
import { brush, fill, islands, polygon } from './edit-tools.ts'
import type { Press } from './gesture.ts'
import { adjustWindow, crosshairs, pan, pick, ruler, zoom } from './view-tools.ts'

export interface Tool {
  title: string
  key: string
  icon: Icon
  /** Shown in the status bar while the tool is in hand. */
  hint: string
  press: Press
}

const tool = (title: string, key: string, icon: Icon, press: Press, hint: string): Tool => ({
  title,
  key,
  icon,
  hint,
  press,
})

// prettier-ignore
export const TOOLS: Record<ToolName, Tool> = {
  crosshairs: tool('Crosshairs', 'V', IconCrosshair, crosshairs, 'Wheel: slices · Ctrl+wheel: zoom · Right drag: window · Middle drag: pan'),
  window: tool('Window and level', 'W', IconBrightnessHalf, adjustWindow, 'Drag sideways for the width, up and down for the level'),
  pan: tool('Pan', 'H', IconArrowsMove, pan, 'Drag to move the picture · R fits it again'),
  zoom: tool('Zoom', 'Z', IconZoomIn, zoom, 'Drag up to zoom in · R fits the picture again'),
  ruler: tool('Ruler', 'M', IconRulerMeasure, ruler, 'Drag to measure · Drag an end to move it · Delete removes the last'),
  brush: tool('Brush', 'B', IconBrush, brush('brush'), 'Drag to paint · [ and ] set the size · Alt+click picks a label'),
  eraser: tool('Eraser', 'E', IconEraser, brush('eraser'), 'Drag to erase · [ and ] set the size'),
  threshold: tool('Threshold brush', 'T', IconWand, brush('threshold'), 'Paints only the tinted voxels, whose values are in the range'),
  polygon: tool('Polygon', 'P', IconPolygon, polygon, 'Click corners or drag an outline · Enter closes · Esc cancels'),
  fill: tool('Fill', 'F', IconBucketDroplet, fill, 'Click inside an outline, or on a patch of a label, in this slice'),
  islands: tool('Islands', 'K', IconChartBubble, islands, 'Click a connected part of a label; it acts in 3D'),
  pick: tool('Pick label', 'I', IconColorPicker, pick, 'Click a voxel to draw with its label'),
}

export function chooseTool(name: ToolName): void {
  update({ tool: name, polygon: undefined })
}
