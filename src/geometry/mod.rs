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
mod cull;
mod exact;
mod filter;
mod grid;
mod homogeneous;
mod incidence;
mod index;
mod intersect;
mod line;
mod linear;
mod outline;
mod region;
mod room;
mod simd;
mod sweep;
#[cfg(test)]
mod tests;
pub(crate) mod trigonometry;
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
    line::RayHit,
    linear::{InfiniteLine, Linear},
    outline::{Fill, Outline},
    region::{Cone, ConeEnd, Region},
    sweep::Sweeper,
    view::{View, ViewFault},
    wall::{Blocks, MAX_COORDINATE, Owner, Surface},
};
pub(crate) use self::{
    grid::Grid,
    index::Tree,
    region::Screens,
    sweep::Route,
    wall::{boxes_meet, is_usable},
};
