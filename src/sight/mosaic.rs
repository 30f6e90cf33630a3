//! The cells of a hexagonal or an isometric map that a region sees. Each is tested by itself.

use bevy::prelude::*;

use super::cells::{CellRule, MARGIN, sees_side};
use crate::{
    geometry::{Region, box_round},
    occluder::Mosaic,
};

/// The cells that are seen, row by row. `is_filled` says whether another occluder is solid at a point.
pub(super) fn cells_in_view(
    region: &Region<Entity>,
    mosaic: &Mosaic,
    rule: CellRule,
    is_filled: impl Fn(Vec2) -> bool,
) -> Vec<UVec2> {
    let margin = MARGIN as f32;
    let size = box_round(mosaic.corners.iter().copied()).size() * (1.0 + 4.0 * margin);
    // The corners of rooms, which a cell may touch by nothing else.
    let nooks: Vec<_> = region.nooks().collect();

    let shows_side = |center: Vec2| sees_side(region, center, &mosaic.corners);
    let shows_corner = |center: Vec2| {
        let is_nook = |corner: Vec2| {
            nooks.iter().any(|it| it.distance(center + corner) < margin * corner.length())
        };
        mosaic.corners.iter().copied().any(is_nook)
    };
    let is_seen = |cell: &UVec2| {
        let center = mosaic.center(*cell);
        region.may_touch(Rect::from_center_size(center, size))
            && match mosaic.cells.is_solid(cell.as_ivec2()) {
                true => shows_side(center) || shows_corner(center) || region.contains(center),
                false => {
                    rule.sees(region, center, &mosaic.corners)
                        || (is_filled(center) && shows_side(center))
                }
            }
    };
    mosaic.cells_near(region.reach()).filter(is_seen).collect()
}
