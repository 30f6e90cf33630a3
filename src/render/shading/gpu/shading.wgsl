// Light and fog of war. Vertex and fragment stages and texture loads only, so it suits WebGL2.
//
// All numbers come from one table. A record is a range of its texels, and a draw's instance number
// is the index of the record of the map that it draws or reads, or of the memory that it draws.
//
//   A fan   0  eye.xy, 1 / range, span of the fade      A map     0-3  clip from world
//           1  facing.xy, half opening, edge fade                 4    explored colour  (vision only)
//           2  colour.rgb, power of the fade                      5    unknown colour
//           3  the number of penumbras, near range      A memory  0    origin.xy, pitch, its map
//           4… corner.xy, signed sine of its angle                1    its texels across, its rows
//                                                                 2…   its bits, row by row

@group(0) @binding(0) var table: texture_2d<u32>;
@group(0) @binding(1) var map: texture_2d<f32>;

fn bits(index: u32) -> vec4<u32> {
    let width = textureDimensions(table).x;
    return textureLoad(table, vec2(index % width, index / width), 0);
}

fn numbers(index: u32) -> vec4<f32> {
    return bitcast<vec4<f32>>(bits(index));
}

fn to_clip(record: u32, world: vec2<f32>) -> vec4<f32> {
    let clip = numbers(record) * world.x + numbers(record + 1u) * world.y + numbers(record + 3u);
    // A map has no depth, so the camera's near and far planes must not cut it.
    return vec4(clip.xy, 0.5 * clip.w, clip.w);
}

fn cross2(a: vec2<f32>, b: vec2<f32>) -> f32 {
    return a.x * b.y - a.y * b.x;
}

struct Varying {
    @builtin(position) position: vec4<f32>,
    @location(0) point: vec2<f32>,
    @location(1) @interpolate(flat, either) record: u32,
}

// Fans

@vertex
fn fan_vertex(@location(0) offset: vec2<f32>, @location(1) fan: u32, @builtin(instance_index) record: u32) -> Varying {
    return Varying(to_clip(record, numbers(fan).xy + offset), offset, fan);
}

// How a fan fades at a share of the way to its range.
fn outward(fan: u32, share: f32) -> f32 {
    let left = (1.0 - share) / numbers(fan).w;
    return select(0.0, pow(min(left, 1.0), numbers(fan + 2u).w), left > 0.0);
}

// The angle by which a point is inside a fan's field of view.
fn into_opening(fan: u32, offset: vec2<f32>) -> f32 {
    let opening = numbers(fan + 1u);
    return opening.z - atan2(abs(cross2(opening.xy, offset)), dot(opening.xy, offset) + 1e-30);
}

// A fan's strength, from zero to one, at a point relative to the eye. `Fade::at` computes the same
// on the CPU, without the penumbras.
fn strength(fan: u32, offset: vec2<f32>) -> f32 {
    let pixel = length(fwidth(offset));
    var strength = outward(fan, length(offset) * numbers(fan).z);
    if strength == 0.0 {
        return 0.0;
    }
    if numbers(fan + 1u).z < 4.0 {
        strength *= smoothstep(0.0, 1.0, into_opening(fan, offset) / numbers(fan + 1u).w);
        let near_range = numbers(fan + 3u).y;
        if near_range > 0.0 {
            strength = max(strength, outward(fan, length(offset) / near_range));
        }
    }
    for (var index = 0u; index < bits(fan + 3u).x; index++) {
        let penumbra = numbers(fan + 4u + index);
        let edge = normalize(penumbra.xy);
        let beyond = offset - penumbra.xy;
        let into_light = cross2(edge, beyond) * sign(penumbra.z);
        // With antialiasing, a pixel's centre may be a little way into the shadow.
        if dot(edge, beyond) > 0.0 && into_light > -pixel {
            strength *= smoothstep(0.0, 1.0, into_light / (length(beyond) * abs(penumbra.z)));
        }
    }
    return strength;
}

@fragment
fn light_fragment(in: Varying) -> @location(0) vec4<f32> {
    return vec4(numbers(in.record + 2u).rgb * strength(in.record, in.point), 0.0);
}

@fragment
fn sight_fragment(in: Varying) -> @location(0) vec4<f32> {
    var is_in_range = length(in.point) * numbers(in.record).z <= 1.0;
    let near_range = numbers(in.record + 3u).y;
    if near_range > 0.0 && length(in.point) > near_range {
        is_in_range &= into_opening(in.record, in.point) >= 0.0;
    }
    return vec4(strength(in.record, in.point), f32(is_in_range), 0.0, 0.0);
}

// Memory

@vertex
fn memory_vertex(@builtin(vertex_index) vertex: u32, @builtin(instance_index) record: u32) -> Varying {
    let lattice = numbers(record);
    // Two triangles, which share the corners 1 and 2.
    let corner = vertex - 2u * (vertex / 3u);
    let point = vec2(f32(corner & 1u) * 128.0, f32(corner >> 1u)) * numbers(record + 1u).xy;
    return Varying(to_clip(u32(lattice.w), lattice.xy + point * lattice.z), point, record);
}

// The bits of three cells in a row, from `first` on.
fn three_cells(record: u32, first: vec2<i32>) -> u32 {
    let size = vec2<i32>(numbers(record + 1u).xy);
    var found = 0u;
    for (var step = 0; step < 3; step++) {
        let x = first.x + step;
        if x >= 0 && x < size.x * 128 && first.y >= 0 && first.y < size.y {
            let word = bits(record + 2u + u32(first.y * size.x + x / 128))[(x / 32) % 4];
            found |= ((word >> u32(x % 32)) & 1u) << u32(step);
        }
    }
    return found;
}

@fragment
fn memory_fragment(in: Varying) -> @location(0) vec4<f32> {
    // A quadratic spline over the nine cells around this one.
    let first = vec2<i32>(floor(in.point)) - 1;
    let t = fract(in.point);
    var weights = array(0.5 * (1.0 - t) * (1.0 - t), 0.5 + t * (1.0 - t), 0.5 * t * t);
    var sum = 0.0;
    for (var row = 0; row < 3; row++) {
        let cells = three_cells(in.record, first + vec2(0, row));
        for (var column = 0u; column < 3u; column++) {
            sum += f32((cells >> column) & 1u) * weights[column].x * weights[row].y;
        }
    }
    // The sum never exceeds 0.75 in an unexplored cell, so the soft edge lies in explored cells.
    return vec4(0.0, 0.0, smoothstep(0.75, 1.0, sum), 0.0);
}

// Over a camera's picture

@vertex
fn screen_vertex(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> Varying {
    let uv = vec2(f32(vertex >> 1u), f32(vertex & 1u)) * 2.0;
    return Varying(vec4(uv * vec2(2.0, -2.0) + vec2(-1.0, 1.0), 1.0, 1.0), uv, instance);
}

fn map_at(uv: vec2<f32>) -> vec4<f32> {
    let size = textureDimensions(map);
    return textureLoad(map, min(vec2<u32>(uv * vec2<f32>(size)), size - 1u), 0);
}

// The blend multiplies the picture by twice the output. Without HDR the output is capped at one, so
// light above two is applied by a second and a third instance. `in.record` is the instance.
@fragment
fn multiply_fragment(in: Varying) -> @location(0) vec4<f32> {
    var factor = map_at(in.point).rgb / f32(1u << in.record);
    if in.record > 0u {
        if all(factor <= vec3(1.0)) {
            discard;
        }
        factor = max(factor, vec3(1.0));
    }
    return vec4(select(min(factor, vec3(2.0)), factor, in.record == 2u) / 2.0, 0.0);
}

@fragment
fn fog_fragment(in: Varying) -> @location(0) vec4<f32> {
    let vision = map_at(in.point);
    return mix(numbers(in.record + 5u), numbers(in.record + 4u), vision.b) * (1.0 - vision.r);
}

// Writes the nearest depth wherever the team does not see, so that nothing is drawn there.
@fragment
fn mask_fragment(in: Varying) -> @location(0) vec4<f32> {
    if map_at(in.point).g > 0.5 {
        discard;
    }
    return vec4(0.0);
}
