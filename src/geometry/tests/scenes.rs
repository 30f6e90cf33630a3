//! Random scenes.

use core::f32::consts::TAU;

use bevy::math::{Affine2, Rect, Vec2, vec2};
use fastrand::Rng;

use crate::geometry::{Filter, Outline, Region, Surface, Sweeper, View, WallIndex};

/// Outlines, each owned by its place in the list.
#[derive(Clone, Debug)]
pub struct Scene {
    pub outlines: Vec<Outline>,
    /// Points lie within this of the origin.
    pub size: f32,
    /// Whether points are whole numbers, so that ties are everywhere.
    pub is_lattice: bool,
}

impl Scene {
    /// A scene of any of the kinds below.
    pub fn any(rng: &mut Rng) -> Self {
        let kinds = [
            Self::soup,
            Self::lattice,
            Self::town,
            Self::tangle,
            Self::park,
            Self::rings,
            Self::tiles,
        ];
        kinds[rng.usize(..kinds.len())](rng)
    }

    /// Lines and polygons that cross freely.
    pub fn soup(rng: &mut Rng) -> Self {
        let mut scene = Self { outlines: Vec::new(), size: 100.0, is_lattice: false };
        for _ in 0..rng.usize(..60) {
            let (centre, spread) = (scene.point(rng), rng.f32().powi(2));
            let points: Vec<_> =
                (0..rng.usize(2..10)).map(|_| centre + scene.point(rng) * spread).collect();
            scene.outlines.push(if rng.bool() {
                Outline::polyline(points)
            } else {
                Outline::polygon(points)
            });
        }
        scene
    }

    /// Lines, polygons and tiles on a few whole numbers.
    pub fn lattice(rng: &mut Rng) -> Self {
        let mut scene = Self { outlines: Vec::new(), size: rng.u8(2..7).into(), is_lattice: true };
        for _ in 0..rng.usize(..24) {
            let points: Vec<_> = (0..rng.usize(2..5)).map(|_| scene.point(rng)).collect();
            scene.outlines.push(match rng.u8(..6) {
                0 => Outline::polygon(points),
                1 | 2 => rectangle(Rect::from_corners(points[0], points[0] + 1.0)),
                _ => Outline::polyline(points),
            });
        }
        scene
    }

    /// Hundreds of simple shapes, coarse and fine, most of them hidden: work for the cull.
    pub fn town(rng: &mut Rng) -> Self {
        let mut scene = Self { outlines: Vec::new(), size: 500.0, is_lattice: false };
        for _ in 0..rng.usize(50..300) {
            let (centre, radius) = (scene.point(rng), 2.0 + 60.0 * rng.f32().powi(4));
            let (sides, way) =
                (3 + (rng.f32().powi(8) * 150.0) as u16, if rng.bool() { TAU } else { -TAU });
            let corner = |side| {
                centre
                    + Vec2::from_angle(way * f32::from(side) / f32::from(sides))
                        * radius
                        * (0.8 + 0.2 * rng.f32())
            };
            scene.outlines.push(Outline::polygon((0..sides).map(corner)));
        }
        scene
    }

    /// Long lines that nearly all overlap as seen from the middle, many through common points.
    pub fn tangle(rng: &mut Rng) -> Self {
        let mut scene = Self { outlines: Vec::new(), size: 12.0, is_lattice: true };
        for _ in 0..rng.usize(40..200) {
            let (through, along) = (scene.point(rng), scene.point(rng) * 4.0);
            scene.outlines.push(Outline::polyline([through - along, through + along]));
        }
        scene
    }

    /// A fence round shapes and lines that each keep to a plot, though neighbours may touch.
    pub fn park(rng: &mut Rng) -> Self {
        let (plots, is_lattice) = (rng.i8(1..6), rng.bool());
        let size = f32::from(plots) * 8.0;
        let fence = rectangle(Rect::from_center_half_size(Vec2::ZERO, Vec2::splat(size + 1.0)));
        let mut scene = Self { outlines: vec![fence], size, is_lattice };
        for (x, y) in (-plots..plots).flat_map(|x| (-plots..plots).map(move |y| (x, y))) {
            let (centre, sides) = (vec2(x.into(), y.into()) * 8.0 + 4.0, rng.u8(3..12));
            let corner = |side: u8| {
                let way = Vec2::from_angle(f32::from(side) * TAU / f32::from(sides));
                let corner = centre + way * (2.5 + 1.3 * rng.f32());
                if is_lattice { corner.round() } else { corner }
            };
            let points: Vec<_> = (0..sides).map(corner).collect();
            match rng.u8(..4) {
                0 => {}
                1 => scene.outlines.push(Outline::polyline(points.into_iter().skip(1))),
                _ => scene.outlines.push(Outline::polygon(points)),
            }
        }
        scene
    }

    /// Long simple loops on whole numbers, thin or filled, one inside another or side by side.
    pub fn rings(rng: &mut Rng) -> Self {
        let mut scene = Self { outlines: Vec::new(), size: 24.0, is_lattice: true };
        let most = if rng.bool() { 3 } else { 14 };
        for _ in 0..rng.usize(1..most) {
            let (centre, radius) = ((scene.point(rng) / 4.0).round(), 8.0 + 16.0 * rng.f32());
            let (sides, way) = (rng.u8(12..30), if rng.bool() { TAU } else { -TAU });
            let corner = |side: u8| {
                let toward = Vec2::from_angle(way * f32::from(side) / f32::from(sides));
                (centre + toward * radius * (0.5 + 0.5 * rng.f32())).round()
            };
            let mut points: Vec<_> = (0..sides).map(corner).collect();
            points.push(points[0]);
            scene.outlines.push([Outline::polyline, Outline::polygon][rng.usize(..2)](points));
        }
        scene
    }

    /// Unit squares about the origin, sparse or dense, and thin walls along some of their sides.
    pub fn tiles(rng: &mut Rng) -> Self {
        let (half, density) = (rng.i8(2..8), 0.05 + 0.4 * rng.f32());
        let mut scene = Self { outlines: Vec::new(), size: half.into(), is_lattice: true };
        for (x, y) in (-half..half).flat_map(|x| (-half..half).map(move |y| (x, y))) {
            let corner = vec2(x.into(), y.into());
            if rng.f32() < density {
                let side = [Vec2::X, Vec2::Y][rng.usize(..2)];
                scene.outlines.push(match rng.u8(..4) {
                    0 => Outline::polyline([corner, corner + side]),
                    _ => rectangle(Rect::from_corners(corner, corner + 1.0)),
                });
            }
        }
        scene
    }

    /// The same outlines under `place`, each rounded in its own way, as separate entities are. So
    /// walls that met may now leave a crack. [`Self::point`] does not follow them.
    pub fn placed_one_by_one(&self, place: Affine2) -> Self {
        let mut moved = self.clone();
        for (outline, source) in moved.outlines.iter_mut().zip(&self.outlines) {
            let origin = source.points().first().map_or(Vec2::ZERO, |point| point.round());
            let mut local = Outline::default();
            local.set_transformed(source, Affine2::from_translation(-origin));
            outline.set_transformed(&local, place * Affine2::from_translation(origin));
        }
        moved
    }

    /// A corner, or a point on a wall, if there is any wall.
    pub fn point_on_wall(&self, rng: &mut Rng) -> Vec2 {
        let points = rng.choice(&self.outlines).map_or(&[][..], Outline::points);
        match rng.choice(points.array_windows()) {
            Some(&[a, b]) => a.lerp(b, [0.0, 0.5, rng.f32()][rng.usize(..3)]),
            None => self.point(rng),
        }
    }

    /// The same outlines, somewhere else. [`Self::point`] does not follow them.
    pub fn transformed(&self, transform: Affine2) -> Self {
        let mut moved = self.clone();
        for (outline, source) in moved.outlines.iter_mut().zip(&self.outlines) {
            outline.set_transformed(source, transform);
        }
        moved
    }

    pub fn point(&self, rng: &mut Rng) -> Vec2 {
        let point = (vec2(rng.f32(), rng.f32()) * 2.0 - 1.0) * self.size;
        if self.is_lattice { point.round() } else { point }
    }

    /// A view that has each of the limits half of the time, and often stands on a wall.
    pub fn view(&self, rng: &mut Rng) -> View {
        let mut view = View::from_point(self.point(rng) * if rng.bool() { 1.0 } else { 0.5 });
        if rng.u8(..4) == 0 {
            view.eye = self.point_on_wall(rng);
        }
        if rng.bool() {
            view.range = self.point(rng).length().max(1.0);
        }
        if rng.bool() {
            view.facing =
                Some(self.point(rng)).filter(|facing| *facing != Vec2::ZERO).unwrap_or(Vec2::X);
            view.field_of_view =
                if rng.bool() { TAU * rng.f32() } else { TAU / 4.0 * f32::from(rng.u8(1..4)) };
        }
        if rng.bool() {
            view.bounds =
                Some(Rect::from_corners(-self.point(rng).abs() - 1.0, self.point(rng).abs() + 1.0));
        }
        view
    }

    pub fn walls(&self) -> impl Iterator<Item = (usize, Vec2, Vec2)> {
        let paths = self
            .outlines
            .iter()
            .enumerate()
            .flat_map(|(owner, outline)| outline.paths().map(move |path| (owner, path)));
        paths.flat_map(|(owner, path)| path.array_windows().map(move |&[a, b]| (owner, a, b)))
    }

    pub fn index(&self) -> WallIndex<usize> {
        index_of(&self.outlines)
    }
}

/// Where a game might put a level: at an exact or an inexact pitch, turned or not, near or far.
pub fn placement(rng: &mut Rng) -> Affine2 {
    let pitch = [1.0, 16.0, 0.32, 19.2, 0.1][rng.usize(..5)];
    let angle = [0.0, f32::from(rng.u8(..8)) * TAU / 8.0, rng.f32() * TAU][rng.usize(..3)];
    let shift = (vec2(rng.f32(), rng.f32()) - 0.5) * [0.0, 30.0, 1000.0][rng.usize(..3)];
    Affine2::from_scale_angle_translation(Vec2::splat(pitch), angle, shift * pitch)
}

pub fn index_of(outlines: &[Outline]) -> WallIndex<usize> {
    let mut index = WallIndex::default();
    let mut edit = index.edit();
    for (owner, outline) in outlines.iter().enumerate() {
        edit.insert(outline, Surface::new(owner));
    }
    drop(edit);
    index
}

pub fn rectangle(Rect { min, max }: Rect) -> Outline {
    Outline::polygon([min, vec2(max.x, min.y), max, vec2(min.x, max.y)])
}

pub fn sweep(index: &WallIndex<usize>, view: &View) -> Region<usize> {
    let mut region = Region::default();
    Sweeper::default().sweep(index, view, Filter::default(), &mut region);
    region
}
