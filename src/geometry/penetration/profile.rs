//! How far sight goes behind the wall that ends a cone.
//!
//! Across the cone, let `t` run from zero to one along that wall, and let *nearness* be the distance to the
//! wall over the distance to a point on the same ray. A straight line in the plane is straight in `t` and
//! nearness too, so the nearest or the farthest of many lines is a list of straight spans.

use bevy::math::DVec2;

use crate::geometry::plane::is_beside;

/// A span that is narrower than this is only rounding.
const FINEST: f64 = 1e-9;

/// The directions of one cone.
#[derive(Clone, Copy)]
pub(super) struct Beam {
    /// The ends of its wall, relative to the eye.
    pub first: DVec2,
    pub last: DVec2,
    /// One over twice its area.
    scale: f64,
    /// What is less than this many times as far as the wall is clearly in front of it.
    front: f64,
}

impl Beam {
    /// There is none for a sliver whose corners rounding has put in line with the eye.
    pub fn new(first: DVec2, last: DVec2, slack: f64) -> Option<Self> {
        let scale = first.perp_dot(last).recip();
        let front = (1.0 - 2.0 * slack * (last - first).abs().element_sum() * scale).max(0.5);
        (scale > 0.0 && scale.is_finite()).then_some(Self { first, last, scale, front })
    }

    /// Whether a segment lies wholly to one side of it.
    #[inline]
    pub fn is_beside(&self, ends: [DVec2; 2]) -> bool {
        is_beside([self.first, self.last], ends)
    }

    /// The part of a segment that is in it and behind its wall.
    #[inline]
    pub fn span(&self, ends: [DVec2; 2]) -> Option<Span> {
        // Each end as so much of `first` and so much of `last`.
        let [mut a, mut b] = ends
            .map(|end| DVec2::new(end.perp_dot(self.last), self.first.perp_dot(end)) * self.scale);
        let [height_a, height_b] = [a, b].map(|end| end.element_sum() - self.front);
        if height_a < 0.0 && height_b < 0.0 {
            return None;
        } else if height_a < 0.0 || height_b < 0.0 {
            let cut = a.lerp(b, height_a / (height_a - height_b));
            *(if height_a < 0.0 { &mut a } else { &mut b }) = cut;
        }
        // Behind the wall the line of a segment holds past the sides of the beam too.
        let [a, b] = [a, b].map(|end| DVec2::new(end.y, 1.0) / end.element_sum());
        let (a, b) = if a.x < b.x { (a, b) } else { (b, a) };
        (a.x.max(0.0) < b.x.min(1.0)).then(|| Span {
            from: a.x,
            to: b.x,
            start: a,
            slope: (b.y - a.y) / (b.x - a.x),
            is_exit: false,
        })
    }

    /// The point at a nearness. It is never in front of the wall.
    #[inline]
    pub fn point(&self, t: f64, nearness: f64) -> DVec2 {
        self.first.lerp(self.last, t) / nearness.clamp(f64::MIN_POSITIVE, 1.0)
    }
}

/// A straight line, from one `t` to another.
#[derive(Clone, Copy, Debug)]
pub(super) struct Span {
    pub from: f64,
    pub to: f64,
    /// A `t` and the nearness there.
    start: DVec2,
    slope: f64,
    /// Whether it is a wall, and not just as deep as sight may go.
    pub is_exit: bool,
}

impl Span {
    #[inline]
    pub fn at(&self, t: f64) -> f64 {
        self.start.y + self.slope * (t - self.start.x)
    }
}

/// Spans that together run from zero to one.
#[derive(Debug, Default)]
pub(super) struct Profile {
    pub spans: Vec<Span>,
    spare: Vec<Span>,
}

impl Profile {
    /// Becomes the line that is `depth` behind each end of the face that a beam's wall is part of, along
    /// its ray. So it is the same however the face is divided.
    pub fn reset(&mut self, beam: &Beam, face: [DVec2; 2], depth: f64) {
        let [a, b] = face.map(|end| end * (1.0 + depth / end.length()));
        let [first, last] = [beam.first, beam.last].map(|end| {
            // Rounding could put the line anywhere if the face is seen edge on.
            let least = 1.0 / (1.0 + 2.0 * depth / end.length());
            (end.perp_dot(b - a) / a.perp_dot(b)).max(least).min(1.0)
        });
        self.spans.clear();
        self.spans.push(Span {
            from: 0.0,
            to: 1.0,
            start: DVec2::new(0.0, first),
            slope: last - first,
            is_exit: false,
        });
    }

    /// Goes on to a span wherever that is farther.
    pub fn deepen(&mut self, span: Span) {
        if self.spans.iter().any(|old| wins(&span, old, -1.0).is_some()) {
            self.combine(span, -1.0);
        }
    }

    /// Stops at a wall wherever that is nearer.
    pub fn stop_at(&mut self, wall: Span) {
        self.combine(Span { is_exit: true, ..wall }, 1.0);
    }

    /// Whether a wall is nearer anywhere.
    pub fn reaches(&self, wall: &Span) -> bool {
        self.spans.iter().any(|old| wins(wall, old, 1.0).is_some())
    }

    /// The two far corners of each span, relative to the eye.
    pub fn corners<'a>(&'a self, beam: &'a Beam) -> impl Iterator<Item = [DVec2; 2]> {
        self.wide_spans().map(|span| [span.from, span.to].map(|t| beam.point(t, span.at(t))))
    }

    /// Whether walls stop it in every direction.
    pub fn is_closed(&self) -> bool {
        self.wide_spans().all(|span| span.is_exit)
    }

    fn wide_spans(&self) -> impl Iterator<Item = &Span> {
        self.spans.iter().filter(|span| span.to - span.from > FINEST)
    }

    #[inline]
    fn combine(&mut self, new: Span, sign: f64) {
        let Self { spans, spare } = self;
        spare.clear();
        let mut add = |span: &Span, from: f64, to: f64| match spare.last_mut() {
            _ if from >= to => {}
            Some(last) if (last.start, last.slope) == (span.start, span.slope) => last.to = to,
            _ => spare.push(Span { from, to, ..*span }),
        };
        for old in spans.iter() {
            let (from, to) = wins(&new, old, sign).unwrap_or((old.to, old.to));
            add(old, old.from, from);
            add(&new, from, to);
            add(old, to, old.to);
        }
        core::mem::swap(spans, spare);
    }
}

/// Where `new` is nearer than `old`, or farther if `sign` is negative.
#[inline]
fn wins(new: &Span, old: &Span, sign: f64) -> Option<(f64, f64)> {
    let (from, to) = (old.from.max(new.from), old.to.min(new.to));
    let [a, b] = [from, to].map(|t| sign * (new.at(t) - old.at(t)));
    let crossing = || from + (to - from) * a / (a - b);
    (from < to && (a > 0.0 || b > 0.0))
        .then(|| (if a < 0.0 { crossing() } else { from }, if b < 0.0 { crossing() } else { to }))
}
