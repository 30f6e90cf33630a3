//! How much light falls where, with no renderer.

use bevy::{ecs::system::RunSystemOnce, prelude::*};
use bevy_visibility_2d::prelude::*;
use fastrand::Rng;

use crate::harness::*;

fn lit_app() -> App {
    app_with((VisibilityPlugin, SightLightPlugin))
}

pub fn colors_at(app: &mut App, points: Vec<Vec2>) -> Vec<Vec3> {
    let ask = move |lighting: Lighting| {
        points.iter().map(|point| lighting.color_at(*point).to_vec3()).collect::<Vec<_>>()
    };
    app.world_mut().run_system_once(ask).unwrap()
}

fn next_reds<const N: usize>(app: &mut App, points: [(f32, f32); N]) -> [f32; N] {
    app.update();
    let colors = colors_at(app, points.map(Vec2::from).to_vec());
    std::array::from_fn(|place| colors[place].x)
}

fn even_light() -> (SightLight, Viewer) {
    (SightLight::default().with_falloff(0.), Viewer::default())
}

#[test]
fn lights_fall_off_add_up_and_are_shadowed() {
    let mut app = lit_app();
    app.spawn(screen());
    app.spawn((
        SightLight::from(LinearRgba::RED).with_intensity(2.),
        Viewer::default().with_range(8.),
    ));
    app.spawn((
        SightLight::from(LinearRgba::BLUE).with_falloff(1.),
        Viewer::default().with_range(8.),
        at(0., 6.),
    ));
    app.update();
    let colors = colors_at(&mut app, vec![vec2(0., 4.), vec2(6., 0.), vec2(0., -9.)]);
    assert_eq!(colors, [vec3(0.5, 0., 0.75), Vec3::ZERO, Vec3::ZERO]);
}

#[test]
fn a_spot_lights_edge_fades_inside_its_opening() {
    let mut app = lit_app();
    app.spawn((even_light().0.with_edge_fade(0.2), Viewer::default().with_field_of_view(1.)));
    let reds = next_reds(&mut app, [0.29f32, -0.4, 0.51].map(|angle| (angle.cos(), angle.sin())));
    assert!(Vec3::from(reds).abs_diff_eq(vec3(1., 0.5, 0.), 1e-4), "{reds:?}");
}

#[test]
fn light_reaches_its_depth_into_a_shape_and_never_out_of_the_far_side() {
    let mut app = lit_app();
    let light = app.spawn((even_light(), WallDepth(1.)));
    let thick = app.spawn((square(4.), at(7., 0.)));
    app.spawn((OccluderShape::from(Rectangle::new(0.4, 4.)), at(-5.2, 0.)));
    app.spawn(OccluderShape::polyline([vec2(-1., 5.), vec2(1., 5.)]));
    let points = [(5.9, 1.), (6.1, 1.), (-5.3, 0.), (-5.5, 0.), (0., 5.1)];
    assert_eq!(next_reds(&mut app, points), [1., 0., 1., 0., 0.]);
    assert!(!app.region(light).contains(vec2(5.1, 0.)));

    // Only the hidden side of the shape moves.
    *app.edit(thick) = OccluderShape::from(Rectangle::new(0.5, 4.));
    *app.edit(thick) = at(5.25, 0.);
    assert_eq!(next_reds(&mut app, [(5.4, 0.), (5.6, 0.)]), [1., 0.]);

    // From inside, the wall that is met is already the far side.
    *app.edit(light) = at(5.25, 0.);
    assert_eq!(next_reds(&mut app, [(5.4, 0.), (5.6, 0.), (4.9, 0.)]), [1., 0., 0.]);
}

#[test]
fn whatever_wall_depth_adds_is_solid_and_near_what_is_seen() {
    let mut added = 0;
    for seed in 0..crate::seeds(60) {
        let (mut app, mut rng) = (lit_app(), Rng::with_seed(seed));
        let grid = OccluderGrid::from_fn(UVec2::splat(40), Vec2::ONE, |_| rng.u8(..7) == 0);
        let solid: Vec<_> =
            crate::sources::grid::cells(grid.size()).filter(|cell| grid.is_solid(*cell)).collect();
        match seed % 2 {
            0 => _ = app.spawn(grid.clone()),
            _ => solid
                .iter()
                .map(|cell| grid.cell_center(*cell))
                .for_each(|centre| _ = app.spawn((square(1.), at(centre.x, centre.y)))),
        }
        let eye = vec2(rng.u8(60..100).into(), rng.u8(60..100).into()) / 4.;
        let (depth, view) = (
            0.1 + rng.f32() * 2.,
            Viewer::default().with_range(9.).with_field_of_view(2. + rng.f32() * 8.),
        );
        let light = app.spawn((even_light().0, view, WallDepth(depth), at(eye.x, eye.y)));
        app.update();
        let points: Vec<_> =
            (0..5000).map(|_| eye + vec2(rng.f32(), rng.f32()) * 20. - 10.).collect();
        for (point, color) in points.iter().zip(colors_at(&mut app, points.clone())) {
            let region = app.region(light);
            if region.contains(*point) {
                assert!(color.x > 0.99, "seed {seed}: {point} is dark");
            } else if color.x > 0. {
                assert!(
                    grid.is_solid(grid.cell_at(*point).unwrap()),
                    "seed {seed}: {point} is open"
                );
                assert!(
                    region.overlaps_circle(*point, Circle::new(depth * 1.42)),
                    "seed {seed}: {point} is deep"
                );
                added += 1;
            }
        }
    }
    assert!(added > 3000, "{added}");
}

#[test]
fn a_viewer_that_needs_light_sees_only_what_is_lit_enough() {
    let mut app = lit_app();
    let [guard, cat] =
        [app.spawn((Viewer::default(), NeedsLight(0.3))), app.spawn(Viewer::default())];
    let thief = app.spawn((SightTarget::default(), square(1.), at(5., 0.)));
    let lamp = app.spawn((
        SightLight::default().with_falloff(1.),
        Viewer::default().with_range(10.).with_target_layers(0),
    ));
    for (lamp_y, is_seen) in [(20., false), (7.5, false), (6.5, true)] {
        *app.edit(lamp) = at(5., lamp_y);
        app.update();
        assert_eq!(
            [guard, cat].map(|viewer| app.read::<SeenTargets>(viewer).contains(&thief)),
            [is_seen, true]
        );
    }
    app.entity(lamp).despawn();
    app.entity(thief).insert(SightLight::default());
    app.update();
    assert!(app.read::<SeenTargets>(guard).contains(&thief));
}

#[test]
fn wall_depth_stops_at_the_bounds() {
    let mut app = lit_app();
    app.spawn((even_light().0, viewer_at(0., 0.), WallDepth(5.)));
    app.spawn((square(10.), at(14., 0.)));
    assert_eq!(next_reds(&mut app, [(9.9, 0.), (10.1, 0.)]), [1., 0.]);
}
