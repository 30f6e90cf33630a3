//! What partial walls do to one line of sight. `casters.wgsl` does the same sums for each pixel.

use bevy::math::{DVec2, Vec3};
use smallvec::SmallVec;

use super::{PartialWall, Partials};
use crate::geometry::{Medium, Owner};

/// A line is tried this many slacks to each side, and the clearer of the two counts. So it passes a corner
/// that it grazes, and not the seam between two walls.
const ASIDE: f64 = 2.0;

/// Two walls that are crossed within this many slacks of each other are crossed at one place.
const SAME_PLACE: f64 = 4.0;

/// What is left of a line of sight.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Passage<O> {
    /// The share of red, green and blue that glass lets through.
    pub tint: Vec3,
    /// The share of sight that smoke has used up. Past one, nothing is seen.
    pub smoke: f64,
    /// Whether it passes below the top of an opaque wall.
    pub is_behind_wall: bool,
    /// Whether its lower end is in a filled shape, under the top.
    pub is_in_solid: bool,
    /// Whether it crosses two terrain walls.
    pub is_past_terrain: bool,
    /// One of the owners that hide its end, if any do.
    pub hidden_by: Option<O>,
}

impl<O> Passage<O> {
    #[inline]
    pub fn is_hidden(&self) -> bool {
        self.hidden_by.is_some()
    }

    /// The share of red, green and blue that arrives.
    pub fn share(&self) -> Vec3 {
        if self.is_hidden() { Vec3::ZERO } else { self.tint }
    }
}

/// A wall that a line meets.
#[derive(Clone, Copy)]
struct Crossing<'a, O> {
    wall: &'a PartialWall<O>,
    /// The share of the way along the line.
    at: f64,
    /// Whether it is really crossed, and not only missed by less than the slack.
    is_through: bool,
    /// Whether the line only ends on a shape, and so stays outside it.
    is_touch: bool,
}

impl<O: Owner> Partials<O> {
    /// The passage from the eye to a point, which is relative to the eye.
    pub fn passage(&self, to: DVec2) -> Passage<O> {
        self.passage_among(&self.walls, to)
    }

    /// The same, if no walls but these can be on the way.
    pub(super) fn passage_among<'a>(
        &'a self,
        walls: impl IntoIterator<Item = &'a PartialWall<O>>,
        to: DVec2,
    ) -> Passage<O> {
        let (unit, length) = to.normalize_and_length();
        // Each wall near the line, and how far its ends are to the left of that.
        let (mut near, mut slack) = (SmallVec::<[_; 8]>::new(), 0.0f64);
        let mut is_tie = false;
        for wall in walls {
            let offsets @ [a, b] = wall.ends.map(|end| unit.perp_dot(end));
            let margin = (ASIDE + 2.0) * wall.slack;
            if a.min(b) <= margin && a.max(b) >= -margin && wall.parts(to) {
                near.push((wall, offsets));
                slack = slack.max(wall.slack);
                is_tie |= a.abs().min(b.abs()) <= margin;
            }
        }
        let aside = |shift: f64| {
            let crossings = near.iter().filter_map(|&(wall, offsets)| {
                let [a, b] = offsets.map(|offset| offset - shift);
                let is_through = (a > 0.0) != (b > 0.0);
                let point = wall.ends[0].lerp(wall.ends[1], (a / (a - b)).max(0.0).min(1.0));
                let is_at_eye = wall.way < 0 && wall.height_of(DVec2::ZERO).abs() <= wall.slack;
                let is_touch = wall.way > 0 && wall.height_of(to) <= wall.slack;
                let at = if is_at_eye { 0.0 } else { (unit.dot(point) / length).clamp(0.0, 1.0) };
                (is_through || a.abs().min(b.abs()) <= slack).then_some(Crossing {
                    wall,
                    at,
                    is_through,
                    is_touch,
                })
            });
            self.follow(crossings.collect(), length, slack)
        };
        if !is_tie {
            return aside(0.0);
        }
        let [left, right] = [ASIDE, -ASIDE].map(|side| aside(side * slack));
        let loss = |it: &Passage<O>| (it.is_hidden(), it.smoke, -it.tint.element_sum());
        if loss(&left) <= loss(&right) { left } else { right }
    }

    fn follow<'a>(
        &'a self,
        mut crossings: SmallVec<[Crossing<'a, O>; 8]>,
        length: f64,
        slack: f64,
    ) -> Passage<O> {
        crossings.sort_by(|a, b| a.at.total_cmp(&b.at));
        let around = self.around.iter().map(|wall| Crossing {
            wall,
            at: 0.0,
            is_through: true,
            is_touch: false,
        });
        crossings.insert_many(0, around);

        let [eye, target] = self.heights;
        let (mut tint, mut smoke, mut is_behind_wall) = (Vec3::ONE, 0.0, false);
        let (mut solids, mut terrain) = (0, 0);
        // The last owner that added to each of those.
        let [mut smoker, mut solid, mut stopper] = [None; 3];
        let mut skipped = SmallVec::<[usize; 2]>::new();
        for (index, &Crossing { wall, at, is_through, is_touch }) in crossings.iter().enumerate() {
            let (top, way) = (f64::from(wall.top), if is_through { wall.way } else { 0 });
            let is_below = eye + (target - eye) * at < top;
            match wall.medium {
                Medium::Opaque if is_touch => {}
                Medium::Opaque => {
                    if is_below && at > 0.0 {
                        (is_behind_wall, stopper) = (true, Some(wall.owner));
                    }
                    // The lower end of the line may be in the solid, under its top.
                    if target < top || (eye < top && at == 0.0) {
                        solids += i32::from(way);
                        solid = if way > 0 { Some(wall.owner) } else { solid };
                    }
                }
                Medium::Smoke(distance) => {
                    let [from, to] = self.below(top);
                    smoke += f64::from(way) * (to - at.max(from)).max(0.0) * length
                        / f64::from(distance);
                    smoker = if way > 0 && at < to { Some(wall.owner) } else { smoker };
                }
                Medium::Glass(_) | Medium::Terrain => {
                    let counts = |it: &Crossing<O>| it.is_through || it.wall.way == 0;
                    if !is_below || !counts(&crossings[index]) || skipped.contains(&index) {
                        continue;
                    }
                    // Where two panes meet there is one wall, and where two solids do there is none.
                    let twin = (index + 1..crossings.len())
                        .take_while(|&it| (crossings[it].at - at) * length <= SAME_PLACE * slack)
                        .find(|&it| counts(&crossings[it]) && wall.is_like(crossings[it].wall));
                    if let Some(twin) = twin {
                        skipped.extend((way * crossings[twin].wall.way < 0).then_some(twin));
                    } else if index >= self.around.len() && !is_touch {
                        match wall.medium {
                            // A filled pane has two sides.
                            Medium::Glass(share) if way != 0 => tint *= share.map(f32::sqrt),
                            Medium::Glass(share) => tint *= share,
                            _ => terrain += 1,
                        }
                        if terrain > 1 || tint == Vec3::ZERO {
                            stopper = stopper.or(Some(wall.owner));
                        }
                    }
                }
            }
        }
        Passage {
            tint,
            smoke,
            is_behind_wall,
            is_in_solid: solids > 0,
            is_past_terrain: terrain > 1,
            hidden_by: stopper.or(solid.filter(|_| solids > 0)).or(smoker.filter(|_| smoke > 1.0)),
        }
    }

    /// The shares of the way along a line between which it is below a top.
    pub(super) fn below(&self, top: f64) -> [f64; 2] {
        let [eye, target] = self.heights;
        let level = (top - eye) / (target - eye);
        match [eye < top, target < top] {
            [true, true] => [0.0, 1.0],
            [true, false] => [0.0, level],
            [false, true] => [level, 1.0],
            [false, false] => [0.0, 0.0],
        }
    }
}

impl<O> PartialWall<O> {
    /// How far a point is to the left of its line.
    fn height_of(&self, point: DVec2) -> f64 {
        let [a, b] = self.ends;
        (b - a).perp_dot(point - a) / a.distance(b)
    }

    /// Whether its line runs between the eye and a point, or through the point if it is filled.
    fn parts(&self, point: DVec2) -> bool {
        let height = self.height_of(point);
        match self.way {
            0 => height * self.ends[0].perp_dot(self.ends[1]) < 0.0,
            way => height * f64::from(way) >= -self.slack,
        }
    }

    pub(super) fn is_like(&self, other: &Self) -> bool {
        (self.medium, self.top) == (other.medium, other.top)
    }
}
