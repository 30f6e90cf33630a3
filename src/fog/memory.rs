//! What each team has explored.

use std::collections::BTreeMap;

use bevy::{ecs::change_detection::Tick, math::DVec2, prelude::*};

use super::{
    TeamInSpace,
    explored::{Explored, MAX_FOOTPRINTS, point_of},
    lattice::Lattice,
    layer::count_blocks,
};
use crate::{
    geometry::Raster,
    sight::SightTeam,
    space::{NamedSpaces, SightSpace},
};

/// The most blocks of 64 by 64 cells that are kept, for all teams together: up to about 550 MB.
pub(super) const MAX_BLOCKS: usize = 1 << 20;

/// With no size chosen, a box that is revealed gets about this many cells along its shorter side, and up
/// to 32 times as many along the other.
const BOX_CELLS: f64 = 256.0;

/// [`FogMemory::share_explored`] looks at this many points along each side.
const SHARE_POINTS: u32 = 256;

/// What each team has explored. It does not depend on any camera, and grows with what has been explored,
/// so the world needs no bounds.
///
/// It remembers square cells, each only once all of it has been in view. So nothing is ever explored
/// through a wall, however thin. By default the cells follow each viewer's range, in any units: all that
/// was seen is explored, to within a hundredth of that range, and so is wherever a viewer has stood. For
/// a viewer with no range, the cells grow with the distance.
///
/// With the `serde` feature it can be saved in any format. To load it, deserialize one and insert
/// it. Data that is damaged, too large or from a newer version gives an error that says so.
#[derive(Resource, Clone, Debug, Default, PartialEq)]
pub struct FogMemory {
    pub(super) resolution: Resolution,
    pub(super) teams: BTreeMap<TeamInSpace, Explored>,
    /// How many blocks those have.
    pub(super) blocks: usize,
    pub(super) transient: Transient,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Resolution {
    Off,
    #[default]
    Automatic,
    Chosen(f32),
}

/// What is no part of the memory's value: a copy starts without it.
#[derive(Debug, Default)]
pub(super) struct Transient {
    /// The spaces that have had entities while this very memory was in the world. So what a game puts
    /// back ahead of its level is not taken for an emptied space.
    occupied: Vec<(SightSpace, Tick)>,
    pub raster: Option<Raster>,
}

impl Clone for Transient {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl PartialEq for Transient {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl FogMemory {
    /// Remembers nothing: what is not seen now is unknown.
    pub const OFF: Self = Self {
        resolution: Resolution::Off,
        teams: BTreeMap::new(),
        blocks: 0,
        transient: Transient { occupied: Vec::new(), raster: None },
    };

    /// Nothing explored yet, in cells of this size, such as one tile. One viewer then reveals up to 1,024
    /// of them in each direction. If the size is not a positive number, it is [`OFF`](Self::OFF), with a
    /// warning.
    pub fn new(cell_size: f32) -> Self {
        if cell_size.is_normal() && cell_size > 0.0 {
            return Self { resolution: Resolution::Chosen(cell_size), ..Self::OFF };
        }
        warn!(
            "`FogMemory` has cells of {cell_size}, and so remembers nothing; give it a positive size, or use `FogMemory::OFF`."
        );
        Self::OFF
    }

    /// The side of a cell, in world units, if one was [chosen](Self::new).
    pub fn cell_size(&self) -> Option<f32> {
        if let Resolution::Chosen(size) = self.resolution { Some(size) } else { None }
    }

    /// Whether a team has explored a point in world space.
    pub fn is_explored(&self, team: SightTeam, point: Vec2) -> bool {
        self.is_explored_in(default(), team, point)
    }

    /// As [`is_explored`](Self::is_explored), in another space.
    pub fn is_explored_in(&self, space: SightSpace, team: SightTeam, point: Vec2) -> bool {
        self.teams.get(&(space, team)).is_some_and(|explored| explored.has(self.unit(), point))
    }

    /// The share of a box that a team has explored, from zero to one, by a lattice of 256 by 256 points.
    /// A game that names no space passes `default()`, here and below.
    pub fn share_explored(&self, space: SightSpace, team: SightTeam, area: Rect) -> f32 {
        let points = super::middles(area, UVec2::splat(SHARE_POINTS));
        let explored = points.filter(|point| self.is_explored_in(space, team, *point));
        explored.count() as f32 / (SHARE_POINTS * SHARE_POINTS) as f32
    }

    /// Explores every cell that holds a point of a box in world space, as when a player finds a map. If
    /// that would exceed the memory's limits, it does nothing and returns false.
    pub fn reveal(&mut self, team: SightTeam, area: Rect) -> bool {
        self.reveal_in(default(), team, area)
    }

    /// As [`reveal`](Self::reveal), in another space.
    pub fn reveal_in(&mut self, space: SightSpace, team: SightTeam, area: Rect) -> bool {
        let [min, max] = [area.min, area.max].map(|corner| corner.as_dvec2());
        let lattice = match self.resolution {
            Resolution::Off => return true,
            Resolution::Chosen(size) => Lattice::new(size, 0),
            Resolution::Automatic => {
                let side = (max - min).min_element().max((max - min).max_element() / 32.0);
                Lattice::at_most(side / BOX_CELLS, area.min.abs().max(area.max.abs()))
            }
        };
        let Some((first, last)) = lattice.cell_at(area.min).zip(lattice.cell_at(area.max)) else {
            return false;
        };
        let cells = IRect { min: first, max: last + 1 };
        let fits = self.has_room(cells);
        if fits && min.cmple(max).all() {
            let explored = self.teams.entry((space, team)).or_default();
            self.blocks += explored.edit(lattice.level, |layer| layer.add_cells(cells));
        }
        fits
    }

    /// Forgets every cell that a box in world space overlaps. What the team still sees, it explores again.
    pub fn forget(&mut self, space: SightSpace, team: SightTeam, area: Rect) {
        let (unit, corners) = (self.unit(), [area.min, area.max].map(|corner| corner.as_dvec2()));
        let is_box = DVec2::cmple(corners[0], corners[1]).all();
        if let Some(explored) = self.teams.get_mut(&(space, team)).filter(|_| is_box) {
            explored.layers.retain_mut(|(level, layer)| {
                layer.remove_cells(Lattice::new(unit, *level).cells_in(corners));
                layer.len() > 0
            });
            explored.footprints.retain(|footprint| !area.contains(point_of(*footprint)));
        }
        self.keep(|_| true);
    }

    /// Adds all that one team has explored to what another has, in every space, as when they trade maps.
    /// If that could exceed the memory's limits, it does nothing and returns false.
    pub fn merge(&mut self, from: SightTeam, into: SightTeam) -> bool {
        let given = || self.teams.iter().filter(|((_, team), _)| *team == from && from != into);
        if self.blocks + given().map(|(_, explored)| explored.blocks()).sum::<usize>() > MAX_BLOCKS
        {
            return false;
        }
        let given: Vec<_> =
            given().map(|((space, _), explored)| (*space, explored.clone())).collect();
        for (space, Explored { layers, footprints }) in given {
            let explored = self.teams.entry((space, into)).or_default();
            for (level, other) in layers {
                self.blocks += explored.edit(level, |layer| {
                    other
                        .blocks()
                        .for_each(|(block, rows)| layer.add(block, 0, rows.iter().copied()));
                });
            }
            let room = MAX_FOOTPRINTS.saturating_sub(explored.footprints.len());
            explored.footprints.extend(footprints.into_iter().take(room));
        }
        true
    }

    /// Forgets all that a team has explored, in every space.
    pub fn reset(&mut self, team: SightTeam) {
        self.keep(|(_, other)| other != team);
    }

    /// Forgets all that a team has explored in one space.
    pub fn reset_in(&mut self, space: SightSpace, team: SightTeam) {
        self.keep(|other| other != (space, team));
    }

    /// Forgets all that any team has explored.
    pub fn reset_all(&mut self) {
        self.keep(|_| false);
    }

    /// Forgets each space that was named, and no longer is.
    pub(super) fn free_emptied_spaces(&mut self, NamedSpaces(named): &NamedSpaces) {
        let mut emptied =
            core::mem::replace(&mut self.transient.occupied, named.clone().into_iter().collect());
        emptied.retain(|(space, since)| space.0 != 0 && named.get(space) != Some(since));
        if !emptied.is_empty() {
            self.keep(|(space, _)| emptied.iter().all(|(other, _)| *other != space));
        }
    }

    #[cfg(feature = "render")]
    pub(crate) fn is_on(&self) -> bool {
        self.resolution != Resolution::Off
    }

    /// The layers of what a team has explored, each with its lattice.
    #[cfg(feature = "render")]
    pub(crate) fn layers(
        &self,
        team: TeamInSpace,
    ) -> impl Iterator<Item = (Lattice, &super::Layer)> {
        let layers = self.teams.get(&team).into_iter().flat_map(|explored| &explored.layers);
        layers.map(|(level, layer)| (Lattice::new(self.unit(), *level), layer))
    }

    /// The side of a cell of level zero.
    pub(super) fn unit(&self) -> f32 {
        self.cell_size().unwrap_or(1.0)
    }

    pub(super) fn has_room(&self, cells: IRect) -> bool {
        self.blocks as u64 + count_blocks(cells) <= MAX_BLOCKS as u64
    }

    /// Drops the teams that are not picked or have nothing, and counts the blocks again.
    pub(super) fn keep(&mut self, is_kept: impl Fn(TeamInSpace) -> bool) {
        self.teams.retain(|team, explored| is_kept(*team) && *explored != Explored::default());
        self.blocks = self.teams.values().map(Explored::blocks).sum();
    }
}
