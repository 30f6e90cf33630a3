//! Rule 14: a component that can have no effect says so, once.

use bevy::prelude::*;
use bevy_visibility_2d::prelude::*;
use fastrand::Rng;

use crate::{harness::*, logs};

/// Sets an entity up, and gives what its warning must mention, if it is to have one.
type Setup = fn(&mut EntityWorldMut, Plugins) -> Option<&'static str>;

#[derive(Clone, Copy, Debug)]
struct Plugins {
    light: bool,
    fog: bool,
}

fn with(
    entity: &mut EntityWorldMut,
    bundle: impl Bundle,
    cure: Option<&'static str>,
) -> Option<&'static str> {
    entity.insert(bundle);
    cure
}

/// A light, after a solid has been put where the light is.
fn light_in(
    entity: &mut EntityWorldMut,
    plugins: Plugins,
    solid: impl Bundle,
    cure: Option<&'static str>,
) -> Option<&'static str> {
    let place = *entity.get::<Transform>().unwrap();
    entity.world_scope(|world| _ = world.spawn((place, children![solid])));
    with(entity, SightLight::default(), if plugins.light { cure } else { Some("SightLightPlugin") })
}

const SETUPS: &[Setup] = &[
    |it, _| with(it, Viewer::default().with_field_of_view(90.), Some("radians")),
    |it, _| with(it, Viewer::default().with_field_of_view(90f32.to_radians()), None),
    |it, _| with(it, Viewer::default().with_field_of_view(f32::INFINITY), None),
    |it, has| {
        with(it, (Viewer::default(), NeedsLight(0.5)), (!has.light).then_some("SightLightPlugin"))
    },
    |it, has| {
        with(
            it,
            (FogViewer::default(), Viewer::default().with_range(9.)),
            (!has.fog).then_some("FogOfWarPlugin"),
        )
    },
    |it, _| with(it, (Viewer::default(), WallDepth(1.)), Some("FogViewer")),
    |it, _| with(it, Spotter, Some("Viewer")),
    |it, has| {
        let spot = Viewer::default().with_field_of_view(1.);
        with(
            it,
            (SightLight::default(), spot),
            Some(if has.light { "range" } else { "SightLightPlugin" }),
        )
    },
    |it, has| light_in(it, has, square(32.), Some("inside")),
    |it, has| {
        light_in(
            it,
            has,
            (OccluderGrid::from_fn(uvec2(3, 3), Vec2::splat(90.), |_| true), at(-99., -99.)),
            Some("inside"),
        )
    },
    // A room, a room of tiles, and a torch on a wall.
    |it, has| light_in(it, has, square(300.), None),
    |it, has| {
        light_in(
            it,
            has,
            (OccluderGrid::new(uvec2(3, 3), Vec2::ONE).with_solid_border(), at(-1., -1.)),
            None,
        )
    },
    |it, has| light_in(it, has, (square(32.), at(16., 0.)), None),
    #[cfg(feature = "render")]
    |it, has| with(it, (Camera2d, CameraFog::default()), (!has.fog).then_some("FogOfWarPlugin")),
    #[cfg(feature = "render")]
    |it, has| {
        has.fog.then(|| with(it, (Camera3d::default(), CameraFog::default()), Some("Camera2d")))?
    },
    #[cfg(feature = "render")]
    |it, has| has.light.then(|| with(it, CameraLighting::default(), Some("Camera2d")))?,
    #[cfg(feature = "render")]
    |it, _| {
        let image = bevy::asset::uuid_handle!("6b1f0c52-93d7-4a0e-8f65-2c4d7e19ab30");
        with(
            it,
            (Occluder, Sprite { image, custom_size: Some(Vec2::ONE), ..default() }),
            Some("Assets<Image>"),
        )
    },
    #[cfg(feature = "render")]
    |it, _| with(it, (Occluder, Sprite::from_color(Color::WHITE, Vec2::ONE)), None),
];

#[test]
fn each_mistake_in_a_set_up_warns_once_and_names_its_cure_and_nothing_else_warns() {
    for seed in 0..crate::seeds(12) {
        let (mut app, mut rng) = (app(), Rng::with_seed(seed));
        let plugins = Plugins { light: seed & 1 == 0, fog: seed & 2 == 0 };
        if plugins.light {
            app.add_plugins(SightLightPlugin);
        }
        if plugins.fog {
            app.add_plugins(FogOfWarPlugin);
        }
        logs::listen(&mut app);
        let (mut setups, mut made) = (SETUPS.to_vec(), Vec::new());
        rng.shuffle(&mut setups);
        for (place, setup) in (1..).zip(setups) {
            let mut entity = app.world_mut().spawn(at(1000. * place as f32, 0.));
            made.push((entity.id(), setup(&mut entity, plugins)));
            (0..rng.u8(..3)).for_each(|_| app.update());
            if let Some((entity, _)) = rng.choice(&made) {
                app.edit::<Transform>(*entity).translation.y += 0.01;
            }
        }
        (0..3).for_each(|_| app.update());
        for (entity, cure) in made {
            let warnings = logs::about(entity);
            let is_right = match &warnings[..] {
                [only] => cure.is_some_and(|cure| only.contains(cure)),
                _ => cure.is_none() && warnings.is_empty(),
            };
            assert!(is_right, "seed {seed}, {plugins:?}: {warnings:?} for {cure:?}");
        }
    }
}
