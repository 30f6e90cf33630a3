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

pub(crate) use self::patches::Patch;
use super::{
    Blocks, Filter, Medium, Owner, RayHit, Run, Wall, WallStore,
    arithmetic::orient,
    plane::{is_usable, winding_about},
};

/// Halving a ray this many times finds where it is lost to the last bit of an `f32`.
const HALVINGS: usize = 32;

/// A wall that does not cut the region of some eye.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct PartialWall<O> {
    /// Relative to the eye. If it is filled, the solid is on the left.
    pub ends: [DVec2; 2],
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
}

impl<O: Owner> Partials<O> {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.walls.is_empty() && self.around.is_empty()
    }

    pub fn clear(&mut self) {
        self.walls.clear();
        self.around.clear();
        self.heights = [0.0; 2];
    }

    /// Becomes a copy of another, in the memory that it has.
    pub fn copy(&mut self, other: &Self) {
        self.walls.clone_from(&other.walls);
        self.around.clone_from(&other.around);
        self.heights = other.heights;
    }

    /// The greatest of any of its walls.
    pub fn slack(&self) -> f64 {
        self.walls.iter().fold(0.0, |most, wall| wall.slack.max(most))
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
            for (Wall { a, b, .. }, wall) in store.partial_walls(run, eye) {
                let way = winding_about(eye, a, b) as i8;
                if way != 0 && wall.way != 0 && is_partial(run) {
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
        }
    }

    /// Those that bear on the line from the eye to a point.
    pub fn toward(store: &WallStore<O>, eye: DVec2, point: DVec2, filter: Filter<O>) -> Self {
        let (mut partials, way) = (Self::default(), point - eye);
        let is_near = |area: Rect| {
            let (middle, half) = (area.center().as_dvec2() - eye, area.half_size().as_dvec2());
            way.perp_dot(middle).abs() <= 2.0 * way.perp().abs().dot(half)
        };
        let area = Rect::from_corners(eye.as_vec2(), point.as_vec2());
        partials.gather(store, (eye, filter), area, is_near);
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
            let partial = PartialWall { ends: [a - eye, b - eye], owner, slack, top, medium, way };
            (is_filled || (!is_smoke && wall.faces(eye))).then_some((wall, partial))
        })
    }

    /// Whether the partial walls leave anything of a line.
    pub(super) fn lets_through(&self, from: Vec2, to: Vec2, filter: Filter<O>) -> bool {
        let (from, to) = (from.as_dvec2(), to.as_dvec2());
        !self.has_partial_walls()
            || !Partials::toward(self, from, to, filter).passage(to - from).is_hidden()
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
        let mut owner = partials.passage(offset(lost)).hidden_by?;
        for _ in 0..HALVINGS {
            let middle = clear.midpoint(lost);
            match partials.passage(offset(middle)).hidden_by {
                Some(by) => (lost, owner) = (middle, by),
                None => clear = middle,
            }
        }
        Some(RayHit { owner, point: ray.get_point(clear), normal: -ray.direction, distance: clear })
    }
}
