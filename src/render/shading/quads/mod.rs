//! Where each stretch of an entity's image is drawn, so that its normal map or its light can be drawn in the
//! same place. `quads.wgsl` has the layout.

#[cfg(feature = "bevy_ecs_tilemap")]
mod ecs_tilemap;

use bevy::{
    camera::{primitives::Aabb, visibility::RenderLayers},
    ecs::system::SystemParam,
    math::Affine2,
    prelude::*,
    sprite::Anchor,
    sprite_render::{TilemapChunk, TilemapChunkTileData},
};

use super::{
    NormalMap,
    frame::{Draw, Frame, Job},
    screen::Screen,
};
use crate::{
    geometry::{box_round, boxes_meet, corners_of},
    sources::{SpriteFrame, SpriteKind, SpriteLayout},
};

/// The entities on which a [`NormalMap`] has no effect.
pub(crate) type Unmapped = (Without<Sprite>, Without<SpriteMesh>, Without<TilemapChunk>, NoLayer);
#[cfg(feature = "bevy_ecs_tilemap")]
type NoLayer = Without<bevy_ecs_tilemap::map::TilemapType>;
#[cfg(not(feature = "bevy_ecs_tilemap"))]
type NoLayer = ();

#[derive(SystemParam)]
pub(super) struct Quads<'w, 's> {
    images: Option<Res<'w, Assets<Image>>>,
    atlases: Option<Res<'w, Assets<TextureAtlasLayout>>>,
    maps: Query<
        'w,
        's,
        (Entity, &'static NormalMap, &'static ViewVisibility, Option<&'static RenderLayers>),
    >,
    places: Query<'w, 's, (&'static GlobalTransform, Option<&'static Aabb>)>,
    sprites: Query<'w, 's, (AnyOf<(&'static Sprite, &'static SpriteMesh)>, &'static Anchor)>,
    chunks: Query<'w, 's, (&'static TilemapChunk, &'static TilemapChunkTileData)>,
    #[cfg(feature = "bevy_ecs_tilemap")]
    layers: ecs_tilemap::Layers<'w, 's>,
}

/// A stretch of an image.
struct Quad {
    /// From the unit square, whose origin is the stretch's top left, to the entity's local space.
    place: Affine2,
    /// In shares of the image.
    source: Rect,
    layer: u32,
    alpha: f32,
}

const WHOLE: Rect = Rect { min: Vec2::ZERO, max: Vec2::ONE };

impl Quad {
    /// The whole of an image, with its top left and its bottom right at two points.
    fn between([first, last]: [Vec2; 2]) -> Self {
        let place = Affine2::from_mat2_translation(Mat2::from_diagonal(last - first), first);
        Self { place, source: WHOLE, layer: 0, alpha: 1.0 }
    }

    /// A tile, whose picture is mirrored along x, along y, and across its diagonal.
    fn tile(center: Vec2, size: Vec2, [x, y, diagonal]: [bool; 3]) -> Self {
        let half = size * Vec2::select(BVec2::new(x, !y), Vec2::splat(-0.5), Vec2::splat(0.5));
        let mut quad = Self::between([center - half, center + half]);
        if diagonal {
            quad.place.matrix2 = Mat2::from_cols(quad.place.y_axis, quad.place.x_axis);
        }
        quad
    }
}

impl Quads<'_, '_> {
    pub fn image(&self, id: AssetId<Image>) -> Option<&Image> {
        self.images.as_ref()?.get(id)
    }

    pub fn has_normal_maps(&self) -> bool {
        !self.maps.is_empty()
    }

    pub fn is_sprite(&self, entity: Entity) -> bool {
        self.sprites.contains(entity)
    }

    pub fn z_of(&self, entity: Entity) -> f32 {
        self.places.get(entity).map_or(0.0, |(transform, _)| transform.translation().z)
    }

    /// The entities with normal maps that are shown, and whose layers `is_lit` picks.
    pub fn mapped(&self, is_lit: impl Fn(&RenderLayers) -> bool) -> impl Iterator<Item = Entity> {
        let shown = self
            .maps
            .iter()
            .filter(move |(.., it, layers)| it.get() && is_lit(layers.unwrap_or_default()));
        shown.map(|(entity, ..)| entity)
    }

    /// Writes the quads of an entity that a map shows. With the record of a light, they are painted with
    /// that, and otherwise with their normals.
    pub fn draw(
        &self,
        frame: &mut Frame,
        (map, screen): (usize, &Screen),
        entity: Entity,
        light: Option<u32>,
    ) -> Option<Draw> {
        let (transform, bounds) = self.places.get(entity).ok()?;
        let normals = self
            .maps
            .get(entity)
            .ok()
            .and_then(|(_, map, ..)| Some((map.0.id(), self.image(map.0.id())?)));
        let encoding = normals
            .map_or(0, |(_, image)| 1 + u32::from(image.texture_descriptor.format.is_srgb()));
        if light.is_none() && normals.is_none() {
            return None;
        }
        let (record, mut count) = (frame.table.end(), 0);
        frame.table.add_whole([frame.maps[map].record, light.unwrap_or(0), encoding, 0]);
        let mut add = |Quad { place, source, layer, alpha }| {
            let [across, down] = [place.x_axis, place.y_axis]
                .map(|it| transform.affine().transform_vector3(it.extend(0.0)));
            let origin = transform.transform_point(place.translation.extend(0.0));
            frame.table.add([
                origin.extend(alpha),
                across.extend(layer as f32),
                down.extend(0.0),
                (source.min, source.max).into(),
            ]);
            count += 6;
        };

        let to_local = transform.affine().inverse();
        let shown = box_round(
            corners_of(screen.area)
                .map(|it| to_local.transform_point3(it.extend(transform.translation().z)).xy()),
        );
        let image = match self.sprites.get(entity) {
            Ok(((Some(sprite), _), anchor)) => self.of_sprite(sprite, anchor, &mut add),
            Ok(((_, Some(sprite)), anchor)) => self.of_sprite(sprite, anchor, &mut add),
            _ => self.of_tiles(entity, shown, &mut add),
        };
        let image = image.or_else(|| {
            // A mesh or a text has no image to give its shape, so its box stands in, in plain white.
            let Aabb { center, half_extents } = bounds.filter(|_| light.is_some())?;
            add(Quad::between([(center - half_extents).xy(), (center + half_extents).xy()]));
            Some(AssetId::default())
        })?;
        let job = if light.is_some() { Job::Upright } else { Job::Normals };
        let images = Some([image, normals.map_or(image, |(id, _)| id)]);
        Some(Draw { record: Some(record), images, ..Draw::new(job, 0..count) })
    }

    fn of_sprite<C: SpriteKind>(
        &self,
        sprite: &C,
        anchor: &Anchor,
        add: &mut impl FnMut(Quad),
    ) -> Option<AssetId<Image>> {
        let sprite = sprite.as_sprite();
        let sheet = self.image(sprite.image.id())?.size_f32();
        let pixels = sprite
            .texture_atlas
            .as_ref()
            .and_then(|atlas| atlas.texture_rect(self.atlases.as_ref()?));
        let frame = pixels
            .map_or(SpriteFrame::whole(sheet), |it| SpriteFrame { pixels: it.as_rect(), sheet });
        for (Rect { min, max }, corners) in
            SpriteLayout::new::<C>(&sprite, anchor, frame).stretches::<C>(&sprite)
        {
            let source = Rect { min: min / sheet, max: max / sheet };
            add(Quad { source, alpha: sprite.color.alpha(), ..Quad::between(corners) });
        }
        Some(sprite.image.id())
    }

    /// `shown` is a box in the entity's local space.
    fn of_tiles(
        &self,
        entity: Entity,
        shown: Rect,
        add: &mut impl FnMut(Quad),
    ) -> Option<AssetId<Image>> {
        #[cfg(feature = "bevy_ecs_tilemap")]
        if let Some(image) =
            self.layers.quads(entity, shown, |id| Some(self.image(id)?.size_f32()), add)
        {
            return Some(image);
        }
        let (chunk, tiles) = self.chunks.get(entity).ok()?;
        let (size, columns) = (chunk.tile_display_size.as_vec2(), chunk.chunk_size.x.max(1));
        for (at, tile) in (0..)
            .zip(tiles.iter())
            .filter_map(|(at, tile)| Some((at, tile.filter(|it| it.visible)?)))
        {
            let center =
                chunk.calculate_tile_transform(uvec2(at % columns, at / columns)).translation.xy();
            if boxes_meet(shown, Rect::from_center_size(center, size)) {
                let mirrors = [
                    tile.orientation.mirror_h(),
                    tile.orientation.mirror_v(),
                    tile.orientation.mirror_d(),
                ];
                add(Quad {
                    layer: tile.tileset_index.into(),
                    alpha: tile.color.alpha(),
                    ..Quad::tile(center, size, mirrors)
                });
            }
        }
        Some(chunk.tileset.id())
    }
}
