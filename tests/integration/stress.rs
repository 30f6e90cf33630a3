//! Bad numbers at every entry.

use bevy::{ecs::system::RunSystemOnce, prelude::*};
use bevy_visibility_2d::{
    geometry::{InfiniteLine, Outline, SweepBuilder, View, intersect},
    prelude::*,
};
use fastrand::Rng;

use crate::harness::*;

/// Numbers of which about a third are ordinary.
struct Odd(Rng);

impl Odd {
    fn number(&mut self) -> f32 {
        let odd = [
            f32::NAN,
            f32::INFINITY,
            f32::MAX,
            1e36,
            1e30,
            1e-30,
            f32::MIN_POSITIVE,
            1e-44,
            0.,
            1.,
            2.5,
            7.,
            0.3,
        ];
        odd[self.0.usize(..odd.len())] * if self.0.bool() { 1. } else { -1. }
    }

    fn point(&mut self) -> Vec2 {
        if self.0.bool() {
            vec2(self.number(), self.number())
        } else {
            vec2(self.0.f32(), self.0.f32()) * self.number()
        }
    }

    fn points(&mut self) -> Vec<Vec2> {
        (0..self.0.usize(..6)).map(|_| self.point()).collect()
    }

    fn rect(&mut self) -> Rect {
        Rect { min: self.point(), max: self.point() }
    }

    fn transform(&mut self) -> Transform {
        match self.0.u8(..5) {
            0 => Transform::from_translation(self.point().extend(0.)),
            1 => Transform::from_scale(self.point().extend(1.)),
            2 => Transform::from_rotation(Quat::from_rotation_z(self.number())),
            3 => Transform::from_rotation(Quat::from_rotation_y(self.number())),
            _ => default(),
        }
    }

    fn view(&mut self) -> View {
        let all = View::from_point(self.point());
        let odd = View {
            range: self.number(),
            facing: self.point(),
            field_of_view: self.number(),
            near_range: self.number(),
            bounds: Some(self.rect()),
            ..all
        };
        [
            all,
            View { range: odd.range, ..all },
            View { bounds: odd.bounds, ..all },
            View { range: all.range, bounds: None, ..odd },
        ][self.0.usize(..4)]
    }

    fn add_source(&mut self, entity: &mut EntityWorldMut) {
        let (a, b, size) = (self.number(), self.number(), self.point());
        match self.0.u8(..13) {
            0 => entity.insert(OccluderShape::polyline(self.points())),
            1 => entity.insert(OccluderShape::polygon(self.points()).with_path(self.points())),
            2 => entity.insert(OccluderShape::from(Ellipse { half_size: size })),
            3 => entity.insert(OccluderShape::from(CircularSector::new(a, b))),
            4 => entity.insert(OccluderShape::from(Capsule2d { radius: a, half_length: b })),
            5 => entity.insert(OccluderShape::from(RegularPolygon {
                circumcircle: Circle::new(a),
                sides: self.0.u32(..5),
            })),
            6 => entity.insert(
                OccluderGrid::from_fn(uvec2(self.0.u32(..4), 3), size, |cell| cell.x == 1)
                    .with_solid_border(),
            ),
            #[cfg(feature = "render")]
            7 => {
                let image = entity.world_scope(|world| {
                    world.add_asset::<Image>(crate::sources::sprite::image_of(
                        uvec2(4, 3),
                        |pixel| pixel.x > 0,
                    ))
                });
                let (custom_size, rect) =
                    (self.0.bool().then_some(size), Some(self.rect()).filter(|_| a > 0.));
                entity.insert((
                    Sprite { image, custom_size, rect, ..default() },
                    bevy::sprite::Anchor(self.point()),
                ))
            }
            #[cfg(feature = "render")]
            8 => {
                let mesh = crate::sources::mesh::mesh_of(
                    bevy::mesh::PrimitiveTopology::TriangleStrip,
                    &self.points(),
                );
                let mesh = entity.world_scope(|world| world.add_asset::<Mesh>(mesh));
                entity.insert(Mesh2d(mesh))
            }
            #[cfg(feature = "lyon")]
            9 => {
                use bevy_prototype_lyon::prelude::*;
                // lyon itself refuses points that are not finite.
                let [a, b, c] = [size, self.point(), self.point()]
                    .map(|point| if point.is_finite() { point } else { Vec2::ONE });
                let options = [FillOptions::even_odd(), FillOptions::non_zero()][self.0.usize(..2)];
                entity.insert(
                    ShapeBuilder::with(&ShapePath::new().move_to(a).cubic_bezier_to(b, c, a))
                        .fill(Fill { options, color: Color::WHITE })
                        .build(),
                )
            }
            #[cfg(feature = "avian2d")]
            10 => entity.insert(avian2d::prelude::Collider::round_rectangle(size.x, size.y, a)),
            _ => entity.insert(square(a)),
        };
    }
}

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
                [OneWay::SeeIn, OneWay::SeeOut]
                    .get(odd.0.usize(..5))
                    .map(|way| entity.insert(*way));
                odd.0
                    .choice(&entities)
                    .filter(|_| odd.0.bool())
                    .map(|parent| entity.insert(ChildOf(*parent)));
                entities.push(entity.id());
            }
            let View { range, field_of_view, near_range, bounds, .. } = odd.view();
            app.spawn(SightAmbient(LinearRgba::gray(odd.number()).into()));
            let mut eye = app.world_mut().spawn((
                Viewer { range, field_of_view, near_range, bounds, ..default() },
                odd.transform(),
                WallDepth(odd.number()),
            ));
            match odd.0.u8(..3) {
                0 => eye.insert(
                    SightLight::default()
                        .with_intensity(odd.number())
                        .with_falloff(odd.number())
                        .with_edge_fade(odd.number()),
                ),
                1 => eye.insert(FogViewer::default()),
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
