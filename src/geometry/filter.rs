//! Which walls take part in a query.

use super::surface::Owner;

/// A filter only borrows its lists of owners, so that it is cheap to make and to copy.
const MAX_LISTS: usize = 4;

/// Chooses the walls that block a sweep or a ray. The default lets all of them block.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Filter<'a, O> {
    layers: u32,
    /// The lists that have been given, and then empty ones.
    ignored: [&'a [O]; MAX_LISTS],
    /// Which index the plugin asks, of the one that it has for each space. An index takes no notice.
    pub(crate) space: u32,
    /// Of the eye, and of what it looks at.
    heights: [f32; 2],
    /// The lowest top that the whole line passes below.
    pub(crate) least_top: f32,
}

impl<O> Default for Filter<'_, O> {
    fn default() -> Self {
        Self {
            layers: u32::MAX,
            ignored: [&[]; MAX_LISTS],
            space: 0,
            heights: [0.0; 2],
            least_top: f32::MIN_POSITIVE,
        }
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

    /// Sets the heights of the eye and of what it looks at, which are both zero by default. A wall with a
    /// [top](super::Surface::top) blocks a line only where that passes below it. A height that is
    /// negative or not finite counts as zero.
    pub fn with_heights(self, eye: f32, target: f32) -> Self {
        let heights @ [eye, target] =
            [eye, target].map(|it| if it.is_finite() && it > 0.0 { it } else { 0.0 });
        let least_top = if eye == target { eye.next_up() } else { eye.max(target) };
        Self { heights, least_top: least_top.max(f32::MIN_POSITIVE), ..self }
    }

    /// The heights of the eye and of what it looks at.
    pub fn heights(&self) -> [f32; 2] {
        self.heights
    }

    /// The bit mask of the layers that block.
    pub fn layers(&self) -> u32 {
        self.layers
    }

    /// The owners whose walls do not block.
    pub fn ignored(&self) -> impl Iterator<Item = O> + use<'a, O> {
        self.ignored.into_iter().flatten().copied()
    }

    /// The same, but ignoring these owners and no others.
    pub(crate) fn ignoring_only<'b>(&self, owners: &'b [O]) -> Filter<'b, O> {
        let Self { layers, space, heights, least_top, ignored: _ } = *self;
        Filter { layers, space, heights, least_top, ..Filter::default() }.with_ignored(owners)
    }

    /// Whether the walls of an owner block, if they are on these layers.
    #[inline]
    pub(crate) fn admits(&self, owner: O, layers: u32) -> bool {
        self.layers & layers != 0
            && (self.ignored[0].is_empty()
                || !self.ignored.iter().any(|list| list.contains(&owner)))
    }
}
