#!/usr/bin/env node
// Draws the benchmark's ratios to Embree as an SVG chart. A row that is in several reports, one for
// each mesh, shows the lowest of its ratios, and the whole span of their quartiles.
//
//   scripts/chart-benchmark.mjs REPORT.json... > docs/performance.svg
import { readFileSync } from 'node:fs'

const LEFT = 170
const TOP = 64
const ROW = 24
const WIDTH = 720

function readRows(paths) {
  const rows = new Map()
  for (const row of paths.flatMap((path) => JSON.parse(readFileSync(path, 'utf8')).rows)) {
    if (row.against !== 'Embree' || row.name === 'leaks') continue
    const seen = rows.get(row.name) ?? { ratio: Infinity, low: Infinity, high: 0 }
    rows.set(row.name, {
      ratio: Math.min(seen.ratio, row.ratio),
      low: Math.min(seen.low, row.quartiles[0]),
      high: Math.max(seen.high, row.quartiles[1])
    })
  }
  return [...rows]
}

function* draw(rows) {
  const most = Math.ceil(2 * Math.max(...rows.map(([, row]) => row.high))) / 2
  const x = (ratio) => Math.round(LEFT + (ratio / most) * (WIDTH - LEFT - 24))
  const bottom = TOP + ROW * rows.length
  yield `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${bottom + 32}"`
  yield '  font-family="sans-serif" font-size="13" fill="#222">'
  yield '<rect width="100%" height="100%" fill="#fff"/>'
  yield '<text x="16" y="26" font-size="16" font-weight="bold">Times as good as Embree</text>'
  yield '<text x="16" y="46" fill="#666">Bars: the worst mesh. Lines: quartiles on any mesh.</text>'
  for (let tick = 0; tick <= most; tick += 0.5) {
    yield `<path d="M${x(tick)} ${TOP}V${bottom}" stroke="${tick === 1 ? '#222' : '#ddd'}"/>`
    yield `<text x="${x(tick)}" y="${bottom + 18}" text-anchor="middle">${tick}</text>`
  }
  for (const [index, [name, { ratio, low, high }]] of rows.entries()) {
    const y = TOP + ROW * index + ROW / 2
    const color = ratio >= 1 ? '#8fbfe8' : '#f2b880'
    yield `<text x="${LEFT - 10}" y="${y + 4}" text-anchor="end">${name}</text>`
    yield `<path d="M${LEFT} ${y}H${x(ratio)}" stroke="${color}" stroke-width="18"/>`
    yield `<path d="M${x(low)} ${y}H${x(high)}" stroke="#222"/>`
    yield `<text x="${LEFT + 6}" y="${y + 4}">${ratio.toFixed(2)}</text>`
  }
  yield `<path d="M${x(1)} ${TOP}V${bottom}" stroke="#222"/>`
  yield '</svg>'
}

if (process.argv.length < 3) {
  console.error('Usage: scripts/chart-benchmark.mjs REPORT.json... > chart.svg')
  process.exit(2)
}
console.log([...draw(readRows(process.argv.slice(2)))].join('\n'))
