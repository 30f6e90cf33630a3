//! Bridges: the tiny walls that shut cracks.
//!
//! Two walls that do not touch, but come within slack of each other, were meant to. Neither is
//! moved or grown. A bridge is put from the end of one to the nearest point of the other, and only
//! when a line of sight is found to slip between them.

use bevy::math::DVec2;

use super::{
    Blocks, Fill, Owner,
    exact::{orient, same_side},
    wall::{Wall, nearest_on},
};

/// How far a bridge runs past the wall that it lands on, as a share of the slack. It is far more
/// than the `f64` rounding of the landing point, and far less than a step of `f32`.
const OVERSHOOT: f64 = 1.0 / 1024.0;

/// The bridges between two walls: none, unless they leave a crack.
pub(crate) fn bridges<'a, O: Owner>(
    first: &'a Wall<O>,
    second: &'a Wall<O>,
) -> impl Iterator<Item = Wall<O>> {
    let slack = first.slack.max(second.slack);
    let ends = [
        (first, first.a, second),
        (first, first.b, second),
        (second, second.a, first),
        (second, second.b, first),
    ];
    ends.into_iter().filter_map(move |(wall, end, other)| {
        let mut landing = nearest_on(other.a, other.b, end);
        if landing.distance_squared(end) > slack * slack || touch(first, second) {
            return None;
        }
        if landing != other.a && landing != other.b {
            let leftward = (other.b - other.a).perp().normalize();
            landing -= leftward * (slack * OVERSHOOT).copysign(orient(other.a, other.b, end));
        }
        Some(Wall {
            a: end,
            b: landing,
            owner: wall.owner,
            slack,
            blocks: Blocks::Both,
            fill: Fill::None,
        })
    })
}

fn touch<O>(first: &Wall<O>, second: &Wall<O>) -> bool {
    let reaches = |wall: &Wall<O>, line: &Wall<O>| {
        let side = |end: DVec2| orient(line.a, line.b, end);
        !same_side(side(wall.a), side(wall.b)) && wall.a.min(wall.b).cmple(line.a.max(line.b)).all()
    };
    reaches(first, second) && reaches(second, first)
}
