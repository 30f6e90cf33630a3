//! The triangles and the record of each light and each fog viewer. `fans.wgsl` has the layout.

use core::ops::Range;

use bevy::prelude::*;

use super::{
    casters::{Casters, SunGrid},
    frame::Frame,
};
use crate::{
    geometry::{Cone, Region, SECTOR_SIDES, SECTORS, WallIndex, box_round, boxes_meet, corners_of},
    light::Sunlight,
    render::horizon::horizon,
    triangles::{Arcs, RegionTriangles},
    viewer::{Fade, LitRegionItem},
};

/// Neighbouring cones whose depths differ by less than this share cast no penumbra, since the
/// difference may be only rounding error.
const MIN_DEPTH_GAP: f32 = 1e-4;

/// Pushes the corners of a sector out until its chord clears the arc.
const SECTOR_SCALE: f64 = 1.003;

/// The buffers that fans are built in.
#[derive(Default)]
pub(super) struct Fans {
    triangles: RegionTriangles,
    pub casters: Casters,
    /// How many have been built.
    pub count: u32,
}

/// What a fan's record has, beyond its view.
pub(super) struct Style<'a> {
    pub color: Vec3,
    pub fade: Fade,
    pub source: Source<'a>,
    /// For a light, its height above the normal maps.
    pub height: f32,
    /// For a light, the axes of its texture. For a fog viewer, the level of light that it needs and its darkvision.
    pub extras: Vec4,
}

#[derive(Clone, Copy)]
pub(super) enum Source<'a> {
    /// The edges of its shadows soften toward the lit side, as for this radius.
    Point(f32),
    /// A disc of this radius, among these walls.
    Disc(f32, &'a WallIndex<Entity>),
}

impl Fans {
    /// Adds a fan and returns its indices, unless none of `areas` shows any of it.
    pub fn add(
        &mut self,
        frame: &mut Frame,
        lit: &LitRegionItem,
        areas: &[Rect],
        style: Style,
    ) -> Option<Range<u32>> {
        let (seen, view, first) = (&**lit.seen, lit.seen.view(), frame.indices.len() as u32);
        if seen.is_empty() || !areas.iter().any(|area| boxes_meet(*area, view.reach())) {
            return None;
        }
        let horizon = horizon(view.eye, areas.iter().copied());
        let is_shown = areas.iter().any(|area| lit.region().may_touch(*area));
        let mut reach = [0.0; SECTORS];
        let (radius, [cells, sectors]) = match style.source {
            Source::Point(_) if !is_shown => return None,
            Source::Point(_) => (0.0, self.casters.of_hard(&mut frame.table, seen)),
            Source::Disc(radius, index) => {
                reach = seen.reach_of_source(radius.into(), view.range.min(horizon).into());
                reach.iter_mut().for_each(|reach| *reach *= SECTOR_SCALE);
                let source = [view.eye - radius, view.eye + radius];
                let area = box_round(rim(&reach).map(|corner| view.eye + corner).chain(source));
                if !is_shown && !areas.iter().any(|it| boxes_meet(*it, area)) {
                    return None;
                }
                (
                    radius,
                    self.casters.of_soft(
                        &mut frame.table,
                        (seen, index),
                        radius.into(),
                        (&reach, area),
                    ),
                )
            }
        };
        let first_penumbra = frame.table.end();
        if let Source::Point(radius @ f32::MIN_POSITIVE..) = style.source {
            frame.table.add(penumbras(seen, radius));
        }

        let Fade { span, power, edge } = style.fade.sane();
        // A 360° view gets a half opening so large that the shader never fades its sides.
        let half_opening = if view.is_all_round() { f32::MAX } else { view.field_of_view / 2.0 };
        let fan = frame.table.add([
            vec4(view.range.recip(), span, style.height, 0.0),
            view.facing.normalize_or(Vec2::X).extend(half_opening).extend(edge),
            style.color.extend(power),
            vec4(
                view.range_behind().unwrap_or(0.0),
                seen.filter().heights()[0],
                radius,
                if lit.is_deep() { lit.wall_fade() } else { -1.0 },
            ),
            style.extras,
        ]);
        frame.table.add_whole([cells, sectors, first_penumbra, fan]);
        frame.table.add([(view.eye, Vec2::ZERO).into()]);

        if radius > 0.0 {
            let sectors = (0..SECTORS as u32).filter(|sector| reach[*sector as usize] > 0.0);
            let indices =
                sectors.flat_map(|sector| [0, sector + 1, (sector + 1) % SECTORS as u32 + 1]);
            add_triangles(frame, [fan, 0], [Vec2::ZERO].into_iter().chain(rim(&reach)), indices);
        }
        let has_bands = lit.is_deep() && (radius > 0.0 || lit.wall_fade() > 0.0);
        if radius == 0.0 || has_bands {
            self.triangles.build_with(lit.region(), horizon, Arcs::Enclosed);
        }
        let (points, indices) = (self.triangles.points(), self.triangles.indices());
        if has_bands {
            for corners in
                indices.as_chunks::<3>().0.iter().map(|it| it.map(|at| points[at as usize]))
            {
                let way = corners.iter().sum::<Vec2>().as_dvec2();
                let [face, end] =
                    [seen, lit.region()].map(|it| it.inverse_line_toward(way).as_vec2());
                let band = seen.has_wall_toward(way).then(|| frame.table.add([(face, end).into()]));
                if let Some(band) = band.or((radius == 0.0).then_some(0)) {
                    add_triangles(frame, [fan, band], corners, 0..3);
                }
            }
        } else if radius == 0.0 {
            add_triangles(frame, [fan, 0], points.iter().copied(), indices.iter().copied());
        }
        self.count += 1;
        Some(first..frame.indices.len() as u32)
    }

    /// Adds the sunlight on a box in world space, and returns its indices.
    pub fn add_sun(
        &mut self,
        frame: &mut Frame,
        light: &Sunlight,
        index: &WallIndex<Entity>,
        area: Rect,
    ) -> Range<u32> {
        let (sun, first) = (light.rays(), frame.indices.len() as u32);
        let SunGrid { grid, record } =
            self.casters.of_sun(&mut frame.table, (&sun, light.filter()), index, area);
        let fan = frame.table.add([
            Vec4::ZERO,
            sun.toward.extend(sun.sine).extend(sun.slope).as_vec4(),
            light.power().extend(0.0),
            Vec4::ZERO,
            grid.texel(),
        ]);
        frame.table.add_whole([record, grid.rows as u32, 0, 0]);
        frame.table.add([(area.center(), Vec2::ZERO).into()]);
        add_triangles(
            frame,
            [fan, 0],
            corners_of(area).map(|it| it - area.center()),
            [0, 1, 2, 0, 2, 3],
        );
        first..frame.indices.len() as u32
    }
}

fn add_triangles(
    frame: &mut Frame,
    [fan, band]: [u32; 2],
    points: impl IntoIterator<Item = Vec2>,
    indices: impl IntoIterator<Item = u32>,
) {
    let first = frame.vertices.len() as u32;
    frame.indices.extend(indices.into_iter().map(|index| first + index));
    frame.vertices.extend(points.into_iter().map(|it| [it.x.to_bits(), it.y.to_bits(), fan, band]));
}

/// The corner at which each sector starts. It is as far out as either sector beside it needs.
fn rim(reach: &[f64; SECTORS]) -> impl Iterator<Item = Vec2> {
    let distance = |side: usize| reach[side].max(reach[(side + SECTORS - 1) % SECTORS]);
    SECTOR_SIDES.iter().enumerate().map(move |(side, way)| (way * distance(side)).as_vec2())
}

/// For each corner that casts a shadow: where it is, and the sine of the penumbra's angle, which is
/// negative if the lit side is clockwise of the shadow's edge.
fn penumbras(region: &Region<Entity>, source_radius: f32) -> impl Iterator<Item = Vec4> {
    /// The largest sine of a penumbra's angle, about 45°. It limits the penumbra of a corner that
    /// is very close to a large source.
    const WIDEST: f32 = 0.7;
    region.neighbours().filter_map(|(before, after)| Some((before?, after))).filter_map(
        move |(before, after)| {
            let depth = |cone: &Cone<Entity>, corner: Vec2| {
                if cone.reach_squared().is_finite() { corner.length() } else { f32::INFINITY }
            };
            let (last, first) = (before.last.as_vec2(), after.first.as_vec2());
            let (near, far) = (depth(before, last), depth(after, first));
            let (corner, side) = if near < far { (last, 1.0) } else { (first, -1.0) };
            (near.min(far) < near.max(far) * (1.0 - MIN_DEPTH_GAP)).then(|| {
                corner.extend(side * (source_radius / corner.length()).min(WIDEST)).extend(0.0)
            })
        },
    )
}
