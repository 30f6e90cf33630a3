use std::f32::consts::PI;

use bevy::prelude::*;
use bevy_prototype_lyon::prelude::*;
use bevy_visibility_2d::prelude::*;

use super::area_from;
use crate::harness::*;

fn stroked(path: &ShapePath) -> (Shape, Occluder) {
    (ShapeBuilder::with(path).stroke((Color::WHITE, 2.)).build(), Occluder)
}

fn filled(path: &ShapePath) -> (Shape, Occluder) {
    (ShapeBuilder::with(path).fill(Color::WHITE).build(), Occluder)
}

/// Adds three sides of a square about the origin.
fn open_square(path: ShapePath, half: f32) -> ShapePath {
    path.move_to(vec2(half, half))
        .line_to(vec2(-half, half))
        .line_to(vec2(-half, -half))
        .line_to(vec2(half, -half))
}

#[test]
fn a_path_is_closed_and_filled_only_when_it_has_a_fill() {
    let path = open_square(ShapePath::new(), 2.);
    assert_eq!(area_from(Vec2::ZERO, stroked(&path)), 112.);
    assert_eq!(area_from(Vec2::ZERO, filled(&path)), 16.);
    let closed = path.close();
    assert_eq!(area_from(vec2(2., 0.), stroked(&closed)), 176.);
    assert_eq!(area_from(vec2(2., 0.), filled(&closed)), 160.);
}

#[test]
fn a_second_sub_path_makes_a_hole() {
    let path = open_square(open_square(ShapePath::new(), 4.).close(), 2.).close();
    assert_eq!(area_from(vec2(2., 0.), filled(&path)), 16.);
}

#[test]
fn curves_are_followed_at_any_scale() {
    let parabola =
        ShapePath::new().move_to(vec2(-3., 0.)).quadratic_bezier_to(vec2(0., 8.), vec2(3., 0.));
    assert_near(area_from(Vec2::Y, filled(&parabola)), 16., 0.004);
    for radius in [1e-3, 4., 1e4] {
        let circle = ShapeBuilder::with(&shapes::Circle { radius, center: Vec2::ZERO })
            .fill(Color::WHITE)
            .build();
        assert_near(
            area_from(
                Vec2::ONE,
                (circle, Occluder, Transform::from_scale(Vec3::splat(4. / radius))),
            ),
            16. * PI,
            0.004,
        );
    }
}

#[test]
fn an_occluder_shape_comes_first_and_the_path_takes_over_when_it_goes() {
    let mut app = app();
    let viewer = app.spawn(viewer_at(0., 0.));
    let wall = app.spawn((filled(&open_square(ShapePath::new(), 2.)), screen()));
    assert_eq!(app.next_area(viewer), SCREENED);
    app.entity(wall).remove::<OccluderShape>();
    assert_eq!(app.next_area(viewer), 16.);
    app.entity(wall).insert(filled(&open_square(ShapePath::new(), 3.)));
    assert_eq!(app.next_area(viewer), 36.);
}

#[test]
fn a_fill_follows_its_own_rule() {
    let corners = |step: usize| {
        (0..5).map(|corner| Vec2::from_angle((corner * step) as f32 * PI * 0.4) * 5.).collect()
    };
    let star = shapes::Polygon { points: corners(2), closed: true };
    for (options, area) in [(FillOptions::even_odd(), 8.672), (FillOptions::non_zero(), 28.064)] {
        let fill = bevy_prototype_lyon::prelude::Fill { options, color: Color::WHITE };
        assert_near(
            area_from(Vec2::ZERO, (ShapeBuilder::with(&star).fill(fill).build(), Occluder)),
            area,
            1e-3,
        );
    }
}
