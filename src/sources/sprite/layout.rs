//! Which pixels a sprite shows, and where.

use bevy::{
    math::Affine2,
    prelude::*,
    sprite::{Anchor, SpriteScalingMode, TextureSlice},
};
use smallvec::SmallVec;

use super::kind::SpriteKind;
use crate::geometry::Outline;

/// A sprite's frame of its atlas, or else all of its image.
#[derive(Clone, Copy)]
pub(crate) struct Frame {
    pub pixels: Rect,
    /// The size of the whole atlas or image.
    pub sheet: Vec2,
}

impl Frame {
    pub fn whole(size: Vec2) -> Self {
        Self { pixels: Rect { min: Vec2::ZERO, max: size }, sheet: size }
    }
}

pub(crate) struct Layout {
    /// In pixels of the image, with y running down.
    source: Rect,
    /// Where the source's lowest corner is drawn, and its size there, in local space.
    corner: Vec2,
    size: Vec2,
}

impl Layout {
    pub fn new<C: SpriteKind>(sprite: &Sprite, anchor: &Anchor, frame: Frame) -> Self {
        if sprite.image_mode.uses_slices() && !C::IS_MESH {
            return Self::of_slices(sprite, anchor, frame);
        }
        let frame = frame.pixels;
        let mut source = sprite
            .rect
            .map_or(frame, |rect| Rect { min: frame.min + rect.min, max: frame.min + rect.max });
        let mut size = sprite.custom_size.unwrap_or(source.size());
        let flip = BVec2::new(sprite.flip_x, sprite.flip_y);
        // How far fitting moves the lowest corner, beyond what the anchor does.
        let mut shift = Vec2::ZERO;
        if let Some(mode) = sprite.image_mode.scale() {
            use SpriteScalingMode::*;
            let scales = size / source.size();
            let along = match mode {
                FillStart | FitStart => 0.0,
                FillCenter | FitCenter => 0.5,
                FillEnd | FitEnd => 1.0,
            };
            if matches!(mode, FillStart | FillCenter | FillEnd) {
                let shown = size / scales.max_element();
                let flip = flip & BVec2::splat(!C::IS_MESH);
                let min = source.min
                    + (source.size() - shown)
                        * Vec2::select(flip, Vec2::splat(1.0 - along), Vec2::splat(along));
                source = Rect { min, max: min + shown };
            } else {
                let spare = size - source.size() * scales.min_element();
                size -= spare;
                shift = spare * (along - 0.5);
                if !C::IS_MESH {
                    shift *= vec2(1.0, -1.0) * (2.0 * anchor.as_vec() + 1.0);
                }
            }
        }
        let low = size * (-anchor.as_vec() - 0.5) + shift;
        let runs_back = flip ^ BVec2::new(false, true);
        Self {
            source,
            corner: Vec2::select(runs_back, low + size, low),
            size: Vec2::select(runs_back, -size, size),
        }
    }

    /// Bevy sizes a sliced or tiled `Sprite` by one rule, and anchors it by another.
    fn of_slices(sprite: &Sprite, anchor: &Anchor, frame: Frame) -> Self {
        let source = sprite.rect.filter(|_| sprite.texture_atlas.is_none()).unwrap_or(frame.pixels);
        let is_tiled = matches!(sprite.image_mode, SpriteImageMode::Tiled { .. });
        let size = sprite.custom_size.unwrap_or(if is_tiled { frame.sheet } else { source.size() });
        let anchored = sprite.custom_size.unwrap_or(sprite.rect.unwrap_or_default().size());
        Self { source, corner: size / -2.0 - anchor.as_vec() * anchored, size }
    }

    /// The rectangle that a sprite keeps within, if that can be told without its image.
    pub fn extent<C: SpriteKind>(
        sprite: &Sprite,
        anchor: &Anchor,
        frame: Option<Frame>,
    ) -> Option<Outline> {
        // A tiled sprite is as large as its whole image, whatever its `rect`.
        let is_tiled = matches!(sprite.image_mode, SpriteImageMode::Tiled { .. }) && !C::IS_MESH;
        let size = sprite.custom_size.or(sprite.rect.filter(|_| !is_tiled).map(|rect| rect.size()));
        Some(Self::new::<C>(sprite, anchor, frame.or(size.map(Frame::whole))?).rectangle())
    }

    /// Each stretch of the image that is drawn, as its pixels and the place in local space of their least
    /// and their greatest corner.
    pub fn stretches<C: SpriteKind>(&self, sprite: &Sprite) -> SmallVec<[(Rect, [Vec2; 2]); 1]> {
        let whole =
            TextureSlice { texture_rect: self.source, draw_size: self.size, offset: Vec2::ZERO };
        let slices = match &sprite.image_mode {
            SpriteImageMode::Sliced(slicer) if !C::IS_MESH => {
                slicer.compute_slices(self.source, sprite.custom_size)
            }
            &SpriteImageMode::Tiled { tile_x, tile_y, stretch_value } if !C::IS_MESH => {
                whole.tiled(stretch_value, (tile_x, tile_y))
            }
            _ => return [(self.source, [self.corner, self.corner + self.size])].into(),
        };
        let flip = Vec2::select(BVec2::new(sprite.flip_x, sprite.flip_y), Vec2::NEG_ONE, Vec2::ONE);
        let place = |slice: &TextureSlice, side: Vec2| {
            self.corner + self.size / 2.0 + (slice.offset + side * slice.draw_size) * flip
        };
        slices
            .iter()
            .map(|it| (it.texture_rect, [place(it, vec2(-0.5, 0.5)), place(it, vec2(0.5, -0.5))]))
            .collect()
    }

    /// The whole pixels that it shows any part of.
    pub fn pixels(&self) -> Option<URect> {
        let Rect { min, max } = self.source;
        (min.cmpge(Vec2::ZERO) & min.cmplt(max))
            .all()
            .then(|| URect { min: min.as_uvec2(), max: max.ceil().as_uvec2() })
    }

    pub fn rectangle(&self) -> Outline {
        Outline::polygon(
            [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y]
                .map(|corner| self.corner + corner * self.size),
        )
    }

    /// Takes an outline in pixels of the image to local space.
    pub fn place(&self, traced: &Outline) -> Outline {
        let mut shares = Outline::new(traced.fill());
        for path in traced.paths() {
            shares.push_path(
                path.iter()
                    .map(|point| ((point - self.source.min) / self.source.size()).saturate()),
            );
        }
        let mut placed = Outline::default();
        placed.set_transformed(
            &shares,
            Affine2::from_scale_angle_translation(self.size, 0.0, self.corner),
        );
        placed
    }
}
