//! A lyon `Shape` as a source: its path, whatever the width of its stroke.

use bevy::{math::DVec2, prelude::*};
use bevy_prototype_lyon::prelude::{
    Shape,
    tess::{
        BuffersBuilder, FillOptions, FillRule, FillTessellator, FillVertex, VertexBuffers,
        math::{Point, point},
        path::{Event, Path, Polygon},
    },
};

use crate::{
    geometry::{Fill, Outline, Solids, box_round, is_usable},
    occluder::{AddOccluderSource, OccluderSource, OccluderWriter, SourceRank},
};

/// How far walls may stray from a curve, as a share of its size. So the result does not depend on
/// the units, and one curve gives at most 28 walls.
const TOLERANCE: f64 = 1e-3;

pub(super) fn plugin(app: &mut App) {
    app.add_occluder_source(OccluderSource::<Shape>::new("Lyon", SourceRank::PATH), read);
}

fn read(mut writer: OccluderWriter<Shape>, shapes: Query<(Entity, &Shape)>) {
    for (entity, shape) in shapes.iter_many(writer.due()) {
        let outline = outline(shape);
        match shape.fill.map(|fill| fill.options.fill_rule) {
            Some(FillRule::NonZero) => {
                writer.submit(entity, [non_zero(&outline).unwrap_or(outline)])
            }
            _ => writer.submit(entity, [outline]),
        }
    }
}

fn outline(shape: &Shape) -> Outline {
    let mut outline = Outline::new(if shape.fill.is_some() { Fill::EvenOdd } else { Fill::None });
    let mut path = Vec::new();
    for event in &shape.path {
        match event {
            Event::Begin { at: to } | Event::Line { to, .. } => path.push(vec2(to.x, to.y)),
            Event::Quadratic { from, ctrl, to } => flatten([from, ctrl, to], &mut path),
            Event::Cubic { from, ctrl1, ctrl2, to } => flatten([from, ctrl1, ctrl2, to], &mut path),
            Event::End { first, close, .. } => {
                outline.push_path(path.drain(..).chain(close.then_some(vec2(first.x, first.y))))
            }
        }
    }
    outline
}

/// The edge of all that an outline's paths wind round, as lyon would fill it.
fn non_zero(outline: &Outline) -> Option<Outline> {
    if !outline.points().iter().all(|point| is_usable(*point)) {
        return None;
    }
    let mut paths = Path::builder();
    for path in outline.paths() {
        let points: Vec<_> = path.iter().map(|corner| point(corner.x, corner.y)).collect();
        paths.add_polygon(Polygon { points: &points, closed: true });
    }
    // The curves are flat already, so this only says how near to an edge a corner is on it.
    let size = box_round(outline.points().iter().copied()).size().max_element();
    let options = FillOptions::non_zero().with_tolerance(size * f32::EPSILON);
    let mut mesh = VertexBuffers::<Vec2, u32>::new();
    let mut builder =
        BuffersBuilder::new(&mut mesh, |vertex: FillVertex| vertex.position().to_array().into());
    FillTessellator::new().tessellate_path(&paths.build(), &options, &mut builder).ok()?;

    let mut solids = Solids::default();
    for triangle in mesh.indices.as_chunks::<3>().0 {
        solids.add(&triangle.map(|index| mesh.vertices[index as usize]));
    }
    Some(solids.boundary())
}

/// Adds the points of a Bézier curve after its first, at even steps. Wang's formula says how many.
fn flatten<const N: usize>(controls: [Point; N], path: &mut Vec<Vec2>) {
    let controls = controls.map(|point| vec2(point.x, point.y).as_dvec2());
    let size = controls.array_windows().map(|[a, b]| a.distance(*b)).sum::<f64>();
    let bend =
        controls.array_windows().map(|[a, b, c]| (a + c - 2.0 * b).length()).fold(0.0, f64::max);
    let steps = (((N - 1) * (N - 2)) as f64 / 8.0 * bend / (size * TOLERANCE)).sqrt().ceil() as u32;
    let at = |t: f64| {
        let mut points: [DVec2; N] = controls;
        for count in (1..N).rev() {
            (0..count).for_each(|i| points[i] = points[i].lerp(points[i + 1], t));
        }
        points[0]
    };
    let between = (1..steps).map(|step| at(f64::from(step) / f64::from(steps)));
    path.extend(between.chain([controls[N - 1]]).map(|point| point.as_vec2()));
}
