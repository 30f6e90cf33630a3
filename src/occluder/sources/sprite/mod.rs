//! A [`Sprite`] as a source: the outline of its opaque pixels.

mod layout;
mod pixels;

use bevy::{ecs::system::SystemParam, platform::collections::HashMap, prelude::*, sprite::Anchor};

use self::layout::Layout;
use super::{
    Source, add_source,
    asset_watch::{AssetWatch, absence},
};
use crate::{
    geometry::Outline,
    occluder::{Occluder, Roster, mistake::Mistake, roster::Absence},
};

/// A `rect` that scrolls would fill the cache for ever, so past this many frames an image starts
/// anew.
const MAX_CACHED_FRAMES: usize = 4096;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(AssetWatch::<Image>::plugin);
    add_source::<Sprite, _>(app, Source::Sprite, read);
}

#[derive(SystemParam)]
struct Reader<'w, 's> {
    images: Option<Res<'w, Assets<Image>>>,
    atlases: Option<Res<'w, Assets<TextureAtlasLayout>>>,
    server: Option<Res<'w, AssetServer>>,
    image_watch: ResMut<'w, AssetWatch<Image>>,
    /// Each atlas as it was read. They are small, so comparing them finds an edit in its own frame.
    frames: Local<'s, HashMap<AssetId<TextureAtlasLayout>, Vec<URect>>>,
    /// The outline of each frame of each image, or `None` if its pixels cannot be read.
    cache: Local<'s, HashMap<AssetId<Image>, HashMap<URect, Option<Outline>>>>,
}

fn read(
    mut roster: ResMut<Roster>,
    changed: Query<Entity, (With<Occluder>, Or<(Changed<Sprite>, Changed<Anchor>)>)>,
    sprites: Query<(Entity, &Sprite, &Anchor), With<Occluder>>,
    mut reader: Reader,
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
        .filter(|user| is_edited(user.1));
    for (entity, sprite, anchor) in sprites
        .iter_many(roster.due(Source::Sprite, changed.iter().chain(users.map(|user| user.0))))
    {
        reader.submit(&mut roster, entity, sprite, anchor);
    }
}

impl Reader<'_, '_> {
    /// The sprite's frame of its atlas, if it has one.
    fn frame(&mut self, sprite: &Sprite) -> Result<Option<URect>, Absence> {
        let (Some(atlas), Some(atlases)) = (&sprite.texture_atlas, &self.atlases) else {
            return Ok(None);
        };
        let id = atlas.layout.id();
        let frames = &atlases.get(id).ok_or_else(|| absence(self.server.as_deref(), id))?.textures;
        self.frames.entry(id).or_insert_with(|| frames.clone());
        Ok(frames.get(atlas.index).copied())
    }

    fn submit(&mut self, roster: &mut Roster, entity: Entity, sprite: &Sprite, anchor: &Anchor) {
        let frame = self.frame(sprite);
        let extent = || Layout::extent(sprite, anchor, frame.unwrap_or(None));
        // A sprite of one colour has the default image, which is one white pixel where it exists.
        if sprite.image == Handle::default() {
            let pixel = Rect::from_corners(Vec2::ZERO, Vec2::ONE);
            return roster.submit(entity, Layout::new(sprite, anchor, pixel).rectangle());
        }
        let Some(images) = self.images.as_deref() else {
            let Some(extent) = extent() else { return roster.refuse(entity, Mistake::NoAssets) };
            roster.warn(entity, Mistake::NoImages);
            return roster.submit(entity, extent);
        };
        let image = self.image_watch.read(images, self.server.as_deref(), sprite.image.id());
        let (image, frame) = match (image, frame) {
            (Ok(image), Ok(frame)) => (image, frame),
            (Err(absence), _) | (_, Err(absence)) => return roster.wait(entity, extent(), absence),
        };
        let whole = URect::from_corners(UVec2::ZERO, image.size());
        let layout = Layout::new(sprite, anchor, frame.unwrap_or(whole).as_rect());

        // Slices, tiles and a `rect` that runs off the image draw no one stretch of pixels.
        let Some(pixels) = layout
            .pixels()
            .filter(|pixels| whole.union(*pixels) == whole && !sprite.image_mode.uses_slices())
        else {
            return roster.submit(entity, layout.rectangle());
        };
        let frames = self.cache.entry(sprite.image.id()).or_default();
        if frames.len() > MAX_CACHED_FRAMES {
            frames.clear();
        }
        match frames.entry(pixels).or_insert_with(|| pixels::trace(image, pixels)) {
            // A clear frame of an animation is no mistake.
            Some(traced) => roster.submit_part(entity, 0, layout.place(traced)),
            None => {
                roster.warn(entity, Mistake::PixelsNotOnCpu);
                roster.submit(entity, layout.rectangle());
            }
        }
    }
}
