//! Which of an occluder's sources it takes its geometry from.

/// The standing of an [`OccluderSource`](crate::OccluderSource). Of those that an entity has, the
/// lowest wins, and of two that are equal, the one that was added first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct SourceRank(pub u32);

impl SourceRank {
    /// That of [`OccluderShape`](crate::OccluderShape).
    pub const SHAPE: Self = Self(100);
    /// That of a physics collider.
    pub const COLLIDER: Self = Self(200);
    /// That of a vector path, such as lyon's.
    pub const PATH: Self = Self(300);
    /// That of a grid or a tile map.
    pub const GRID: Self = Self(400);
    /// That of a mesh.
    pub const MESH: Self = Self(500);
    /// That of a sprite.
    pub const SPRITE: Self = Self(600);
}

/// A source that has been added. The least is the one that wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Source {
    pub rank: SourceRank,
    /// How many were added before it.
    pub number: u16,
    /// See [`OccluderSource::terrain`](crate::OccluderSource::terrain).
    pub is_terrain: bool,
}
