//! The footprint of an [`Upright`] as a source.

use core::f64::consts::TAU;

use bevy::prelude::*;

use crate::{
    geometry::{Outline, trigonometry::unit_at},
    occluder::{AddOccluderSource, Occluder, OccluderSource, OccluderWriter, SourceRank},
};

/// A footprint is small and there are many, so it has fewer sides than a circle.
const SIDES: u8 = 12;

/// Makes a tree or a character stand on the ground of a top-down game. It blocks by its footprint, all of it
/// takes the light that falls at its foot, and no shadow on the ground is drawn across it.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_visibility_2d::prelude::*;
/// # fn setup(mut commands: Commands, tree: Sprite) {
/// commands.spawn((tree, Upright { foot: vec2(0., -40.), radius: 7. }));
/// # }
/// ```
///
/// Its descendants take the same light, and all sort by z as usual. For another footprint, as of a house,
/// add an [`OccluderShape`](crate::OccluderShape).
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default, Clone)]
#[require(Occluder, Transform)]
#[type_path = "bevy_visibility_2d"]
pub struct Upright {
    /// Where it meets the ground, in local space.
    pub foot: Vec2,
    /// Of its round footprint, in local space. At zero it blocks nothing.
    pub radius: f32,
}

pub(super) fn plugin(app: &mut App) {
    let after_shape = SourceRank(SourceRank::SHAPE.0 + 1);
    app.register_type::<Upright>()
        .add_occluder_source(OccluderSource::<Upright>::new("Upright", after_shape), read);
}

fn read(mut writer: OccluderWriter<Upright>, uprights: Query<(Entity, &Upright)>) {
    for (entity, &Upright { foot, radius }) in uprights.iter_many(writer.due()) {
        let corner =
            |side: u8| foot + unit_at(TAU * f64::from(side) / f64::from(SIDES)).as_vec2() * radius;
        match radius == 0.0 {
            true => writer.withdraw(entity),
            false => writer.submit(entity, [Outline::polygon((0..SIDES).map(corner))]),
        }
    }
}
