// What the shaders share. They use only vertex and fragment stages and textures, so they suit WebGL2.
//
// All numbers come from one table. A record is some of its texels in a row, and a draw's instance number
// is the index of the record that it draws.
//
//   A map  0-3  clip from world
//          4    shift.xy and scale, from the pixels of the viewport to its own, and whether it reads a map

#define_import_path bevy_visibility_2d::table

@group(0) @binding(0) var table: texture_2d<u32>;
// The map that a draw reads, and up to two more pictures.
@group(0) @binding(1) var first_input: texture_2d<f32>;
@group(0) @binding(2) var second_input: texture_2d<f32>;
@group(0) @binding(3) var third_input: texture_2d<f32>;

fn bits(index: u32) -> vec4<u32> {
    return textureLoad(table, vec2(index % #{TABLE_WIDTH}u, index / #{TABLE_WIDTH}u), 0);
}

fn numbers(index: u32) -> vec4<f32> {
    return bitcast<vec4<f32>>(bits(index));
}

// The pixel that a point is in, or else the nearest.
fn pixel(picture: texture_2d<f32>, point: vec2<f32>) -> vec4<f32> {
    return textureLoad(picture, clamp(vec2<i32>(point), vec2(0), vec2<i32>(textureDimensions(picture)) - 1), 0);
}

// The least of that pixel and of the four that are `step` away along the diagonals.
fn least_around(picture: texture_2d<f32>, point: vec2<f32>, step: f32) -> vec4<f32> {
    let rising = min(pixel(picture, point + step), pixel(picture, point - step));
    let falling = min(pixel(picture, point + vec2(step, -step)), pixel(picture, point + vec2(-step, step)));
    return min(pixel(picture, point), min(rising, falling));
}

fn to_clip(map: u32, world: vec3<f32>) -> vec4<f32> {
    let clip = mat4x4(numbers(map), numbers(map + 1u), numbers(map + 2u), numbers(map + 3u)) * vec4(world, 1.0);
    // A map has no depth, so the camera's near and far planes must not cut it.
    return vec4(clip.xy, 0.5 * clip.w, clip.w);
}

// A corner of the unit square, for each vertex of the two triangles that make it.
fn square_corner(vertex: u32) -> vec2<f32> {
    let corner = vertex - 2u * (vertex / 3u);
    return vec2(f32(corner & 1u), f32(corner >> 1u));
}

// A corner of one triangle that covers the whole viewport.
fn screen_corner(vertex: u32) -> vec4<f32> {
    return vec4(f32(vertex >> 1u) * 4.0 - 1.0, 1.0 - f32(vertex & 1u) * 4.0, 0.5, 1.0);
}

fn cross2(a: vec2<f32>, b: vec2<f32>) -> f32 {
    return a.x * b.y - a.y * b.x;
}

// The unit normal that has these x and y, and faces the camera.
fn whole_normal(slope: vec2<f32>) -> vec3<f32> {
    return vec3(slope, sqrt(saturate(1.0 - dot(slope, slope))));
}
