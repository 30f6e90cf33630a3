// The normals of sprites and tiles, and the light of upright ones.
//
//   An entity  0   its map, its light, and whether it has a normal map: 1, or 2 if that is taken for sRGB
//              1…  its quads
//   A quad     0   its top left corner, its alpha        A light  0-2  for red, green and blue: how it changes
//              1   its top side, its layer                             with the normal, and what it is when flat
//              2   its left side                                  3    the ambient light
//              3   its corners in the image

#import bevy_render::color_operations::linear_to_srgb
#import bevy_visibility_2d::table::{bits, numbers, square_corner, to_clip}

#ifdef LAYERS
@group(1) @binding(0) var image: texture_2d_array<f32>;
@group(1) @binding(2) var normal_map: texture_2d_array<f32>;
#else
@group(1) @binding(0) var image: texture_2d<f32>;
@group(1) @binding(2) var normal_map: texture_2d<f32>;
#endif
@group(1) @binding(1) var image_sampler: sampler;

struct Quad {
    @builtin(position) position: vec4<f32>,
    @location(0) uv: vec2<f32>,
    // The image's right and up, in the world.
    @location(1) @interpolate(flat, either) axes: vec4<f32>,
    @location(2) @interpolate(flat, either) alpha: f32,
    // The layer, the light, and the kind of normal map.
    @location(3) @interpolate(flat, either) kinds: vec3<u32>,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) record: u32) -> Quad {
    let entity = bits(record);
    let quad = record + 1u + 4u * (index / 6u);
    let corner = square_corner(index % 6u);
    let origin = numbers(quad);
    let across = numbers(quad + 1u);
    let down = numbers(quad + 2u);
    let source = numbers(quad + 3u);
    return Quad(
        to_clip(entity.x, origin.xyz + across.xyz * corner.x + down.xyz * corner.y),
        mix(source.xy, source.zw, corner),
        vec4(normalize(across.xy), -normalize(down.xy)),
        origin.w,
        vec3(u32(across.w), entity.yz),
    );
}

// The normal in world space, and the alpha.
fn surface(quad: Quad) -> vec4<f32> {
#ifdef LAYERS
    let alpha = textureSample(image, image_sampler, quad.uv, quad.kinds.x).a;
    let texel = textureSample(normal_map, image_sampler, quad.uv, quad.kinds.x).rgb;
#else
    let alpha = textureSample(image, image_sampler, quad.uv).a;
    let texel = textureSample(normal_map, image_sampler, quad.uv).rgb;
#endif
    // Flat is 128 of 255.
    let stored = select(texel, linear_to_srgb(texel), quad.kinds.z == 2u) - 128.0 / 255.0;
    let normal = select(normalize(vec3(stored.xy, max(stored.z, 1e-3))), vec3(0.0, 0.0, 1.0), quad.kinds.z == 0u);
    return vec4(quad.axes.xy * normal.x + quad.axes.zw * normal.y, normal.z, alpha * quad.alpha);
}

@fragment
fn normals(quad: Quad) -> @location(0) vec4<f32> {
    let found = surface(quad);
    return vec4(found.xyz, 1.0) * found.a;
}

@fragment
fn upright(quad: Quad) -> @location(0) vec4<f32> {
    let found = surface(quad);
    let light = quad.kinds.y;
    let channels = mat3x4(numbers(light), numbers(light + 1u), numbers(light + 2u));
    let level = vec4(0.0, 0.0, 0.0, 1.0) * channels;
    let falling = max(vec4(found.xy, found.z - 1.0, 1.0) * channels, min(level, vec3(0.0)));
    return vec4(falling + numbers(light + 3u).rgb, 1.0) * found.a;
}
