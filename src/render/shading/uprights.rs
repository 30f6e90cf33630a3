//! The light on [`Upright`] entities, which is worked out at each one's foot. `quads.wgsl` has the layout.

use bevy::{
    camera::visibility::RenderLayers,
    ecs::{entity::EntityHashMap, system::SystemParam},
    math::FloatOrd,
    prelude::*,
};

use super::{
    frame::Frame,
    lights::{Lamps, height_of},
    plan::Picture,
    quads::Quads,
};
use crate::{
    hierarchy::{Hierarchy, Relatives},
    render::ConeMeshChild,
    sight::Spot,
    sources::Upright,
};

#[derive(SystemParam)]
pub(super) struct Uprights<'w, 's> {
    roots: Query<
        'w,
        's,
        (Entity, &'static Upright, &'static GlobalTransform, Option<&'static RenderLayers>),
    >,
    members: Query<
        'w,
        's,
        (&'static ViewVisibility, Option<&'static RenderLayers>),
        Without<ConeMeshChild>,
    >,
    relatives: Relatives<'w, 's>,
}

/// An upright entity, or a descendant of one.
pub(super) struct Member {
    pub entity: Entity,
    root: Entity,
}

impl Uprights<'_, '_> {
    fn root_of(&self, entity: Entity) -> Option<Entity> {
        self.relatives.lineage(entity).find(|it| self.roots.contains(*it))
    }

    pub fn exist(&self) -> bool {
        !self.roots.is_empty()
    }

    pub fn is_standing(&self, entity: Entity) -> bool {
        self.root_of(entity).is_some()
    }

    /// Those that are shown and whose layers `is_lit` picks, in the order of z.
    pub fn shown(&self, is_lit: impl Fn(&RenderLayers) -> bool, quads: &Quads) -> Vec<Member> {
        let mut members = Vec::new();
        for (root, ..) in &self.roots {
            members.extend(self.relatives.family(root).filter_map(|entity| {
                let (visibility, layers) = self.members.get(entity).ok()?;
                let is_shown = visibility.get() && is_lit(layers.unwrap_or_default());
                (is_shown && self.root_of(entity) == Some(root)).then_some(Member { entity, root })
            }));
        }
        // The box that stands in for any other shape must not paint over a sprite.
        members
            .sort_by_cached_key(|it| (quads.is_sprite(it.entity), FloatOrd(quads.z_of(it.entity))));
        members
    }

    /// Paints the shape of each with its light.
    pub fn draw(
        &self,
        frame: &mut Frame,
        (map, picture): (usize, &Picture),
        members: &[Member],
        (lamps, ambient, camera): (&Lamps, Vec3, &RenderLayers),
        quads: &Quads,
    ) {
        let lights = &lamps.lights;
        let (index, sky) = (&lights.walls.of(picture.space).index, lights.skies.of(picture.space));
        let near: Vec<_> = lights
            .near(picture.space, Rect { min: Vec2::MIN, max: Vec2::MAX })
            .map(|it| (it.lit.seen.view().reach(), it))
            .collect();
        let mut records = EntityHashMap::new();
        for member in members {
            let Ok((root, upright, transform, layers)) = self.roots.get(member.root) else {
                continue;
            };
            let record = *records.entry(root).or_insert_with(|| {
                let point = transform.transform_point(upright.foot.extend(0.0)).xy();
                let spot = Spot { point, height: 0.0, body: &[root] };
                let is_for_it = |light: Entity| {
                    let audience = lamps.audience(light);
                    audience.has_camera(camera) && audience.has_entity(layers.unwrap_or_default())
                };
                let near =
                    near.iter().filter(|(reach, it)| reach.contains(point) && is_for_it(it.entity));
                let of_lamps = near.map(|(_, it)| {
                    (it.on(spot, index), (it.lit.seen.eye() - point).extend(height_of(it)))
                });
                let of_suns =
                    sky.suns.iter().filter(|(entity, _)| is_for_it(*entity)).map(|(_, sun)| {
                        (sun.on(spot, index), sun.rays().toward.extend(sun.rays().slope).as_vec3())
                    });
                // Relief is straight in the normal, so each channel's lights sum to one lean and one total.
                let mut channels = [Vec4::ZERO; 3];
                for (color, way) in of_lamps.chain(of_suns) {
                    let way = way.normalize_or(Vec3::Z);
                    for (channel, share) in channels.iter_mut().zip(color.to_array()) {
                        *channel += (way / way.z.max(0.5)).extend(1.0) * share;
                    }
                }
                frame.table.add(channels.into_iter().chain([ambient.extend(0.0)]))
            });
            if let Some(draw) =
                quads.draw(frame, (map, &picture.screen), member.entity, Some(record))
            {
                frame.maps[map].add(&draw);
            }
        }
    }
}
