//! Prisms and fences in three dimensions, and what they leave of a line, by brute force.

use bevy::{math::DVec3, prelude::*};
use bevy_visibility_2d::prelude::*;
use fastrand::Rng;

use crate::harness::*;

pub struct Piece {
    /// Two for a fence, or more, counter-clockwise, for a convex prism.
    pub corners: Vec<Vec2>,
    pub top: f32,
    pub kind: Option<Translucent>,
}

pub struct Scene {
    pub tile: f32,
    pub pieces: Vec<Piece>,
}

impl Scene {
    /// It fills a square of 20 tiles from the origin.
    pub fn random(rng: &mut Rng, tile: f32) -> Self {
        let piece = |_| {
            let glass = Translucent::Glass(
                LinearRgba::rgb(rng.f32(), rng.f32(), 0.1 + 0.9 * rng.f32()).into(),
            );
            let smoke = Translucent::Smoke((0.3 + 3. * rng.f32()) * tile);
            let kind = [glass, smoke, Translucent::Terrain].get(rng.usize(..6)).copied();
            let (is_smoke, middle) = (kind == Some(smoke), vec2(rng.f32(), rng.f32()) * 20. * tile);
            let count = rng.u8(2 + u8::from(is_smoke)..6);
            let (turn, radius) =
                (rng.f32() * 7., (0.5 + rng.f32() * if is_smoke { 5. } else { 2. }) * tile);
            let corner = |it: u8| {
                middle
                    + Vec2::from_angle(
                        turn + f32::from(it) * std::f32::consts::TAU / f32::from(count),
                    ) * radius
            };
            let is_low = rng.u8(..4) < if kind.is_some() { 1 } else { 3 };
            Piece {
                corners: (0..count).map(corner).collect(),
                top: if is_low { rng.f32() * 3. * tile } else { f32::INFINITY },
                kind,
            }
        };
        Self { tile, pieces: (0..16).map(piece).collect() }
    }

    pub fn spawn(&self, app: &mut App) {
        for Piece { corners, top, kind } in &self.pieces {
            let shape =
                if corners.len() == 2 { OccluderShape::polyline } else { OccluderShape::polygon };
            let entity = app.spawn(shape(corners.clone()));
            top.is_finite().then(|| app.entity(entity).insert(SightHeight(*top)).id());
            kind.map(|kind| app.entity(entity).insert(kind).id());
        }
    }

    pub fn random_point(&self, rng: &mut Rng) -> Vec3 {
        vec3(rng.f32() * 20., rng.f32() * 20., (rng.f32() * 5. - 1.).max(0.)) * self.tile
    }

    /// A point that is in no opaque prism.
    pub fn random_eye(&self, rng: &mut Rng) -> Vec3 {
        let mut points = std::iter::repeat_with(|| self.random_point(rng));
        points.find(|it| self.share(*it, it + Vec3::X * 1e-3 * self.tile) != Vec3::ZERO).unwrap()
    }

    /// The share, if that is the same all round the end of the line, `margin` tiles away.
    pub fn steady_share(&self, from: Vec3, to: Vec3, margin: f32) -> Option<Vec3> {
        let (share, step) = (self.share(from, to), |it: u8| {
            Vec2::from_angle(f32::from(it) * 0.785) * margin * self.tile
        });
        (0..8).all(|it| self.share(from, to + step(it).extend(0.)) == share).then_some(share)
    }

    /// The share of red, green and blue that passes from one point to another.
    pub fn share(&self, from: Vec3, to: Vec3) -> Vec3 {
        let (from, way) = (from.as_dvec3(), (to - from).as_dvec3());
        let (mut tint, mut smoke, mut terrain) = (Vec3::ONE, 0., 0);
        for piece in &self.pieces {
            let is_thin = piece.corners.len() == 2;
            let crossed = piece.sides().take(if is_thin { 1 } else { 9 }).filter(|[a, b]| {
                let (side, start) = (b - a, a - from.xy());
                let [t, u] = [start.perp_dot(side), start.perp_dot(way.xy())]
                    .map(|it| it / way.xy().perp_dot(side));
                (0.0..1.).contains(&t)
                    && (0.0..1.).contains(&u)
                    && from.z + way.z * t < piece.top.into()
            });
            let (crossed, inside) =
                (crossed.count() as i32, if is_thin { 0. } else { piece.share_inside(from, way) });
            match piece.kind {
                None if crossed > 0 || inside > 0. => return Vec3::ZERO,
                None => {}
                Some(Translucent::Glass(color)) => {
                    tint *= color
                        .to_linear()
                        .to_vec3()
                        .powf(crossed as f32 / if is_thin { 1. } else { 2. })
                }
                Some(Translucent::Smoke(depth)) => {
                    smoke += inside * way.xy().length() / f64::from(depth)
                }
                Some(Translucent::Terrain) => terrain += crossed,
            }
        }
        if smoke > 1. || terrain > 1 { Vec3::ZERO } else { tint }
    }
}

impl Piece {
    fn sides(&self) -> impl Iterator<Item = [bevy::math::DVec2; 2]> {
        self.corners
            .iter()
            .zip(self.corners.iter().cycle().skip(1))
            .map(|(a, b)| [a.as_dvec2(), b.as_dvec2()])
    }

    /// The share of a line that is in the prism.
    fn share_inside(&self, from: DVec3, way: DVec3) -> f64 {
        // For each face, how far inside it the start is, and how that changes along the line.
        let sides = self
            .sides()
            .map(|[a, b]| ((b - a).perp_dot(from.xy() - a), (b - a).perp_dot(way.xy())));
        let (mut first, mut last) = (0f64, 1f64);
        for (depth, rate) in sides.chain([(f64::from(self.top) - from.z, -way.z)]) {
            match rate {
                0. if depth <= 0. => return 0.,
                0. => {}
                ..0. => last = last.min(-depth / rate),
                _ => first = first.max(-depth / rate),
            }
        }
        (last - first).max(0.)
    }
}
