//! Which walls take part in a query.

use super::surface::{Owner, Surface};

/// A filter only borrows its lists of owners, so that it is cheap to make and to copy.
const MAX_LISTS: usize = 4;

/// Chooses the walls that block a sweep or a ray. The default lets all of them block.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Filter<'a, O> {
    layers: u32,
    /// The lists that have been given, and then empty ones.
    ignored: [&'a [O]; MAX_LISTS],
}

impl<O> Default for Filter<'_, O> {
    fn default() -> Self {
        Self { layers: u32::MAX, ignored: [&[]; MAX_LISTS] }
    }
}

impl<'a, O: Owner> Filter<'a, O> {
    /// Only walls on one of these layers, a bit mask, block.
    pub fn with_layers(self, layers: u32) -> Self {
        Self { layers, ..self }
    }

    /// Adds to the owners whose walls do not block. A filter can hold four such lists; a fifth is
    /// left out, with a warning.
    pub fn with_ignored(mut self, owners: &'a [O]) -> Self {
        match self.ignored.iter_mut().find(|list| list.is_empty()) {
            Some(free) => *free = owners,
            None => bevy::log::warn_once!(
                "A filter can ignore four lists, so a fifth still blocks; join them into one."
            ),
        }
        self
    }

    /// The bit mask of the layers that block.
    pub fn layers(&self) -> u32 {
        self.layers
    }

    /// The owners whose walls do not block.
    pub fn ignored(&self) -> impl Iterator<Item = O> + use<'a, O> {
        self.ignored.into_iter().flatten().copied()
    }

    #[inline]
    pub(crate) fn admits(&self, surface: &Surface<O>) -> bool {
        self.layers & surface.layers != 0
            && (self.ignored[0].is_empty()
                || !self.ignored.iter().any(|list| list.contains(&surface.owner)))
    }
}
