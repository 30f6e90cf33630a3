//! Guards who grow suspicious of what they see, and go to look where they last saw it.

use bevy::{camera::visibility::RenderLayers, color::palettes::tailwind::*, prelude::*};
use bevy_visibility_2d::prelude::*;

use crate::{EYES, FEET, MARKINGS, THIEF, common};

/// How fast suspicion grows, each second, at a thief in full view and full light.
const ALERTNESS: f32 = 3.0;

/// How fast it fades.
const FORGETFULNESS: f32 = 0.12;

/// Past this much, a guard leaves his round.
const CURIOUS: f32 = 0.4;

const METER: Vec2 = vec2(36.0, 5.0);

#[derive(Component)]
pub struct Guard {
    /// The corners of his round. He heads for the first.
    round: Vec<Vec2>,
    /// The way back to it, from where he has strayed.
    trail: Vec<Vec2>,
    /// From zero to one, which is the alarm.
    suspicion: f32,
    last_known: Option<Vec2>,
    meter: Entity,
    marker: Entity,
}

pub fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
    let rounds = [
        vec![vec2(-420.0, -90.0), vec2(-130.0, -90.0), vec2(-130.0, -250.0), vec2(-420.0, -250.0)],
        vec![vec2(-480.0, 230.0), vec2(-60.0, 230.0)],
        vec![vec2(500.0, -230.0), vec2(160.0, -230.0), vec2(160.0, 200.0), vec2(500.0, 200.0)],
    ];
    for round in rounds {
        let eyes =
            Viewer::default().with_range(280.0).with_field_of_view(1.2).with_near_range(40.0);
        let ring = Mesh2d(assets.add(Annulus::new(9.0, 12.0).into()));
        let marker = (ring, MeshMaterial2d(assets.add(ColorMaterial::from_color(RED_400))));
        let meter = commands.spawn((Sprite::default(), RenderLayers::layer(MARKINGS))).id();
        let marker = commands.spawn((marker, RenderLayers::layer(MARKINGS))).id();
        commands.spawn((
            (common::disc(&assets, 12.0, SKY_300), RenderLayers::layer(MARKINGS)),
            Transform::from_translation(round[0].extend(2.0)),
            eyes.with_layers(EYES).with_target_layers(THIEF),
            (NeedsLight(0.1), Darkvision(90.0), ConeMesh::default().with_z(-1.5)),
            Guard { round, trail: Vec::new(), suspicion: 0.0, last_known: None, meter, marker },
        ));
    }
}

pub fn watch(
    time: Res<Time>,
    (exposure, lighting): (Exposure, Lighting),
    guards: Query<(Entity, &mut Guard, &SeenTargets)>,
    thieves: Query<&GlobalTransform>,
) {
    for (entity, mut guard, seen) in guards {
        let mut change = -FORGETFULNESS;
        for &thief in seen.iter() {
            // What he makes out in the dark counts too, if only a little.
            change =
                ALERTNESS * exposure.of(entity, thief) * lighting.level_on(thief).clamp(0.15, 1.0);
            guard.last_known = thieves.get(thief).ok().map(|it| it.translation().xy());
        }
        guard.suspicion = (guard.suspicion + change * time.delta_secs()).clamp(0.0, 1.0);
        if guard.suspicion == 0.0 {
            guard.last_known = None;
        }
    }
}

pub fn walk(time: Res<Time>, sight: LineOfSight, guards: Query<(&mut Guard, &mut Transform)>) {
    let can_walk =
        |from, to| sight.is_clear_with(from, to, SightFilter::default().with_layers(FEET));
    for (mut guard, mut transform) in guards {
        let here = transform.translation.xy();
        let lead = guard.last_known.filter(|_| guard.suspicion > CURIOUS);
        let goal = lead.or(guard.trail.last().copied()).unwrap_or(guard.round[0]);
        let has_arrived = here.distance(goal) < if lead.is_some() { 26.0 } else { 0.1 };
        if lead.is_some() {
            if guard.trail.last().is_none_or(|last| last.distance(here) > 20.0) {
                guard.trail.push(here);
            }
        } else if has_arrived && guard.trail.pop().is_none() {
            guard.round.rotate_left(1);
        }
        if !has_arrived {
            let heading = Quat::from_rotation_z((goal - here).to_angle());
            transform.rotation =
                transform.rotation.rotate_towards(heading, 3.0 * time.delta_secs());
        }
        // Through a window he can only stare.
        if !has_arrived && (lead.is_none() || can_walk(here, goal)) {
            let speed = 70.0 + 70.0 * guard.suspicion;
            transform.translation = here.move_towards(goal, speed * time.delta_secs()).extend(2.0);
        }
    }
}

/// Shows each guard's suspicion in his cone and in a bar, and rings the place that he has in mind.
pub fn show(
    mut commands: Commands,
    guards: Query<(&Guard, &Transform, &SeenTargets, &mut ConeMesh)>,
) {
    for (guard, transform, seen, mut cone) in guards {
        let color = SKY_400.mix(&RED_500, guard.suspicion);
        cone.color = color.with_alpha(0.05 + 0.15 * guard.suspicion).into();
        commands.entity(guard.meter).insert((
            Sprite::from_color(color, METER * vec2(guard.suspicion, 1.0)),
            Transform::from_translation(transform.translation + vec3(0.0, 22.0, 5.0)),
        ));
        match guard.last_known.filter(|_| seen.is_empty()) {
            Some(place) => commands
                .entity(guard.marker)
                .insert((Visibility::Visible, Transform::from_translation(place.extend(4.0)))),
            None => commands.entity(guard.marker).insert(Visibility::Hidden),
        };
    }
}
