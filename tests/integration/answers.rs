//! A random scene with a bit of everything, and all that the plugin says of it.

use std::f32::consts::TAU;

use bevy::{ecs::system::RunSystemOnce, prelude::*};
use bevy_visibility_2d::prelude::*;
use fastrand::Rng;

use crate::harness::*;

pub struct Scene {
    plane: SightPlane,
    pub root: Entity,
    /// In the order of spawning, which is the same for the same seed. The first is the grid.
    members: Vec<Entity>,
    rng: Rng,
}

/// With each entity replaced by its place in the scene.
#[derive(Debug, PartialEq)]
pub struct Answers {
    /// The corners of each region that goes all round.
    outlines: Vec<Vec<Vec2>>,
    pub seen: Vec<Vec<usize>>,
    /// For each of some points: who sees it, its fog, and its light in thousandths.
    pub points: Vec<(Vec<bool>, FogState, u32)>,
    pub rays: Vec<Option<(usize, Vec2)>>,
    lines: Vec<bool>,
    cells: Vec<UVec2>,
    walls: usize,
}

fn point(rng: &mut Rng) -> Vec2 {
    vec2(rng.f32(), rng.f32()) * 40. - 20.
}

impl Scene {
    pub fn spawn(app: &mut App, seed: u64, plane: SightPlane) -> Self {
        let (mut rng, root) = (Rng::with_seed(seed), app.spawn(Transform::default()));
        let cells = OccluderGrid::from_fn(uvec2(12, 9), vec2(1.5, 1.), |_| rng.u8(..8) == 0);
        let mut members = vec![app.spawn((cells, ChildOf(root)))];
        for kind in (0..40).map(|count| count % 10) {
            let (shape, eyes) =
                ([(); 3].map(|()| point(&mut rng) / 5.), Viewer::default().with_range(25.));
            let mut member = app.world_mut().spawn((ChildOf(root), Transform::default()));
            match kind {
                0 => member.insert(OccluderShape::polyline(shape)),
                1 => member.insert((OccluderShape::polygon(shape), OccluderOffset(vec2(1., 2.)))),
                2 => member.insert((OccluderShape::polyline(shape), OneWay::SeeOut)),
                3 => member.insert(SightTarget::default()),
                4 => member.insert(SightTarget::rectangle(3., 1.)),
                5 => member.insert((SightTarget::circle(0.5), square(1.), eyes)),
                6 => member.insert((SightLight::default(), eyes, WallDepth(0.5))),
                7 => member.insert((FogViewer::default(), eyes)),
                8 => member.insert((eyes, NeedsLight(0.2))),
                _ => member.insert(eyes.with_field_of_view(2.)),
            };
            members.push(member.id());
        }
        let mut scene = Self { plane, root, members, rng };
        scene.shuffle(app, 1);
        scene
    }

    /// Moves one in so many members.
    pub fn shuffle(&mut self, app: &mut App, one_in: usize) {
        for &member in &self.members {
            let (place, height, mut turn) =
                (point(&mut self.rng), self.rng.f32() * 500., self.rng.f32() * TAU);
            if self.rng.usize(..one_in) != 0 {
                continue;
            }
            let has_facing =
                app.world().get::<Viewer>(member).is_some_and(|it| it.field_of_view < TAU);
            turn += if has_facing && self.plane == SightPlane::Xz { TAU / 4. } else { 0. };
            let (sin, cos) = (turn / 2.).sin_cos();
            let rotation = match self.plane {
                SightPlane::Xy => Quat::from_xyzw(0., 0., sin, cos),
                SightPlane::Xz => Quat::from_xyzw(0., -sin, 0., cos),
            };
            let (translation, scale) =
                (self.plane.lift(place, height), self.plane.lift(vec2(1., 1.5), 7.));
            *app.edit(member) = Transform { translation, rotation, scale };
        }
    }

    pub fn answers(&self, app: &mut App) -> Answers {
        let (members, root) = (self.members.clone(), self.root);
        let ask = move |sight: LineOfSight,
                        (lighting, fog): (Lighting, FogOfWar),
                        viewers: Query<(&Viewer, &VisibleRegion, &SeenTargets)>| {
            let (space, mut rng) = (sight.space_of(root), Rng::with_seed(9));
            let number = |entity: Entity| members.iter().position(|it| *it == entity).unwrap();
            let viewers = || viewers.iter_many(&members);
            let points: Vec<_> = (0..60).map(|_| point(&mut rng)).collect();
            let view = bevy_visibility_2d::geometry::View::from_point(points[0]);
            let sorted = |mut list: Vec<usize>| {
                list.sort_unstable();
                list
            };
            Answers {
                outlines: viewers()
                    .filter(|it| it.0.field_of_view >= TAU)
                    .map(|it| it.1.outline(0.))
                    .collect(),
                seen: viewers()
                    .map(|it| sorted(it.2.iter().copied().map(number).collect()))
                    .collect(),
                points: points
                    .iter()
                    .map(|&point| {
                        (
                            viewers().map(|it| it.1.contains(point)).collect(),
                            fog.state_in(space, SightTeam(0), point),
                            (lighting.level_in(space, point) * 1000.) as u32,
                        )
                    })
                    .collect(),
                rays: points
                    .iter()
                    .map(|&point| {
                        let hit = sight.cast_ray_with(
                            Ray2d::new(point, Dir2::NORTH_EAST),
                            30.,
                            space.into(),
                        )?;
                        Some((number(hit.owner), hit.point))
                    })
                    .collect(),
                lines: members
                    .array_windows()
                    .map(|&[a, b]| sight.is_clear_between(a, b))
                    .collect(),
                cells: sight.cells_in_view(&sight.region_with(&view, space.into()), members[0]),
                walls: sight.walls_in_with(Rect::new(-9., -9., 9., 9.), space.into()).len(),
            }
        };
        app.world_mut().run_system_once(ask).unwrap()
    }
}

pub fn scene_app(plane: SightPlane) -> App {
    let mut app = full_app();
    app.insert_resource(plane).insert_resource(FogMemory::new(0.5)).insert_resource(ShutGaps(0.3));
    app
}
