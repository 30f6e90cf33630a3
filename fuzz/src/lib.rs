//! Turns a fuzzer's bytes into scenes, and checks them with the oracles of the property tests.

#![allow(missing_docs, reason = "the modules below are private in the library")]

#[path = "../../src/geometry/tests/oracle.rs"]
pub mod oracle;
#[path = "../../src/geometry/tests/scenes.rs"]
pub mod scenes;
#[path = "../../src/geometry/tests/whole_numbers.rs"]
pub mod whole_numbers;

use bevy::math::{Rect, Vec2, vec2};
use bevy_visibility_2d::geometry::{self, Outline, View};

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
        let points: Vec<_> = (0..2 + kind % 32 * (kind % 3) / 2).map(|_| self.point()).collect();
        if kind < 128 { Outline::polyline(points) } else { Outline::polygon(points) }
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

/// Checks a region against brute force, just short of and just past the end of each of its cones,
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
