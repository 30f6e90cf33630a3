// The draws that cover a whole picture.
//
//   A class  0  its viewport's corners                      A transition  0-2  the columns of the matrix from a
//            1  shift.xy and scale of its light, its bands                     pixel to where it was; beside
//            2  ambient light, the width of a light's pixel                    them, the most that it may rise
//            3  explored colour                                                and fall, and whether it remembers
//            4  unknown colour
//            5  whether it is lit, has fog, and is the first

#import bevy_render::color_operations::{linear_to_srgb, srgb_to_linear, linear_rgb_to_oklab, oklab_to_linear_rgb}
#import bevy_visibility_2d::table::{bits, numbers, pixel, least_around, screen_corner, first_input, second_input, third_input}

struct Cover {
    @builtin(position) position: vec4<f32>,
    @location(0) @interpolate(flat, either) first: vec4<f32>,
    @location(1) @interpolate(flat, either) second: vec4<f32>,
    @location(2) @interpolate(flat, either) third: vec4<f32>,
    @location(3) @interpolate(flat, either) explored: vec4<f32>,
    @location(4) @interpolate(flat, either) unknown: vec4<f32>,
    @location(5) @interpolate(flat, either) flags: vec4<u32>,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) at: u32) -> Cover {
    return Cover(screen_corner(index), numbers(at), numbers(at + 1u), numbers(at + 2u), numbers(at + 3u), numbers(at + 4u), bits(at + 5u));
}

fn to_linear(color: vec3<f32>) -> vec3<f32> {
#ifdef SRGB
    return srgb_to_linear(color);
#else ifdef OKLAB
    return max(oklab_to_linear_rgb(color), vec3(0.0));
#else
    return color;
#endif
}

fn from_linear(color: vec3<f32>) -> vec3<f32> {
#ifdef SRGB
    return linear_to_srgb(color);
#else ifdef OKLAB
    return linear_rgb_to_oklab(color);
#else
    return color;
#endif
}

// Its inputs are the class's picture, its light, and the team's sight.
@fragment
fn compose(cover: Cover) -> @location(0) vec4<f32> {
    let picture = pixel(first_input, cover.position.xy);
    let point = cover.position.xy - cover.first.xy;
    // Other cameras may share the target.
    if any(point < vec2(0.0)) || any(cover.position.xy > cover.first.zw) {
        return picture;
    }
    var color = to_linear(picture.rgb);
    var vision = vec4(1.0);
#ifdef INPUT
    vision = select(vision, pixel(third_input, point), cover.flags.y != 0u);
#endif
    if cover.flags.x != 0u {
        let light = pixel(second_input, (point + cover.second.xy) * cover.second.z);
        let ambient = cover.third.rgb;
        var falling = select(light.rgb / light.a - ambient, vec3(0.0), light.a == 0.0);
#ifdef BANDS
        let bands = cover.second.w;
        if bands > 0.0 {
            let most = max(max(abs(falling.r), abs(falling.g)), max(abs(falling.b), 1e-9));
            let band = round(sqrt(most) * bands) / bands;
            falling *= band * band / most;
        }
#endif
#ifdef INPUT
        if cover.flags.y != 0u {
            // A pixel of light that is only partly in view may have some from behind a wall.
            falling *= vision.r * least_around(third_input, point, cover.third.w).g;
        }
#endif
        color *= max(ambient + falling, vec3(0.0));
    }
    let fog = mix(cover.unknown, cover.explored, vision.b) * (1.0 - vision.r);
    color = from_linear(color * (1.0 - fog.a) + fog.rgb);
    // The first class has added the fog's own colour, and the alpha of the whole picture.
    return select(vec4(color - from_linear(fog.rgb), 0.0), vec4(color, mix(picture.a, 1.0, fog.a)), cover.flags.z != 0u);
}

// Leaves out of the stencil what the team does not see.
@fragment
fn mask(cover: Cover) -> @location(0) vec4<f32> {
    if pixel(first_input, cover.position.xy - cover.first.xy).g <= 0.5 {
        discard;
    }
    return vec4(0.0);
}

// Its inputs are the team's sight, and what this drew in the last frame.
@fragment
fn transition(cover: Cover) -> @location(0) vec4<f32> {
    let now = pixel(first_input, cover.position.xy);
    let moved = mat3x3(cover.first.xyz, cover.second.xyz, cover.third.xyz) * vec3(cover.position.xy, 1.0);
    let point = moved.xy / moved.z;
    let was_shown = all(point >= vec2(0.0)) && all(point < vec2<f32>(textureDimensions(second_input)));
    let before = select(now, pixel(second_input, point), was_shown);
    let next = clamp(now, before - cover.second.w, before + cover.first.w);
    // What has been forgotten, as when a level changes, is covered at once.
    let known = select(1.0, max(now.r, now.b), cover.third.w != 0.0);
    return vec4(min(next.r, known), now.g, min(next.b, now.b), 1.0);
}

@fragment
fn copy(cover: Cover) -> @location(0) vec4<f32> {
    return pixel(first_input, cover.position.xy);
}
