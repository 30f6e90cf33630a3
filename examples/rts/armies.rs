//! Units that march, and shoot at what their team sees.

use bevy::{color::palettes::tailwind::*, prelude::*};
use bevy_visibility_2d::prelude::*;
use fastrand::Rng;

use crate::{ALLY, ENEMY, EYES, FEET, FIELD, PLAYER, common};

const SQUAD: u32 = 25;
const SPEED: f32 = 55.0;
const SIGHT: f32 = 130.0;
const WEAPON_RANGE: f32 = 70.0;

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn).add_systems(Update, (give_orders, march, shoot).chain());
}

#[derive(Component)]
struct Unit {
    squad: u64,
    /// Its place in its squad.
    station: Vec2,
    goal: Vec2,
}

/// The seconds of fire that a unit or a building can still take.
#[derive(Component)]
pub struct Health(pub f32);

fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
    let armies = [
        (PLAYER, BLUE_600, vec2(-520.0, -170.0), 4),
        (ALLY, EMERALD_400, vec2(-520.0, 170.0), 4),
        (ENEMY, RED_600, vec2(500.0, 0.0), 6),
    ];
    for (team, color, camp, squads) in armies {
        let disc = common::disc(&assets, 3.5, color);
        for number in 0..squads * SQUAD {
            // The player's army is one large squad.
            let (squad, rank) =
                if team == PLAYER { (0, number) } else { (number / SQUAD, number % SQUAD) };
            let station = Vec2::from_angle(rank as f32 * 2.4) * (rank as f32).sqrt() * 5.5;
            let goal =
                camp + Vec2::from_angle(squad as f32 * 1.3) * if squad == 0 { 0.0 } else { 70.0 };
            let mut unit = commands.spawn((
                (Unit { squad: (team.0 * 10 + squad).into(), station, goal }, Health(3.0), team),
                (disc.clone(), Transform::from_translation((goal + station).extend(3.0))),
                // No unit needs a list of its own, which makes a large battle far cheaper.
                (Viewer::default().with_range(SIGHT).with_layers(EYES), TeamSightOnly, NoConeMesh),
                (SightTarget::circle(3.5), HideWhenUnseen(PLAYER)),
            ));
            unit.insert_if((FogViewer::default(), WallDepth(40.0)), || team != ENEMY);
        }
    }
}

/// The player's army goes where the mouse says. Each other squad picks a place now and then.
fn give_orders(
    (time, buttons): (Res<Time>, Res<ButtonInput<MouseButton>>),
    pointer: common::Pointer,
    units: Query<(&mut Unit, &SightTeam)>,
) {
    let is_pressed = buttons.pressed(MouseButton::Left) || buttons.just_pressed(MouseButton::Left);
    let clicked = pointer.position().filter(|_| is_pressed);
    for (mut unit, team) in units {
        let mut whim = Rng::with_seed(unit.squad * 1000 + time.elapsed().as_secs() / 20);
        let picked = FIELD.center() + (vec2(whim.f32(), whim.f32()) - 0.5) * FIELD.size() * 0.85;
        unit.goal = if *team == PLAYER { clicked.unwrap_or(unit.goal) } else { picked };
    }
}

/// Each heads for its place, and turns aside as far as it must to pass a rock.
fn march(time: Res<Time>, sight: LineOfSight, units: Query<(&Unit, &mut Transform)>) {
    let feet = SightFilter::default().with_layers(FEET);
    for (unit, mut transform) in units {
        let here = transform.translation.xy();
        let step = (unit.goal + unit.station - here).clamp_length_max(SPEED * time.delta_secs());
        let mut ways = [0.0, 0.6, -0.6, 1.2, -1.2, 1.8]
            .into_iter()
            .map(|turn| Vec2::from_angle(turn).rotate(step));
        let free = ways.find(|way| {
            sight.is_clear_with(here, here + way + way.normalize_or_zero() * 5.0, feet)
        });
        transform.translation += free.unwrap_or_default().extend(0.0);
    }
}

/// A unit can shoot at whatever its team sees, whoever it is that sees it.
fn shoot(
    mut commands: Commands,
    mut gizmos: Gizmos,
    time: Res<Time>,
    shooters: Query<(&Transform, &SightTeam, &InheritedVisibility), With<Unit>>,
    mut victims: Query<(Entity, &Transform, &SightTeam, &SeenByTeams, &mut Health)>,
) {
    for (place, team, is_shown) in shooters {
        let here = place.translation.xy();
        let victim = victims.iter_mut().find(|(_, there, other, seen_by, _)| {
            (*team == ENEMY) != (**other == ENEMY)
                && here.distance(there.translation.xy()) < WEAPON_RANGE
                && seen_by.contains(team)
        });
        let Some((victim, there, _, seen_by, mut health)) = victim else { continue };
        health.0 -= 0.2 * time.delta_secs();
        if health.0 < 0.0 {
            commands.entity(victim).try_despawn();
        }
        if is_shown.get() && seen_by.contains(&PLAYER) && fastrand::f32() < 0.1 {
            gizmos.line_2d(here, there.translation.xy(), AMBER_200);
        }
    }
}
