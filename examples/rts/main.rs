//! A strategy game: two allied armies and an enemy, brush to hide in, and ghosts of the buildings that
//! were last seen.

mod armies;
mod buildings;
#[path = "../common/mod.rs"]
mod common;

use bevy::{
    color::palettes::tailwind::*, input::common_conditions::input_just_pressed, prelude::*,
};
use bevy_visibility_2d::prelude::*;

const PLAYER: SightTeam = SightTeam(0);
const ALLY: SightTeam = SightTeam(1);
const ENEMY: SightTeam = SightTeam(2);

const FIELD: Rect = Rect { min: vec2(-640.0, -360.0), max: vec2(640.0, 360.0) };

// Layers of occluders. Brush stops eyes, but not feet.
const EYES: u32 = 1;
const FEET: u32 = 2;

fn main() -> AppExit {
    let help =
        common::help("Click: send the blue army  |  A: make or break the alliance with green");
    App::new()
        .add_plugins((
            DefaultPlugins,
            VisibilityPlugin,
            FogOfWarPlugin,
            armies::plugin,
            buildings::plugin,
        ))
        .add_systems(Startup, (spawn_land, toggle_alliance, help))
        .add_systems(Update, toggle_alliance.run_if(input_just_pressed(KeyCode::KeyA)))
        .run()
}

fn toggle_alliance(mut shared: ResMut<SharedSight>) {
    let are_allied = shared.is_shared(ALLY, PLAYER);
    shared.set_mutual(PLAYER, ALLY, !are_allied);
}

fn spawn_land(mut commands: Commands, assets: Res<AssetServer>) {
    let fog = CameraFog::from(PLAYER)
        .with_colors(Color::srgba(0.02, 0.03, 0.08, 0.75), Color::srgb(0.02, 0.02, 0.04));
    commands.spawn((Camera2d, fog));
    let grass = common::paint(FIELD.size().as_uvec2(), |pixel| {
        Color::hsl(
            62.0,
            0.3,
            0.5 + 0.03 * common::noise(pixel / 32) + 0.03 * common::noise(pixel / 2),
        )
    });
    commands.spawn(Sprite::from_image(assets.add(grass)));

    let paint = |color: Srgba| MeshMaterial2d(assets.add(ColorMaterial::from_color(color)));
    for plot in (0..45).map(|plot| uvec2(plot % 9, plot / 9)) {
        let [x, y, kind, turn] = [0, 20, 40, 60].map(|salt| common::noise(plot + salt));
        let middle = vec2(-360.0, -300.0) + (plot.as_vec2() + vec2(x, y) * 0.4) * vec2(86.0, 134.0);
        let place = Transform::from_translation(middle.extend(1.0))
            .with_rotation(Quat::from_rotation_z(turn * 7.0));
        if kind < 0.4 {
            let rock = Mesh2d(assets.add(RegularPolygon::new(14.0 + kind * 40.0, 6).into()));
            commands.spawn((rock, paint(STONE_500), Occluder, place));
        } else if kind < 0.65 {
            // Those who are in it see out, and are seen only by others in it.
            let brush = Mesh2d(assets.add(RegularPolygon::new(40.0, 10).into()));
            commands.spawn((
                brush,
                paint(GREEN_800),
                Occluder,
                OneWay::SeeOut,
                OccluderLayers(EYES),
                place,
            ));
        }
    }
}
