// Times work on an adapter by the clock, in interleaved rounds.
import { quartile, rounded } from '../figures.js'

const ROUNDS = 7

export async function millisecondsOf(work) {
  const start = performance.now()
  await work()
  return performance.now() - start
}

/** `sides` are ours and then the peer. Each casts `count` rays, and gives their distances. */
export async function race(sides, count) {
  const [[ourName, ours], [peerName, peer]] = Object.entries(sides)
  const [found, expected] = [Array.from(await ours()), await peer()]
  const rounds = []
  for (let i = 0; i < ROUNDS; i++) {
    rounds.push([await millisecondsOf(ours), await millisecondsOf(peer)])
  }
  const ratios = rounds.map(([own, other]) => other / own)
  const rate = (side) => rounded(count / 1000 / quartile(rounds.map((round) => round[side]), 2))
  const differs = (distance, i) =>
    distance !== expected[i] && !(Math.abs(distance - expected[i]) < 1e-3 * distance)
  return {
    [`${ourName}, Mrays/s`]: rate(0),
    [`${peerName}, Mrays/s`]: rate(1),
    ratio: rounded(quartile(ratios, 2)),
    quartiles: [1, 3].map((which) => rounded(quartile(ratios, which))),
    disagreements: found.filter(differs).length
  }
}
