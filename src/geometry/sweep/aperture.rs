//! The directions in which an eye can see at all, before any wall is in the way.
//!
//! A *shutter* is a sector that is closed. It may be behind a field of view, beside the focus of a
//! sweep, outside the bounds when the eye is on their edge, or inside a solid when the eye is on
//! its edge. The *windows* are the sectors that no shutter closes.

use core::f32::consts::FRAC_PI_2;

use bevy::math::{DVec2, Rect, Vec2};
use derive_where::derive_where;

use crate::geometry::{
    Filter, Owner, PseudoAngle, View, WallStore,
    incidence::{Incidence, Spoke},
    plane::{nearest_on, silhouette},
};

/// How far round the eye walls are looked for, as a multiple of the typical slack of the index's
/// shapes. A crack that is farther off spans too small an angle for its exact distance to matter.
const SURROUNDINGS: f32 = 4096.0;

/// Within this share of that radius the distance to each wall is measured. Beyond it, the distance
/// to the box of the wall's run will do.
const NEARBY: f32 = 1.0 / 8.0;

/// One side of a shutter or a window.
#[derive(Clone, Copy, Debug)]
pub(super) struct Side {
    /// From the eye, to the end of the spoke if this is one.
    pub direction: DVec2,
    pub angle: PseudoAngle,
    /// Zero unless this is a spoke.
    slack: f64,
}

impl Side {
    fn new(direction: DVec2, slack: f64) -> Self {
        Self { direction, angle: PseudoAngle::of(direction), slack }
    }

    fn along<O>(spoke: &Spoke<O>) -> Self {
        Self::new(spoke.direction(), spoke.wall.slack)
    }
}

/// The directions counter-clockwise from one side to another.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sector {
    pub from: Side,
    pub to: Side,
}

impl Sector {
    pub fn new(from: DVec2, to: DVec2) -> Self {
        Self { from: Side::new(from, 0.0), to: Side::new(to, 0.0) }
    }

    pub fn width(&self) -> PseudoAngle {
        self.from.angle.until(self.to.angle)
    }

    /// Whether it is only the crack between two shapes that the eye stands on.
    fn is_crack(&self) -> bool {
        let (from, to) = (self.from.direction, self.to.direction);
        let gap = from.perp_dot(to).abs() / from.length().max(to.length());
        let between_spokes = self.from.slack > 0.0 && self.to.slack > 0.0;
        between_spokes
            && self.width() < PseudoAngle::QUARTER
            && gap <= self.from.slack.max(self.to.slack)
    }
}

/// The two sides of the edges of a field of view, which have different ranges.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Half {
    Ahead,
    Behind,
}

/// The windows of one eye.
#[derive(Clone, Debug)]
#[derive_where(Default)]
pub(super) struct Aperture<O> {
    pub incidence: Incidence<O>,
    /// No wall is nearer to the eye than this, but for those that are incident to it. The nearer a
    /// wall is, the wider the angle that a crack or a near tie at it can span.
    pub clearance: f64,
    /// The greatest slack of the walls round the eye and of their spokes.
    pub slack: f32,
    shutters: Vec<Sector>,
    windows: Vec<Sector>,
    /// Whether nothing is seen, whatever the shutters leave.
    is_blind: bool,
}

impl<O: Owner> Aperture<O> {
    /// Finds the windows of one half of `view`, and only those toward `focus` if there is one.
    pub fn aim(
        &mut self,
        walls: &WallStore<O>,
        view: &View,
        half: Half,
        focus: Option<Rect>,
        filter: Filter<O>,
    ) {
        self.shutters.clear();
        self.windows.clear();
        self.is_blind = false;
        self.look_round(walls, view.eye, filter);
        if self.has_spokes() {
            let sectors = self.incidence.solid_sectors().map(|spokes| spokes.map(Side::along));
            self.shutters.extend(sectors.map(|[from, to]| Sector { from, to }));
            // A crack is known by having a spoke on each side, so find those before other shutters
            // can overlap them.
            self.open_windows();
            self.shutters.extend(self.windows.drain(..).filter(Sector::is_crack));
        }
        if !view.is_all_round() {
            self.shutter_other_half(view, half);
        }
        if let Some(bounds) = view.finite_bounds() {
            self.shutter_outside(bounds, view);
        }
        if let Some(focus) = focus {
            self.shutter_beside(focus, view.eye.as_dvec2());
        }
        if !self.shutters.is_empty() && !self.is_blind {
            self.open_windows();
        }
    }

    /// The windows in counter-clockwise order, or `None` if the eye sees all round.
    pub fn windows(&self) -> Option<&[Sector]> {
        (self.is_blind || !self.shutters.is_empty()).then_some(&self.windows)
    }

    /// Whether the eye is on the edge of a solid that blocks it.
    pub fn has_spokes(&self) -> bool {
        !self.incidence.spokes().is_empty()
    }

    /// Finds the walls that the eye stands on, and how near the others come.
    fn look_round(&mut self, walls: &WallStore<O>, eye: Vec2, filter: Filter<O>) {
        let radius = SURROUNDINGS * walls.typical_slack();
        let (mut nearest, mut is_on_wall) = (f64::from(radius) * f64::from(radius), false);
        self.slack = 0.0;
        walls.bvh.for_each(Rect { min: eye - radius, max: eye + radius }, |run, bounds| {
            let run = &walls.runs[run];
            if !walls.admits(run, filter) {
                return;
            }
            self.slack = self.slack.max(walls.shapes[run.shape].slack);
            let gap = (bounds.min - eye).max(eye - bounds.max).max_element();
            if gap > radius * NEARBY {
                nearest = nearest.min(f64::from(gap) * f64::from(gap));
                return;
            }
            let eye = eye.as_dvec2();
            for wall in walls.walls_in(run) {
                let distance_squared = nearest_on(wall.a, wall.b, eye).distance_squared(eye);
                if distance_squared <= wall.slack * wall.slack && wall.is_incident_to(eye) {
                    is_on_wall = true;
                } else {
                    nearest = nearest.min(distance_squared);
                }
            }
        });
        self.clearance = nearest.sqrt();
        self.incidence.clear();
        if is_on_wall {
            self.incidence.find(walls, eye.as_dvec2(), filter, |_| true);
            let spokes = self.incidence.spokes().iter();
            self.slack = spokes.fold(self.slack, |most, spoke| most.max(spoke.wall.slack as f32));
        }
    }

    fn shutter_other_half(&mut self, view: &View, half: Half) {
        let [right, left] = view.edges();
        let shutter = Sector::new(left, right);
        // The edges of a very narrow opening can round together or past each other, which leaves
        // a shutter that is narrow too, and not nearly a whole turn.
        let is_shut = view.field_of_view < FRAC_PI_2 && shutter.width() < PseudoAngle::QUARTER;
        match (half, is_shut) {
            (Half::Ahead, true) => self.is_blind = true,
            (Half::Ahead, false) => self.shutters.push(shutter),
            (Half::Behind, true) => {}
            (Half::Behind, false) => self.shutters.push(Sector::new(right, left)),
        }
    }

    fn shutter_beside(&mut self, focus: Rect, eye: DVec2) {
        /// The angle, in radians, by which the window clears the focus, even if that is a point.
        const SPARE: f64 = 1.0 / 64.0;
        let area = [focus.min, focus.max].map(|corner| corner.as_dvec2() - eye);
        if let Some([first, last]) = silhouette(area) {
            let (from, to) = (last + last.perp() * SPARE, first - first.perp() * SPARE);
            self.shutters.push(Sector::new(from, to));
        }
    }

    fn shutter_outside(&mut self, bounds: Rect, view: &View) {
        self.is_blind |= !bounds.contains(view.eye);
        let sides = [
            (view.eye.x == bounds.min.x, DVec2::Y),
            (view.eye.x == bounds.max.x, DVec2::NEG_Y),
            (view.eye.y == bounds.min.y, DVec2::NEG_X),
            (view.eye.y == bounds.max.y, DVec2::X),
        ];
        for (_, along) in sides.into_iter().filter(|(is_on, _)| *is_on) {
            self.shutters.push(Sector::new(along, -along));
        }
    }

    /// A window opens where a shutter ends, unless another is closed there, and lasts until the
    /// next shutter starts.
    fn open_windows(&mut self) {
        // Sides that share an angle are taken in a fixed order, so that the same one always wins.
        let order = |a: &Side, b: &Side| {
            let key = |edge: &Side| (edge.angle, edge.direction.length_squared(), edge.slack);
            key(a).partial_cmp(&key(b)).unwrap_or(core::cmp::Ordering::Equal)
        };
        self.shutters.retain(|shutter| shutter.width() > PseudoAngle::ZERO);
        self.shutters.sort_unstable_by(|a, b| order(&a.to, &b.to).then(order(&a.from, &b.from)));
        for &Sector { to: from, .. } in &self.shutters {
            let is_shut = |other: &Sector| other.from.angle.until(from.angle) < other.width();
            // Several shutters may end together. The first window is checked as well as the last,
            // since an angle just short of the branch cut rounds to a whole turn.
            let is_same =
                |window: &Sector| window.from.angle.until(from.angle) == PseudoAngle::ZERO;
            let is_known = self.windows.last().into_iter().chain(self.windows.first()).any(is_same);
            if is_known || self.shutters.iter().any(is_shut) {
                continue;
            }
            let candidates = self.shutters.iter().map(|next| Sector { from, to: next.from });
            let window = candidates.min_by(|a, b| a.width().0.total_cmp(&b.width().0));
            self.windows.extend(window.filter(|window| window.width() < PseudoAngle::FULL));
        }
    }
}
