//! Cuts a fan into convex patches, on each of which the passage from the eye is the same.
//!
//! The passage can change only at a wall, or where its shadow starts or stops, and those are all straight.
//! So a triangle of the fan is cut into wedges in which no two of those lines cross, and each wedge into a
//! patch between each two lines. Only the edge of sight in smoke is curved, and is found by false position.

use core::f64::consts::TAU;

use bevy::math::{DVec2, Vec3};
use smallvec::SmallVec;

use super::{PartialWall, Partials, Passage};
use crate::geometry::{
    Medium, Owner,
    plane::{is_beside, within_convex},
};

/// A wedge that is less than this share of its triangle is only rounding.
const FINEST: f64 = 1e-9;

/// The widest wedge in smoke, in radians.
const SMOKY_ANGLE: f64 = TAU / 256.0;

/// The edge of sight in smoke is found to within this share of the depth of sight, in up to so many steps.
const SMOKE_ERROR: f64 = 1e-4;
const SMOKE_STEPS: usize = 16;

#[derive(Clone, Debug)]
pub(crate) struct Patch {
    /// Relative to the eye, counter-clockwise.
    pub corners: SmallVec<[DVec2; 5]>,
    /// The share of red, green and blue that arrives there. It is zero where nothing is seen.
    pub share: Vec3,
}

impl Patch {
    pub fn is_seen(&self) -> bool {
        self.share != Vec3::ZERO
    }

    pub fn sides(&self) -> impl Iterator<Item = [DVec2; 2]> {
        self.corners.iter().zip(self.corners.iter().cycle().skip(1)).map(|(a, b)| [*a, *b])
    }
}

/// A line across some of a triangle. At the share `t` of the way along the triangle's far side, its
/// *nearness* is the distance to that side over its own, which is straight in `t`.
#[derive(Clone, Copy)]
struct Line {
    /// That of its wall, if it is one.
    wall: Option<usize>,
    /// The `t` and the nearness at each end.
    ends: [DVec2; 2],
}

impl Line {
    /// The part of a segment that is in a triangle from the eye.
    fn new([first, last]: [DVec2; 2], ends: [DVec2; 2]) -> Option<Self> {
        // Each end as so much of `first` and so much of `last`.
        let [a, b] = ends
            .map(|end| DVec2::new(end.perp_dot(last), first.perp_dot(end)) / first.perp_dot(last));
        let sides = [[DVec2::ZERO, DVec2::X], [DVec2::Y, DVec2::ZERO], [DVec2::X, DVec2::Y]];
        let [a, b] = within_convex([a, b], sides)?
            .map(|it| a.lerp(b, it))
            .map(|it| DVec2::new(it.y, 1.0) / it.element_sum());
        let ends = if a.x < b.x { [a, b] } else { [b, a] };
        ((a + b).is_finite() && a.x != b.x).then_some(Self { wall: None, ends })
    }

    fn at(&self, t: f64) -> f64 {
        let [a, b] = self.ends;
        (a.y + (b.y - a.y) * (t - a.x) / (b.x - a.x)).max(1.0)
    }

    fn crossing(&self, other: &Self) -> Option<f64> {
        let (from, to) = (self.ends[0].x.max(other.ends[0].x), self.ends[1].x.min(other.ends[1].x));
        let [a, b] = (from < to).then(|| [from, to].map(|t| self.at(t) - other.at(t)))?;
        (a * b < 0.0).then(|| from + (to - from) * a / (a - b))
    }
}

impl<O: Owner> Partials<O> {
    /// Adds the patches of the triangle between the eye and two corners, which no walls but these reach.
    pub fn cut<'a>(
        &self,
        triangle @ [first, last]: [DVec2; 2],
        near: impl IntoIterator<Item = &'a PartialWall<O>>,
        patches: &mut Vec<Patch>,
    ) where
        O: 'a,
    {
        if first.perp_dot(last) <= 0.0 {
            return;
        }
        let (mut walls, mut lines) = (SmallVec::<[_; 16]>::new(), SmallVec::<[Line; 16]>::new());
        for wall in near.into_iter().filter(|wall| !is_beside(triangle, wall.ends)) {
            if let Some(line) = Line::new(triangle, wall.ends) {
                lines.push(Line { wall: Some(walls.len()), ..line });
                walls.push(wall);
                // A line of sight that ends on one of these passes exactly over the wall's top.
                let levels =
                    self.below(wall.top.into()).into_iter().filter(|it| 0.0 < *it && *it < 1.0);
                lines.extend(
                    levels.filter_map(|it| Line::new(triangle, wall.ends.map(|end| end / it))),
                );
            }
        }
        let mut events = SmallVec::<[f64; 32]>::from_slice(&[0.0, 1.0]);
        for (index, line) in lines.iter().enumerate() {
            events.extend(line.ends.map(|end| end.x.clamp(0.0, 1.0)));
            events.extend(lines[..index].iter().filter_map(|other| line.crossing(other)));
        }
        events.sort_unstable_by(f64::total_cmp);
        events.dedup_by(|next, event| *next - *event < FINEST);

        for &sides @ [from, to] in events.array_windows() {
            let middle = from.midpoint(to);
            let spans = |line: &&Line| line.ends[0].x < middle && middle < line.ends[1].x;
            let mut across: SmallVec<[&Line; 8]> = lines.iter().filter(spans).collect();
            across.sort_unstable_by(|a, b| b.at(middle).total_cmp(&a.at(middle)));
            let walls: SmallVec<[_; 8]> =
                across.iter().filter_map(|line| Some(walls[line.wall?])).collect();
            let is_smoky = self
                .around
                .iter()
                .chain(walls.iter().copied())
                .any(|it| matches!(it.medium, Medium::Smoke(_)));
            Wedge { partials: self, walls: &walls, triangle, is_smoky }
                .cut(sides, &across, patches);
        }
    }
}

/// Some directions of a triangle, in which no lines cross.
struct Wedge<'a, O> {
    partials: &'a Partials<O>,
    walls: &'a [&'a PartialWall<O>],
    triangle: [DVec2; 2],
    is_smoky: bool,
}

impl<O: Owner> Wedge<'_, O> {
    fn passage(&self, to: DVec2) -> Passage<O> {
        self.partials.passage_among(self.walls.iter().copied(), to, |_| [true; 2])
    }

    /// The smoke on the way to a point. Each wall spans the wedge, so this holds on its very sides too.
    fn smoke(&self, to: DVec2) -> f64 {
        let crossed = self
            .walls
            .iter()
            .map(|wall| (*wall, wall.along.perp_dot(wall.ends[0]) / wall.along.perp_dot(to)));
        let walls = self.partials.around.iter().map(|wall| (wall, 0.0)).chain(crossed);
        let lost = walls.map(|(wall, at)| f64::from(wall.way) * self.partials.smoke_past(wall, at));
        lost.sum::<f64>() * to.length()
    }

    /// `across` has its lines, from the nearest.
    fn cut(&self, sides @ [from, to]: [f64; 2], across: &[&Line], patches: &mut Vec<Patch>) {
        let rays = sides.map(|t| self.triangle[0].lerp(self.triangle[1], t));
        if self.is_smoky && rays[0].normalize().distance(rays[1].normalize()) > SMOKY_ANGLE {
            // Along the side, the line that halves the angle is nearer to the nearer end.
            let [a, b] = rays.map(DVec2::length);
            let middle = from + (to - from) * a / (a + b);
            if from < middle && middle < to {
                self.cut([from, middle], across, patches);
                return self.cut([middle, to], across, patches);
            }
        }
        let (start, mut near, mut near_smoke) = (patches.len(), [DVec2::ZERO; 2], [0.0; 2]);
        let on = |line: &&Line| [rays[0] / line.at(from), rays[1] / line.at(to)];
        for far in across.iter().map(on).chain([rays]) {
            let corners = [near[0], far[0], far[1], near[1]];
            if core::mem::replace(&mut near, far) == far {
                continue;
            }
            let passage = self.passage(corners.iter().sum::<DVec2>() / 4.0);
            let is_open =
                !(passage.is_behind_wall || passage.solid_top.is_some() || passage.is_past_terrain);
            if self.is_smoky {
                let far_smoke = far.map(|corner| self.smoke(corner));
                let [first, last] = core::mem::replace(&mut near_smoke, far_smoke);
                let smoke = [first, far_smoke[0], far_smoke[1], last];
                if is_open && smoke.iter().any(|it| (*it > 1.0) != (first > 1.0)) {
                    patches.extend(self.cut_smoke(
                        core::array::from_fn(|at| (corners[at], smoke[at])),
                        passage.tint,
                    ));
                    continue;
                }
            }
            match &mut patches[start..] {
                [.., last]
                    if last.share == passage.share()
                        && last.corners[1..3] == [corners[0], corners[3]] =>
                {
                    last.corners[1..3].copy_from_slice(&far)
                }
                _ => patches
                    .push(Patch { corners: corners.into_iter().collect(), share: passage.share() }),
            }
        }
    }

    /// The seen and the hidden part of a patch in which sight ends. Each corner comes with the smoke up to it.
    fn cut_smoke(&self, corners: [(DVec2, f64); 4], tint: Vec3) -> [Patch; 2] {
        let mut parts = [tint, Vec3::ZERO].map(|share| Patch { corners: SmallVec::new(), share });
        for (at, this) in corners.into_iter().enumerate() {
            let next = corners[(at + 1) % 4];
            parts[usize::from(this.1 > 1.0)].corners.push(this.0);
            if (this.1 > 1.0) != (next.1 > 1.0) {
                let [mut seen, mut lost] = if next.1 > 1.0 { [this, next] } else { [next, this] };
                let mut edge = seen;
                for _ in 0..SMOKE_STEPS {
                    edge.0 = seen.0.lerp(lost.0, (1.0 - seen.1) / (lost.1 - seen.1));
                    edge.1 = self.smoke(edge.0);
                    if (edge.1 - 1.0).abs() < SMOKE_ERROR {
                        break;
                    }
                    *(if edge.1 > 1.0 { &mut lost } else { &mut seen }) = edge;
                }
                parts.iter_mut().for_each(|part| part.corners.push(edge.0));
            }
        }
        parts
    }
}
