//! The choice of vector instructions.

use fearless_simd::Level;

#[cfg(test)]
thread_local! {
    /// Lets the tests run at each level that the processor has.
    pub(super) static CHOSEN: core::cell::Cell<Option<Level>> = const { core::cell::Cell::new(None) };
}

/// The best instructions that the processor has. No result depends on which they are.
#[inline(always)]
pub(crate) fn level() -> Level {
    #[cfg(test)]
    if let Some(level) = CHOSEN.get() {
        return level;
    }
    Level::new()
}
