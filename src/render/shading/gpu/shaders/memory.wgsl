// What a team has explored.
//
//   A memory  0   origin.xy, pitch
//             1   its texels across, its rows, its map
//             2…  its bits, row by row

#import bevy_visibility_2d::table::{bits, numbers, square_corner, to_clip}

struct Cells {
    @builtin(position) position: vec4<f32>,
    @location(0) point: vec2<f32>,
    @location(1) @interpolate(flat, either) record: u32,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) record: u32) -> Cells {
    let lattice = numbers(record);
    let size = bits(record + 1u);
    let point = square_corner(index) * vec2(f32(size.x) * 128.0, f32(size.y));
    return Cells(to_clip(size.z, vec3(lattice.xy + point * lattice.z, 0.0)), point, record);
}

// The bits of three cells in a row, from `first` on.
fn three_cells(record: u32, first: vec2<i32>) -> u32 {
    let size = vec2<i32>(bits(record + 1u).xy);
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
fn fragment(in: Cells) -> @location(0) vec4<f32> {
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
