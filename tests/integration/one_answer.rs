//! Rule 11: every way of asking gives one answer, on walls, at grazed corners and at the edges of a
//! field of view.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, PI, TAU};

use bevy::{ecs::system::RunSystemOnce, prelude::*};
use bevy_visibility_2d::prelude::*;
use fastrand::Rng;

use crate::{harness::*, line_of_sight::ask, units::Map};

/// Each light's intensity is one bit of an `f32`, so one level of light tells of them all.
const VIEWERS: u32 = 20;
const TARGETS: u32 = 500;

/// How often each kind of answer came up.
#[derive(Debug, Default)]
struct Counts {
    pairs: u64,
    seen: u64,
    blocked: u64,
    seen_on_edge_of_view: u64,
}

/// A viewer that is also a light, a fog viewer and a target.
struct Actor {
    entity: Entity,
    /// In cells, like the points that it is asked about.
    place: Vec2,
    facing: f32,
    field_of_view: f32,
}

impl Actor {
    /// How far a point is outside its field of view, in cells.
    fn outside(&self, point: Vec2) -> f32 {
        let offset = point - self.place;
        let off_axis = Vec2::from_angle(self.facing)
            .perp_dot(offset)
            .atan2(Vec2::from_angle(self.facing).dot(offset));
        if self.field_of_view == TAU {
            -1.
        } else {
            (off_axis.abs() - self.field_of_view / 2.) * offset.length()
        }
    }
}

/// `SEEDS=1010` makes this ten million pairs.
#[test]
fn regions_lines_rays_targets_light_and_fog_agree() {
    let mut counts = Counts::default();
    (0..crate::seeds(40)).for_each(|seed| ask_every_way(seed, &mut counts));
    println!("{counts:?}");
    assert!(counts.seen.min(counts.blocked) > counts.pairs / 20, "{counts:?}");
    assert!(counts.seen_on_edge_of_view > counts.pairs / 1000, "{counts:?}");
}

fn ask_every_way(seed: u64, counts: &mut Counts) {
    let (mut app, mut rng) =
        (app_with((VisibilityPlugin, SightLightPlugin, FogOfWarPlugin)), Rng::with_seed(seed));
    app.insert_resource(FogMemory::OFF);
    let map = Map::random(&mut rng);
    let layout = map.random_layout(&mut rng, [16., 1., 0.32, 19.2][seed as usize % 4]);
    let level = map.spawn(&mut app, &layout);

    // Thin walls and slanted shapes between points of the lattice, and points along their walls.
    let mut on_walls = Vec::new();
    for _ in 0..rng.usize(..6) {
        let (first, count) = (map.lattice_point(&mut rng), rng.usize(2..5));
        let near = |_| first + vec2(rng.i8(-3..=3).into(), rng.i8(-3..=3).into());
        let corners: Vec<_> = (0..count).map(near).collect();
        on_walls
            .extend(corners.array_windows().map(|[a, b]| a.lerp(*b, f32::from(rng.u8(..=8)) / 8.)));
        let local = corners.iter().map(|corner| (corner - first) * layout.pitch);
        let shape =
            if rng.bool() { OccluderShape::polyline(local) } else { OccluderShape::polygon(local) };
        app.spawn((shape, at_point(layout.local(first)), ChildOf(level)));
    }
    let place = |rng: &mut Rng| match rng.choice(&on_walls).filter(|_| rng.u8(..8) == 0) {
        Some(point) => *point,
        None => map.lattice_point(rng),
    };

    let mut actors = Vec::new();
    for bit in 0..VIEWERS {
        let (place, facing) = (place(&mut rng), FRAC_PI_4 * f32::from(rng.u8(..8)));
        let field_of_view = [TAU, TAU, TAU, FRAC_PI_2, PI, 3. * FRAC_PI_2][rng.usize(..6)];
        let entity = app.spawn((
            Viewer::default().with_field_of_view(field_of_view),
            SightLight::from(LinearRgba::RED).with_falloff(0.).with_intensity((1 << bit) as f32),
            (Spotter, FogViewer::default(), SightTeam(bit), SightTarget::default()),
            (turned(facing).with_translation(layout.local(place).extend(0.)), ChildOf(level)),
        ));
        actors.push(Actor { entity, place, facing, field_of_view });
    }
    let mut targets: Vec<_> = actors.iter().map(|actor| (actor.entity, actor.place)).collect();
    while targets.len() < TARGETS as usize {
        let place = place(&mut rng);
        targets.push((
            app.spawn((SightTarget::default(), at_point(layout.local(place)), ChildOf(level))),
            place,
        ));
    }
    app.update();
    // An edit far away, after which the viewers are not swept again.
    app.spawn((square(1.), at(1e7, 0.), OccluderLayers::NONE));
    app.update();

    let check = move |InMut(counts): InMut<Counts>,
                      sight: LineOfSight,
                      lighting: Lighting,
                      fog: FogOfWar,
                      viewers: Query<(&VisibleRegion, &SeenTargets)>,
                      transforms: Query<&GlobalTransform>| {
        for &(target, place) in &targets {
            let point = transforms.get(target).unwrap().translation().xy();
            let lights = lighting.color_at(point).red as u32;
            for (bit, actor) in (0..).zip(&actors).filter(|(_, actor)| actor.entity != target) {
                let (region, spotted) = viewers.get(actor.entity).unwrap();
                let (eye, outside) = (region.eye(), actor.outside(place));
                let context =
                    || format!("seed {seed}: from {eye} to {point}, or {} to {place}", actor.place);
                let is_clear = sight.is_clear(eye, point);
                assert_eq!(sight.is_clear(point, eye), is_clear, "{}", context());

                // A point of the lattice is either on the edge of the view or well clear of it. But
                // centring a wide map can move it further off that edge than a view allows for.
                let is_in_view = if outside.abs() < 1e-3 && layout.half_width > 0. {
                    region.contains(point)
                } else {
                    outside < 1e-3
                };
                let is_seen = is_clear && is_in_view;
                let answers = [
                    region.contains(point),
                    spotted.binary_search(&target).is_ok(),
                    lights >> bit & 1 == 1,
                    fog.state_at(SightTeam(bit), point) == FogState::Seen,
                ];
                assert_eq!(
                    answers,
                    [is_seen; 4],
                    "{}; clear: {is_clear}, outside: {outside}",
                    context()
                );

                // A ray's direction is rounded, so its end may be an ulp from the point.
                if let Ok((direction, distance)) = Dir2::new_and_length(point - eye) {
                    let ray = Ray2d::new(eye, direction);
                    let (hit, end) = (sight.cast_ray(ray, distance), ray.get_point(distance));
                    let is_clear = if end == point { is_clear } else { sight.is_clear(eye, end) };
                    assert_eq!(hit.is_none(), is_clear, "{}", context());
                    assert!(hit.is_none_or(|hit| sight.is_clear(eye, hit.point)), "{}", context());
                }
                counts.pairs += 1;
                counts.seen += u64::from(is_seen);
                counts.blocked += u64::from(!is_clear);
                counts.seen_on_edge_of_view += u64::from(is_seen && outside > -1e-3);
            }
        }
    };
    app.world_mut().run_system_once_with(check, counts).unwrap();
}

#[test]
fn a_point_on_a_turning_wall_is_always_seen_from_its_open_side_and_never_from_inside() {
    let ships: [(fn(&mut App) -> Entity, bool); 2] = [
        (
            |app| app.spawn(OccluderGrid::new(uvec2(8, 8), Vec2::splat(16.)).with_solid_border()),
            true,
        ),
        (
            |app| {
                app.spawn(OccluderShape::polygon([
                    vec2(0., 0.),
                    vec2(128., 0.),
                    vec2(128., 128.),
                    vec2(0., 99.),
                ]))
            },
            false,
        ),
    ];
    for (spawn, is_seen) in ships {
        let mut app = app();
        let (hull, ship) = (spawn(&mut app), app.spawn(Transform::default()));
        app.entity(hull).insert(ChildOf(ship));
        let crew = app.spawn((Viewer::default(), at(40., 40.), ChildOf(ship)));
        let switch = app.spawn((SightTarget::default(), at(128., 56.), ChildOf(ship)));
        for _ in 0..300 {
            app.edit::<Transform>(ship).rotate_z(0.02);
            app.update();
            let is_clear = ask(&mut app, |sight, _| sight.is_clear_between(crew, switch));
            assert_eq!([app.sees(crew, switch), is_clear], [is_seen; 2]);
        }
    }
}

#[test]
fn a_shot_and_its_blast_stay_on_the_shooters_side_of_a_thin_wall() {
    for top in [100., 170.] {
        let mut app = app();
        app.spawn(OccluderShape::polyline([vec2(100., -200.), vec2(top, 200.)]));
        app.update();
        ask(&mut app, |sight, _| {
            for aim in -50..50i8 {
                let ray = Ray2d::new(Vec2::ZERO, Dir2::new(vec2(100., aim.into())).unwrap());
                let hit = sight.cast_ray(ray, 1e3).unwrap();
                let blast = sight.region(hit.point, 50.);
                assert!(sight.is_clear(Vec2::ZERO, hit.point));
                assert_eq!(
                    [30., -30.].map(|side| blast.contains(hit.point + hit.normal * side)),
                    [true, false]
                );
            }
        });
    }
}
