// What some walls leave of a source. `penumbra.rs` and `passage.rs` do the same sums for one point.
//
//   A cell          its first full wall, its first partial one, the end of those, the first's nearness
//   A full wall     its ends, relative to the eye; they are listed from the nearest
//   A partial wall  0  its ends, which are zero for a shape that the eye is in
//                   1  the colour of glass, and its top; or -1, its way and its slack if it is opaque;
//                      or -2 and its way over the depth of smoke; or -3 for terrain

#define_import_path bevy_visibility_2d::casters

#import bevy_visibility_2d::table::{bits, numbers, cross2}

// The source is cut into 64 strips of equal area, with a bit for each that is hidden.
const ALL_HIDDEN = vec2(0xffffffffu);

// The record that has, for each count of strips, so many that are spread evenly.
const COMBS = 1u;

// The rays from a point to a source.
struct Beam {
    point: vec2<f32>,
    height: f32,
    toward: vec2<f32>,
    distance: f32,
    // Where the rays end, along the middle one.
    far: f32,
    sine: f32,
    inverse_tangent: f32,
    // See `counts_before`. A wide beam has tangents that grow faster than its sines.
    rate: f32,
    slope: f32,
    // From zero to one. It moves the strips from pixel to pixel, so that they show no bands.
    dither: f32,
}

fn beam_from(point: vec2<f32>, toward: vec2<f32>, distance: f32, sine: f32, slope: f32, pixel: vec2<f32>) -> Beam {
    let square = 1.0 - sine * sine;
    let dither = 0.01 + 0.98 * fract(dot(floor(pixel), vec2(0.7548777, 0.5698403)));
    return Beam(point, 0.0, toward, distance, distance * square, sine, sqrt(square) / sine, min(1.0 - 0.34 * square, 0.75), slope, dither);
}

// The ends of a wall, with x along the middle ray.
fn place(beam: Beam, ends: vec4<f32>) -> vec4<f32> {
    let a = ends.xy - beam.point;
    let b = ends.zw - beam.point;
    return vec4(dot(beam.toward, a), cross2(beam.toward, a), dot(beam.toward, b), cross2(beam.toward, b));
}

// How far along the middle ray a placed wall crosses it, or less than zero.
fn crossing(wall: vec4<f32>) -> f32 {
    return select(-1.0, mix(wall.x, wall.z, wall.y / (wall.y - wall.w)), (wall.y > 0.0) != (wall.w > 0.0));
}

// How many strips are on one side of each of two lines, which are so far from the source's middle to its rim. At
// the middle, their share grows by `rate`.
fn counts_before(offsets: vec2<f32>, rate: f32, dither: f32) -> vec2<i32> {
    let within = clamp(offsets, vec2(-1.0), vec2(1.0));
    return vec2<i32>((32.0 + dither) + within * (64.0 * rate + (32.0 - 64.0 * rate) * (within * within)));
}

// The strips that come after the first so many.
fn strips_after(count: i32) -> vec2<u32> {
    let rest = ALL_HIDDEN.x << (u32(count) & 31u);
    return select(vec2(0u, select(0u, rest, count < 64)), vec2(rest, ALL_HIDDEN.y), count < 32);
}

// The strips that a placed wall is in front of.
fn cover(beam: Beam, wall: vec4<f32>) -> vec2<u32> {
    let x = clamp(wall.xz, vec2(0.0), vec2(beam.far));
    // A wall that is cut short passes outside the beam there, so only the side that it passes on matters.
    let sides = (wall.y * (wall.z - x) - wall.w * (wall.x - x)) * select(-1e12, 1e12, wall.z > wall.x);
    let y = select(sides, wall.yw, x == wall.xz);
    let counts = counts_before(y / (x + 1e-15) * beam.inverse_tangent, beam.rate, beam.dither);
    let is_between = max(wall.x, wall.z) > 0.0 && min(wall.x, wall.z) < beam.far;
    return select(vec2(0u), strips_after(counts.x) ^ strips_after(counts.y), is_between);
}

// The part of a placed wall that is up to `far` along the middle ray.
fn cut_short(wall: vec4<f32>, far: f32) -> vec4<f32> {
    let end = vec2(far, wall.y + (wall.w - wall.y) / (wall.z - wall.x) * (far - wall.x));
    return select(wall, end.xyxy, wall.xxzz > vec4(far));
}

fn hidden_by_full(beam: Beam, cell: vec4<u32>) -> vec2<u32> {
    var hidden = vec2(0u);
    let depth = beam.distance * beam.distance;
    if bitcast<f32>(cell.w) < depth {
        for (var at = cell.x; at < cell.y && any(hidden != ALL_HIDDEN); at++) {
            let ends = numbers(at);
            if min(min(dot(ends.xy, ends.xy), dot(ends.zw, ends.zw)), dot(ends.xy, ends.zw)) > depth {
                break;
            }
            hidden |= cover(beam, place(beam, ends));
        }
    }
    return hidden;
}

fn share_left(hidden: vec2<u32>) -> f32 {
    // WebGL2 cannot count bits, so they are summed in pairs, in fours and in bytes.
    let pairs = ~hidden - ((~hidden >> vec2(1u)) & vec2(0x55555555u));
    let fours = (pairs & vec2(0x33333333u)) + ((pairs >> vec2(2u)) & vec2(0x33333333u));
    let bytes = (fours + (fours >> vec2(4u))) & vec2(0x0f0f0f0fu);
    return f32(((bytes.x + bytes.y) * 0x01010101u) >> 24u) / 64.0;
}

// The tint that a cell's partial walls give a source, and the share of it that they leave once some strips
// are hidden.
fn left_by_partial(beam: Beam, cell: vec4<u32>, already_hidden: vec2<u32>, has_solids: bool) -> vec4<f32> {
    var hidden = already_hidden;
    var tint = vec3(1.0);
    var solids = 0.0;
    var smoke = 0.0;
    var terrain = 0.0;
    for (var at = cell.y; at < cell.z && any(hidden != ALL_HIDDEN); at += 2u) {
        let ends = numbers(at);
        let medium = numbers(at + 1u);
        let wall = place(beam, ends);
        let is_around = all(ends == vec4(0.0));
        let x = select(crossing(wall), beam.distance, is_around);
        let is_crossed = x > 0.0 && x <= beam.distance;
        // The middle ray is below the wall's top for this far.
        let reach = max(medium.w - beam.height, 0.0) / max(beam.slope, 1e-7);
        if medium.x == -1.0 {
            solids += select(0.0, medium.y, is_crossed);
            let along = saturate(select(wall.y / (wall.y - wall.w), 0.5, wall.y == wall.w));
            let rise = (medium.w - beam.height) / max(mix(wall.x, wall.z, along), 1e-6) - beam.slope;
            // A source is not so tall as to reach the ground. A share of the strips stands in for that of its height.
            let tall = clamp(0.5 * beam.slope, 1e-9, beam.sine);
            let comb = bits(COMBS + u32(counts_before(vec2(min(rise, 1.0) / tall), 0.66, beam.dither).x)).xy;
            let far = min(beam.far, reach * beam.slope / max(beam.slope - tall, 1e-9));
            hidden |= select(cover(beam, cut_short(wall, far)) & comb, vec2(0u), is_around || min(wall.x, wall.z) >= far);
        } else if is_crossed && medium.x == -2.0 {
            smoke += medium.y * min(x, reach);
        } else if is_crossed && x < reach {
            terrain += f32(medium.x == -3.0);
            tint *= select(medium.rgb, vec3(1.0), medium.x == -3.0);
        }
    }
    let is_lost = (has_solids && solids > 0.5) || smoke > 1.0 || terrain > 1.5;
    return vec4(tint, select(share_left(hidden), 0.0, is_lost));
}

// The strips that the endless walls of a column hide from the sun. They are listed from its side.
fn hidden_from_sun(beam: Beam, column: vec4<u32>) -> vec2<u32> {
    var hidden = vec2(0u);
    for (var at = column.x; at < column.y && any(hidden != ALL_HIDDEN); at++) {
        let wall = place(beam, numbers(at));
        if max(wall.x, wall.z) < 0.0 {
            break;
        }
        hidden |= cover(beam, wall);
    }
    return hidden;
}

// The top of the highest solid that a point is in, or zero. The walls are in the order of their tops.
fn floor_under_lamp(beam: Beam, cell: vec4<u32>) -> f32 {
    var height = 0.0;
    var top = 0.0;
    var solids = 0.0;
    for (var at = cell.y; at < cell.z; at += 2u) {
        let medium = numbers(at + 1u);
        if medium.w != top {
            height = select(height, top, solids > 0.5);
            top = medium.w;
            solids = 0.0;
        }
        let ends = numbers(at);
        let x = select(crossing(place(beam, ends)), beam.distance, all(ends == vec4(0.0)));
        solids += select(0.0, medium.y, medium.x == -1.0 && x > 0.0 && x <= beam.distance);
    }
    return select(height, top, solids > 0.5);
}

// A cell of the sun lacks the walls whose shadows end short of it, so here the nearest wall decides.
fn floor_under_sun(beam: Beam, cell: vec4<u32>) -> f32 {
    var nearest = 1e30;
    var height = 0.0;
    for (var at = cell.y; at < cell.z; at += 2u) {
        let medium = numbers(at + 1u);
        let x = crossing(place(beam, numbers(at)));
        let order = x - medium.y * (medium.z + 1e-5 * x);
        if medium.x == -1.0 && medium.y != 0.0 && x > 0.0 && x * beam.slope < medium.w && order < nearest {
            nearest = order;
            height = select(0.0, medium.w, medium.y > 0.0);
        }
    }
    return height;
}

// The same for all the walls in a fan's sectors, at a point relative to the eye. With `has_tops`, one in a
// low solid is on top of that.
fn share_of_source(cells: vec2<u32>, point: vec2<f32>, radius: f32, eye_height: f32, has_tops: bool, pixel: vec2<f32>) -> vec4<f32> {
    let distance = max(length(point), 1e-15);
    let nearness = 1.0 / distance;
    let toward = -point * nearness;
    var beam = beam_from(point, toward, distance, clamp(radius * nearness, 1e-6, 1.0), eye_height * nearness, pixel);
    // The pseudo-angle of `angle.rs`.
    let turn = 1.0 - toward.x / (abs(toward.x) + abs(toward.y) + 1e-30);
    let cell = bits(cells.x + (u32(f32(cells.y / 4u) * (2.0 - select(turn, -turn, point.y < 0.0))) & (cells.y - 1u)));
    var hidden = vec2(0u);
#ifdef SOFT
    hidden = hidden_by_full(beam, cell);
#endif
#ifdef PARTIAL_WALLS
#ifdef BANDS
    beam.height = select(0.0, floor_under_lamp(beam, cell), has_tops);
    beam.slope = (eye_height - beam.height) / distance;
#endif
    return left_by_partial(beam, cell, hidden, beam.height == 0.0);
#else
    return vec4(vec3(1.0), share_left(hidden));
#endif
}
