//! The directions in which an eye can see at all, before any wall is in the way.
//!
//! A *shutter* closes part of the turn: behind a field of view, beside what is being looked for, or
//! where the eye stands on the edge of the bounds or of a filled shape. Between them are *windows*.

use bevy::math::{DVec2, Rect, Vec2};

use super::{
    Filter, Owner, View,
    incidence::{Incidence, Spoke},
    index::WallStore,
    turn::{FULL_TURN, silhouette, turn, turn_between},
    wall::nearest_on,
};

/// How far round the eye walls are looked for, in typical slacks. A crack that is farther off spans
/// too small an angle for its exact distance to matter.
const SURROUNDINGS: f32 = 4096.0;

/// The share of that within which each wall is measured.
const NEARBY: f32 = 1.0 / 8.0;

/// One side of a shutter or a window.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Edge {
    /// From the eye, to the end of the spoke if this is one.
    pub direction: DVec2,
    pub turn: f64,
    /// Zero unless this is a spoke.
    slack: f64,
}

impl Edge {
    fn new(direction: DVec2, slack: f64) -> Self {
        Self { direction, turn: turn(direction), slack }
    }

    fn along<O>(spoke: &Spoke<O>) -> Self {
        Self::new(spoke.direction(), spoke.wall.slack)
    }
}

/// The directions counter-clockwise from one edge to another.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Wedge {
    pub from: Edge,
    pub to: Edge,
}

impl Wedge {
    pub fn new(from: DVec2, to: DVec2) -> Self {
        Self { from: Edge::new(from, 0.0), to: Edge::new(to, 0.0) }
    }

    pub fn width(&self) -> f64 {
        turn_between(self.from.turn, self.to.turn)
    }

    /// Whether it is only the crack between two shapes that the eye stands on.
    fn is_crack(&self) -> bool {
        let (from, to) = (self.from.direction, self.to.direction);
        let gap = from.perp_dot(to).abs() / from.length().max(to.length());
        let between_spokes = self.from.slack > 0.0 && self.to.slack > 0.0;
        between_spokes && self.width() < 1.0 && gap <= self.from.slack.max(self.to.slack)
    }
}

/// The windows of one eye.
#[derive(Clone, Debug)]
pub(crate) struct Aperture<O> {
    pub incidence: Incidence<O>,
    /// No wall is nearer to the eye than this, but for those that it stands on.
    pub clearance: f64,
    /// The greatest slack of the walls round the eye and of their spokes.
    pub slack: f32,
    shutters: Vec<Wedge>,
    windows: Vec<Wedge>,
    is_blind: bool,
}

impl<O> Default for Aperture<O> {
    fn default() -> Self {
        Self {
            incidence: Incidence::default(),
            clearance: 0.0,
            slack: 0.0,
            shutters: Vec::new(),
            windows: Vec::new(),
            is_blind: false,
        }
    }
}

impl<O: Owner> Aperture<O> {
    /// Finds the windows of `view`, and only those toward `focus` if there is one.
    pub fn aim(
        &mut self,
        walls: &WallStore<O>,
        view: &View,
        focus: Option<Rect>,
        filter: Filter<O>,
    ) {
        self.shutters.clear();
        self.windows.clear();
        self.is_blind = false;
        self.look_round(walls, view.eye, filter);
        if !self.incidence.spokes().is_empty() {
            let sectors = self.incidence.solid_sectors().map(|spokes| spokes.map(Edge::along));
            self.shutters.extend(sectors.map(|[from, to]| Wedge { from, to }));
            // Before any other shutter can take one side of a crack away.
            self.open_windows();
            self.shutters.extend(self.windows.drain(..).filter(Wedge::is_crack));
        }
        if !view.is_all_round() {
            self.shutter_behind(view);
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
    pub fn windows(&self) -> Option<&[Wedge]> {
        (self.is_blind || !self.shutters.is_empty()).then_some(&self.windows)
    }

    /// Finds the walls that the eye stands on, and how near the others come.
    fn look_round(&mut self, walls: &WallStore<O>, eye: Vec2, filter: Filter<O>) {
        let radius = SURROUNDINGS * walls.typical_slack();
        let (mut nearest, mut is_on_wall) = (f64::from(radius) * f64::from(radius), false);
        self.slack = 0.0;
        walls.tree.for_each(Rect { min: eye - radius, max: eye + radius }, |run, bounds| {
            let run = &walls.runs[run];
            if !walls.admits(run, filter) {
                return;
            }
            self.slack = self.slack.max(walls.shapes[run.shape].slack);
            // The distance to the run's box will do, unless it is small enough to matter.
            let gap = (bounds.min - eye).max(eye - bounds.max).max_element();
            if gap > radius * NEARBY {
                nearest = nearest.min(f64::from(gap) * f64::from(gap));
                return;
            }
            let eye = eye.as_dvec2();
            for wall in walls.walls_in(run) {
                let distance_squared = nearest_on(wall.a, wall.b, eye).distance_squared(eye);
                if distance_squared <= wall.slack * wall.slack && wall.carries(eye) {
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

    fn shutter_behind(&mut self, view: &View) {
        let [right, left] = view.edges();
        let shutter = Wedge::new(left, right);
        // An opening so narrow that its edges round together, or past each other.
        self.is_blind |= view.field_of_view < 1.0 && shutter.width() < 1.0;
        self.shutters.push(shutter);
    }

    fn shutter_beside(&mut self, focus: Rect, eye: DVec2) {
        /// Keeps the window's sides well clear of the focus, even if that is a point.
        const SPARE: f64 = 1.0 / 64.0;
        if let Some([first, last]) =
            silhouette([focus.min, focus.max].map(|corner| corner.as_dvec2() - eye))
        {
            let (from, to) = (last + last.perp() * SPARE, first - first.perp() * SPARE);
            self.shutters.push(Wedge::new(from, to));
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
            self.shutters.push(Wedge::new(along, -along));
        }
    }

    fn open_windows(&mut self) {
        // Edges that share a turn are taken in a fixed order, so that the same one always wins.
        let order = |a: &Edge, b: &Edge| {
            let key = |edge: &Edge| (edge.turn, edge.direction.length_squared(), edge.slack);
            key(a).partial_cmp(&key(b)).unwrap_or(core::cmp::Ordering::Equal)
        };
        self.shutters.retain(|shutter| shutter.width() > 0.0);
        self.shutters.sort_unstable_by(|a, b| order(&a.to, &b.to).then(order(&a.from, &b.from)));
        for &Wedge { to: from, .. } in &self.shutters {
            let is_shut = |other: &Wedge| turn_between(other.from.turn, from.turn) < other.width();
            // The first counts too, since a turn just short of the seam rounds to a whole one.
            let is_same = |window: &Wedge| turn_between(window.from.turn, from.turn) == 0.0;
            let is_known = self.windows.last().into_iter().chain(self.windows.first()).any(is_same);
            if is_known || self.shutters.iter().any(is_shut) {
                continue;
            }
            let candidates = self.shutters.iter().map(|next| Wedge { from, to: next.from });
            let window = candidates.min_by(|a, b| a.width().total_cmp(&b.width()));
            self.windows.extend(window.filter(|window| window.width() < FULL_TURN));
        }
    }
}
