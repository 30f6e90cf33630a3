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
//! turns a ray once round the eye to find which is in front, and writes the visibility polygon as a
//! [`Region`]: a fan of [`Cone`]s. Which wall is in front is decided exactly, so walls may cross,
//! touch, overlap or repeat.

mod angle;
mod arithmetic;
mod buffer;
mod builder;
mod bvh;
mod filter;
mod grid;
mod homogeneous;
mod incidence;
mod index;
mod intersect;
mod line;
mod linear;
mod outline;
mod partial;
mod penetration;
mod penumbra;
mod plane;
mod raster;
mod region;
mod simd;
mod slab;
mod slack;
mod surface;
mod sweep;
#[cfg(test)]
mod tests;
pub(crate) mod trigonometry;
mod view;
mod wall;

// The other nouns that queries are written in.
use self::{
    angle::{Bins, PseudoAngle, Step, Tick, Ticks},
    bvh::Bvh,
    index::{Run, Shape, WallStore},
    wall::Wall,
};

#[cfg(any(feature = "render", feature = "avian2d", feature = "lyon"))]
pub(crate) use self::outline::Solids;
pub use self::{
    builder::SweepBuilder,
    filter::Filter,
    grid::MAX_GRID_SIDE,
    index::{IndexEdit, ShapeId, WallIndex, WallSegment},
    intersect::{Intersection, Overlap, intersect},
    line::RayHit,
    linear::{InfiniteLine, Linear},
    outline::Outline,
    plane::MAX_COORDINATE,
    region::{Cone, ConeEnd, Region},
    surface::{Blocks, Fill, Medium, Owner, Surface},
    sweep::Sweeper,
    view::{View, ViewFault},
};
pub(crate) use self::{
    bvh::Boxes,
    grid::Grid,
    partial::{PartialWall, Partials},
    penetration::Penetrator,
    penumbra::Sun,
    plane::{box_round, boxes_meet, corners_of, is_usable, key},
    raster::{Precision, Raster, WORD, bits_of},
    region::Screens,
    sweep::Route,
};
#[cfg(feature = "render")]
pub(crate) use self::{
    plane::within_circle,
    region::{Directions, SECTOR_SIDES, SECTORS},
};
