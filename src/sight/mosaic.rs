//! The cells of a hexagonal or an isometric map that a region sees. Each is tested by itself.

use bevy::prelude::*;
use smallvec::SmallVec;

use super::cells::{CellRule, MARGIN};
use crate::{
    geometry::{Fill, Region, box_round},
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
    let inner: SmallVec<[_; 6]> =
        mosaic.corners.iter().map(|it| it * (1.0 - 2.0 * margin)).collect();
    let size = box_round(mosaic.corners.iter().copied()).size() * (1.0 + 4.0 * margin);
    // The corners of rooms, which a cell may touch by nothing else.
    let nooks: Vec<_> = region.nooks().collect();

    let shows_side = |center: Vec2| {
        let sides = mosaic.corners.iter().zip(mosaic.corners.iter().cycle().skip(1));
        // Each side is drawn in at its ends, and moved out in front of its wall.
        let fronts = sides.map(|(a, b)| {
            [a.lerp(*b, 4.0 * margin), b.lerp(*a, 4.0 * margin)]
                .map(|it| center + it * (1.0 + margin))
        });
        region.overlaps_paths(&default(), Fill::None, fronts)
    };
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
                    rule.sees(region, center, &inner) || (is_filled(center) && shows_side(center))
                }
            }
    };
    mosaic.cells_near(region.reach()).filter(is_seen).collect()
}
