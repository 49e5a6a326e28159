export interface Plot {
  title: string
  xs: number[]
  lines: Record<string, number[]>
}

const COLOURS = ['#111', '#e6553f', '#4a8cf0', '#3fb56b', '#c867d8', '#e0a020']
/** Lines past the colours are variants of the first, and are told apart by their dashes. */
const DASHES = ['8 3', '2 3', '10 3 2 3']
const [WIDTH, HEIGHT, GAP, TOP] = [280, 260, 50, 30]

const text = (x: number, y: number, content: string | number, anchor = 'middle'): string =>
  `<text x="${x}" y="${y}" text-anchor="${anchor}">${content}</text>`

function line(points: number[][], index: number): string {
  const style = `stroke="${COLOURS[index] ?? COLOURS[0]}" stroke-dasharray="${DASHES[index - COLOURS.length] ?? 'none'}"`
  return `<polyline fill="none" stroke-width="1.5" ${style} points="${points.flat().map(Math.round).join(' ')}"/>`
}

/** Plots side by side on one vertical axis, as SVG. */
export function linePlots(plots: Plot[], title: string, ticks: number[]): string {
  const along = (value: number, range: number[]): number => (value - range[0]) / (range.at(-1)! - range[0])
  const toY = (value: number): number => Math.round(TOP + HEIGHT * (1 - along(value, ticks)))
  const parts = plots.flatMap(({ title, xs, lines }, n) => {
    const left = GAP + n * (WIDTH + GAP)
    const toX = (x: number): number => left + WIDTH * along(x, xs)
    return [
      ...ticks.map(
        (tick) =>
          `<path stroke="#ddd" d="M${left} ${toY(tick)}h${WIDTH}"/>${text(left - 6, toY(tick) + 4, tick.toFixed(2), 'end')}`,
      ),
      ...xs.map((x) => text(toX(x), TOP + HEIGHT + 16, x)),
      text(left + WIDTH / 2, TOP + HEIGHT + 36, title),
      ...Object.values(lines).map((values, index) =>
        line(
          values.map((value, at) => [toX(xs[at]), toY(value)]),
          index,
        ),
      ),
    ]
  })
  const right = plots.length * (WIDTH + GAP) + 20
  const legend = Object.keys(plots[0].lines).map((name, index) => {
    const y = TOP + 10 + 20 * index
    return (
      line(
        [
          [right, y],
          [right + 30, y],
        ],
        index,
      ) + text(right + 36, y + 4, name, 'start')
    )
  })
  const opening = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${right + 200} ${TOP + HEIGHT + GAP}" font-family="sans-serif" font-size="12">`
  return [
    opening,
    '<rect width="100%" height="100%" fill="#fff"/>',
    text(GAP, 18, title, 'start'),
    ...parts,
    ...legend,
    '</svg>\n',
  ].join('\n')
}
