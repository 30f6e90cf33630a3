//! What partial walls do to one line of sight. `casters.wgsl` does the same sums for each pixel.

use bevy::math::{DVec2, Vec3};
use smallvec::SmallVec;

use super::{PartialWall, Partials};
use crate::geometry::{Medium, Owner};

/// A line is tried this many slacks to each side, and the clearer of the two counts. So it passes a corner
/// that it grazes, and not the seam between two walls.
const ASIDE: f64 = 2.0;

/// A wall can matter to one of those lines from this many slacks away.
const TIE: f64 = ASIDE + 2.0;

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
    /// The top of a filled shape that its lower end is inside of.
    pub solid_top: Option<f32>,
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
    /// Whether the line starts in the shape or only ends on it, and so passes no side of it there.
    is_touch: bool,
}

impl<O: Owner> Partials<O> {
    /// The passage from the eye to a point, which is relative to the eye, as though there were no full walls.
    pub fn passage(&self, to: DVec2) -> Passage<O> {
        self.passage_among(&self.walls, to, |_| [true; 2])
    }

    /// The same, if no walls but these can be on the way. Given a margin, `open_sides` says whether the full
    /// walls leave that much room on the left of the line, and on its right.
    #[expect(clippy::manual_clamp, reason = "`clamp` would keep a NaN")]
    pub fn passage_among<'a>(
        &'a self,
        walls: impl IntoIterator<Item = &'a PartialWall<O>>,
        to: DVec2,
        open_sides: impl FnOnce(f64) -> [bool; 2],
    ) -> Passage<O> {
        let (unit, length) = to.normalize_and_length();
        // Each wall near the line, and how far its ends are to the left of that.
        let (mut near, mut slack) = (SmallVec::<[_; 8]>::new(), 0.0f64);
        for wall in walls {
            let offsets @ [a, b] = wall.ends.map(|end| unit.perp_dot(end));
            let distance = a.min(b).max(-a.max(b));
            if distance <= TIE * self.slack && wall.parts(to) {
                near.push((wall, offsets));
                slack = if distance <= TIE * wall.slack { slack.max(wall.slack) } else { slack };
            }
        }
        let is_tie = near.iter().any(|(_, [a, b])| a.abs().min(b.abs()) <= TIE * slack);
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
        let [clearer, dimmer] = if loss(&left) <= loss(&right) { [0, 1] } else { [1, 0] };
        let is_open = loss(&left) == loss(&right) || open_sides(TIE * slack)[clearer];
        [left, right][if is_open { clearer } else { dimmer }]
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
            is_touch: true,
        });

        let [eye, target] = self.heights;
        let (mut smoke, mut smoker, mut stopper) = (0.0, None, None);
        // The walls through which the lower end's solids were entered, and those at which any were left.
        let [mut entered, mut left] = [(); 2].map(|()| SmallVec::<[&PartialWall<O>; 4]>::new());
        let mut panes = SmallVec::<[Crossing<O>; 8]>::new();
        for crossing @ Crossing { wall, at, is_through, is_touch } in
            around.chain(crossings.iter().copied())
        {
            let (top, way) = (f64::from(wall.top), if is_through { wall.way } else { 0 });
            let is_below = eye + (target - eye) * at < top;
            match wall.medium {
                Medium::Opaque if is_touch && at > 0.0 => {}
                Medium::Opaque => {
                    stopper = stopper.or((is_below && at > 0.0).then_some(wall.owner));
                    if way != 0 && (target < top || (eye < top && at == 0.0)) {
                        if way > 0 { &mut entered } else { &mut left }.push(wall);
                    }
                }
                Medium::Smoke(_) => {
                    smoke += f64::from(way) * self.smoke_past(wall, at) * length;
                    smoker =
                        if way > 0 && at < self.below(top)[1] { Some(wall.owner) } else { smoker };
                }
                _ => panes.extend((is_below && (is_through || wall.way == 0)).then_some(crossing)),
            }
        }
        let count =
            |walls: &[&PartialWall<O>], top: f32| walls.iter().filter(|it| it.top == top).count();
        let holding = entered.iter().filter(|it| count(&entered, it.top) > count(&left, it.top));
        let solid = holding.max_by(|a, b| a.top.total_cmp(&b.top));

        let (is_behind_wall, mut tint, mut terrain) = (stopper.is_some(), Vec3::ONE, 0);
        for wall in distinct(panes, SAME_PLACE * slack / length) {
            match wall.medium {
                // A filled pane has two sides.
                Medium::Glass(share) if wall.way != 0 => tint *= share.map(f32::sqrt),
                Medium::Glass(share) => tint *= share,
                _ => terrain += 1,
            }
            stopper = stopper.or((terrain > 1 || tint == Vec3::ZERO).then_some(wall.owner));
        }
        Passage {
            tint,
            smoke,
            is_behind_wall,
            solid_top: solid.map(|wall| wall.top),
            is_past_terrain: terrain > 1,
            hidden_by: stopper.or(solid.map(|wall| wall.owner)).or(smoker.filter(|_| smoke > 1.0)),
        }
    }

    /// The share of sight that a line of unit length would lose, if a wall's smoke filled it from `at` on.
    /// That is added where the line enters the smoke, and taken back where it leaves.
    pub(super) fn smoke_past(&self, wall: &PartialWall<O>, at: f64) -> f64 {
        let Medium::Smoke(distance) = wall.medium else { return 0.0 };
        let [from, to] = self.below(wall.top.into());
        (to - at.max(from)).max(0.0) / f64::from(distance)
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

/// The walls that count, of some crossings in order. Where two panes meet there is one wall, and where two solids
/// do there is none. Those within `gap` of each other are at one place.
fn distinct<O: Owner>(
    mut crossings: SmallVec<[Crossing<'_, O>; 8]>,
    gap: f64,
) -> impl Iterator<Item = &PartialWall<O>> {
    let next_place = move || {
        let mut place =
            SmallVec::<[_; 4]>::from_iter((!crossings.is_empty()).then(|| crossings.remove(0)));
        let is_there = |place: &[Crossing<O>], it: &Crossing<O>| {
            place.iter().any(|known| (it.at - known.at).abs() <= gap && known.wall.is_like(it.wall))
        };
        while let Some(twin) = crossings.iter().position(|it| is_there(&place, it)) {
            place.push(crossings.remove(twin));
        }
        // A shape that is only touched is not entered, but the line is still in what it leaves there.
        let way: i32 =
            place.iter().filter(|it| !it.is_touch).map(|it| i32::from(it.wall.way)).sum();
        let touched = place.iter().filter(|it| it.is_touch).count() as i32;
        let way = way.max((way + touched).min(0));
        let counted = place.iter().find(|it| i32::from(it.wall.way) == way.signum());
        (!place.is_empty()).then_some(counted.map(|it| it.wall))
    };
    core::iter::from_fn(next_place).flatten()
}

impl<O> PartialWall<O> {
    /// How far a point is to the left of its line.
    fn height_of(&self, point: DVec2) -> f64 {
        self.along.perp_dot(point - self.ends[0])
    }

    /// Whether its line runs between the eye and a point, or through the point if it is filled.
    fn parts(&self, point: DVec2) -> bool {
        let height = self.height_of(point);
        match self.way {
            0 => height * self.ends[0].perp_dot(self.ends[1]) < 0.0,
            way => height * f64::from(way) >= -self.slack,
        }
    }

    /// Whether the two act as one where they run together. Solid panes do so whatever their colours.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        let is_seam = self.way * other.way < 0
            && matches!((self.medium, other.medium), (Medium::Glass(_), Medium::Glass(_)));
        self.top == other.top && (self.medium == other.medium || is_seam)
    }
}
