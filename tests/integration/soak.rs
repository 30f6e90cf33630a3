//! Long runs, in which nothing may pile up.

use bevy::{ecs::entity_disabling::Disabled, prelude::*};
use bevy_visibility_2d::prelude::*;
use fastrand::Rng;

use crate::harness::*;

/// Spawns, moves and despawns everything, so that the number of things alive stays much the same.
pub struct Churn {
    rng: Rng,
    alive: Vec<Entity>,
    steps: u32,
}

impl Churn {
    pub fn new() -> Self {
        Self { rng: Rng::with_seed(7), alive: Vec::new(), steps: 0 }
    }

    pub fn step(&mut self, app: &mut App) {
        let Self { rng, alive, steps } = self;
        let place = |rng: &mut Rng| at(rng.f32() * 200. - 100., rng.f32() * 200. - 100.);
        let viewer = Viewer::default().with_range(60.);
        let mut entity = app.world_mut().spawn(place(rng));
        match rng.u8(..10) {
            0 if rng.bool() => entity.insert((viewer, TeamSightOnly, SightTeam(*steps / 50))),
            0 => entity.insert((viewer, SightGroup::default())),
            1 => {
                entity.insert((viewer, SightLight::default().with_source_radius(2.), WallDepth(2.)))
            }
            2 if rng.bool() => entity.insert((viewer, FogNeedsLight, SightHeight(3.))),
            2 => entity.insert((viewer, FogViewer::default(), NeedsLight(0.1))),
            3 => entity
                .insert(OccluderGrid::from_fn(UVec2::splat(5), Vec2::splat(4.), |_| rng.bool())),
            #[cfg(feature = "render")]
            4 => {
                let image = entity.world_scope(|world| {
                    world.add_asset::<Image>(crate::sources::sprite::image_of(
                        UVec2::splat(8),
                        |pixel| pixel.x > pixel.y,
                    ))
                });
                entity.insert((Sprite::from_image(image), Occluder, HideWhenUnseen::default()))
            }
            #[cfg(feature = "render")]
            5 => {
                let mesh =
                    entity.world_scope(|world| world.add_asset::<Mesh>(Rectangle::from_length(9.)));
                entity.insert((Mesh2d(mesh), Occluder))
            }
            6 => {
                let kinds = [
                    Translucent::Glass(Color::srgb(1., 0.5, 0.)),
                    Translucent::Smoke(4.),
                    Translucent::Terrain,
                ];
                entity.insert((square(9.), kinds[rng.usize(..3)]))
            }
            7 if rng.u8(..8) == 0 => entity.insert(Sunlight::default()),
            7 => entity.insert((Upright { foot: Vec2::ZERO, radius: 2. }, SightHeight(2.))),
            _ => entity.insert((square(9.), SightTarget::circle(3.))),
        };
        // Half of it is in matches that last a hundred steps each.
        *steps += 1;
        if rng.bool() {
            entity.insert(SightSpace(*steps / 100));
        }
        alive.push(entity.id());
        let mut chosen = app.entity(alive[rng.usize(..alive.len())]);
        if rng.u8(..5) == 0 {
            chosen.insert(Disabled)
        } else {
            chosen.remove::<Disabled>().insert(place(rng))
        };
        if alive.len() > 40 {
            app.entity(alive.swap_remove(rng.usize(..alive.len()))).despawn();
        }
    }

    /// Runs a fifth of the frames and then the rest, and checks that the rest left nothing behind.
    pub fn assert_flat(mut self, app: &mut App, frames: usize, most_growth: usize) {
        app.insert_resource(ShutGaps(1.));
        let [early, late] = [frames / 5, frames - frames / 5].map(|frames| {
            for _ in 0..frames {
                self.step(app);
                app.update();
            }
            self.alive.drain(..).for_each(|entity| app.entity(entity).despawn());
            (0..10).for_each(|_| app.update());
            (counts(app.world()), resident_bytes())
        });
        println!("{early:?} then {late:?}");
        assert_eq!(early.0, late.0);
        assert!(late.1 < early.1 + most_growth);
    }
}

/// Entities, and assets of each type.
fn counts(world: &World) -> Vec<usize> {
    let entities = [world.entities().count_spawned() as usize].into_iter();
    #[cfg(feature = "render")]
    let entities = entities.chain([
        world.resource::<Assets<Mesh>>().len(),
        world.resource::<Assets<Image>>().len(),
        world.resource::<Assets<ColorMaterial>>().len(),
    ]);
    entities.collect()
}

fn resident_bytes() -> usize {
    let status = std::fs::read_to_string("/proc/self/status").expect("the soak tests need Linux");
    status
        .split("RssAnon:")
        .nth(1)
        .and_then(|rest| rest.split_whitespace().next()?.parse::<usize>().ok())
        .unwrap()
        * 1024
}

#[test]
#[ignore = "long, and measures its whole process"]
fn soak_100_000_headless_frames() {
    Churn::new().assert_flat(&mut full_app(), 100_000, 1 << 20);
}
