//! Bevy's two components for a sprite.

use std::borrow::Cow;

use bevy::prelude::*;

pub(crate) trait SpriteKind: Component {
    /// The two have the same settings, but Bevy lays out a few of them differently for a mesh.
    const IS_MESH: bool;

    fn as_sprite(&self) -> Cow<'_, Sprite>;
}

impl SpriteKind for Sprite {
    const IS_MESH: bool = false;

    fn as_sprite(&self) -> Cow<'_, Sprite> {
        Cow::Borrowed(self)
    }
}

impl SpriteKind for SpriteMesh {
    const IS_MESH: bool = true;

    fn as_sprite(&self) -> Cow<'_, Sprite> {
        let Self {
            image, texture_atlas, color, flip_x, flip_y, custom_size, rect, image_mode, ..
        } = self.clone();
        Cow::Owned(Sprite {
            image,
            texture_atlas,
            color,
            flip_x,
            flip_y,
            custom_size,
            rect,
            image_mode,
        })
    }
}
