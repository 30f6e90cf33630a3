// For a game's own materials: reads a `VisionTexture`.

#define_import_path bevy_visibility_2d::fog

// What a team knows of a point. Each is from zero to one.
struct Vision {
    // It sees it now, with soft edges.
    seen: f32,
    // The same with hard edges, to cut an enemy off by.
    in_view: f32,
    explored: f32,
}

// `area` is `VisionTexture::area_uniform`. `point` is in the plane of sight: `world_position.xz` on
// the ground of a 3D game. Outside the area, all is unknown.
fn vision_at(image: texture_2d<f32>, image_sampler: sampler, area: vec4<f32>, point: vec2<f32>) -> Vision {
    let share = (point - area.xy) / (area.zw - area.xy);
    let is_inside = all(share == saturate(share));
    let texel = textureSampleLevel(image, image_sampler, vec2(share.x, 1.0 - share.y), 0.0) * f32(is_inside);
    return Vision(texel.r, texel.g, texel.b);
}

// A colour under the fog, as `CameraFog` lays it. The alpha of `explored` and of `unknown` says how
// much each hides.
fn under_fog(color: vec3<f32>, vision: Vision, explored: vec4<f32>, unknown: vec4<f32>) -> vec3<f32> {
    let remembered = mix(mix(color, unknown.rgb, unknown.a), mix(color, explored.rgb, explored.a), vision.explored);
    return mix(remembered, color, vision.seen);
}
