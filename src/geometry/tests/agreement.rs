//! Rule 11: a region, a line and a ray give one answer, near ties and all.

use core::f32::consts::TAU;

use bevy::math::{Affine2, Dir2, Ray2d, Rect, Vec2, vec2};
use fastrand::Rng;

use super::{
    scenes::{Scene, placement, sweep},
    seeds,
};
use crate::geometry::{Blocks, Fill, Filter, Outline, Surface, View, WallIndex};

/// A scene as a game might place it.
struct Level {
    local: Scene,
    place: Affine2,
    index: WallIndex<usize>,
    is_two_sided: bool,
}

impl Level {
    fn new(rng: &mut Rng) -> Self {
        let local = if rng.bool() { Scene::tiles(rng) } else { Scene::any(rng) };
        let (place, is_two_sided, mut index) =
            (placement(rng), rng.u8(..4) > 0, WallIndex::default());
        let far = place.translation.abs().max_element().max(local.size * place.x_axis.length());
        let is_mixed = rng.u8(..4) == 0;
        for (owner, outline) in local.placed_one_by_one(place).outlines.iter().enumerate() {
            let magnitude = if is_mixed { far * [0.0, 1.0, 30.0][rng.usize(..3)] } else { far };
            let surface = Surface { magnitude, ..Surface::new(owner) };
            match [Blocks::Both, Blocks::Left, Blocks::Right][rng.usize(..3)] {
                Blocks::Both => index.edit().insert(outline, surface),
                _ if is_two_sided => index.edit().insert(outline, surface),
                blocks => index.edit().insert(&outline.oriented(), Surface { blocks, ..surface }),
            };
        }
        if rng.u8(..4) == 0 {
            index.triangulate(Rect::new(f32::MIN, f32::MIN, f32::MAX, f32::MAX));
        }
        Self { local, place, index, is_two_sided }
    }

    /// A point on a wall, on the half lattice, or anywhere; some are a few slacks off that.
    fn point(&self, rng: &mut Rng) -> Vec2 {
        let point = match rng.u8(..4) {
            0 | 1 => self.local.point_on_wall(rng),
            2 => self.local.point(rng) + vec2(rng.u8(..2).into(), rng.u8(..2).into()) / 2.0,
            _ => self.local.point(rng) + vec2(rng.f32(), rng.f32()),
        };
        jitter(self.place.transform_point2(point), rng)
    }

    /// The same, or else a point behind a corner.
    fn target(&self, eye: Vec2, rng: &mut Rng) -> Vec2 {
        let point = self.point(rng);
        if rng.bool() { point } else { jitter(eye.lerp(point, 1.0 + 2.0 * rng.f32()), rng) }
    }
}

fn jitter(point: Vec2, rng: &mut Rng) -> Vec2 {
    let ulps = if rng.u8(..4) == 0 { 40.0 } else { 0.0 };
    point + (vec2(rng.f32(), rng.f32()) - 0.5) * ulps * f32::EPSILON * point.abs().max_element()
}

#[test]
fn a_region_holds_a_point_exactly_when_the_line_to_it_is_clear_either_way() {
    // Hidden and seen, as the cones alone have it; and the same where they are overruled.
    let mut counts = [[0; 2]; 2];
    for mut rng in seeds(300) {
        let level = Level::new(&mut rng);
        for _ in 0..6 {
            let mut view = View::from_point(level.point(&mut rng));
            if rng.u8(..3) == 0 {
                view.range = view.eye.distance(level.point(&mut rng));
            }
            if rng.u8(..3) == 0 {
                view.facing = level.point(&mut rng) - view.eye;
                view.field_of_view = TAU / 8.0 * f32::from(rng.u8(1..8));
            }
            let region = sweep(&level.index, &view);
            let (reach, mut cones) = (region.reach(), region.clone());
            cones.link_to(&WallIndex::default());
            for _ in 0..60 {
                let point = level.target(view.eye, &mut rng);
                let is_clear = level.index.is_clear(view.eye, point, Filter::default());
                let is_seen = is_clear && view.holds(point);
                assert_eq!(region.contains(point), is_seen, "{point} from {view:?}");
                assert!(!is_seen || reach.contains(point), "{point} from {view:?}");
                let is_mutual =
                    is_clear == level.index.is_clear(point, view.eye, Filter::default());
                assert!(is_mutual || !level.is_two_sided, "{point} from {view:?}");
                counts[usize::from(cones.contains(point) != is_seen)][usize::from(is_seen)] += 1;
            }
        }
    }
    assert!(counts.as_flattened().iter().all(|count| *count > 200), "{counts:?}");
}

#[test]
fn a_ray_hits_exactly_when_the_line_to_its_end_is_blocked_and_on_the_shooters_side() {
    let mut counts = [0; 2];
    for mut rng in seeds(300) {
        let level = Level::new(&mut rng);
        let index = &level.index;
        for _ in 0..100 {
            let origin = level.point(&mut rng);
            let Ok((direction, length)) =
                Dir2::new_and_length(level.target(origin, &mut rng) - origin)
            else {
                continue;
            };
            let ray = Ray2d::new(origin, direction);
            let hit = index.cast_ray(ray, length, Filter::default());
            let is_clear = index.is_clear(origin, ray.get_point(length), Filter::default());
            assert_eq!(hit.is_none(), is_clear, "{ray:?} for {length}");
            let is_seen =
                hit.is_none_or(|hit| index.is_clear(origin, hit.point, Filter::default()));
            assert!(is_seen, "{hit:?} from {ray:?} for {length}");
            counts[usize::from(is_clear)] += 1;
        }
    }
    assert!(counts.iter().all(|count| *count > 2000), "{counts:?}");
}

#[test]
fn an_explosion_where_a_ray_hits_stays_in_the_room() {
    for mut rng in seeds(300) {
        // A room of one loop, or of separate thin walls that leave cracks at its corners.
        let mut room = Scene::rings(&mut rng);
        room.outlines.truncate(1);
        let (eye, corners) = (vec2(rng.f32(), rng.f32()), room.outlines[0].points().to_vec());
        if room.outlines[0].fill() == Fill::None && rng.bool() {
            let walls = corners.array_windows::<2>().copied();
            room.outlines = walls.map(Outline::polyline).collect();
        }
        let (place, mut index) = (placement(&mut rng), WallIndex::default());
        let magnitude =
            place.translation.abs().max_element().max(room.size * place.x_axis.length());
        for (owner, outline) in room.placed_one_by_one(place).outlines.iter().enumerate() {
            index.edit().insert(outline, Surface { magnitude, ..Surface::new(owner) });
        }
        let origin = place.transform_point2(eye);
        if sweep(&index, &View::from_point(origin)).is_open() {
            continue;
        }
        for _ in 0..10 {
            let aim = place.transform_point2(room.point_on_wall(&mut rng));
            let ray = Ray2d::new(origin, Dir2::new(aim - origin).unwrap());
            let hit = index.cast_ray(ray, f32::INFINITY, Filter::default()).unwrap();
            let blast = sweep(&index, &View::from_point(hit.point));
            assert!(blast.contains(origin) && !blast.is_open(), "{hit:?} from {ray:?}");
            assert!(hit.point.distance(ray.get_point(hit.distance)) < 1e-3 * magnitude, "{hit:?}");
            let ricochet = Ray2d::new(hit.point, Dir2::from_angle(rng.f32() * TAU));
            assert!(index.cast_ray(ricochet, f32::INFINITY, Filter::default()).is_some());
        }
    }
}

#[test]
fn both_edges_of_a_field_of_view_and_the_edge_of_a_range_count() {
    let index = WallIndex::default();
    for mut rng in seeds(500) {
        let (place, eighths) = (placement(&mut rng), rng.u8(1..4));
        let field_of_view = TAU / 4.0 * f32::from(eighths);
        let view =
            View { facing: place.x_axis, field_of_view, ..View::from_point(place.translation) };
        let (region, distance) = (sweep(&index, &view), f32::from(rng.u8(1..100)));
        let edge = [vec2(1.0, 1.0), Vec2::Y, vec2(-1.0, 1.0)][usize::from(eighths) - 1] * distance;
        for mirror in [Vec2::ONE, vec2(1.0, -1.0)] {
            assert!(region.contains(place.transform_point2(edge * mirror)), "{view:?}");
            let behind = edge + edge.normalize().perp() * 0.01;
            assert!(!region.contains(place.transform_point2(behind * mirror)), "{view:?}");
        }
        let range = 5.0 * distance * place.x_axis.length();
        let region = sweep(&index, &View { range, ..View::from_point(view.eye) });
        assert!(region.contains(place.transform_point2(vec2(3.0, -4.0) * distance)));
        assert!(!region.contains(place.transform_point2(vec2(3.0, -4.0) * (distance + 0.001))));
    }
}
