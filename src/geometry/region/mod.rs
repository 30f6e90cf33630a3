//! What is seen from one point.

mod cone;
mod figure;
mod past;
mod point;
mod polygon;
mod screens;
mod shadows;
mod share;
#[cfg(feature = "render")]
mod umbra;

use std::sync::OnceLock;

use bevy::math::{DVec2, Rect, Vec2};

pub use self::cone::{Cone, ConeEnd};
use self::point::WallsLink;
#[cfg(feature = "render")]
pub(crate) use self::umbra::{Directions, SECTOR_SIDES, SECTORS};
pub(crate) use self::{point::Doubt, screens::Screens};
use super::{
    Filter, Owner, Step, View,
    partial::{Partials, Patch},
};

/// All that is seen from one point, its *visibility polygon*: a fan of [`Cone`]s, counter-clockwise.
///
/// It is stored relative to the view point, so it is as precise far from the origin as near it.
///
/// Walls that only partly block, such as low ones and smoke, end no cone, and cast shadows inside the
/// cones instead. Its [`cones`](Self::cones), [`outline`](Self::outline) and [`bounds`](Self::bounds) take
/// in those shadows, and every other answer leaves them out.
#[derive(Clone, Debug)]
pub struct Region<O> {
    /// The view's, unless that is not finite.
    eye: Vec2,
    view: View,
    /// The parts of the filter.
    layers: u32,
    space: u32,
    heights: [f32; 2],
    ignored: Vec<O>,
    link: WallsLink<O>,
    pub(crate) doubt: Doubt,
    cones: Vec<Cone<O>>,
    /// Worked out from the cones when it is first needed.
    bounds: OnceLock<Rect>,
    patches: OnceLock<Vec<Patch>>,
    partials: Partials<O>,
    /// Whether the eye is on the edge of a filled shape, which hides without ending any cone.
    pub(crate) has_spokes: bool,
}

/// Nothing is seen: its view has no range.
impl<O> Default for Region<O> {
    fn default() -> Self {
        Self {
            eye: Vec2::ZERO,
            view: View { range: 0.0, ..View::default() },
            layers: u32::MAX,
            space: 0,
            heights: [0.0; 2],
            patches: OnceLock::new(),
            partials: Partials::default(),
            ignored: Vec::new(),
            link: WallsLink::default(),
            doubt: Doubt::default(),
            cones: Vec::new(),
            bounds: OnceLock::new(),
            has_spokes: false,
        }
    }
}

/// Regions are equal when they have the same eye, the same cones and the same shadows.
impl<O: PartialEq> PartialEq for Region<O> {
    fn eq(&self, other: &Self) -> bool {
        self.eye == other.eye && self.cones == other.cones && self.partials == other.partials
    }
}

impl<O: Owner> Region<O> {
    /// The view that it was swept from.
    pub fn view(&self) -> &View {
        &self.view
    }

    /// The filter that chose the walls which it was swept among.
    pub fn filter(&self) -> Filter<'_, O> {
        let mut filter = Filter::default().with_layers(self.layers).with_ignored(&self.ignored);
        filter.space = self.space;
        if self.heights == [0.0; 2] {
            filter
        } else {
            filter.with_heights(self.heights[0], self.heights[1])
        }
    }

    /// Leaves it empty, ready for the cones of a view.
    pub(crate) fn restart(&mut self, view: &View, filter: Filter<O>) {
        self.eye = if view.eye.is_finite() { view.eye } else { Vec2::ZERO };
        (self.view, self.layers, self.space) = (*view, filter.layers(), filter.space);
        self.heights = filter.heights();
        self.partials.clear();
        self.ignored.clear();
        self.ignored.extend(filter.ignored());
        (self.doubt, self.has_spokes) = Default::default();
        self.cones_mut().clear();
    }

    pub(crate) fn cones_mut(&mut self) -> &mut Vec<Cone<O>> {
        self.bounds.take();
        self.patches.take();
        &mut self.cones
    }

    /// Takes in the cones of a region with the same eye, which sees in other directions.
    pub(crate) fn absorb(&mut self, other: &Self) {
        self.doubt = self.doubt.or(other.doubt);
        self.has_spokes |= other.has_spokes;
        let cones = self.cones_mut();
        cones.extend_from_slice(&other.cones);
        for cone in cones.iter_mut() {
            let from = Step(0).until(cone.from);
            (cone.from, cone.to) = (from, from + cone.width());
        }
        cones.sort_by_key(|cone| (cone.from, cone.to));
        // The two may have rounded a side that they share to different steps.
        let mut reached = Step(0);
        for cone in cones {
            (cone.from, cone.to) = (cone.from.max(reached), cone.to.max(reached));
            reached = cone.to;
        }
    }

    /// The view point, in world space.
    pub fn eye(&self) -> Vec2 {
        self.eye
    }

    /// The cones, counter-clockwise. Each is as wide as it can be, and none overlaps another.
    pub fn cones(&self) -> &[Cone<O>] {
        &self.cones
    }

    /// Whether nothing at all is seen.
    pub fn is_empty(&self) -> bool {
        self.cones.is_empty()
    }

    /// The area, with true arcs. It is infinite if a cone is open.
    pub fn area(&self) -> f32 {
        let whole = self.cones.iter().fold(0.0, |sum, cone| sum + cone.area());
        let range = f64::from(self.view.range);
        let hidden: f64 =
            self.shadows().map(|patch| share::area_within(&patch.corners, range)).sum();
        (whole - hidden).max(0.0) as f32
    }

    /// A box in world space that holds the region. It is infinite if a cone is open.
    pub fn bounds(&self) -> Rect {
        *self.bounds.get_or_init(|| self.measure_bounds())
    }

    fn measure_bounds(&self) -> Rect {
        let (mut min, mut max) = (DVec2::ZERO, DVec2::ZERO);
        for cone in &self.cones {
            (min, max) = (min.min(cone.first).min(cone.last), max.max(cone.first).max(cone.last));
            if !cone.is_triangle() {
                let reach = DVec2::splat(cone.reach_squared().sqrt());
                (min, max) = (min.min(-reach), max.max(reach));
            }
        }
        let [min, max] = [min, max].map(|corner| (self.eye.as_dvec2() + corner).as_vec2());
        Rect { min: min.map(f32::next_down), max: max.map(f32::next_up) }
    }

    /// The owners of the walls that are seen, in order, each once.
    pub fn owners(&self) -> Vec<O> {
        let mut owners: Vec<_> = self.cones.iter().filter_map(Cone::owner).collect();
        owners.extend(self.partial_owners());
        owners.sort_unstable();
        owners.dedup();
        owners
    }

    pub(crate) fn offset(&self, point: Vec2) -> DVec2 {
        point.as_dvec2() - self.eye.as_dvec2()
    }

    /// The `l` of the line `l · p = 1` between the corners of the cone that a direction is in, relative to
    /// the eye. It is zero if there is none.
    pub(crate) fn inverse_line_toward(&self, direction: DVec2) -> DVec2 {
        let lines = self.cones_toward(direction).filter(|cone| cone.end != ConeEnd::Open);
        let mut lines =
            lines.map(|cone| (cone.first - cone.last).perp() / cone.first.perp_dot(cone.last));
        lines.find(|line| line.is_finite()).unwrap_or_default()
    }

    /// Whether a wall ends the cone that a direction is in.
    #[cfg(feature = "render")]
    pub(crate) fn has_wall_toward(&self, direction: DVec2) -> bool {
        self.cones_toward(direction).any(|cone| cone.owner().is_some())
    }

    /// The cone that a direction is in, or both if it is on the side between two.
    #[inline]
    fn cones_toward(&self, direction: DVec2) -> impl Iterator<Item = &Cone<O>> {
        self.cones_across(Step::of(direction), Step(0)).map(|(cone, _)| cone)
    }

    /// The cones that reach into the directions from `from` to `width` past it, both included. Each
    /// comes with how many steps its two sides are past `from`.
    #[inline]
    fn cones_across(&self, from: Step, width: Step) -> impl Iterator<Item = (&Cone<O>, [i64; 2])> {
        // The cones' steps start wherever the first does. What runs past the last wraps round.
        let is_before = self.cones.first().is_some_and(|first| from <= first.from);
        let from = if is_before { from + Step::FULL } else { from };
        let reaching = |skipped: usize, from: i64| {
            let sides =
                move |cone: &Cone<O>| [cone.from, cone.to].map(|side| i64::from(side.0) - from);
            let cones = self.cones[skipped..].iter().map(move |cone| (cone, sides(cone)));
            cones.take_while(move |(_, [start, _])| *start <= width.0.into())
        };
        let (skipped, from) =
            (self.cones.partition_point(|cone| cone.to < from), i64::from(from.0));
        reaching(skipped, from).chain(reaching(0, from - i64::from(Step::FULL.0)))
    }

    /// Each cone, after the one before it round the eye if it starts where that one stops.
    pub(crate) fn neighbours(&self) -> impl Iterator<Item = (Option<&Cone<O>>, &Cone<O>)> {
        self.cones.iter().enumerate().map(|(index, cone)| (self.joined_before(index), cone))
    }

    /// The cone that stops where the one at `index` starts, if there is one.
    pub(crate) fn joined_before(&self, index: usize) -> Option<&Cone<O>> {
        let (previous, lap) = match index.checked_sub(1) {
            Some(before) => (&self.cones[before], Step(0)),
            None => (self.cones.last()?, Step::FULL),
        };
        // A sliver that was dropped between them can straddle a step.
        ((self.cones[index].from + lap).0.abs_diff(previous.to.0) <= 1).then_some(previous)
    }

    /// Each point in world space where two walls that are seen meet in a corner of a room.
    pub(crate) fn nooks(&self) -> impl Iterator<Item = Vec2> {
        self.neighbours().filter_map(|(before, cone)| {
            let before = before.filter(|it| it.is_joined_to(cone))?;
            let [a, b] = [before, cone].map(|it| (it.last - it.first).normalize());
            let is_seen = !self.partials.passage(cone.first).is_hidden();
            // Rounding bends a straight wall by far less.
            (a.perp_dot(b) > 0.01 && is_seen).then(|| (self.eye.as_dvec2() + cone.first).as_vec2())
        })
    }

    /// Whether any cone goes on for ever.
    pub fn is_open(&self) -> bool {
        self.cones.iter().any(|cone| matches!(cone.end, ConeEnd::Open))
    }
}
