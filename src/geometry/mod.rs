//! All of the mathematics, with no ECS.
//!
//! | To | Use |
//! |---|---|
//! | Find what is seen from a point, once | [`SweepBuilder`] |
//! | Do it many times, among walls that change | [`WallIndex`] and [`Sweeper`] |
//! | Follow one line of sight | [`WallIndex::is_clear`] and [`WallIndex::cast_ray`] |
//! | Intersect lines, rays and segments | [`intersect()`] |
//!
//! An [`Outline`] goes into the index as walls. A sweep culls those down to the few that may show,
//! turns a ray once round the eye to find which is in front, and writes a [`Region`]: a fan of
//! [`Cone`]s. Each decision on the way is exact, so walls may cross, touch, overlap or repeat.

mod aperture;
mod builder;
mod crack;
mod cull;
mod exact;
mod filter;
mod grid;
mod homogeneous;
mod index;
mod intersect;
mod linear;
mod outline;
mod ray;
mod region;
mod room;
mod sight;
mod sweep;
#[cfg(test)]
mod tests;
mod turn;
mod view;
mod wall;

#[cfg(feature = "bevy_ecs_tilemap")]
pub(crate) use self::grid::cells_of_chunk;
#[cfg(any(feature = "render", feature = "avian2d", feature = "bevy_ecs_tilemap"))]
pub(crate) use self::outline::Solids;
pub use self::{
    builder::SweepBuilder,
    filter::Filter,
    grid::MAX_GRID_SIDE,
    index::{IndexEdit, ShapeId, WallIndex},
    intersect::{Intersection, Overlap, intersect},
    linear::{InfiniteLine, Linear},
    outline::{Fill, Outline},
    ray::RayHit,
    region::{Cone, ConeEnd, Region},
    sweep::Sweeper,
    view::{View, ViewFault},
    wall::{Blocks, MAX_COORDINATE, Owner, Surface},
};
pub(crate) use self::{
    grid::Grid,
    index::Tree,
    sweep::Route,
    wall::{boxes_meet, is_usable},
};
