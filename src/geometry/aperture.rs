//! The directions in which an eye can see at all, before any wall is in the way.
//!
//! A *shutter* closes part of the turn: behind a field of view, beside what is being looked for, or
//! where the eye stands on the edge of the bounds or of a filled shape. Between them are *windows*.
//!
//! Within slack of an edge, rounding decides which side the eye is on, so the walls underfoot are
//! not swept. The shape is pulled onto the eye instead: they become *spokes* from the eye to their
//! far ends, and the solid sectors between spokes are shuttered.
//!
//! ```text
//!            window
//!   a ─────────o───────── b      two spokes
//!   │ ░░░░░ shutter ░░░░░ │
//! ```

use bevy::math::{DVec2, Rect};

use super::{
    Blocks, Fill, Filter, Owner, View, WallIndex,
    turn::{FULL_TURN, silhouette, turn, turn_between},
    wall::{Wall, winding_about},
};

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

/// The far end of a wall underfoot.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Spoke<O> {
    /// From the eye to that end.
    pub wall: Wall<O>,
    /// Spokes of one body bound its solid sectors together.
    body: (O, Option<u32>),
    /// Whether the solid is on its counter-clockwise side.
    pub opens: bool,
}

impl<O> Spoke<O> {
    fn edge(&self) -> Edge {
        Edge::new(self.wall.b - self.wall.a, self.wall.slack)
    }
}

/// The windows of one eye.
#[derive(Clone, Debug)]
pub(crate) struct Aperture<O> {
    spokes: Vec<Spoke<O>>,
    shutters: Vec<Wedge>,
    windows: Vec<Wedge>,
    is_blind: bool,
    is_on_wall: bool,
}

impl<O> Default for Aperture<O> {
    fn default() -> Self {
        Self {
            spokes: Vec::new(),
            shutters: Vec::new(),
            windows: Vec::new(),
            is_blind: false,
            is_on_wall: false,
        }
    }
}

impl<O: Owner> Aperture<O> {
    /// Finds the windows of `view`, and only those toward `focus` if there is one. Of the walls
    /// that [carry](Wall::carries) its eye, those that `counts` picks are shutters.
    pub fn aim(
        &mut self,
        index: &WallIndex<O>,
        view: &View,
        focus: Option<Rect>,
        filter: Filter<O>,
        counts: impl Fn(&Wall<O>) -> bool,
    ) {
        self.spokes.clear();
        self.shutters.clear();
        self.windows.clear();
        (self.is_blind, self.is_on_wall) = (false, false);
        self.find_spokes(index, view.eye.as_dvec2(), filter, counts);
        if !self.spokes.is_empty() {
            self.shutter_solids(index, view.eye.as_dvec2());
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

    /// Whether any wall [carries](Wall::carries) the eye.
    pub fn is_on_wall(&self) -> bool {
        self.is_on_wall
    }

    /// What stands in for the walls underfoot.
    pub fn spokes(&self) -> &[Spoke<O>] {
        &self.spokes
    }

    /// The shape underfoot that `direction` leads into, if any.
    pub fn blocker(&self, direction: DVec2) -> Option<O> {
        let holds = |wedge: &Wedge| turn_between(wedge.from.turn, turn(direction)) <= wedge.width();
        if self.windows()?.iter().any(holds) {
            return None;
        }
        let behind = |spoke: &Spoke<O>| turn_between(spoke.edge().turn, turn(direction));
        let openers = self.spokes.iter().filter(|spoke| spoke.opens);
        openers.min_by(|a, b| behind(a).total_cmp(&behind(b))).map(|spoke| spoke.wall.owner)
    }

    fn shutter_behind(&mut self, view: &View) {
        let half = DVec2::from_angle(f64::from(view.field_of_view) / 2.0);
        let edge = |half: DVec2| Edge::new(half.rotate(view.facing.as_dvec2().normalize()), 0.0);
        let shutter = Wedge { from: edge(half), to: edge(half.with_y(-half.y)) };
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

    fn find_spokes(
        &mut self,
        index: &WallIndex<O>,
        eye: DVec2,
        filter: Filter<O>,
        counts: impl Fn(&Wall<O>) -> bool,
    ) {
        index.runs_in(Rect::from_corners(eye.as_vec2(), eye.as_vec2()), |run| {
            if index.shapes[run.shape].fill == Fill::None || !index.admits(run, filter) {
                return;
            }
            for wall in index.walls_in(run).filter(|wall| wall.carries(eye)) {
                self.is_on_wall = true;
                // Walls that block only from within let an eye on the edge look in.
                if wall.blocks == Blocks::Left || !counts(&wall) {
                    continue;
                }
                let body = (wall.owner, (wall.fill == Fill::EvenOdd).then_some(run.shape));
                for (end, opens) in [(wall.a, false), (wall.b, true)] {
                    // Where two walls underfoot join, the outline only passes through.
                    let joins = |other: &Spoke<O>| {
                        (other.body, other.wall.b) == (body, end)
                            && (other.opens != opens || body.1.is_some())
                    };
                    if let Some(joined) = self.spokes.iter().position(joins) {
                        self.spokes.swap_remove(joined);
                    } else if end != eye {
                        // A spoke strays from its wall by up to the slack.
                        let wall = Wall {
                            a: eye,
                            b: end,
                            slack: 2.0 * wall.slack,
                            blocks: Blocks::Both,
                            ..wall
                        };
                        self.spokes.push(Spoke { wall, body, opens });
                    }
                }
            }
        });
    }

    fn shutter_solids(&mut self, index: &WallIndex<O>, eye: DVec2) {
        self.spokes.sort_unstable_by(|a, b| {
            let by_turn = a.edge().turn.total_cmp(&b.edge().turn);
            a.body.cmp(&b.body).then(by_turn).then(a.wall.tie(&b.wall))
        });
        for body in self.spokes.chunk_by_mut(|a, b| a.body == b.body) {
            if let (_, Some(shape)) = body[0].body {
                // Solid and open alternate, starting from what lies just below +X.
                let crosses =
                    |wall: &Wall<O>| winding_about(eye, wall.a, wall.b) != 0 && !wall.carries(eye);
                let crossings = index.walls_of(shape).filter(crosses).count();
                (crossings..)
                    .zip(&mut *body)
                    .for_each(|(count, spoke)| spoke.opens = count % 2 == 0);
            }
            // Where pieces of one body overlap, it takes as many spokes to leave them as to enter.
            let step = |spoke: &Spoke<O>| if spoke.opens { 1 } else { -1 };
            let depths = body
                .iter()
                .scan(0, |depth, spoke| Some(core::mem::replace(depth, *depth + step(spoke))));
            let mut depth = -depths.min().unwrap_or(0);
            for spoke in &mut *body {
                depth += step(spoke);
                spoke.opens = depth > 0;
            }
            let pairs =
                body.iter().zip(body.iter().cycle().skip(1)).filter(|(spoke, _)| spoke.opens);
            self.shutters
                .extend(pairs.map(|(from, to)| Wedge { from: from.edge(), to: to.edge() }));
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
