//! Soft shadows: the share of a round source that a point sees.
//!
//! From the point, each wall in front of the source covers a stretch of it, from one side to the other.
//! The share is what the stretches together leave. `casters.wgsl` does the same sums for each pixel.
//!
//! ```text
//!                   ┃       ╭───╮  ┐
//!   point o ─ ─ ─ ─ ┃ ─ ─ ─ │▒▒▒│  ┘ covered
//!                           ╰───╯
//! ```

use bevy::math::{DVec2, Rect, Vec2, Vec3};
use smallvec::SmallVec;

use super::{
    Filter, Medium, Owner, PartialWall, Partials, WallIndex,
    plane::{gaps_between, grown, nearest_on},
};

/// A source stays this many slacks clear of any wall, since the walls are lengthened by one.
const CLEAR_SLACKS: f64 = 4.0;

/// The sun is taken to be this many times as far as any wall.
const SUN_DISTANCE: f64 = 1e6;

/// Parallel light.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sun {
    /// The unit vector along the ground toward it.
    pub toward: DVec2,
    /// The sine of its angular radius.
    pub sine: f64,
    /// How much its rays rise toward it for each unit along the ground.
    pub slope: f64,
    /// A higher wall casts the shadow of one that is this high.
    pub top: f32,
}

impl Sun {
    /// A place for it that is far from `point` and from all that is in `area`.
    pub fn position(&self, point: Vec2, area: Rect) -> DVec2 {
        let size = area.union_point(point).size().as_dvec2().element_sum();
        point.as_dvec2() + self.toward * size * SUN_DISTANCE
    }
}

/// The rays from a point to a source.
struct Beam {
    /// Relative to the source.
    point: DVec2,
    height: f64,
    toward: DVec2,
    /// Where the rays end, along the middle one.
    far: f64,
    sine: f64,
    slope: f64,
}

impl<O: Owner> WallIndex<O> {
    /// The radius, up to `radius`, of a source at `eye` that reaches through no wall.
    pub(crate) fn fit_source(&self, eye: Vec2, radius: f32, filter: Filter<O>) -> f32 {
        let (store, point, mut fit) = (self.shared(), eye.as_dvec2(), f64::from(radius));
        store.runs_in(grown(Rect { min: eye, max: eye }, radius), |run| {
            for wall in
                store.walls_in(run).filter(|it| store.admits(run, filter) && it.faces(point))
            {
                let distance = nearest_on(wall.a, wall.b, point).distance(point);
                fit = fit.min(distance - CLEAR_SLACKS * wall.slack);
            }
        });
        fit.max(0.0) as f32
    }

    /// Visits the opaque walls that may shade a source, in the boxes that `is_near` picks. Those that are
    /// full have no top.
    pub(crate) fn for_each_caster(
        &self,
        (eye, radius): (DVec2, f64),
        filter: Filter<O>,
        is_near: impl Fn(Rect) -> bool,
        mut visit: impl FnMut(PartialWall<O>),
    ) {
        let store = self.shared();
        store.bvh.for_each_near(is_near, |run| {
            let (run, shape) = (&store.runs[run], &store.shapes[store.runs[run].shape]);
            let is_full = shape.blocks(&filter);
            if shape.surface.medium != Medium::Opaque || !(is_full || shape.is_partial(&filter)) {
                return;
            }
            // The far side of a loop shades nothing that its near side does not.
            let has_far_side =
                is_full && run.winding.is_some() && !shape.bounds.contains(eye.as_vec2());
            for (_, wall @ PartialWall { ends: [a, b], way, top, .. }) in
                store.partial_walls(run, eye)
            {
                let is_far = || way < 0 && a.perp_dot(b) >= radius * wall.along.dot(b - a);
                if !(has_far_side && shape.single_path.is_some() && is_far()) {
                    visit(PartialWall { top: if is_full { f32::INFINITY } else { top }, ..wall });
                }
            }
        });
    }

    /// The share of red, green and blue that reaches a point from a source that [fits](Self::fit_source).
    pub(crate) fn share_of_disc(
        &self,
        eye: Vec2,
        radius: f32,
        point: DVec2,
        filter: Filter<O>,
    ) -> Vec3 {
        let (eye, radius) = (eye.as_dvec2(), f64::from(radius));
        let (toward, distance) = (eye - point).normalize_and_length();
        let [above, height] = filter.heights().map(f64::from);
        let mut covered = SmallVec::<[_; 16]>::new();
        if distance > radius {
            let (far, sine) = (distance - radius * radius / distance, radius / distance);
            let beam = Beam {
                point: point - eye,
                height,
                toward,
                far,
                sine,
                slope: (above - height) / distance,
            };
            let is_near = |area| beam.may_meet(area, point, radius);
            self.for_each_caster((eye, radius), filter, is_near, |wall| {
                covered.extend(beam.cover(&wall))
            });
        }
        let share = Vec3::splat(left_by(&covered));
        if !self.shared().has_partial_walls() {
            return share;
        }
        let passage = Partials::toward(self.shared(), eye, point, filter).passage(point - eye);
        let is_lost = passage.solid_top.is_some() || passage.is_past_terrain || passage.smoke > 1.0;
        if is_lost { Vec3::ZERO } else { share * passage.tint }
    }

    /// The same from the sun, at the height of the filter's target. A point in a filled shape is on its top.
    pub(crate) fn share_of_sun(&self, sun: &Sun, point: Vec2, filter: Filter<O>) -> Vec3 {
        let (extent, Sun { toward, sine, slope, .. }) = (self.extent(), *sun);
        if extent.min.x > extent.max.x {
            return Vec3::ONE;
        }
        let (eye, [_, height]) = (sun.position(point, extent), filter.heights());
        let across = extent.union_point(point).size().as_dvec2().length();
        let (far, point) = (sun.reach(sun.top).min(across), point.as_dvec2());
        let mut beam = Beam { point: point - eye, height: height.into(), toward, far, sine, slope };

        let mut walls = SmallVec::<[_; 16]>::new();
        let is_near = |area| beam.may_meet(area, point, 2.0 * sine * far);
        self.for_each_caster(
            (eye, f64::INFINITY),
            filter.with_heights(f32::MAX, 0.0),
            is_near,
            |wall| {
                walls.push(PartialWall { top: wall.top.min(sun.top), ..wall });
            },
        );
        // At a seam between two solids, the point is in the one that the light enters.
        let crossings =
            walls.iter().filter(|wall| wall.way != 0 && wall.top.is_finite()).filter_map(|wall| {
                let distance =
                    beam.crossing(wall).filter(|it| *it < f64::from(wall.top) / slope)?;
                Some((distance - f64::from(wall.way) * wall.slack, wall))
            });
        let nearest = crossings.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, wall)| wall);
        if let Some(wall) = nearest.filter(|wall| wall.way > 0) {
            beam.height = beam.height.max(wall.top.into());
        }
        let covered: SmallVec<[_; 16]> = walls.iter().filter_map(|wall| beam.cover(wall)).collect();
        let share = Vec3::splat(left_by(&covered));
        if !self.shared().has_partial_walls() {
            return share;
        }
        let filter = filter
            .with_heights((beam.height + slope * eye.distance(point)) as f32, beam.height as f32);
        let mut partials = Partials::toward(self.shared(), eye, point, filter);
        partials.walls.iter_mut().for_each(|wall| wall.top = wall.top.min(sun.top));
        let passage = partials.passage(point - eye);
        if passage.is_past_terrain || passage.smoke > 1.0 {
            Vec3::ZERO
        } else {
            share * passage.tint
        }
    }
}

impl Sun {
    /// How long the shadow of a wall is, with its soft end.
    pub fn reach(&self, top: f32) -> f64 {
        f64::from(top) / (self.slope - self.sine)
    }
}

impl Beam {
    /// Whether a box in world space may be within `width` of the middle ray, which starts at `start`.
    fn may_meet(&self, area: Rect, start: DVec2, width: f64) -> bool {
        let [min, max] = [area.min, area.max].map(|corner| corner.as_dvec2() - start);
        let (middle, half) = (min.midpoint(max), (max - min) / 2.0);
        let (along, aside) = (self.toward.dot(middle), self.toward.perp_dot(middle));
        (along - self.far / 2.0).abs() <= self.far / 2.0 + self.toward.abs().dot(half)
            && aside.abs() <= width + self.toward.perp().abs().dot(half)
    }

    /// The ends of a wall, with x along the middle ray.
    fn place<O>(&self, wall: &PartialWall<O>) -> [DVec2; 2] {
        wall.lengthened().map(|end| self.toward.with_y(-self.toward.y).rotate(end - self.point))
    }

    /// How far along the middle ray a wall crosses it.
    fn crossing<O>(&self, wall: &PartialWall<O>) -> Option<f64> {
        let [a, b] = self.place(wall);
        Some(a.x + (b.x - a.x) * a.y / (a.y - b.y)).filter(|x| a.y * b.y < 0.0 && *x > wall.slack)
    }

    /// The stretch of the source that a wall is in front of, as shares of its area, and the share of its height that
    /// the wall hides.
    #[expect(clippy::manual_clamp, reason = "`clamp` would keep a NaN")]
    fn cover<O>(&self, wall: &PartialWall<O>) -> Option<([f64; 2], f64)> {
        let [a, b] = self.place(wall);
        let [a, b] = if a.x < b.x { [a, b] } else { [b, a] };
        // A point on a wall is in front of it.
        let above = f64::from(wall.top) - self.height;
        // A source is not so tall as to reach the ground.
        let tall = self.sine.min(self.slope.abs() / 2.0).max(f64::MIN_POSITIVE);
        let far =
            if self.slope > 0.0 { self.far.min(above / (self.slope - tall)) } else { self.far };
        let (from, to) = (a.x.max(wall.slack), b.x.min(far));
        if from > to {
            return None;
        }
        let at =
            |x: f64, end: DVec2| if x == end.x { end } else { a.lerp(b, (x - a.x) / (b.x - a.x)) };
        let [a, b] = [at(from, a), at(to, b)];
        let [first, last] = [a, b].map(|end| share_before(end.y / (end.length() * self.sine)));
        let distance = a.x + (b.x - a.x) * (a.y / (a.y - b.y)).max(0.0).min(1.0);
        let rise = above / distance - self.slope;
        (first != last).then(|| ([first.min(last), first.max(last)], share_before(rise / tall)))
    }
}

impl<O> PartialWall<O> {
    /// Its ends, each pushed out by the slack, so that no light passes a crack between two.
    pub fn lengthened(&self) -> [DVec2; 2] {
        let [a, b] = self.ends;
        let spare = self.along * self.slack;
        [a - spare, b + spare]
    }
}

/// The share of a disc's area on one side of a line that passes `offset` radii from its centre, to
/// within 0.006.
fn share_before(offset: f64) -> f64 {
    if offset.abs() < 1.0 {
        0.5 + offset * (0.66 - 0.16 * offset * offset)
    } else {
        f64::from(offset > 0.0)
    }
}

/// The share of a source that is left, where each part is hidden as high as the highest wall in front of it.
fn left_by(covered: &[([f64; 2], f64)]) -> f32 {
    let mut whole: SmallVec<[_; 16]> =
        covered.iter().filter(|it| it.1 == 1.0).map(|it| it.0).collect();
    let low: SmallVec<[_; 8]> = covered.iter().filter(|it| 0.0 < it.1 && it.1 < 1.0).collect();
    let left_in = |[from, to]: [f64; 2]| {
        let inner = low.iter().flat_map(|it| it.0).filter(|it| from < *it && *it < to);
        let mut edges: SmallVec<[_; 16]> = inner.chain([from, to]).collect();
        edges.sort_unstable_by(f64::total_cmp);
        let height = |at: f64| {
            low.iter()
                .filter(|([a, b], _)| *a <= at && at < *b)
                .fold(0.0, |most, it| it.1.max(most))
        };
        edges.array_windows().map(|[a, b]| (b - a) * (1.0 - height(*a))).sum::<f64>()
    };
    gaps_between(&mut whole, 1.0).fold(0.0, |sum, gap| sum + left_in(gap)) as f32
}
