//! Which pixels a sprite shows, and where.

use bevy::{
    math::Affine2,
    prelude::*,
    sprite::{Anchor, SpriteScalingMode},
};

use crate::geometry::Outline;

pub(super) struct Layout {
    /// In pixels of the image, with y running down.
    source: Rect,
    /// Where the source's lowest corner is drawn, and its size there, in local space.
    corner: Vec2,
    size: Vec2,
}

impl Layout {
    /// `frame` is the sprite's frame of its atlas, or else all of its image.
    pub fn new(sprite: &Sprite, anchor: &Anchor, frame: Rect) -> Self {
        let mut source = sprite
            .rect
            .map_or(frame, |rect| Rect { min: frame.min + rect.min, max: frame.min + rect.max });
        let mut size = sprite.custom_size.unwrap_or(source.size());
        let flip = BVec2::new(sprite.flip_x, sprite.flip_y);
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
                let min = source.min
                    + (source.size() - shown)
                        * Vec2::select(flip, Vec2::splat(1.0 - along), Vec2::splat(along));
                source = Rect { min, max: min + shown };
            } else {
                let spare = size - source.size() * scales.min_element();
                (size, shift) = (size - spare, spare * vec2(1.0, -1.0) * (1.0 - 2.0 * along));
            }
        }
        let low = (size + shift) * (-anchor.as_vec() - 0.5);
        let runs_back = flip ^ BVec2::new(false, true);
        Self {
            source,
            corner: Vec2::select(runs_back, low + size, low),
            size: Vec2::select(runs_back, -size, size),
        }
    }

    /// The rectangle that a sprite keeps within, if that can be told without its image.
    pub fn extent(sprite: &Sprite, anchor: &Anchor, frame: Option<URect>) -> Option<Outline> {
        let size = sprite.custom_size.or(sprite.rect.map(|rect| rect.size()));
        let frame =
            frame.map(|frame| frame.as_rect()).or(size.map(|max| Rect { min: Vec2::ZERO, max }))?;
        Some(Self::new(sprite, anchor, frame).rectangle())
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
