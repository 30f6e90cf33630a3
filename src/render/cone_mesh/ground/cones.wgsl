// Cones on the ground of a 3D game, each in one colour.

#import bevy_render::view::View

@group(0) @binding(0) var<uniform> view: View;

struct Varying {
    @builtin(position) position: vec4<f32>,
    @location(0) color: vec4<f32>,
}

@vertex
fn vertex(@location(0) position: vec3<f32>, @location(1) color: vec4<f32>) -> Varying {
    return Varying(view.clip_from_world * vec4(position, 1.0), color);
}

@fragment
fn fragment(in: Varying) -> @location(0) vec4<f32> {
    return in.color;
}
