//! The walls, a window, a door and the lamps.

use bevy::{color::palettes::tailwind::*, prelude::*};
use bevy_visibility_2d::prelude::*;

use crate::{EYES, FEET, common};

#[derive(Component)]
pub struct Door;

/// An open door is an occluder on no layer.
pub fn swing_door(mut door: Single<(&mut OccluderLayers, &mut Sprite), With<Door>>) {
    let is_open = *door.0 == OccluderLayers::NONE;
    *door.0 = if is_open { OccluderLayers::ALL } else { OccluderLayers::NONE };
    door.1.color.set_alpha(if is_open { 1.0 } else { 0.1 });
}

pub fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
    let block = |[x0, y0, x1, y1]: [i16; 4], color: Srgba| {
        let area = IRect::new(x0.into(), y0.into(), x1.into(), y1.into()).as_rect();
        (
            Sprite::from_color(color, area.size()),
            Transform::from_translation(area.center().extend(1.0)),
            Occluder,
        )
    };
    let outer = [
        [-600, -330, 600, -316],
        [-600, 296, 600, 310],
        [-600, -316, -586, 296],
        [586, -316, 600, 296],
    ];
    let inner = [
        [30, -316, 44, -150],
        [30, -30, 44, 110],
        [30, 200, 44, 296],
        [-586, 60, -330, 74],
        [-230, 60, 30, 74],
    ];
    let crates = [
        [-330, -200, -230, -140],
        [-520, -20, -470, 20],
        [-330, 140, -290, 180],
        [260, -80, 400, 90],
        [-60, -230, -20, -190],
    ];
    outer
        .into_iter()
        .chain(inner)
        .chain(crates)
        .for_each(|corners| _ = commands.spawn(block(corners, SLATE_500)));
    commands.spawn((block([34, -150, 40, -30], CYAN_300), OccluderLayers(FEET)));
    commands.spawn((block([32, 110, 42, 200], ORANGE_500), OccluderLayers::ALL, Door));

    let boards = common::paint(uvec2(1200, 640), |pixel| {
        Color::hsl(30.0, 0.25, 0.55 * common::bricks(pixel, uvec2(120, 20)))
    });
    commands.spawn((Sprite::from_image(assets.add(boards)), Transform::from_xyz(0.0, -10.0, -5.0)));
    // Moonlight is too little for a guard to see by.
    commands.spawn(SightAmbient(Color::srgb(0.2, 0.22, 0.33)));
    for (x, y) in [(-400.0, -150.0), (-170.0, 190.0), (150.0, -90.0), (480.0, 170.0)] {
        commands.spawn((
            SightLight::from(ORANGE_200).with_intensity(1.6),
            (Viewer::default().with_range(330.0).with_layers(EYES), WallDepth(14.0)),
            (common::disc(&assets, 5.0, AMBER_100), Transform::from_xyz(x, y, 1.0)),
        ));
    }
}
