//! Buffers that are written by index, with no check of capacity for each item.

use super::exact::rarely;

/// The first `len` items of a buffer, which only ever grows. They hold whatever was last there.
#[inline(always)]
pub(crate) fn room<T: Default>(buffer: &mut Vec<T>, len: usize) -> &mut [T] {
    if buffer.len() < len {
        rarely(|| buffer.resize_with(len, T::default));
    }
    &mut buffer[..len]
}
