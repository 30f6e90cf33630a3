//! Which walls take part in a query.

use super::{Owner, Surface};

/// Chooses the walls that block a sweep or a ray. The default lets all of them block.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Filter<'a, O> {
    layers: u32,
    ignored: &'a [O],
}

impl<O> Default for Filter<'_, O> {
    fn default() -> Self {
        Self { layers: u32::MAX, ignored: &[] }
    }
}

impl<O: Owner> Filter<'_, O> {
    /// Only walls on one of these layers, a bit mask, block.
    pub fn with_layers(self, layers: u32) -> Self {
        Self { layers, ..self }
    }

    /// The walls of these owners do not block.
    pub fn with_ignored(self, ignored: &[O]) -> Filter<'_, O> {
        Filter { layers: self.layers, ignored }
    }

    pub(crate) fn layers(&self) -> u32 {
        self.layers
    }

    pub(crate) fn ignored(&self) -> &[O] {
        self.ignored
    }

    #[inline]
    pub(crate) fn admits(&self, surface: &Surface<O>) -> bool {
        self.layers & surface.layers != 0
            && (self.ignored.is_empty() || !self.ignored.contains(&surface.owner))
    }
}
