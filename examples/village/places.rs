//! What stands where. Each thing has its origin at its foot.

use bevy::{prelude::*, sprite::Anchor};
use bevy_visibility_2d::prelude::*;

use crate::{Flame, GLOWING, Stroll, art, common::FollowsMouse};

pub const WELL: Vec2 = vec2(0.0, -22.0);

const FIRE: Color = Color::srgb(1.0, 0.68, 0.36);

pub fn spawn_village(mut commands: Commands, assets: Res<AssetServer>) {
    let sprite = |(colors, normals)| {
        (Sprite::from_image(assets.add(colors)), NormalMap(assets.add(normals)))
    };
    let standing = |x: i32, y: i32, radius: f32, height: f32| {
        let place = Transform::from_xyz(x as f32, y as f32, 0.0);
        (
            Upright { foot: Vec2::Y * radius * 0.8, radius },
            SightHeight(height),
            Anchor::BOTTOM_CENTER,
            place,
        )
    };
    let glow = |size: Vec2, place: Vec2| {
        (
            Sprite::from_color(LinearRgba::rgb(2.0, 0.85, 0.22), size),
            GLOWING,
            Transform::from_translation(place.extend(0.01)),
        )
    };
    let fire = |intensity: f32, range: f32, height: f32| {
        let light = SightLight::from(FIRE).with_source_radius(4.0).with_falloff(2.4);
        (light, Flame(intensity), Viewer::default().with_range(range), SightHeight(height))
    };
    commands.spawn(sprite(art::ground()));

    for (x, y, width, hue) in [(-150, 62, 104, 12.0), (10, 84, 88, 205.0), (168, 52, 112, 30.0)] {
        let half = width as f32 / 2.0;
        let footprint = (
            OccluderShape::from(Rectangle::new(2.0 * half - 10.0, 46.0)),
            OccluderOffset(vec2(0.0, 23.0)),
        );
        let mut house =
            commands.spawn((sprite(art::house(width, hue)), standing(x, y, 0.0, 52.0), footprint));
        for side in [-1.0, 1.0] {
            let (window, down) = (vec2(side * (half * 0.55).round(), 19.0), Dir2::NEG_Y);
            let panes = [-3.0, 3.0].map(|x| [-3.0, 3.0].map(|y| window + vec2(x, y)));
            panes
                .into_iter()
                .flatten()
                .for_each(|pane| _ = house.with_child(glow(Vec2::splat(4.0), pane)));
            let spill =
                Viewer::default().with_range(75.0).with_field_of_view(1.7).with_facing(down);
            let light = SightLight::from(FIRE).with_intensity(1.6).with_edge_fade(0.6);
            house.with_child((
                light,
                spill,
                SightHeight(16.0),
                Transform::from_xyz(window.x, 6.0, 0.0),
            ));
        }
    }

    let trees = [
        (-285, 96),
        (-250, 20),
        (-296, -62),
        (-228, -118),
        (-130, -150),
        (-62, 122),
        (92, 118),
        (272, 104),
        (292, -8),
        (236, -92),
        (150, -158),
        (290, -160),
        (-120, -62),
        (118, -56),
    ];
    for (seed, (x, y)) in (0..).zip(trees) {
        commands.spawn((sprite(art::tree(seed)), standing(x, y, 5.0, 58.0)));
    }
    commands.spawn((
        sprite(art::well()),
        standing(WELL.x as i32, WELL.y as i32, 0.0, 11.0),
        OccluderShape::from(Ellipse::new(13.0, 8.0)),
        OccluderOffset(vec2(0.0, 8.0)),
    ));
    for (x, y) in [(-88, 52), (-78, 44), (100, 40), (62, 76), (-190, -30), (196, -34)] {
        commands.spawn((sprite(art::barrel()), standing(x, y, 5.0, 12.0)));
    }
    for (x, y) in [(-84, 6), (88, 2), (-44, -112), (52, -108), (-206, 28), (232, 20)] {
        let flame = (
            glow(vec2(3.0, 5.0), vec2(0.0, 29.0)),
            children![glow(vec2(5.0, 2.0), vec2(0.0, -1.0))],
        );
        commands.spawn((
            sprite(art::post()),
            standing(x, y, 1.5, 26.0),
            children![flame, fire(2.3, 150.0, 34.0)],
        ));
    }
    for (hue, radii, speed) in [
        (0.0, vec2(44.0, 30.0), 0.3),
        (130.0, vec2(63.0, 44.0), -0.2),
        (220.0, vec2(60.0, 62.0), 0.15),
        (290.0, vec2(152.0, 56.0), -0.08),
    ] {
        commands.spawn((sprite(art::person(hue)), standing(0, 0, 3.5, 20.0), Stroll(radii, speed)));
    }
    let lantern = children![glow(vec2(2.0, 3.0), vec2(6.0, 7.0)), fire(2.0, 130.0, 18.0)];
    commands.spawn((
        sprite(art::person(45.0)),
        standing(-150, -20, 3.5, 20.0),
        FollowsMouse,
        lantern,
    ));
}
