//! One sweep from start to finish, for callers with no ECS.

use core::cell::RefCell;

use bevy::math::{Rect, Vec2};

use super::{Filter, Outline, Region, Surface, Sweeper, View, WallIndex};

thread_local! {
    /// For a small scene, growing new buffers would take as long as the sweep. They stay as large
    /// as the largest scene has made them.
    static BUFFERS: RefCell<(WallIndex<usize>, Sweeper<usize>)> = RefCell::default();
}

/// Finds what is seen from one point.
///
/// Each cone names its wall by the number of its occluder among the calls to
/// [`with_occluder`](Self::with_occluder), counted from zero. To sweep the same walls many times,
/// keep a [`WallIndex`] and a [`Sweeper`] instead: each region from here keeps its own walls.
///
/// ```
/// use bevy::math::prelude::*;
/// use bevy_visibility_2d::geometry::{Outline, SweepBuilder};
///
/// let region = SweepBuilder::new(Vec2::ZERO)
///     .with_bounds(Rect::new(-10., -10., 10., 10.))
///     .with_occluder(Outline::polyline([vec2(5., -5.), vec2(5., 5.)]))
///     .sweep();
/// assert_eq!(region.area(), 325.);
/// assert!(region.contains(vec2(4., 0.)) && !region.contains(vec2(6., 0.)));
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct SweepBuilder {
    view: View,
    occluders: Vec<Outline>,
}

impl SweepBuilder {
    /// Looks all round from `view_point`, without limit.
    pub fn new(view_point: Vec2) -> Self {
        Self { view: View::from_point(view_point), occluders: Vec::new() }
    }

    /// Stops sight at the edges of a box.
    pub fn with_bounds(mut self, bounds: Rect) -> Self {
        self.view.bounds = Some(bounds);
        self
    }

    /// Stops sight at a distance.
    pub fn with_range(mut self, range: f32) -> Self {
        self.view.range = range;
        self
    }

    /// Limits sight to a whole opening of `angle` radians about the direction `facing`.
    pub fn with_field_of_view(mut self, facing: Vec2, angle: f32) -> Self {
        (self.view.facing, self.view.field_of_view) = (facing, angle);
        self
    }

    /// Adds the walls of one shape, in world space.
    pub fn with_occluder(mut self, outline: Outline) -> Self {
        self.occluders.push(outline);
        self
    }

    /// Adds the walls of many shapes.
    pub fn with_occluders(mut self, outlines: impl IntoIterator<Item = Outline>) -> Self {
        self.occluders.extend(outlines);
        self
    }

    /// Finds the region.
    pub fn sweep(&self) -> Region<usize> {
        BUFFERS.with_borrow_mut(|(walls, sweeper)| {
            walls.clear();
            let mut edit = walls.edit();
            for (number, outline) in self.occluders.iter().enumerate() {
                edit.insert(outline, Surface::new(number));
            }
            drop(edit);
            let mut region = Region::default();
            sweeper.sweep(walls, &self.view, Filter::default(), &mut region);
            region.keep_walls();
            region
        })
    }
}
