//! Walls that only partly block: low ones, glass, smoke and terrain.
//!
//! A *full* wall cuts a region, and is all that a sweep knows of. A *partial* one casts a shadow inside
//! the region. Which a wall is depends on its [`Medium`], and on its top beside the [`Filter`]'s heights.
//!
//! ```text
//!   eye o─ ─ ─ _ _                     ┃
//!       │         ┃ ─ ─ _ _            ┃ full
//!       │ partial ┃ shadow  ─ ─ _      ┃
//!   ────┴─────────┸▒▒▒▒▒▒▒▒▒▒▒▒▒▒──────┸───
//! ```
//!
//! [`passage`] says what they do to one line, and every other answer comes from that. For the readers
//! that need areas, [`patches`] cuts a region into pieces on which it is the same.

mod passage;
mod patches;
#[cfg(feature = "render")]
mod seams;

use bevy::math::{DVec2, Ray2d, Rect, Vec2};
use derive_where::derive_where;

pub(crate) use self::{passage::Passage, patches::Patch};
use super::{
    Blocks, Filter, Medium, Owner, RayHit, Run, Wall, WallStore,
    arithmetic::orient,
    plane::{grown, is_usable, winding_about},
    slack::slack_at,
};

/// Halving a ray this many times finds where it is lost to the last bit of an `f32`.
const HALVINGS: usize = 32;

/// A wall this far from a line may still bear on it, by the slack of a large tile beside it.
const GREATEST_TILE_SLACK: f32 = 1.0 / 64.0;

/// A wall that does not cut the region of some eye.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct PartialWall<O> {
    /// Relative to the eye. If it is filled, the solid is on the left.
    pub ends: [DVec2; 2],
    /// The unit vector from its first end to its last.
    pub along: DVec2,
    pub owner: O,
    pub slack: f64,
    pub top: f32,
    pub medium: Medium,
    /// One if a line from the eye enters its shape there, minus one if it leaves, and zero if it is thin.
    pub way: i8,
}

/// The partial walls that bear on what one eye sees.
#[derive(Clone, Debug, PartialEq)]
#[derive_where(Default)]
pub(crate) struct Partials<O> {
    pub walls: Vec<PartialWall<O>>,
    /// For each shape that the eye is in, a wall of no length at the eye that enters it.
    pub around: Vec<PartialWall<O>>,
    /// Of the eye, and of what it looks at.
    heights: [f64; 2],
    /// The greatest of any of the walls.
    pub slack: f64,
}

impl<O: Owner> Partials<O> {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.walls.is_empty() && self.around.is_empty()
    }

    pub fn clear(&mut self) {
        self.walls.clear();
        self.around.clear();
        (self.heights, self.slack) = Default::default();
    }

    /// Becomes a copy of another, in the memory that it has.
    pub fn copy(&mut self, other: &Self) {
        self.walls.clone_from(&other.walls);
        self.around.clone_from(&other.around);
        (self.heights, self.slack) = (other.heights, other.slack);
    }

    pub fn all(&self) -> impl Iterator<Item = &PartialWall<O>> {
        self.around.iter().chain(&self.walls)
    }

    /// Overwrites it with the walls in `area`, of the runs whose boxes `is_near` picks.
    pub fn gather(
        &mut self,
        store: &WallStore<O>,
        (eye, filter): (DVec2, Filter<O>),
        area: Rect,
        is_near: impl Fn(Rect) -> bool,
    ) {
        self.clear();
        let is_partial = |run: &Run| store.shapes[run.shape].is_partial(&filter);
        store.partial_bvh.for_each(area, |run, bounds| {
            let run = &store.runs[run];
            if is_partial(run) && is_near(bounds) {
                self.walls.extend(store.partial_walls(run, eye).map(|(_, wall)| wall));
            }
        });
        // In an order that owes nothing to the BVH.
        self.walls.sort_unstable_by(|a, b| {
            let key = |wall: &PartialWall<O>| (wall.ends.map(|end| end.to_array()), wall.owner);
            key(a).partial_cmp(&key(b)).unwrap_or(core::cmp::Ordering::Equal)
        });

        // The chunks of a grid close up only all together, so the count is for each owner.
        let start = eye.as_vec2();
        store.partial_bvh.for_each(Rect { min: start, max: start.with_x(f32::MAX) }, |run, _| {
            let run = &store.runs[run];
            let is_apart = run.winding.is_some() && !store.shapes[run.shape].bounds.contains(start);
            if is_apart || !is_partial(run) {
                return;
            }
            for (Wall { a, b, .. }, wall) in store.partial_walls(run, eye) {
                let way = winding_about(eye, a, b) as i8;
                if way != 0 && wall.way != 0 {
                    let found = PartialWall { ends: [DVec2::ZERO; 2], way, ..wall };
                    let undone = |it: &PartialWall<O>| (it.owner, it.way) == (wall.owner, -way);
                    match self.around.iter().position(undone) {
                        Some(at) => _ = self.around.swap_remove(at),
                        None => self.around.push(found),
                    }
                }
            }
        });
        self.around.retain(|wall| wall.way > 0);
        self.around.sort_unstable_by_key(|wall| wall.owner);
        if !self.is_empty() {
            self.heights = filter.heights().map(f64::from);
            self.slack = self.walls.iter().fold(0.0, |most, wall| wall.slack.max(most));
        }
    }

    /// Those that bear on the line from the eye to a point.
    pub fn toward(store: &WallStore<O>, eye: DVec2, point: DVec2, filter: Filter<O>) -> Self {
        let (mut partials, way) = (Self::default(), point - eye);
        let area = Rect::from_corners(eye.as_vec2(), point.as_vec2());
        let margin = 4.0 * slack_at(point.abs().max_element() as f32).max(GREATEST_TILE_SLACK);
        let is_near = |area: Rect| {
            let (middle, half) =
                (area.center().as_dvec2() - eye, (area.half_size() + margin).as_dvec2());
            way.perp_dot(middle).abs() <= 2.0 * way.perp().abs().dot(half)
        };
        partials.gather(store, (eye, filter), grown(area, margin), is_near);
        partials
    }
}

impl<O: Owner> WallStore<O> {
    #[inline]
    pub fn has_partial_walls(&self) -> bool {
        self.partial_bvh.len() > 0
    }

    /// The walls of a run that can do anything to the lines from `eye`.
    pub fn partial_walls(
        &self,
        run: &Run,
        eye: DVec2,
    ) -> impl Iterator<Item = (Wall<O>, PartialWall<O>)> {
        let surface = &self.shapes[run.shape].surface;
        let (top, medium) = (surface.top, surface.medium);
        let is_left_solid = self.is_left_solid(run);
        self.walls_in(run).filter_map(move |wall @ Wall { a, b, owner, slack, .. }| {
            let (a, b) = if is_left_solid == Some(false) { (b, a) } else { (a, b) };
            let is_smoke = matches!(medium, Medium::Smoke(_));
            let is_filled = is_left_solid.is_some() && (is_smoke || wall.blocks == Blocks::Both);
            // An eye that is exactly on the wall is on the side that `winding_about` takes it to be.
            let side =
                [orient(a, b, eye), a.y - b.y, a.x - b.x].into_iter().find(|it| *it != 0.0)?;
            let way = if is_filled { -side.signum() as i8 } else { 0 };
            let partial = PartialWall {
                ends: [a - eye, b - eye],
                along: (b - a).normalize(),
                owner,
                slack,
                top,
                medium,
                way,
            };
            (is_filled || (!is_smoke && wall.faces(eye))).then_some((wall, partial))
        })
    }

    /// The passage from one point to another, unless there are no partial walls.
    #[inline]
    pub fn passage_between(&self, from: Vec2, to: Vec2, filter: Filter<O>) -> Option<Passage<O>> {
        let (from, to) = (from.as_dvec2(), to.as_dvec2());
        self.has_partial_walls().then(|| {
            self.passage(&Partials::toward(self, from, to, filter), from, to - from, filter)
        })
    }

    /// The passage to a point relative to an eye. It does not slip between a partial wall and a full one.
    fn passage(
        &self,
        partials: &Partials<O>,
        eye: DVec2,
        to: DVec2,
        filter: Filter<O>,
    ) -> Passage<O> {
        partials
            .passage_among(&partials.walls, to, |margin| self.open_sides(eye, to, margin, filter))
    }

    /// Whether no full wall comes within `margin` of a line from its left, and from its right.
    pub fn open_sides(&self, eye: DVec2, to: DVec2, margin: f64, filter: Filter<O>) -> [bool; 2] {
        let ((unit, length), mut is_open) = (to.normalize_and_length(), [true; 2]);
        let area = Rect::from_corners(eye.as_vec2(), (eye + to).as_vec2());
        for (wall, _) in self.walls_touching(grown(area, 2.0 * margin as f32), filter) {
            let (ends, margin) = ([wall.a - eye, wall.b - eye], margin + wall.slack);
            for [end, other] in [ends, [ends[1], ends[0]]] {
                let is_grazed = unit.perp_dot(end).abs() <= margin
                    && (margin..length - margin).contains(&unit.dot(end));
                let side = unit.perp_dot(other);
                if is_grazed && side.abs() > margin && wall.faces(eye) {
                    is_open[usize::from(side < 0.0)] = false;
                }
            }
        }
        is_open
    }

    /// Where a level ray is lost in smoke, or at its second terrain wall.
    pub(super) fn lose_ray(&self, ray: Ray2d, limit: f32, filter: Filter<O>) -> Option<RayHit<O>> {
        let (start, bounds) = (ray.origin.as_dvec2(), self.partial_bvh.bounds());
        let farthest = (bounds.max - ray.origin).abs().max((bounds.min - ray.origin).abs());
        let [mut clear, mut lost] = [0.0, limit.min(farthest.element_sum())];
        let offset = |distance: f32| ray.get_point(distance).as_dvec2() - start;
        if !(is_usable(ray.origin) && lost > 0.0 && offset(lost).is_finite()) {
            return None;
        }
        let partials = Partials::toward(self, start, start + offset(lost), filter);
        let passage = |distance| self.passage(&partials, start, offset(distance), filter);
        let mut owner = passage(lost).hidden_by?;
        for _ in 0..HALVINGS {
            let middle = clear.midpoint(lost);
            match passage(middle).hidden_by {
                Some(by) => (lost, owner) = (middle, by),
                None => clear = middle,
            }
        }
        Some(RayHit { owner, point: ray.get_point(clear), normal: -ray.direction, distance: clear })
    }
}
