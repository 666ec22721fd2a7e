// Times two ways of casting the same rays in interleaved rounds, and compares their answers.
const ROUNDS = 15
const WARM_UPS = 3

// By the processor's time, with the garbage collector's threads, so that a busy host counts less.
function secondsOf(work) {
  const before = process.cpuUsage()
  work()
  const { user, system } = process.cpuUsage(before)
  return (user + system) / 1e6
}

const quartile = (values, which) =>
  values.toSorted((a, b) => a - b)[Math.round(((values.length - 1) * which) / 4)]
const rounded = (value) => Number(value.toFixed(2))

/** `ours` and `peer` each cast every ray, and return the distances. */
export function race(ours, peer) {
  for (let i = 0; i < WARM_UPS; i++) [ours, peer].forEach(secondsOf)
  const rounds = Array.from({ length: ROUNDS }, () => [ours, peer].map(secondsOf))
  const ratios = rounds.map(([ourTime, peerTime]) => peerTime / ourTime)

  const [found, expected] = [ours(), peer()]
  const agrees = (distance, i) =>
    distance === expected[i] || Math.abs(distance / expected[i] - 1) < 1e-3
  const speed = (side) => rounded(found.length / 1e6 / quartile(rounds.map((r) => r[side]), 2))
  return {
    'rayprobe, Mrays/s': speed(0),
    'three-mesh-bvh': speed(1),
    ratio: rounded(quartile(ratios, 2)),
    quartiles: [1, 3].map((which) => rounded(quartile(ratios, which))),
    disagreements: found.length - found.filter(agrees).length
  }
}
