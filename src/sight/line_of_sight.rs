//! Single questions about sight.

use bevy::{ecs::system::SystemParam, prelude::*, utils::Parallel};
use smallvec::SmallVec;

use super::cells::{CellRule, CellView};
use crate::{
    geometry::{Filter, Raster, RayHit, Region, Sweeper, View, WallIndex, WallSegment},
    plane::SightPlane,
    space::{SightSpace, Spaces},
    viewer::{Bodies, Body},
};

/// Chooses the occluders that block a question to [`LineOfSight`], by layers, by `Entity`, by
/// [`SightSpace`] and by [height](Filter::with_heights).
pub type SightFilter<'a> = Filter<'a, Entity>;

/// Answers single questions about sight, among the walls as of the plugin's last run.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_visibility_2d::prelude::*;
/// fn shoot(sight: LineOfSight) {
///     if sight.is_clear(vec2(0., 0.), vec2(200., 40.)) {
///         info!("a clear shot");
///     }
///     let through_glass = SightFilter::default().with_layers(!0b100);
///     if let Some(hit) = sight.cast_ray_with(Ray2d::new(Vec2::ZERO, Dir2::X), 500., through_glass) {
///         info!("{} is hit at {}", hit.owner, hit.point);
///     }
/// }
/// ```
///
/// A line agrees with the region of a viewer at its start. It passes a corner that it only grazes,
/// but never between walls that touch.
#[derive(SystemParam)]
pub struct LineOfSight<'w, 's> {
    plane: Res<'w, SightPlane>,
    spaces: Spaces<'w, 's>,
    bodies: Bodies<'w, 's>,
    transforms: Query<'w, 's, &'static GlobalTransform>,
    sweepers: Local<'s, Parallel<Sweeper<Entity>>>,
    rasters: Local<'s, Parallel<Raster>>,
}

impl LineOfSight<'_, '_> {
    /// Whether nothing is in the way from one point to another. With two-sided walls, swapping the
    /// points never changes the answer.
    ///
    /// A thin wall that either point is exactly on is not in the way, and a point on the edge of a
    /// filled shape counts as just outside it.
    pub fn is_clear(&self, from: Vec2, to: Vec2) -> bool {
        self.is_clear_with(from, to, default())
    }

    /// As [`is_clear`](Self::is_clear), among the walls that `filter` chooses.
    pub fn is_clear_with(&self, from: Vec2, to: Vec2, filter: SightFilter) -> bool {
        self.index(filter).is_clear(from, to, filter)
    }

    /// Whether nothing is in the way from one entity's position to another's, each at its
    /// [`SightHeight`](crate::SightHeight) and the body of neither counting. It is asked in their own space, and is false if they are in different ones, or if
    /// either has no `GlobalTransform`.
    pub fn is_clear_between(&self, from: Entity, to: Entity) -> bool {
        self.is_clear_between_with(from, to, default())
    }

    /// As [`is_clear_between`](Self::is_clear_between), among the walls that `filter` chooses.
    pub fn is_clear_between_with(&self, from: Entity, to: Entity, filter: SightFilter) -> bool {
        let Ok(transforms) = self.transforms.get_many([from, to]) else { return false };
        let [start, end] = transforms.map(|transform| self.plane.position(transform));
        let space = self.space_of(from);
        let mut ignored = SmallVec::<[Entity; 8]>::from_iter(filter.ignored());
        for (entity, point) in [(from, start), (to, end)] {
            let mut body = Body::default();
            body.update(entity, space, point, &self.bodies);
            ignored.extend(body.parts());
        }
        let [eye, target] = [from, to].map(|entity| self.bodies.height(entity));
        let filter = if eye + target > 0.0 { filter.with_heights(eye, target) } else { filter };
        space == self.space_of(to)
            && self.is_clear_with(start, end, filter.ignoring_only(&ignored).with_space(space))
    }

    /// The first wall that stops a ray within `max_distance`, which may be infinite. There is one
    /// exactly when the line to the ray's end is not [clear](Self::is_clear).
    ///
    /// A ray that starts on the edge of a filled shape and points into it stops at distance zero.
    pub fn cast_ray(&self, ray: Ray2d, max_distance: f32) -> Option<RayHit<Entity>> {
        self.cast_ray_with(ray, max_distance, default())
    }

    /// As [`cast_ray`](Self::cast_ray), among the walls that `filter` chooses.
    pub fn cast_ray_with(
        &self,
        ray: Ray2d,
        max_distance: f32,
        filter: SightFilter,
    ) -> Option<RayHit<Entity>> {
        self.index(filter).cast_ray(ray, max_distance, filter)
    }

    /// All that is seen from a point within a range, which may be infinite: the reach of an
    /// explosion, or what would see into a hiding place.
    pub fn region(&self, point: Vec2, range: f32) -> Region<Entity> {
        self.region_with(&View { range, ..View::from_point(point) }, default())
    }

    /// As [`region`](Self::region), for any view and among the walls that `filter` chooses.
    pub fn region_with(&self, view: &View, filter: SightFilter) -> Region<Entity> {
        let mut region = Region::default();
        self.sweepers.scope(|sweeper| sweeper.sweep(self.index(filter), view, filter, &mut region));
        region
    }

    /// The walls that reach into a box in world space, such as cover for an AI to choose from,
    /// or lines for a minimap.
    pub fn walls_in(&self, area: Rect) -> Vec<WallSegment<Entity>> {
        self.walls_in_with(area, default())
    }

    /// As [`walls_in`](Self::walls_in), among the walls that `filter` chooses.
    pub fn walls_in_with(&self, area: Rect, filter: SightFilter) -> Vec<WallSegment<Entity>> {
        self.index(filter).walls_in(area, filter)
    }

    /// The cells of a grid that a region sees, row by row, as a roguelike draws them: floor of
    /// which any part is seen, the wall cells that end its sight, and the corners of rooms. A cell that
    /// another occluder fills, such as a shut door, counts as a wall.
    ///
    /// `grid` is an occluder with an [`OccluderGrid`](crate::OccluderGrid) or a tile map of any kind.
    /// For any other entity, or one in another space, the list is empty.
    pub fn cells_in_view(&self, region: &Region<Entity>, grid: Entity) -> Vec<UVec2> {
        self.cells_in_view_with(region, grid, CellRule::AnyPart)
    }

    /// As [`cells_in_view`](Self::cells_in_view), by another rule for the floor.
    pub fn cells_in_view_with(
        &self,
        region: &Region<Entity>,
        grid: Entity,
        rule: CellRule,
    ) -> Vec<UVec2> {
        let (registry, index) = (&self.bodies.registry, self.index(region.filter()));
        let in_space =
            |entity| registry.get(entity).filter(|it| it.space == region.filter().space());
        let fills = &|other: Entity, point: Vec2| {
            in_space(other)
                .is_some_and(|it| it.has_solid_cell_at(point) || it.encloses(index, point))
        };
        let Some((cells, to_world)) = in_space(grid).and_then(|record| record.cells()) else {
            let Some(mosaic) = in_space(grid).and_then(|record| record.mosaic()) else {
                return Vec::new();
            };
            let mut others: Vec<_> =
                region.cones().iter().filter_map(|cone| cone.owner()).collect();
            others.dedup();
            let is_filled = |point| others.iter().any(|other| fills(*other, point));
            return super::mosaic::cells_in_view(region, &mosaic, rule, is_filled);
        };
        let view = CellView { region, grid: cells, to_world, owner: grid, fills };
        self.rasters.scope(|raster| view.cells(rule, raster))
    }

    /// The space that an entity is in: its own, or that of its nearest ancestor that has one.
    pub fn space_of(&self, entity: Entity) -> SightSpace {
        self.spaces.of(entity)
    }

    #[inline]
    fn index(&self, filter: SightFilter) -> &WallIndex<Entity> {
        &self.bodies.walls.of(filter.space()).index
    }
}
