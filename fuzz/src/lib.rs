//! Turns a fuzzer's bytes into scenes, and checks them with the oracles of the property tests.

#![allow(missing_docs, reason = "the modules below are private in the library")]

#[path = "../../src/geometry/tests/oracle.rs"]
pub mod oracle;
#[path = "../../src/geometry/tests/scenes.rs"]
pub mod scenes;
#[path = "../../src/geometry/tests/whole_numbers.rs"]
pub mod whole_numbers;

use bevy::math::{Affine2, Dir2, Ray2d, Rect, Vec2, vec2};
use bevy_visibility_2d::geometry::{self, Filter, Outline, View, WallIndex};

/// The fuzzer's bytes, and then zeros.
pub struct Bytes<'a>(pub &'a [u8]);

impl Bytes<'_> {
    pub fn byte(&mut self) -> u8 {
        self.0.split_off_first().copied().unwrap_or(0)
    }

    /// A point on a lattice of 16 by 16, where ties are everywhere.
    pub fn point(&mut self) -> Vec2 {
        let byte = self.byte();
        vec2((byte % 16).into(), (byte / 16).into()) - 8.0
    }

    pub fn outline(&mut self) -> Outline {
        let kind = self.byte();
        if kind % 16 == 15 {
            return self.ring(kind < 128);
        }
        let points: Vec<_> = (0..2 + kind % 32 * (kind % 3) / 2).map(|_| self.point()).collect();
        if kind < 128 { Outline::polyline(points) } else { Outline::polygon(points) }
    }

    /// A loop of up to 40 walls that seldom touches itself, which the cull treats as a boundary.
    fn ring(&mut self, is_thin: bool) -> Outline {
        let (sides, way) = (10 + self.byte() % 31, if self.byte() < 128 { 1.0 } else { -1.0 });
        let corner = |side: u8| {
            let angle = way * std::f32::consts::TAU * f32::from(side) / f32::from(sides);
            (Vec2::from_angle(angle) * f32::from(8 + self.byte() % 9)).round() / 2.0
        };
        let mut points: Vec<_> = (0..sides).map(corner).collect();
        points.push(points[0]);
        if is_thin { Outline::polyline(points) } else { Outline::polygon(points) }
    }

    /// Where a game might put a level: at any pitch, turned, and away from the origin.
    pub fn placement(&mut self) -> Affine2 {
        let pitch = [1.0, 0.32, 19.2, 0.1][usize::from(self.byte() % 4)];
        let angle = f32::from(self.byte()) * std::f32::consts::TAU / 256.0;
        let shift = self.point() * f32::from(self.byte()) * 0.3 * pitch;
        Affine2::from_scale_angle_translation(Vec2::splat(pitch), angle, shift)
    }

    pub fn view(&mut self) -> View {
        let (limits, eye) = (self.byte(), self.point());
        let mut view = View::from_point(eye / f32::from(1 + limits % 2));
        if limits & 16 != 0 {
            // Out of line with any two points, as a triangulation needs it to be.
            view.eye += vec2(0.0137, 0.0059);
        }
        if limits & 2 != 0 {
            view.range = self.point().length() + 1.0 / 64.0;
        }
        if limits & 4 != 0 {
            view.facing = self.point() + vec2(0.5, 0.0);
            view.field_of_view = (f32::from(self.byte() % 32) + 1.0) * std::f32::consts::TAU / 32.0;
        }
        view.bounds = (limits & 8 != 0)
            .then(|| Rect { min: -self.point().abs() - 1.0, max: self.point().abs() + 1.0 });
        view
    }
}

/// Checks that a region, a line each way and a ray agree on each of `points`.
pub fn check_agreement(index: &WallIndex<usize>, eye: Vec2, points: impl Iterator<Item = Vec2>) {
    let region = scenes::sweep(index, &View::from_point(eye));
    let is_clear = |from, to| index.is_clear(from, to, Filter::default());
    for point in points {
        assert_eq!(
            [is_clear(eye, point), is_clear(point, eye)],
            [region.contains(point); 2],
            "{eye} {point}"
        );
        if let Ok((direction, length)) = Dir2::new_and_length(point - eye) {
            let ray = Ray2d::new(eye, direction);
            let hit = index.cast_ray(ray, length, Filter::default());
            assert_eq!(hit.is_none(), is_clear(eye, ray.get_point(length)), "{eye} {point}");
            assert!(hit.is_none_or(|hit| is_clear(eye, hit.point)), "{eye} {point}");
        }
    }
}

/// Checks the cones of a region that has outlived its walls against brute force: just short of and just past the end of each of its cones,
/// and at points all over the scene.
pub fn check(scene: &scenes::Scene, view: &View, region: &geometry::Region<usize>) {
    let ends = region
        .cones()
        .iter()
        .map(|cone| cone.corners())
        .flat_map(|[first, last]| [0.99, 1.01].map(|depth| first.lerp(last, 0.41) * depth));
    let spread =
        (1..24u8).map(|place| Vec2::from_angle(f32::from(place) * 2.4) * f32::from(place) * 0.53);
    for point in ends.take(40).chain(spread).map(|offset| view.eye + offset) {
        assert!(
            oracle::sees(scene, view, point)
                .is_none_or(|is_seen| region.contains(point) == is_seen),
            "{point} from {view:?} in {scene:?}"
        );
    }
}
