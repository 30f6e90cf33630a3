//! Buffers that are written by index, with no check of capacity for each item.

use super::arithmetic::rarely;

/// The first `len` items of a buffer, which is grown if need be. They hold whatever was last there.
#[inline(always)]
pub(crate) fn grow_to<T: Default>(buffer: &mut Vec<T>, len: usize) -> &mut [T] {
    if buffer.len() < len {
        rarely(|| buffer.resize_with(len, T::default));
    }
    &mut buffer[..len]
}
