//! A region as one polygon.

use bevy::math::{DVec2, Rect, Vec2};

use super::{
    scenes::{Scene, placement, sweep},
    seeds,
};
use crate::geometry::View;

/// Whether the ends of one side are strictly either side of another's line.
fn straddles([a, b]: [DVec2; 2], ends: [DVec2; 2]) -> bool {
    let coord = |point: DVec2| robust::Coord { x: point.x, y: point.y };
    let [first, last] = ends.map(|end| robust::orient2d(coord(a), coord(b), coord(end)));
    first.min(last) < 0.0 && first.max(last) > 0.0
}

#[test]
fn an_outline_never_crosses_itself_and_has_the_area_of_its_region() {
    for mut rng in seeds(400) {
        let scene = if rng.bool() { Scene::tiles(&mut rng) } else { Scene::any(&mut rng) };
        let place = placement(&mut rng);
        let (index, size) =
            (scene.placed_one_by_one(place).index(), scene.size * place.x_axis.length());
        for _ in 0..4 {
            let local = scene.view(&mut rng);
            let eye = place.transform_point2(local.eye);
            let is_boxed = rng.bool();
            let view = View {
                facing: place.transform_vector2(local.facing),
                field_of_view: local.field_of_view,
                bounds: is_boxed.then(|| Rect::from_center_half_size(eye, Vec2::splat(size))),
                ..View::from_point(eye)
            };
            let region = sweep(&index, &view);
            let points: Vec<_> =
                region.outline(20.0 * size).into_iter().map(Vec2::as_dvec2).collect();
            let next = points.iter().cycle().skip(1);
            let sides: Vec<_> = points.iter().zip(next).map(|(a, b)| [*a, *b]).collect();
            for (place, side) in sides.iter().enumerate() {
                let crosses =
                    |other: &&[DVec2; 2]| straddles(*side, **other) && straddles(**other, *side);
                assert_eq!(sides[..place].iter().find(crosses), None, "{side:?} from {view:?}");
            }

            let from_eye = |side: &[DVec2; 2]| side.map(|end| end - eye.as_dvec2());
            let area: f64 = sides.iter().map(from_eye).map(|[a, b]| a.perp_dot(b) / 2.0).sum();
            let length: f64 = sides.iter().map(|[a, b]| a.distance(*b)).sum();
            let ulp = f64::from((eye.abs().max_element() + size) * f32::EPSILON);
            let error = (area - f64::from(region.area())).abs();
            assert!(
                !is_boxed || error <= 8.0 * ulp * (length + f64::from(size)),
                "{error} from {view:?}"
            );
        }
    }
}
