//! The village's pictures, each with its normal map. None of it is about visibility.

use bevy::prelude::*;

use crate::{
    SIZE,
    common::{bricks, emboss, noise, paint},
    places::WELL,
};

/// A picture and its normal map.
type Art = (Image, Image);

/// `pixel` gives a colour and a height, or nothing where the picture is clear.
fn draw(size: UVec2, pixel: impl Fn(UVec2) -> Option<(Color, f32)>) -> Art {
    let pixels: Vec<_> =
        (0..size.element_product()).map(|at| pixel(uvec2(at % size.x, at / size.x))).collect();
    let at = |it: UVec2| pixels[(it.y * size.x + it.x) as usize].unwrap_or((Color::NONE, 0.0));
    (paint(size, |it| at(it).0), emboss(size, |it| at(it).1))
}

/// Noise that changes over about `size` pixels.
fn swell(point: Vec2, size: f32) -> f32 {
    let (cell, within) =
        ((point / size).as_uvec2(), (point / size).fract().map(|it| it * it * (3.0 - 2.0 * it)));
    let row = |y| noise(cell + uvec2(0, y)).lerp(noise(cell + uvec2(1, y)), within.x);
    row(0).lerp(row(1), within.y)
}

/// The height of a ball, unless a point is outside it.
fn dome(offset: Vec2, radius: f32) -> Option<f32> {
    (offset.length() < radius).then(|| (radius * radius - offset.length_squared()).sqrt())
}

pub fn ground() -> Art {
    draw(SIZE, |pixel| {
        let point = pixel.as_vec2();
        // Each cobble is what lies nearest to one of some scattered points.
        let scattered = |cell: UVec2| {
            (cell.as_vec2() + vec2(noise(cell), noise(cell + 99)) * 0.7 - 1.0) * vec2(9.0, 7.0)
        };
        let first = (point / vec2(9.0, 7.0)).as_uvec2();
        let mut near: Vec<_> = (0..9).map(|it| scattered(first + uvec2(it % 3, it / 3))).collect();
        near.sort_by(|a, b| a.distance(point).total_cmp(&b.distance(point)));
        let (inside, tone) =
            (near[1].distance(point) - near[0].distance(point), noise(near[0].as_uvec2()));

        let place = (near[0] - SIZE.as_vec2() / 2.0) * vec2(1.0, -1.0);
        let square = ((place - WELL) / vec2(112.0, 92.0)).length();
        let roads = ((place.y - 14.0 - 8.0 * (place.x / 70.0).sin()).abs() / 30.0)
            .min(if place.y < 70.0 { (place.x - 4.0).abs() / 26.0 } else { 9.0 });
        Some(if square.min(roads) + 0.25 * tone < 1.1 {
            let lightness =
                if inside < 0.9 { 0.3 } else { 0.47 + 0.12 * tone + 0.03 * noise(pixel) };
            (Color::hsl(28.0 + 20.0 * tone, 0.1, lightness), inside.min(3.0) * 0.55)
        } else {
            let (patch, blade) =
                (swell(point, 34.0), noise(uvec2(pixel.x, (pixel.y + pixel.x * 7) / 3)));
            let is_flower = noise(pixel + 500) < 0.004 * patch;
            let grass = Color::hsl(112.0 - 34.0 * patch, 0.36, 0.31 + 0.06 * patch + 0.05 * blade);
            (
                if is_flower { Color::hsl(50.0, 0.6, 0.8) } else { grass },
                0.5 * blade + 2.5 * swell(point, 11.0),
            )
        })
    })
}

pub fn tree(seed: u32) -> Art {
    draw(uvec2(60, 72), |pixel| {
        let point = pixel.as_vec2();
        let clumps = (0..22).filter_map(|it| {
            let (random, out) = (noise(uvec2(seed, it)), (it as f32 / 22.0).sqrt());
            let middle = vec2(30.0, 29.0)
                + Vec2::from_angle(it as f32 * 2.4 + seed as f32) * out * vec2(19.0, 18.0);
            Some(
                dome(point - middle, 7.0 + 3.0 * random + noise(pixel / 2))?
                    + 9.0 * (1.0 - out * out),
            )
        });
        let leaves = clumps.reduce(f32::max).map(|height| {
            let lightness =
                0.2 + 0.009 * height + 0.06 * noise(pixel / 2 + seed) - 0.0016 * (point.y - 25.0);
            (
                Color::hsl(
                    132.0 - 2.2 * height - 22.0 * noise(UVec2::splat(seed)),
                    0.42,
                    lightness,
                ),
                0.6 * height,
            )
        });
        let trunk = dome(vec2(point.x - 29.5, 0.0), 3.5 + (point.y - 66.0).max(0.0) * 0.5)
            .filter(|_| point.y > 40.0);
        leaves.or(trunk.map(|height| {
            (Color::hsl(22.0, 0.35, 0.24 + 0.06 * noise(pixel / uvec2(1, 5))), height)
        }))
    })
}

pub fn house(width: u32, hue: f32) -> Art {
    draw(uvec2(width, 80), |pixel| {
        let (half, up) = (width as f32 / 2.0, 79.5 - pixel.y as f32);
        let out = (pixel.x as f32 + 0.5 - half).abs();
        if up > 32.0 {
            let shingle = bricks(pixel, uvec2(7, 5));
            let height = shingle * 2.0 + (pixel.y % 5) as f32 * 0.25;
            return (out < half - (up - 32.0) * 0.22)
                .then(|| (Color::hsl(hue, 0.34, 0.44 * shingle), height));
        }
        let from_window = (vec2(out - (half * 0.55).round(), up - 19.0)).abs().max_element();
        let is_beam =
            out > half - 8.0 || up > 29.0 || (8.0..10.0).contains(&up) || from_window < 7.0;
        (out < half - 5.0).then(|| match () {
            () if out < 7.0 && up < 23.0 => {
                (Color::hsl(20.0, 0.45, if pixel.x % 4 == 0 { 0.2 } else { 0.3 }), 0.0)
            }
            () if is_beam || (out < 9.0 && up < 25.0) => (Color::hsl(22.0, 0.35, 0.2), 2.0),
            () if up < 8.0 => (
                Color::hsl(30.0, 0.06, 0.55 * bricks(pixel, uvec2(8, 4))),
                2.0 * bricks(pixel, uvec2(8, 4)),
            ),
            () => (
                Color::hsl(40.0, 0.35, 0.72 + 0.04 * noise(pixel) - (up - 20.0).max(0.0) * 0.02),
                1.0,
            ),
        })
    })
}

/// A round thing seen from above and in front, with a colour for its top at each distance from the middle.
fn drum(size: UVec2, side: impl Fn(UVec2) -> Color, top: impl Fn(f32) -> Color) -> Art {
    let radii = vec2(0.5, 0.3) * size.x as f32;
    draw(size, |pixel| {
        let point = pixel.as_vec2() + 0.5;
        let from = |y: f32| ((point - vec2(radii.x, y)) / radii).length();
        let round = dome(vec2(point.x - radii.x, 0.0), radii.x)?;
        match from(radii.y) {
            out @ ..1.0 => Some((top(out), round)),
            _ => (from(point.y.clamp(radii.y, size.y as f32 - radii.y)) < 1.0)
                .then(|| (side(pixel), round)),
        }
    })
}

pub fn well() -> Art {
    let stone = |shade: f32| Color::hsl(30.0, 0.06, 0.55 * shade);
    drum(
        uvec2(28, 27),
        |it| stone(bricks(it, uvec2(6, 4))),
        |out| if out < 0.7 { Color::hsl(210.0, 0.5, 0.12 + 0.1 * out) } else { stone(1.15) },
    )
}

pub fn barrel() -> Art {
    let stave = |it: UVec2| {
        if it.y % 5 == 3 {
            Color::hsl(0.0, 0.0, 0.25)
        } else {
            Color::hsl(26.0, 0.45, 0.32 + 0.08 * noise(it.with_y(0) / 2))
        }
    };
    drum(uvec2(12, 16), stave, |out| Color::hsl(28.0, 0.45, if out < 0.75 { 0.42 } else { 0.28 }))
}

pub fn post() -> Art {
    draw(uvec2(5, 27), |it| {
        (it.y < 2 || (1..4).contains(&it.x))
            .then_some((Color::hsl(24.0, 0.3, if it.y < 2 { 0.1 } else { 0.2 }), 0.0))
    })
}

pub fn person(hue: f32) -> Art {
    draw(uvec2(12, 22), |pixel| {
        let point = pixel.as_vec2() - vec2(5.5, 4.0);
        let face = if point.y < -0.5 || point.x < -1.0 || pixel == uvec2(7, 4) {
            Color::hsl(24.0, 0.45, 0.22)
        } else {
            Color::hsl(24.0, 0.55, 0.7)
        };
        let coat = dome(point.with_y(0.0), 2.6 + 0.18 * point.y)
            .filter(|_| (3.0..14.5).contains(&point.y));
        let legs = (point.y > 14.0 && (1.0..3.0).contains(&point.x.abs()))
            .then_some((Color::hsl(24.0, 0.2, 0.18), 1.0));
        let cloth =
            if pixel.y == 13 { Color::hsl(30.0, 0.4, 0.2) } else { Color::hsl(hue, 0.5, 0.48) };
        dome(point, 3.9).map(|it| (face, it)).or(coat.map(|it| (cloth, it))).or(legs)
    })
}
