// Assertions, and the comparison of a GPU's hits with the CPU's.
import { HitFlag, RayprobeError } from 'rayprobe'

const ARRAYS = [
  'ids', 'parts', 'flags', 'distances', 'positions', 'normals', 'triangles', 'joints', 'weights',
  'depths'
]
const EXACT = ['ids', 'parts', 'flags', 'triangles', 'depths']
/** For worlds some tens of units across. */
const CLOSE = { distances: 1e-3, positions: 1e-3, normals: 2e-3, weights: 1e-3 }
const LEAST_SHARE = 0.999

export function check(isTrue, message) {
  if (!isTrue) throw new Error(message)
}

/** Values, or arrays of them, which must print alike. */
export function equal(actual, expected) {
  check(String(actual) === String(expected), `${actual} is not ${expected}`)
}

export function identical(actual, expected) {
  equal([actual.length, actual.hitCount], [expected.length, expected.hitCount])
  for (const name of ARRAYS) {
    const at = actual[name].findIndex((value, i) => value !== expected[name][i])
    check(at < 0, `${name}[${at}] is ${actual[name][at]}, not ${expected[name][at]}`)
  }
}

/** The RayprobeError that a function throws or a promise rejects with, as "code: message". */
export async function failureOf(work) {
  try {
    await (typeof work === 'function' ? work() : work)
  } catch (error) {
    check(error instanceof RayprobeError, error.stack)
    return `${error.code}: ${error.message}`
  }
  throw new Error('it did not fail')
}

export async function fails(work, pattern) {
  const failure = await failureOf(work)
  check(pattern.test(failure), `"${failure}" does not match ${pattern}`)
}

function isAlike(gpu, cpu, ray) {
  if (EXACT.some((name) => gpu[name][ray] !== cpu[name][ray])) return false
  return Object.entries(CLOSE).every(([name, tolerance]) => {
    const width = cpu[name].length / cpu.length
    for (let i = width * ray; i < width * (ray + 1); i++) {
      const [a, b] = [gpu[name][i], cpu[name][i]]
      if (a !== b && !(Math.abs(a - b) <= tolerance)) return false
    }
    return true
  })
}

const show = (value) => JSON.stringify(value, (_, v) => (typeof v === 'bigint' ? `${v}` : v))

/**
 * Casts both ways on both processors. At least 99.9% of the CPU's hits must be matched in every
 * field, with the GPU's extra hits counted against it. Returns its hits, and that share in words.
 */
export async function agree(gpu, world, rays, options, leastHits = 100) {
  const cpu = world.castBatch(rays, options)
  const [hits, blocked] = await Promise.all([
    gpu.castBatch(rays, options), gpu.castAnyBatch(rays, options)
  ])
  check(cpu.hitCount >= leastHits, `only ${cpu.hitCount} rays hit, which tests little`)
  equal([hits.length, blocked.length], [cpu.length, cpu.length])
  equal(hits.hitCount, hits.flags.filter((flags) => flags !== HitFlag.miss).length)
  check(hits.joints.every((joint) => joint === -1), 'a joint is not -1')
  const odd = blocked.findIndex((value, i) => value !== Number(hits.flags[i] !== HitFlag.miss))
  check(odd < 0, `ray ${odd}: any is ${blocked[odd]}, and closest ${show(hits.get(odd))}`)

  const unlike = [...blocked.keys()].filter((ray) => !isAlike(hits, cpu, ray))
  const figures = `${unlike.length} differ, of ${cpu.hitCount} hits and ${cpu.length} rays`
  const examples = unlike.slice(0, 3).map((i) => `\n${show(hits.get(i))}\n${show(cpu.get(i))}`)
  check(unlike.length <= (1 - LEAST_SHARE) * cpu.hitCount, `${figures}:${examples}`)
  return { hits, figures }
}
