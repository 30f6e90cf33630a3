// Lights, the sun and fog viewers.
//
//      A fan                                                      The sun
//   0  1 / range, span of the fade, height above the normal maps
//   1  facing.xy, half opening, edge fade                         toward.xy, sine, slope
//   2  colour.rgb, power of the fade                              colour.rgb
//   3  near range, height of the eye, source radius, and the
//      wall fade, or -1 with no depth
//   4  a light's texture axes; or the level of light that a fog   its grid's least corner, and its cells
//      viewer needs, and its darkvision                           for each unit
//   5  its cells, their number, its first penumbra and their end  its cells, its rows
//   6  eye.xy                                                     the middle of its box
//
//   A penumbra  corner.xy, signed sine of its angle
//   A band      the `l` of the line `l · p = 1` of the wall that a triangle enters, and of its own far side

#import bevy_visibility_2d::table::{bits, numbers, pixel, least_around, to_clip, cross2, whole_normal, first_input}
#import bevy_visibility_2d::casters::{beam_from, floor_under_sun, hidden_from_sun, left_by_partial, share_of_source}

#ifdef IMAGES
@group(1) @binding(0) var image: texture_2d<f32>;
@group(1) @binding(1) var image_sampler: sampler;
#endif

// Less light than this shows on no screen, and so is not worth the search for its shadows.
const FAINTEST = 1.0 / 2048.0;

struct Fan {
    @builtin(position) position: vec4<f32>,
    // Relative to the eye.
    @location(0) point: vec2<f32>,
    @location(1) @interpolate(flat, either) range: vec3<f32>,
    @location(2) @interpolate(flat, either) opening: vec4<f32>,
    @location(3) @interpolate(flat, either) color: vec4<f32>,
    @location(4) @interpolate(flat, either) source: vec4<f32>,
    @location(5) @interpolate(flat, either) extras: vec4<f32>,
    @location(6) @interpolate(flat, either) lists: vec4<u32>,
    @location(7) @interpolate(flat, either) band: vec4<f32>,
    @location(8) @interpolate(flat, either) map: vec4<f32>,
}

@vertex
fn vertex(@location(0) point: vec2<f32>, @location(1) records: vec2<u32>, @builtin(instance_index) map: u32) -> Fan {
    let fan = records.x;
    let position = to_clip(map, vec3(numbers(fan + 6u).xy + point, 0.0));
    return Fan(
        position, point, numbers(fan).xyz, numbers(fan + 1u), numbers(fan + 2u), numbers(fan + 3u),
        numbers(fan + 4u), bits(fan + 5u), numbers(records.y), numbers(map + 4u),
    );
}

// How a fan fades at a share of the way to its range.
fn outward(fan: Fan, share: f32) -> f32 {
    let left = (1.0 - share) / fan.range.y;
    return select(0.0, pow(min(left, 1.0), fan.color.w), left > 0.0);
}

// The angle by which a point is inside a fan's field of view.
fn into_opening(fan: Fan) -> f32 {
    return fan.opening.z - atan2(abs(cross2(fan.opening.xy, fan.point)), dot(fan.opening.xy, fan.point) + 1e-30);
}

// A fan's strength from zero to one, but for shadows. `Fade::at` and `in_wall` do the same on the CPU.
fn strength(fan: Fan) -> f32 {
#ifdef SHAPING
    var strength = outward(fan, length(fan.point) * fan.range.x);
    if fan.opening.z < 4.0 {
        strength *= smoothstep(0.0, 1.0, into_opening(fan) / fan.opening.w);
        if fan.source.x > 0.0 {
            strength = max(strength, outward(fan, length(fan.point) / fan.source.x));
        }
    }
#else
    var strength = saturate(1.0 - length(fan.point) * fan.range.x);
    strength *= strength;
#endif
#ifdef BANDS
    // How many times as far as the wall the point is, and as the end of the depth.
    let past = vec2(dot(fan.band.xy, fan.point), dot(fan.band.zw, fan.point));
    if fan.source.w > 0.0 && past.x > 1.0 {
        strength *= saturate(past.x * (1.0 - past.y) / (max(past.x - past.y, 1e-9) * fan.source.w));
    }
#endif
    return strength;
}

// How many times as much light a pixel takes as a flat one would, from a light in this direction.
fn relief(fan: Fan, toward: vec3<f32>) -> f32 {
#ifdef INPUT
    let way = normalize(toward);
    let normal = whole_normal(pixel(first_input, fan.position.xy / fan.map.z - fan.map.xy).xy);
    // A low light would otherwise make every slope glare.
    return select(max(1.0 + (dot(normal, way) - way.z) / max(way.z, 0.5), 0.0), 1.0, fan.map.w == 0.0);
#else
    return 1.0;
#endif
}

@fragment
fn light(fan: Fan) -> @location(0) vec4<f32> {
    var color = fan.color.rgb * strength(fan);
#ifdef IMAGES
    let texel = textureSample(image, image_sampler, mat2x2(fan.extras.xy, fan.extras.zw) * fan.point + 0.5);
    color *= texel.rgb * texel.a;
#endif
#ifdef SOFT
    // The sectors light the ground, and the bands only the walls, each by the light on its face.
    let past_wall = dot(fan.band.xy, fan.point);
#ifdef BANDS
    let is_band = any(fan.band != vec4(0.0));
#else
    let is_band = false;
#endif
    if all(abs(color) < vec3(FAINTEST)) || (is_band && past_wall <= 1.0) {
        return vec4(0.0);
    }
    let point = select(fan.point, fan.point * (0.9999 / past_wall), is_band);
    let share = share_of_source(fan.lists.xy, point, fan.source.z, fan.source.y, fan.source.w >= 0.0, fan.position.xy);
    color *= share.rgb * select(share.a, saturate(2.0 * share.a - 1.0), is_band);
#else ifdef PARTIAL_WALLS
    if fan.lists.x != 0u {
        let share = share_of_source(fan.lists.xy, fan.point, 0.0, fan.source.y, fan.source.w >= 0.0, fan.position.xy);
        color *= share.rgb * share.a;
    }
#endif
    return vec4(color * relief(fan, vec3(-fan.point, fan.range.z)), 0.0);
}

@fragment
fn sun(fan: Fan) -> @location(0) vec4<f32> {
    let toward = fan.opening.xy;
    let turned = vec2(cross2(toward, fan.point), dot(toward, fan.point));
    let place = min(vec2<u32>(max((turned - fan.extras.xy) * fan.extras.zw, vec2(0.0))), vec2(64u, fan.lists.y) - 1u);
    let cell = bits(fan.lists.x + place.y * 64u + place.x);
    var beam = beam_from(fan.point, toward, 1e12, fan.opening.z, fan.opening.w, fan.position.xy);
    let hidden = hidden_from_sun(beam, bits(fan.lists.x + place.x));
    beam.height = floor_under_sun(beam, cell);
    let share = left_by_partial(beam, cell, hidden, false);
    return vec4(fan.color.rgb * share.rgb * share.a * relief(fan, vec3(toward, beam.slope)), 0.0);
}

// Red is what is seen, with soft edges, and green the same with hard ones.
@fragment
fn sight(fan: Fan) -> @location(0) vec4<f32> {
    let pixel_size = length(fwidth(fan.point));
    let distance = length(fan.point);
    var seen = vec2(strength(fan), f32(distance * fan.range.x <= 1.0));
    if fan.source.x > 0.0 && distance > fan.source.x {
        seen.y *= f32(into_opening(fan) >= 0.0);
    }
    for (var at = fan.lists.z; at < fan.lists.w; at++) {
        let penumbra = numbers(at);
        let edge = normalize(penumbra.xy);
        let beyond = fan.point - penumbra.xy;
        let into_light = cross2(edge, beyond) * sign(penumbra.z);
        // With antialiasing, a pixel's centre may be a little way into the shadow.
        if dot(edge, beyond) > 0.0 && into_light > -pixel_size {
            seen.x *= smoothstep(0.0, 1.0, into_light / (length(beyond) * abs(penumbra.z)));
        }
    }
#ifdef PARTIAL_WALLS
    if fan.lists.x != 0u {
        let share = share_of_source(fan.lists.xy, fan.point, 0.0, fan.source.y, false, vec2(0.0));
        seen *= f32(any(share.rgb * share.a > vec3(0.0)));
    }
#endif
#ifdef INPUT
    let needed = fan.extras.x;
    if needed > 0.0 {
        // A pixel that a wall runs through may have the light of its far side.
        let level = dot(max(least_around(first_input, fan.position.xy, 1.0).rgb, vec3(0.0)), vec3(0.2126, 0.7152, 0.0722));
        let in_dark = vec2(outward(fan, distance / max(fan.extras.y, 1e-20)), f32(distance <= fan.extras.y));
        seen *= max(in_dark, vec2(saturate((level - needed) / min(needed, 0.02)), f32(level >= needed)));
    }
#endif
    return vec4(seen, 0.0, 0.0);
}
