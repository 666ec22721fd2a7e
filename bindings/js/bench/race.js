// Times several ways of answering the same queries in interleaved rounds, and compares them.
import { quartile, rounded } from './figures.js'

const ROUNDS = 15
const WARM_UPS = 3

// By the processor's time, with the garbage collector's threads, so that a busy host counts less.
function secondsOf(work) {
  const before = process.cpuUsage()
  work()
  const { user, system } = process.cpuUsage(before)
  return (user + system) / 1e6
}

/**
 * `ours` and each of `peers` answer every query, and return the distances. The ratio and the
 * disagreements, beyond `tolerance(distance)`, are against the fastest peer.
 */
export function race(ours, peers, tolerance) {
  const sides = Object.entries({ rayprobe: ours, ...peers })
  const timeAll = () => sides.map(([, work]) => secondsOf(work))
  for (let i = 0; i < WARM_UPS; i++) timeAll()
  const rounds = Array.from({ length: ROUNDS }, timeAll)
  const medians = sides.map((_, side) => quartile(rounds.map((round) => round[side]), 2))
  const fastest = medians.indexOf(Math.min(...medians.slice(1)), 1)
  const ratios = rounds.map((round) => round[fastest] / round[0])

  const [found, expected] = [ours(), sides[fastest][1]()]
  const agrees = (distance, i) =>
    distance === expected[i] || Math.abs(distance - expected[i]) < tolerance(distance)
  const each = 1e6 / found.length
  const costs = sides.map(([name], i) => [`${name}, µs`, rounded(each * medians[i])])
  return {
    ...Object.fromEntries(costs),
    ratio: rounded(quartile(ratios, 2)),
    quartiles: [1, 3].map((which) => rounded(quartile(ratios, which))),
    disagreements: found.length - found.filter(agrees).length
  }
}
