//! How much of a figure is seen.
//!
//! A cone is convex, so the figure's part in it is found by cutting along each of its sides (Sutherland
//! and Hodgman, 1974). That keeps the signed area right for any polygon, and for the holes in it.

use core::f32::consts::FRAC_PI_2;

use bevy::{
    color::{ColorToComponents, LinearRgba, Luminance},
    math::{DVec2, Rect, Vec2, Vec3},
};

use super::{
    Region,
    cone::{Cone, ConeEnd},
    screens::Screens,
};
use crate::geometry::{Owner, plane::within_circle, trigonometry::angle_between};

/// Its corners relative to the eye, with the solid on the left of each side.
type Polygon = Vec<DVec2>;

impl<O: Owner> Region<O> {
    /// The share that is seen of the area of some polygons in world space, leaving out what `screens`
    /// hide from their origin. What is behind glass counts for its luminance. It is `None` if they have no area. `area` is a box round them.
    pub(crate) fn share_of(
        &self,
        polygons: &[Vec<Vec2>],
        area: Rect,
        screens: &Screens,
    ) -> Option<f32> {
        let near =
            |polygon: &Vec<Vec2>| polygon.iter().map(|corner| self.offset(*corner)).collect();
        let mut pieces: Vec<Polygon> = polygons.iter().map(near).collect();
        for shadow in screens.shadows() {
            pieces = pieces.into_iter().flat_map(|piece| outside(piece, shadow)).collect();
        }
        let whole: f64 = pieces.iter().map(|piece| area_within(piece, f64::INFINITY)).sum();

        let mut cones: Vec<_> = self.facing(area).collect();
        cones.sort_by_key(|cone| (cone.from, cone.to));
        cones.dedup();
        let in_cones = |piece: &Polygon| cones.iter().map(|cone| cone.area_of(piece)).sum::<f64>();
        let mut seen: f64 = pieces.iter().map(in_cones).sum();
        let patches = self.patches_over([area.min, area.max].map(|corner| self.offset(corner)));
        for patch in patches.iter().filter(|patch| patch.share != Vec3::ONE) {
            let lost = 1.0 - f64::from(LinearRgba::from_vec3(patch.share).luminance());
            for piece in &pieces {
                let is_apart =
                    |[a, b]: [DVec2; 2]| piece.iter().all(|it| (b - a).perp_dot(it - a) < 0.0);
                if !patch.sides().any(is_apart) {
                    let sides = patch.sides().filter(|[a, b]| a != b);
                    seen -= lost
                        * in_cones(&sides.fold(piece.clone(), |rest, side| left_of(&rest, side)));
                }
            }
        }
        (whole > 0.0).then(|| (seen / whole).clamp(0.0, 1.0) as f32)
    }
}

impl<O: Copy> Cone<O> {
    /// The signed area of the part of a polygon that is in it.
    fn area_of(&self, polygon: &[DVec2]) -> f64 {
        let radius =
            if matches!(self.end, ConeEnd::Range) { self.first.length() } else { f64::INFINITY };
        // An arc is taken in parts that are narrow enough to be convex.
        let rim: Vec<_> = self.precise_rim(FRAC_PI_2, 1.0).collect();
        let in_part = |&[first, last]: &[DVec2; 2]| {
            let between = left_of(&left_of(polygon, [DVec2::ZERO, first]), [last, DVec2::ZERO]);
            area_within(
                &if self.is_triangle() { left_of(&between, [first, last]) } else { between },
                radius,
            )
        };
        rim.array_windows().map(in_part).sum()
    }
}

fn sides(polygon: &[DVec2]) -> impl Iterator<Item = (DVec2, DVec2)> {
    polygon.iter().copied().zip(polygon.iter().copied().cycle().skip(1))
}

/// The part of a polygon on the left of the line through two points.
fn left_of(polygon: &[DVec2], [from, to]: [DVec2; 2]) -> Polygon {
    let mut part = Polygon::with_capacity(polygon.len() + 2);
    for (a, b) in sides(polygon) {
        let [height_a, height_b] = [a, b].map(|corner| (to - from).perp_dot(corner - from));
        part.extend((height_a > 0.0).then_some(a));
        if (height_a > 0.0) != (height_b > 0.0) {
            part.push(a.lerp(b, height_a / (height_a - height_b)));
        }
    }
    part
}

/// The pieces of a polygon outside a shadow, which is what lies to the left of three lines.
fn outside(polygon: Polygon, shadow: [[DVec2; 2]; 3]) -> Vec<Polygon> {
    let (mut pieces, mut rest) = (Vec::new(), polygon.clone());
    for [from, to] in shadow {
        pieces.push(left_of(&rest, [to, from]));
        rest = left_of(&rest, [from, to]);
    }
    pieces.retain(|piece| !piece.is_empty());
    if rest.is_empty() { vec![polygon] } else { pieces }
}

/// The signed area of the part of a polygon that is within `radius` of the eye.
pub(super) fn area_within(polygon: &[DVec2], radius: f64) -> f64 {
    if polygon.iter().all(|corner| corner.length_squared() <= radius * radius) {
        return sides(polygon).map(|(a, b)| (a - polygon[0]).perp_dot(b - polygon[0])).sum::<f64>()
            / 2.0;
    }
    // A side spans a triangle with the eye where it is inside the circle, and a sector elsewhere.
    let spanned = |(a, b): (DVec2, DVec2)| {
        let [enters, leaves] = within_circle(a, b, radius).map(|share| a.lerp(b, share));
        let sector = |from: DVec2, to: DVec2| {
            if from == to { 0.0 } else { radius * radius * angle_between(from, to) }
        };
        (sector(a, enters) + enters.perp_dot(leaves) + sector(leaves, b)) / 2.0
    };
    sides(polygon).map(spanned).sum()
}
