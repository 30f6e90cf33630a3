// Copies a map of sight, and fills in what is beside and just inside each wall from what is in front of it.
// Green stays as it is, so no light and no seen-only entity shows there.
//
//   The faces  0  the middle of their box, its size        A wall  0  its ends, relative to that middle
//              1  their grid's least corner, and its               1  the number of its occluder, and how deep
//                 cells for each unit                                 it shows, on its left
//              2  the gap
//              3  their cells, their rows, their map

#import bevy_visibility_2d::table::{bits, numbers, pixel, square_corner, to_clip, cross2, first_input}

struct Faces {
    @builtin(position) position: vec4<f32>,
    @location(0) point: vec2<f32>,
    @location(1) @interpolate(flat, either) grid: vec4<f32>,
    @location(2) @interpolate(flat, either) gap: f32,
    @location(3) @interpolate(flat, either) cells: vec2<u32>,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) record: u32) -> Faces {
    let area = numbers(record);
    let point = (square_corner(index) - 0.5) * area.zw * 1.01;
    let lists = bits(record + 3u);
    return Faces(to_clip(lists.z, vec3(area.xy + point, 0.0)), point, numbers(record + 1u), numbers(record + 2u).x, lists.xy);
}

// What is seen and explored in front of a wall, and the line along which that was read.
struct Face {
    known: vec2<f32>,
    score: f32,
    start: vec2<f32>,
    way: vec2<f32>,
    wall: u32,
}

fn is_crossed(cell: vec4<u32>, start: vec2<f32>, way: vec2<f32>, but_for: u32) -> bool {
    for (var at = cell.y; at < cell.z; at += 2u) {
        let ends = numbers(at) - start.xyxy;
        let side = ends.zw - ends.xy;
        if at != but_for && cross2(way, ends.xy) * cross2(way, ends.zw) <= 0.0 && cross2(side, ends.xy) * cross2(side, ends.xy - way) <= 0.0 {
            return true;
        }
    }
    return false;
}

@fragment
fn fragment(in: Faces) -> @location(0) vec4<f32> {
    let steps = mat2x2(dpdx(in.point), dpdy(in.point));
    let to_pixels = mat2x2(steps[1].y, -steps[0].y, -steps[1].x, steps[0].x) * (1.0 / determinant(steps));
    var vision = pixel(first_input, in.position.xy);
    if all(vision.rgb == vec3(1.0)) {
        return vision;
    }
    let place = min(vec2<u32>(max((in.point - in.grid.xy) * in.grid.zw, vec2(0.0))), vec2(64u, in.cells.y) - 1u);
    let cell = bits(in.cells.x + place.y * 64u + place.x);
    let gap = in.gap;
    let clear = 1.5 * length(steps[0]);

    // The way out of the gaps beside the walls.
    var away = vec2(0.0);
    var face = Face();
    var shown = Face();
    var is_behind = false;
    var nearest = 1e30;
    var occluder = -1.0;
    for (var at = cell.y; at < cell.z; at += 2u) {
        let ends = numbers(at) - in.point.xyxy;
        let kind = numbers(at + 1u);
        if kind.x != occluder {
            if is_behind && face.score > shown.score {
                shown = face;
            }
            face = Face();
            is_behind = false;
            nearest = 1e30;
            occluder = kind.x;
        }
        let side = ends.zw - ends.xy;
        let to_wall = ends.xy + side * saturate(-dot(ends.xy, side) / dot(side, side));
        let distance = length(to_wall);
        away -= to_wall * max(gap / max(distance, 1e-20) - 1.0, 0.0);
        let depth = kind.y;
        if distance >= depth {
            continue;
        }
        // A point is in an occluder if it is behind the nearest of its walls. Of two that are as near, the one
        // that it faces more squarely decides, and at a seam the one that it is behind.
        let outward = normalize(vec2(side.y, -side.x));
        let behind = dot(outward, to_wall);
        let order = distance - 1e-2 * abs(behind) - 2e-3 * clear * sign(behind);
        if order < nearest {
            nearest = order;
            is_behind = behind > 0.0;
        }
        // A little way in from its ends, so as not to look along a wall that meets it there.
        let inset = min(0.5, gap / length(side));
        let spot = ends.xy + side * clamp(-dot(ends.xy, side) / dot(side, side), inset, 1.0 - inset);
        let near = pixel(first_input, in.position.xy + to_pixels * (spot + outward * clear));
        let far = pixel(first_input, in.position.xy + to_pixels * (spot + outward * gap));
        let known = vec2(near.r, max(near.b, far.b)) * saturate(3.0 - 3.0 * distance / depth);
        if behind > -0.5 * distance && known.x + known.y > face.score {
            let reach = select(clear, gap, far.b > near.b);
            face = Face(known, known.x + known.y, spot - outward * 0.01 * clear, outward * reach, at);
        }
    }
    if is_behind && face.score > shown.score {
        shown = face;
    }
    if shown.score > 0.0 && !is_crossed(cell, in.point + shown.start, shown.way, shown.wall) {
        vision = max(vision, vec4(shown.known.x, 0.0, shown.known.y, 0.0));
    }
    if any(away != vec2(0.0)) && vision.b < 1.0 {
        away *= min(1.0, 1.4 * gap / length(away));
        if !is_crossed(cell, in.point, away, 0u) {
            vision.b = max(vision.b, pixel(first_input, in.position.xy + to_pixels * away).b);
        }
    }
    return vision;
}
