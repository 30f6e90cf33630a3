//! What a [`WallIndex`](super::WallIndex) holds, and the ways in which queries read it.

use bevy::math::{DVec2, Rect, Vec2};
use derive_where::derive_where;
use fearless_simd::dispatch;

use super::{gaps::Gaps, run::Run, triangulation::Triangulation};
use crate::geometry::{
    Bvh, Fill, Filter, Medium, Owner, Surface, Wall,
    bvh::ThickRay,
    plane::winding_about,
    simd::{first_lanes, lanes, level},
    slab::Slab,
};

/// What the walls of one outline share.
#[derive(Clone, Debug)]
pub(crate) struct Shape<O> {
    pub surface: Surface<O>,
    pub fill: Fill,
    pub slack: f32,
    /// Its top if it is opaque, and zero otherwise.
    opaque_top: f32,
    /// The union of its runs' boxes.
    pub bounds: Rect,
    /// How many walls it has, if they are all one path.
    pub single_path: Option<u32>,
    /// Whether its owner's shapes together part the plane in two: they are all under
    /// [`Fill::Left`], close up, and never overlap, as the chunks of a grid do.
    pub is_partition: bool,
    pub history: History,
    /// If it is a bridge over a [gap](super::gaps): the owner and the layers of the far wall.
    pub(super) far_side: Option<(O, u32)>,
    pub(super) first_run: Option<u32>,
}

impl<O> Shape<O> {
    /// One that has no runs yet.
    pub(super) fn new(surface: Surface<O>, fill: Fill, slack: f32) -> Self {
        let (bounds, history) = (Rect::EMPTY, History::Moved);
        let (single_path, is_partition, far_side, first_run) = Default::default();
        Self {
            opaque_top: if surface.medium == Medium::Opaque { surface.top } else { 0.0 },
            surface,
            fill,
            slack,
            bounds,
            single_path,
            is_partition,
            history,
            far_side,
            first_run,
        }
    }
}

impl<O: Owner> Shape<O> {
    /// Whether its walls cut the region of an eye with this filter.
    #[inline(always)]
    pub fn blocks(&self, filter: &Filter<O>) -> bool {
        self.opaque_top >= filter.least_top && self.is_chosen(filter)
    }

    /// Whether they do less than that, but may still do something.
    pub fn is_partial(&self, filter: &Filter<O>) -> bool {
        let [eye, target] = filter.heights();
        self.opaque_top < filter.least_top
            && self.surface.top > eye.min(target)
            && self.is_chosen(filter)
    }

    /// A bridge is chosen only if both of its sides are.
    #[inline(always)]
    pub fn is_chosen(&self, filter: &Filter<O>) -> bool {
        filter.admits(self.surface.owner, self.surface.layers)
            && self.far_side.is_none_or(|(owner, layers)| filter.admits(owner, layers))
    }
}

/// What has last happened to a shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum History {
    Inserted,
    /// It was replaced or removed. It is likely to move again, so it is not worth triangulating.
    Moved,
    /// It is as it was when a [`Triangulation`] was last made round it.
    Settled,
}

#[derive(Clone, Debug)]
#[derive_where(Default)]
pub(crate) struct WallStore<O> {
    pub bvh: Bvh,
    /// The runs of the shapes that [may be partial](Surface::may_be_partial), which are in both.
    pub partial_bvh: Bvh,
    pub runs: Slab<Run>,
    pub shapes: Slab<Shape<O>>,
    pub triangulation: Option<Triangulation>,
    pub(super) gaps: Gaps,
    /// The number of shapes, and the sum of the bits of their slacks.
    pub(super) slacks: (u64, u64),
    /// The path that is being cut into runs.
    pub(super) path: Vec<Vec2>,
}

impl<O: Owner> WallStore<O> {
    pub(super) fn clear(&mut self) {
        let Self { bvh, partial_bvh, runs, shapes, triangulation, gaps, slacks, path: _ } = self;
        bvh.clear();
        partial_bvh.clear();
        runs.clear();
        shapes.clear();
        (*triangulation, *gaps, *slacks) = Default::default();
    }

    /// Whether `point` is inside a filled shape whose paths are closed, and not within slack of its
    /// edge.
    pub fn encloses(&self, shape: u32, point: Vec2) -> bool {
        let Shape { fill, bounds, .. } = self.shapes[shape];
        if fill == Fill::None || !bounds.contains(point) {
            return false;
        }
        let mut is_on_edge = false;
        let winding = self.winding(shape, point.as_dvec2(), |wall| {
            is_on_edge |= wall.is_incident_to(point.as_dvec2());
            true
        });
        fill.is_solid(winding) && !is_on_edge
    }

    /// How many times the walls of a shape that `counts` picks wind round a point. It is asked of
    /// every wall that is near the point, or near the ray from there along +X.
    pub fn winding(
        &self,
        shape: u32,
        point: DVec2,
        mut counts: impl FnMut(&Wall<O>) -> bool,
    ) -> i32 {
        let (min, mut winding) = (point.as_vec2(), 0);
        self.runs_in(Rect { min, max: min.with_x(self.shapes[shape].bounds.max.x) }, |run| {
            if run.shape == shape {
                let walls = self.walls_in(run).filter(&mut counts);
                winding += walls.map(|wall| winding_about(point, wall.a, wall.b)).sum::<i32>();
            }
        });
        winding
    }

    /// About the geometric mean of the shapes' slacks, which a few strays cannot move far.
    pub fn typical_slack(&self) -> f32 {
        f32::from_bits((self.slacks.1 / self.slacks.0.max(1)) as u32)
    }

    #[inline(always)]
    pub fn wall(&self, run: &Run, lane: usize) -> Wall<O> {
        let Shape { surface, fill, slack, .. } = &self.shapes[run.shape];
        Wall {
            a: run.point(lane).as_dvec2(),
            b: run.point(lane + 1).as_dvec2(),
            owner: surface.owner,
            slack: f64::from(*slack),
            blocks: surface.blocks,
            fill: *fill,
        }
    }

    pub fn walls_in(&self, run: &Run) -> impl Iterator<Item = Wall<O>> {
        (0..run.walls.into()).map(move |lane| self.wall(run, lane))
    }

    pub fn walls_of(&self, shape: u32) -> impl Iterator<Item = Wall<O>> {
        self.runs_of(shape).flat_map(|run| self.walls_in(run))
    }

    pub(super) fn runs_of(&self, shape: u32) -> impl Iterator<Item = &Run> {
        let ids = core::iter::successors(self.shapes[shape].first_run, |&id| self.runs[id].next);
        ids.map(|id| &self.runs[id])
    }

    #[inline(always)]
    pub fn admits(&self, run: &Run, filter: Filter<O>) -> bool {
        self.shapes[run.shape].blocks(&filter)
    }

    /// The walls that touch a box, each with the number of its shape.
    pub fn walls_touching(&self, area: Rect, filter: Filter<O>) -> Vec<(Wall<O>, u32)> {
        let mut walls = Vec::new();
        self.runs_in(area, |run| {
            if self.admits(run, filter) {
                walls.extend(
                    self.walls_in(run)
                        .filter(|wall| wall.touches(area))
                        .map(|wall| (wall, run.shape)),
                );
            }
        });
        walls
    }

    /// Visits the runs that may be within their slack of `area`.
    pub fn runs_in(&self, area: Rect, mut visit: impl FnMut(&Run)) {
        self.bvh.for_each(area, |run, _| visit(&self.runs[run]));
    }

    /// Visits each wall, as a run and a lane, that may come within its slack of the ray before
    /// `limit`. A visit may return a shorter limit.
    pub fn along(
        &self,
        ray: &ThickRay,
        limit: f64,
        filter: Option<Filter<O>>,
        visit: &mut dyn FnMut(&Run, usize) -> Option<f64>,
    ) {
        dispatch!(level(), simd => self.bvh.along(simd, ray, limit as f32, #[inline(always)] |run| {
            let run = &self.runs[run];
            let shape = &self.shapes[run.shape];
            let touched = ray.touched(simd, [&run.x, &run.y], shape.slack) & first_lanes(run.walls);
            if touched == 0 || filter.is_some_and(|filter| !shape.blocks(&filter)) {
                return None;
            }
            lanes(touched).fold(None, |limit, lane| visit(run, lane).or(limit)).map(|limit| limit as f32)
        }));
    }
}
