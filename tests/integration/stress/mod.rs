//! Bad numbers at every entry.

mod odd;

use bevy::{ecs::system::RunSystemOnce, prelude::*};
use bevy_visibility_2d::{
    geometry::{InfiniteLine, Outline, SweepBuilder, View, intersect},
    prelude::*,
};
use fastrand::Rng;

use self::odd::Odd;
use crate::harness::*;

#[test]
fn odd_numbers_in_components_harm_nothing_else() {
    for seed in 0..crate::seeds(150) {
        let (mut app, mut odd) = (full_app(), Odd(Rng::with_seed(seed)));
        println!("seed {seed}");
        // A sound viewer, wall and target, on layers of their own.
        let viewer = app.spawn(viewer_at(0., 0.).0.with_layers(1).with_target_layers(1));
        app.spawn((screen(), OccluderLayers(1)));
        let target = app.spawn((SightTarget::default().with_layers(1), at(1., 1.)));
        app.insert_resource(FogMemory::new(odd.number()));
        app.insert_resource(ShutGaps(if seed % 2 == 0 { odd.number().min(2.5) } else { 0. }));
        #[cfg(feature = "render")]
        app.spawn((Camera2d, odd.transform()));
        let mut entities = Vec::new();
        for _ in 0..3 {
            for _ in 0..4 {
                let mut entity =
                    app.world_mut().spawn((odd.transform(), OccluderLayers(2), Occluder));
                odd.add_source(&mut entity);
                let shapes = [
                    SightTarget::circle(odd.number()),
                    SightTarget::rectangle(odd.number(), odd.number()),
                    SightTarget::outline(),
                ];
                entity.insert(shapes[odd.0.usize(..3)].with_layers(2));
                if odd.0.u8(..4) == 0 {
                    entity.insert((OccluderOffset(odd.point()), SolidOccluder));
                }
                odd.make_partial(&mut entity);
                [OneWay::SeeIn, OneWay::SeeOut]
                    .get(odd.0.usize(..5))
                    .map(|way| entity.insert(*way));
                odd.0
                    .choice(&entities)
                    .filter(|_| odd.0.bool())
                    .map(|parent| entity.insert(ChildOf(*parent)));
                if odd.0.u8(..6) == 0 {
                    entity.insert(Upright { foot: odd.point(), radius: odd.number() });
                }
                entities.push(entity.id());
            }
            let View { range, field_of_view, near_range, bounds, .. } = odd.view();
            app.spawn(SightAmbient(LinearRgba::gray(odd.number()).into()));
            app.spawn(Sunlight {
                intensity: odd.number(),
                elevation: odd.number(),
                shadow_length: odd.number(),
                softness: odd.number(),
                ..default()
            });
            let mut eye = app.world_mut().spawn((
                Viewer { range, field_of_view, near_range, bounds, ..default() },
                odd.transform(),
                (WallDepth(odd.number()), WallFade(odd.number()), SightHeight(odd.number())),
            ));
            match odd.0.u8(..4) {
                0 => eye.insert(
                    SightLight::default()
                        .with_intensity(odd.number())
                        .with_falloff(odd.number())
                        .with_edge_fade(odd.number())
                        .with_source_radius(odd.number()),
                ),
                1 => eye.insert(FogViewer::default()),
                2 => eye.insert((FogNeedsLight, Darkvision(odd.number()))),
                _ => eye.insert((NeedsLight(odd.number()), Darkvision(odd.number()))),
            };
            if odd.0.bool() {
                eye.insert(TeamSightOnly);
            };
            assert_eq!(app.next_area(viewer), SCREENED);
            assert_eq!(app.read::<SeenTargets>(viewer)[..], [target]);
        }
        let ask =
            move |sight: LineOfSight,
                  lighting: Lighting,
                  (fog, exposure, eyes): (FogOfWar, Exposure, Query<Entity, With<Viewer>>),
                  regions: Query<&VisibleRegion>| {
                for &entity in &entities {
                    let region = sight.region_with(&odd.view(), default());
                    sight.is_clear(odd.point(), odd.point());
                    sight.is_clear_between(entity, viewer);
                    let hit = sight.cast_ray(
                        Ray2d::new(odd.point(), Dir2::from_angle(odd.0.f32() * 7.)),
                        odd.number(),
                    );
                    assert!(
                        hit.is_none_or(|hit| hit.point.is_finite() && hit.distance >= 0.),
                        "{hit:?}"
                    );
                    sight.cells_in_view(&region, entity);
                    fog.state_at(default(), odd.point());
                    assert!(eyes.iter().all(|eye| (0.0..=1.0).contains(&exposure.of(eye, entity))));
                    assert!(!lighting.level_on(entity).is_nan());
                    assert!(!lighting.level_at(odd.point()).is_nan());
                }
                assert!(regions.iter().all(|region| region.area() >= 0.
                    && region.outline(1.).iter().all(|point| !point.is_nan())));
            };
        app.world_mut().run_system_once(ask).unwrap();
    }
}

#[test]
fn odd_numbers_in_the_geometry_give_finite_answers() {
    for seed in 0..crate::seeds(4000) {
        let mut odd = Odd(Rng::with_seed(seed));
        let (segment, line) = (
            Segment2d::new(odd.point(), odd.point()),
            InfiniteLine::from_equation(odd.number(), odd.number(), odd.number()),
        );
        let sloped = InfiniteLine::from_point_and_slope(odd.point(), odd.number());
        let outcomes = [
            intersect(segment, line),
            intersect(line, sloped),
            intersect(segment, Segment2d::new(odd.point(), odd.point())),
        ];
        assert!(!format!("{outcomes:?}").contains("NaN"), "seed {seed}");

        let outlines: Vec<_> = (0..4)
            .map(|_| Outline::polygon(odd.points()))
            .flat_map(|outline| [outline.oriented(), outline])
            .collect();
        let view = odd.view();
        let builder = SweepBuilder::new(view.eye)
            .with_range(view.range)
            .with_field_of_view(view.facing, view.field_of_view);
        let region = view
            .bounds
            .into_iter()
            .fold(builder, SweepBuilder::with_bounds)
            .with_occluders(outlines.clone())
            .sweep();
        assert!(
            region.area() >= 0.
                && region
                    .cones()
                    .iter()
                    .all(|cone| cone.corners().iter().all(|corner| corner.is_finite())),
            "seed {seed}"
        );
        assert!(
            !region.contains(Vec2::NAN)
                && !region.overlaps_circle(Vec2::INFINITY, Circle::new(odd.number()))
        );
        region.overlaps_rectangle(odd.point(), Rectangle { half_size: odd.point() });
        region.overlaps_outline(&outlines[0]);
        region.outline(odd.number());
    }
}
