//! Odd numbers, and the values that are made of them.

use bevy::prelude::*;
use bevy_visibility_2d::{geometry::View, prelude::*};
use fastrand::Rng;

use crate::harness::*;

/// Numbers of which about a third are ordinary.
pub struct Odd(pub Rng);

impl Odd {
    pub fn number(&mut self) -> f32 {
        let odd = [
            f32::NAN,
            f32::INFINITY,
            f32::MAX,
            1e36,
            1e30,
            1e-30,
            f32::MIN_POSITIVE,
            1e-44,
            0.,
            1.,
            2.5,
            7.,
            0.3,
        ];
        odd[self.0.usize(..odd.len())] * if self.0.bool() { 1. } else { -1. }
    }

    pub fn point(&mut self) -> Vec2 {
        if self.0.bool() {
            vec2(self.number(), self.number())
        } else {
            vec2(self.0.f32(), self.0.f32()) * self.number()
        }
    }

    pub fn points(&mut self) -> Vec<Vec2> {
        (0..self.0.usize(..6)).map(|_| self.point()).collect()
    }

    pub fn rect(&mut self) -> Rect {
        Rect { min: self.point(), max: self.point() }
    }

    pub fn transform(&mut self) -> Transform {
        match self.0.u8(..5) {
            0 => Transform::from_translation(self.point().extend(0.)),
            1 => Transform::from_scale(self.point().extend(1.)),
            2 => Transform::from_rotation(Quat::from_rotation_z(self.number())),
            3 => Transform::from_rotation(Quat::from_rotation_y(self.number())),
            _ => default(),
        }
    }

    pub fn view(&mut self) -> View {
        let all = View::from_point(self.point());
        let odd = View {
            range: self.number(),
            facing: self.point(),
            field_of_view: self.number(),
            near_range: self.number(),
            bounds: Some(self.rect()),
            ..all
        };
        [
            all,
            View { range: odd.range, ..all },
            View { bounds: odd.bounds, ..all },
            View { range: all.range, bounds: None, ..odd },
        ][self.0.usize(..4)]
    }

    pub fn make_partial(&mut self, entity: &mut EntityWorldMut) {
        if self.0.bool() {
            entity.insert(SightHeight(self.number()));
        }
        let tint = LinearRgba::rgb(self.number(), self.number(), self.number()).into();
        let kinds =
            [Translucent::Glass(tint), Translucent::Smoke(self.number()), Translucent::Terrain];
        kinds.get(self.0.usize(..6)).map(|kind| entity.insert(*kind));
    }

    pub fn add_source(&mut self, entity: &mut EntityWorldMut) {
        let (a, b, size) = (self.number(), self.number(), self.point());
        match self.0.u8(..13) {
            0 => entity.insert(OccluderShape::polyline(self.points())),
            1 => entity.insert(OccluderShape::polygon(self.points()).with_path(self.points())),
            2 => entity.insert(OccluderShape::from(Ellipse { half_size: size })),
            3 => entity.insert(OccluderShape::from(CircularSector::new(a, b))),
            4 => entity.insert(OccluderShape::from(Capsule2d { radius: a, half_length: b })),
            5 => entity.insert(OccluderShape::from(RegularPolygon {
                circumcircle: Circle::new(a),
                sides: self.0.u32(..5),
            })),
            6 => entity.insert(
                OccluderGrid::from_fn(uvec2(self.0.u32(..4), 3), size, |cell| cell.x == 1)
                    .with_solid_border(),
            ),
            #[cfg(feature = "render")]
            7 => {
                let image = entity.world_scope(|world| {
                    world.add_asset::<Image>(crate::sources::sprite::image_of(
                        uvec2(4, 3),
                        |pixel| pixel.x > 0,
                    ))
                });
                let (custom_size, rect) =
                    (self.0.bool().then_some(size), Some(self.rect()).filter(|_| a > 0.));
                entity.insert((
                    Sprite { image, custom_size, rect, ..default() },
                    bevy::sprite::Anchor(self.point()),
                ))
            }
            #[cfg(feature = "render")]
            8 => {
                let mesh = crate::sources::mesh::mesh_of(
                    bevy::mesh::PrimitiveTopology::TriangleStrip,
                    &self.points(),
                );
                let mesh = entity.world_scope(|world| world.add_asset::<Mesh>(mesh));
                entity.insert(Mesh2d(mesh))
            }
            #[cfg(feature = "lyon")]
            9 => {
                use bevy_prototype_lyon::prelude::*;
                // lyon itself refuses points that are not finite.
                let [a, b, c] = [size, self.point(), self.point()]
                    .map(|point| if point.is_finite() { point } else { Vec2::ONE });
                let options = [FillOptions::even_odd(), FillOptions::non_zero()][self.0.usize(..2)];
                entity.insert(
                    ShapeBuilder::with(&ShapePath::new().move_to(a).cubic_bezier_to(b, c, a))
                        .fill(Fill { options, color: Color::WHITE })
                        .build(),
                )
            }
            #[cfg(feature = "avian2d")]
            10 => entity.insert(avian2d::prelude::Collider::round_rectangle(size.x, size.y, a)),
            _ => entity.insert(square(a)),
        };
    }
}
