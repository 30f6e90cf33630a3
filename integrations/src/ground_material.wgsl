#import bevy_pbr::{
    forward_io::VertexOutput,
    pbr_fragment::pbr_input_from_standard_material,
    pbr_functions::{apply_pbr_lighting, main_pass_post_lighting_processing},
    pbr_types::STANDARD_MATERIAL_FLAGS_UNLIT_BIT,
}
#import bevy_visibility_2d::fog::{vision_at, under_fog}

@group(#{MATERIAL_BIND_GROUP}) @binding(100) var<uniform> area: vec4<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(101) var image: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(102) var image_sampler: sampler;

const EXPLORED = vec4(0.0, 0.0, 0.0, 0.8);
const UNKNOWN = vec4(0.0, 0.0, 0.0, 1.0);

@fragment
fn fragment(in: VertexOutput, @builtin(front_facing) is_front: bool) -> @location(0) vec4<f32> {
    let surface = pbr_input_from_standard_material(in, is_front);
    var color = surface.material.base_color;
    if (surface.material.flags & STANDARD_MATERIAL_FLAGS_UNLIT_BIT) == 0u {
        color = apply_pbr_lighting(surface);
    }
    // The side of a wall is on the very edge of what is seen, so it goes by the point just inside.
    let vision = vision_at(image, image_sampler, area, in.world_position.xz - 0.1 * in.world_normal.xz);
    let fogged = under_fog(color.rgb, vision, EXPLORED, UNKNOWN);
    return main_pass_post_lighting_processing(surface, vec4(fogged, color.a));
}
