// The compute shader of the npm package's GpuCaster: one ray of a batch to each invocation.
//
// It follows query.wgsl, and its scene is a world that was packed with instances. Its bindings are
// private to bindings/js/src/gpu; docs/gpu.md has the layouts that users see.

struct rpb_batch_desc {
    count: u32,
    key_count: u32,
    mask: u32,
    switches: u32,
    // For each field of the rays, its first word and its step, which is 0 if they all share it.
    columns: array<vec4u, 6>,
}

const RPB_ORIGINS = 0;
const RPB_DIRECTIONS = 1;
const RPB_MIN_DISTANCES = 2;
const RPB_MAX_DISTANCES = 3;
const RPB_MASKS = 4;
const RPB_IGNORED_IDS = 5;

const RPB_SWITCH_IGNORES = 1u;
const RPB_SWITCH_EXITS = 2u;
const RPB_SWITCH_CULLS = 4u;
const RPB_SWITCH_BIG_IDS = 8u;

const RPB_FLAG_MISS = 1u;
const RPB_FLAG_BACK_FACE = 2u;
const RPB_FLAG_INSIDE_AND_EXIT = 12u;

const RPB_INFINITY_BITS = 0x7F800000u;

@group(0) @binding(1) var<uniform> rpb_batch: rpb_batch_desc;
// By original index: the id's low and high words, and the part. They are in order of id.
@group(0) @binding(2) var<storage, read> rpb_keys: array<vec4u>;
// The first four columns are in one of these, and the last two in the other.
@group(0) @binding(3) var<storage, read> rpb_ray_words: array<u32>;
@group(0) @binding(4) var<storage, read> rpb_filter_words: array<u32>;
@group(0) @binding(5) var<storage, read_write> rpb_answers: array<u32>;

// A hit as its bits, since a shader need not carry an infinite float.
struct rpb_answer {
    position: vec3u,
    distance: u32,
    normal: vec3u,
    flags: u32,
    id: vec2u,
    part: u32,
    triangle: u32,
    weights: vec2u,
}

fn rpb_is_on(wanted: u32) -> bool { return (rpb_batch.switches & wanted) != 0; }

fn rpb_word_of(column: i32, ray: u32) -> u32 {
    let place = rpb_batch.columns[column];
    return place.x + place.y * ray;
}

fn rpb_vector_bits(column: i32, ray: u32) -> vec3u {
    let at = rpb_word_of(column, ray);
    return vec3u(rpb_ray_words[at], rpb_ray_words[at + 1], rpb_ray_words[at + 2]);
}

// Zero unless it is finite. It is scaled through its bits, since a GPU may flush a subnormal
// component, or the reciprocal of a huge one, to zero.
fn rpb_unit_of_bits(bits: vec3u) -> vec3f {
    let exponents = vec3i((bits >> vec3u(23)) & vec3u(0xFF));
    let most = max(exponents.x, max(exponents.y, exponents.z));
    let digits = (bits & vec3u(0x7FFFFF)) | select(vec3u(), vec3u(0x800000), exponents > vec3i());
    if most == 0xFF || all(digits == vec3u()) { return vec3f(); }
    let shifts = max(max(exponents, vec3i(1)) - max(most, 1), vec3i(-100));
    let sizes = vec3f(digits) * bitcast<vec3f>(vec3u(shifts + 127) << vec3u(23));
    return rpb_unit(select(sizes, -sizes, bits >= vec3u(0x80000000)));
}

// With a unit direction, so that t is a distance. An invalid ray gets none, and so misses.
fn rpb_batch_ray(ray: u32) -> rpb_ray {
    let near = bitcast<f32>(rpb_ray_words[rpb_word_of(RPB_MIN_DISTANCES, ray)]);
    let far_bits = rpb_ray_words[rpb_word_of(RPB_MAX_DISTANCES, ray)];
    let far = bitcast<f32>(select(far_bits, bitcast<u32>(3.4e38f), far_bits == RPB_INFINITY_BITS));
    let direction = rpb_unit_of_bits(rpb_vector_bits(RPB_DIRECTIONS, ray));
    return rpb_ray(bitcast<vec3f>(rpb_vector_bits(RPB_ORIGINS, ray)), near,
                   select(direction, vec3f(), near < 0), far);
}

// The lowest index that has an id, or -1.
fn rpb_owner_of(id: vec2u) -> i32 {
    var low = 0u;
    for (var high = rpb_batch.key_count; low < high;) {
        let middle = (low + high) / 2;
        let key = rpb_keys[middle];
        let is_before = key.y < id.y || (key.y == id.y && key.x < id.x);
        if is_before { low = middle + 1; } else { high = middle; }
    }
    if low < rpb_batch.key_count && all(rpb_keys[low].xy == id) { return i32(low); }
    return -1;
}

fn rpb_batch_rules(ray: u32) -> rpb_rules {
    var owner = -1;
    if rpb_is_on(RPB_SWITCH_IGNORES) {
        let at = rpb_word_of(RPB_IGNORED_IDS, ray);
        owner = rpb_owner_of(vec2u(rpb_filter_words[at], rpb_filter_words[at + 1]));
    }
    let mask = rpb_batch.mask & rpb_filter_words[rpb_word_of(RPB_MASKS, ray)];
    return rpb_rules(true, mask, owner, !rpb_is_on(RPB_SWITCH_EXITS), rpb_is_on(RPB_SWITCH_CULLS));
}

fn rpb_answer_of(ray: u32) -> rpb_answer {
    let hit = rpb_cast(rpb_batch_ray(ray), rpb_batch_rules(ray), false);
    if hit.index < 0 {
        return rpb_answer(vec3u(), RPB_INFINITY_BITS, vec3u(), RPB_FLAG_MISS, vec2u(), 0,
                          0xFFFFFFFF, vec2u());
    }
    let key = rpb_keys[hit.index];
    let is_surface = hit.triangle >= 0;
    let back = select(RPB_FLAG_INSIDE_AND_EXIT, RPB_FLAG_BACK_FACE, is_surface);
    return rpb_answer(bitcast<vec3u>(hit.position), bitcast<u32>(abs(hit.t)),
                      bitcast<vec3u>(hit.normal), select(0, back, hit.is_back), key.xy, key.z,
                      bitcast<u32>(hit.triangle),
                      select(vec2u(), bitcast<vec2u>(hit.weights), is_surface));
}

// The bits of the double that equals a whole number under 2^53.
fn rpb_double_of(whole: vec2u) -> vec2u {
    if all(whole == vec2u()) { return whole; }
    let top = select(firstLeadingBit(whole.x), 32 + firstLeadingBit(whole.y), whole.y != 0);
    let shift = 52 - top;
    var digits = whole;
    if shift >= 32 {
        digits = vec2u(0, whole.x << (shift - 32));
    } else if shift > 0 {
        digits = vec2u(whole.x << shift, (whole.y << shift) | (whole.x >> (32 - shift)));
    }
    return vec2u(digits.x, (digits.y & 0xFFFFF) | ((1023 + top) << 20));
}

fn rpb_put_two(at: u32, words: vec2u) {
    rpb_answers[at] = words.x;
    rpb_answers[at + 1] = words.y;
}

fn rpb_put_three(at: u32, words: vec3u) {
    rpb_put_two(at, words.xy);
    rpb_answers[at + 2] = words.z;
}

// Writes a HitBatch's arrays one after another, so that each is copied out whole.
@compute @workgroup_size(64)
fn rpb_cast_to_arrays(@builtin(global_invocation_id) invocation: vec3u) {
    let ray = invocation.x;
    let count = rpb_batch.count;
    if ray >= count { return; }
    let answer = rpb_answer_of(ray);
    let id = select(rpb_double_of(answer.id), answer.id, rpb_is_on(RPB_SWITCH_BIG_IDS));
    rpb_put_two(2 * ray, id);
    rpb_answers[2 * count + ray] = answer.part;
    rpb_answers[3 * count + ray] = answer.flags;
    rpb_answers[4 * count + ray] = answer.distance;
    rpb_put_three(5 * count + 3 * ray, answer.position);
    rpb_put_three(8 * count + 3 * ray, answer.normal);
    rpb_answers[11 * count + ray] = answer.triangle;
    rpb_put_two(12 * count + 2 * ray, answer.weights);
}

// Writes 16 words for each ray, for another shader to read.
@compute @workgroup_size(64)
fn rpb_cast_to_records(@builtin(global_invocation_id) invocation: vec3u) {
    if invocation.x >= rpb_batch.count { return; }
    let answer = rpb_answer_of(invocation.x);
    let at = 16 * invocation.x;
    rpb_put_three(at, answer.position);
    rpb_answers[at + 3] = answer.distance;
    rpb_put_three(at + 4, answer.normal);
    rpb_answers[at + 7] = answer.flags;
    rpb_put_two(at + 8, answer.id);
    rpb_put_two(at + 10, vec2u(answer.part, answer.triangle));
    rpb_put_two(at + 12, answer.weights);
    rpb_put_two(at + 14, vec2u());
}

// Writes 1 for each ray that is blocked, and else 0.
@compute @workgroup_size(64)
fn rpb_cast_any(@builtin(global_invocation_id) invocation: vec3u) {
    let ray = invocation.x;
    if ray >= rpb_batch.count { return; }
    rpb_answers[ray] = u32(rpb_cast(rpb_batch_ray(ray), rpb_batch_rules(ray), true).index >= 0);
}
