//! What each team has explored.

use std::collections::BTreeMap;

use bevy::{ecs::change_detection::Tick, math::DVec2, prelude::*};

use super::{
    TeamInSpace,
    explored::{CHUNK, Explored},
};
use crate::{
    geometry::{ConeEnd, Region},
    sight::SightTeam,
    space::{NamedSpaces, SightSpace},
};

/// The most chunks of 32 by 32 cells that are kept, for all teams together: about 300 MB.
pub(super) const MAX_CHUNKS: usize = 1 << 20;

/// Nothing is remembered further than this many cells from the origin.
pub(super) const MAX_CELL: i32 = 1 << 30;

/// One region is remembered up to this many cells from its eye, along each axis.
const MAX_REACH: i32 = 1024;

/// An arc is rasterised in parts of up to this many radians. Each part is a triangle from the eye,
/// clipped to the arc's radius.
const ARC_ANGLE: f32 = 1.0;

/// Scales the outer corners of such a triangle, so that its far side lies beyond the arc.
const ARC_OVERSHOOT: f64 = 1.25;

/// What each team has explored, in square cells. It does not depend on any camera, and grows with
/// what has been explored, so the world needs no bounds.
///
/// A cell is explored once all four of its corners have been seen. So memory never bleeds through a
/// wall, and stops short of one by less than a cell unless a [`WallDepth`](crate::WallDepth) makes
/// up for that. The default cell is 8 world units; insert your own to suit your scale.
///
/// The cells should be smaller than any closed room: one that fits between corners that have been
/// seen counts as explored.
///
/// One viewer reveals up to 1,024 cells in each direction, and the memory holds about a billion
/// cells in all.
///
/// With the `serde` feature it can be saved in any format. To load it, deserialize one and insert
/// it. Data that is damaged, too large or from a newer version gives an error that says so.
#[derive(Resource, Clone, Debug, PartialEq)]
pub struct FogMemory {
    /// `None` if nothing is to be remembered.
    pub(super) cell_size: Option<f32>,
    pub(super) teams: BTreeMap<TeamInSpace, Explored>,
    occupied: Occupied,
}

/// The spaces that have had entities while this very memory was in the world. A copy starts with
/// none, so what a game puts back ahead of its level is not taken for an emptied space.
#[derive(Debug)]
struct Occupied(Vec<(SightSpace, Tick)>);

impl Clone for Occupied {
    fn clone(&self) -> Self {
        Self(Vec::new())
    }
}

impl PartialEq for Occupied {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Default for FogMemory {
    fn default() -> Self {
        Self::new(8.0)
    }
}

impl FogMemory {
    /// Remembers nothing: what is not seen now is unknown.
    pub const OFF: Self =
        Self { cell_size: None, teams: BTreeMap::new(), occupied: Occupied(Vec::new()) };

    /// Nothing explored yet, in cells of this size. If that is not a positive number, it is
    /// [`OFF`](Self::OFF), with a warning.
    pub fn new(cell_size: f32) -> Self {
        if cell_size.is_normal() && cell_size > 0.0 {
            return Self { cell_size: Some(cell_size), ..Self::OFF };
        }
        warn!(
            "`FogMemory` has cells of {cell_size}, and so remembers nothing; give it a positive size, or use `FogMemory::OFF`."
        );
        Self::OFF
    }

    /// The side of a cell, in world units, unless it is off.
    pub fn cell_size(&self) -> Option<f32> {
        self.cell_size
    }

    /// Whether a team has explored a point in world space.
    pub fn is_explored(&self, team: SightTeam, point: Vec2) -> bool {
        self.is_explored_in(default(), team, point)
    }

    /// As [`is_explored`](Self::is_explored), in another space.
    pub fn is_explored_in(&self, space: SightSpace, team: SightTeam, point: Vec2) -> bool {
        let Some((explored, cell)) = self.explored((space, team)).zip(self.cell_at(point)) else {
            return false;
        };
        [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE]
            .into_iter()
            .all(|corner| explored.has(cell + corner))
    }

    /// Explores every cell that a box in world space overlaps, as when a player finds a map. If
    /// that would exceed the memory's limits, it does nothing and returns false.
    pub fn reveal(&mut self, team: SightTeam, area: Rect) -> bool {
        self.reveal_in(default(), team, area)
    }

    /// As [`reveal`](Self::reveal), in another space.
    pub fn reveal_in(&mut self, space: SightSpace, team: SightTeam, area: Rect) -> bool {
        let Some((min, max)) = self.cell_at(area.min).zip(self.cell_at(area.max)) else {
            return self.cell_size.is_none();
        };
        let Some(explored) = self.with_room((space, team), IRect { min, max: max + 1 }) else {
            return false;
        };
        (min.y..=max.y + 1).for_each(|y| explored.add_row(y, min.x, max.x + 1));
        true
    }

    /// Explores a region, such as one from [`LineOfSight::region`](crate::LineOfSight::region), in
    /// the space that it was swept in. Returns false if some of it was past the limits, and so was left out.
    pub fn reveal_region(&mut self, team: SightTeam, region: &Region<Entity>) -> bool {
        let team = (region.filter().space(), team);
        let Some(size) = self.cell_size.filter(|_| !region.is_empty()) else { return true };
        let Some(centre) = self.cell_at(region.eye()) else { return false };
        let bounds = region.bounds();
        let wanted = IRect {
            min: (bounds.min / size).floor().as_ivec2(),
            max: (bounds.max / size).ceil().as_ivec2(),
        };
        let limits = IRect {
            min: wanted.min.max(centre - MAX_REACH),
            max: wanted.max.min(centre + MAX_REACH),
        };
        let Some(explored) = self.with_room(team, limits) else { return false };

        let in_cells = |offset: DVec2| (region.eye().as_dvec2() + offset) / f64::from(size);
        for cone in region.cones() {
            let (radius, overshoot) = match cone.end() {
                ConeEnd::Range => (cone.reach_squared().sqrt() / f64::from(size), ARC_OVERSHOOT),
                _ => (f64::INFINITY, 1.0),
            };
            // An open cone needs only to pass the corners of the limits.
            cone.precise_rim(ARC_ANGLE, size * 2.0 * MAX_REACH as f32).reduce(|first, last| {
                let corners = [DVec2::ZERO, first * overshoot, last * overshoot];
                explored.add_triangle(corners.map(in_cells), radius, limits);
                last
            });
        }
        limits == wanted
    }

    /// Forgets all that a team has explored, in every space.
    pub fn reset(&mut self, team: SightTeam) {
        self.teams.retain(|(_, other), _| *other != team);
    }

    /// Forgets all that a team has explored in one space.
    pub fn reset_in(&mut self, space: SightSpace, team: SightTeam) {
        self.teams.remove(&(space, team));
    }

    /// Forgets all that any team has explored.
    pub fn reset_all(&mut self) {
        self.teams.clear();
    }

    /// Forgets each space that was named, and no longer is.
    pub(super) fn free_emptied_spaces(&mut self, NamedSpaces(named): &NamedSpaces) {
        let occupied =
            core::mem::replace(&mut self.occupied.0, named.clone().into_iter().collect());
        let is_over =
            |(space, since): &(SightSpace, Tick)| space.0 != 0 && named.get(space) != Some(since);
        for (emptied, _) in occupied.into_iter().filter(is_over) {
            self.teams.retain(|(space, _), _| *space != emptied);
        }
    }

    pub(crate) fn explored(&self, team: TeamInSpace) -> Option<&Explored> {
        self.teams.get(&team)
    }

    pub(crate) fn cell_at(&self, point: Vec2) -> Option<IVec2> {
        let cell = (point.as_dvec2() / f64::from(self.cell_size?)).floor();
        cell.abs()
            .cmplt(DVec2::splat((MAX_CELL - 2 * MAX_REACH).into()))
            .all()
            .then(|| cell.as_ivec2())
    }

    /// The points that a team has explored, or `None` if adding `area` could exceed [`MAX_CHUNKS`].
    fn with_room(&mut self, team: TeamInSpace, area: IRect) -> Option<&mut Explored> {
        let wanted =
            ((area.max.as_i64vec2() - area.min.as_i64vec2()).max(default()) / i64::from(CHUNK) + 2)
                .element_product();
        let kept: usize = self.teams.values().map(|explored| explored.chunks.len()).sum();
        (kept as i64 + wanted <= MAX_CHUNKS as i64).then(|| self.teams.entry(team).or_default())
    }
}
