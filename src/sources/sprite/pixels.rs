//! The outline of the opaque pixels of an image.

use bevy::{asset::RenderAssetUsages, prelude::*};

use crate::geometry::{Fill, Grid, Outline};

/// A pixel with at least this alpha blocks.
const OPAQUE: f32 = 0.5;

/// Walls stray from the pixels' own edges by less than this many pixels.
const TOLERANCE: f64 = 1.0;

/// The outline within `frame`, in pixels of the image, or `None` if they cannot be read.
pub(super) fn trace(image: &Image, frame: URect) -> Option<Outline> {
    // Such an image has its data until it is first drawn, but what it blocks must not depend on
    // that.
    if !image.asset_usage.contains(RenderAssetUsages::MAIN_WORLD) {
        return None;
    }
    let alpha = |pixel: UVec2| image.get_color_at(pixel.x, pixel.y).ok().map(|color| color.alpha());
    alpha(frame.min)?;
    let grid = Grid::from_fn(frame.size(), |cell| {
        alpha(frame.min + cell).is_none_or(|alpha| alpha >= OPAQUE)
    })?;

    let Rect { min, max } = frame.as_rect();
    let walls =
        grid.chunks_changed_since(None).into_iter().flat_map(|chunk| grid.walls_of_chunk(chunk));
    let outline =
        Outline::from_segments(Fill::EvenOdd, walls.map(|wall| wall.map(|corner| corner + min)));
    // Corners on the frame's edge stay, so that sprites laid side by side still meet.
    Some(outline.simplified(TOLERANCE, |corner| (corner.cmpeq(min) | corner.cmpeq(max)).any()))
}
