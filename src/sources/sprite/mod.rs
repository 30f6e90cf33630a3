//! A [`Sprite`] or a [`SpriteMesh`] as a source: the outline of its opaque pixels.

mod kind;
mod layout;
mod pixels;

use bevy::{ecs::system::SystemParam, platform::collections::HashMap, prelude::*, sprite::Anchor};

pub(crate) use self::{
    kind::SpriteKind,
    layout::{Frame, Layout},
};
use super::asset_watch::{Absence, AssetWatch, NO_ASSETS, absence};
use crate::{
    geometry::Outline,
    occluder::{AddOccluderSource, Occluder, OccluderSource, OccluderWriter, SourceRank},
};

/// A `rect` that scrolls would fill the cache for ever, so past this many frames an image starts
/// anew.
const MAX_CACHED_FRAMES: usize = 4096;

const NO_IMAGES: &str = "has an image, but the app has no `Assets<Image>`, so its whole rectangle blocks; add `ImagePlugin`, or give it an `OccluderShape`";
const NOT_ON_CPU: &str = "has pixels that cannot be read, so its whole rectangle blocks; use an uncompressed image with `RenderAssetUsages::MAIN_WORLD`";

pub(super) fn plugin(app: &mut App) {
    // Bevy gives a `SpriteMesh` the `Mesh2d` of a unit square, which must not stand in for it.
    let before_mesh = SourceRank(SourceRank::MESH.0 - 1);
    app.add_plugins((AssetWatch::<Image, Sprite>::plugin, AssetWatch::<Image, SpriteMesh>::plugin))
        .add_occluder_source(
            OccluderSource::<Sprite>::new("Sprite", SourceRank::SPRITE),
            read::<Sprite>,
        )
        .add_occluder_source(
            OccluderSource::<SpriteMesh>::new("SpriteMesh", before_mesh),
            read::<SpriteMesh>,
        );
}

#[derive(SystemParam)]
struct Reader<'w, 's, C: SpriteKind> {
    images: Option<Res<'w, Assets<Image>>>,
    atlases: Option<Res<'w, Assets<TextureAtlasLayout>>>,
    server: Option<Res<'w, AssetServer>>,
    image_watch: ResMut<'w, AssetWatch<Image, C>>,
    /// Each atlas as it was read. They are small, so comparing them finds an edit in its own frame.
    frames: Local<'s, HashMap<AssetId<TextureAtlasLayout>, Vec<URect>>>,
    /// The outline of each frame of each image, or `None` if its pixels cannot be read.
    cache: Local<'s, HashMap<AssetId<Image>, HashMap<URect, Option<Outline>>>>,
}

fn read<C: SpriteKind>(
    mut writer: OccluderWriter<C>,
    reanchored: Query<Entity, (With<Occluder>, With<C>, Changed<Anchor>)>,
    sprites: Query<(Entity, &C, &Anchor), With<Occluder>>,
    mut reader: Reader<C>,
) {
    let images = reader.image_watch.take_changed();
    let frames_now =
        |id: &AssetId<TextureAtlasLayout>| Some(&reader.atlases.as_ref()?.get(*id)?.textures);
    let atlases: Vec<_> = reader
        .frames
        .extract_if(|id, frames| frames_now(id) != Some(frames))
        .map(|(id, _)| id)
        .collect();
    images.iter().for_each(|image| _ = reader.cache.remove(image));
    let is_edited = |sprite: &Sprite| {
        images.contains(&sprite.image.id())
            || sprite.texture_atlas.iter().any(|atlas| atlases.contains(&atlas.layout.id()))
    };
    let users = sprites
        .iter()
        .take_while(|_| !images.is_empty() || !atlases.is_empty())
        .filter(|user| is_edited(&user.1.as_sprite()));
    writer.mark_due(reanchored.iter().chain(users.map(|user| user.0)));
    for (entity, sprite, anchor) in sprites.iter_many(writer.due()) {
        reader.submit(&mut writer, entity, &sprite.as_sprite(), anchor);
    }
}

impl<C: SpriteKind> Reader<'_, '_, C> {
    /// The sprite's frame of its atlas, if it has one.
    fn frame(&mut self, sprite: &Sprite) -> Result<Option<Frame>, Absence> {
        let (Some(atlas), Some(atlases)) = (&sprite.texture_atlas, &self.atlases) else {
            return Ok(None);
        };
        let id = atlas.layout.id();
        let layout = atlases.get(id).ok_or_else(|| absence(self.server.as_deref(), id))?;
        self.frames.entry(id).or_insert_with(|| layout.textures.clone());
        let sheet = layout.size.as_vec2();
        Ok(layout.textures.get(atlas.index).map(|frame| Frame { pixels: frame.as_rect(), sheet }))
    }

    fn submit(
        &mut self,
        writer: &mut OccluderWriter<C>,
        entity: Entity,
        sprite: &Sprite,
        anchor: &Anchor,
    ) {
        let frame = self.frame(sprite);
        let extent = || Layout::extent::<C>(sprite, anchor, frame.unwrap_or(None));
        // A sprite of one colour has the default image, which is one white pixel where it exists.
        if sprite.image == Handle::default() {
            let layout = Layout::new::<C>(sprite, anchor, Frame::whole(Vec2::ONE));
            return writer.submit(entity, [layout.rectangle()]);
        }
        let Some(images) = self.images.as_deref() else {
            let Some(extent) = extent() else { return writer.refuse(entity, NO_ASSETS) };
            writer.warn(entity, NO_IMAGES);
            return writer.submit(entity, [extent]);
        };
        let image = self.image_watch.read(images, self.server.as_deref(), sprite.image.id());
        let (image, frame) = match (image, frame) {
            (Ok(image), Ok(frame)) => (image, frame),
            (Err(absence), _) | (_, Err(absence)) => {
                return absence.report(writer, entity, extent());
            }
        };
        let whole = URect::from_corners(UVec2::ZERO, image.size());
        let layout =
            Layout::new::<C>(sprite, anchor, frame.unwrap_or(Frame::whole(image.size_f32())));

        // Slices, tiles and a `rect` that runs off the image draw no one stretch of pixels.
        let Some(pixels) = layout
            .pixels()
            .filter(|pixels| whole.union(*pixels) == whole && !sprite.image_mode.uses_slices())
        else {
            return writer.submit(entity, [layout.rectangle()]);
        };
        let frames = self.cache.entry(sprite.image.id()).or_default();
        if frames.len() > MAX_CACHED_FRAMES {
            frames.clear();
        }
        match frames.entry(pixels).or_insert_with(|| pixels::trace(image, pixels)) {
            // A clear frame of an animation is no mistake.
            Some(traced) => writer.submit_part(entity, 0, layout.place(traced)),
            None => {
                writer.warn(entity, NOT_ON_CPU);
                writer.submit(entity, [layout.rectangle()]);
            }
        }
    }
}
