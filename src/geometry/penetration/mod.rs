//! Carries a region some way into the filled shapes that end it, so that wall art can be lit.
//!
//! Each ray goes on past its wall for the depth, which gives a curve a smooth edge. Behind a straight
//! *face* it goes on to the far side of a box, so the band is as deep where the face is seen at a slant,
//! and fills the corners of rooms. Then the [`exits`] cut that [`profile`] short.
//!
//! ```text
//!   ┌───────────────┐  depth
//!   ╵   ╲───────╱   ╵  the face
//!        ╲     ╱
//!           o
//! ```

mod exits;
mod profile;

use bevy::math::{DVec2, Rect};
use derive_where::derive_where;

use self::{
    exits::{Exits, Scene},
    profile::{Beam, Profile},
};
use super::{
    Cone, ConeEnd, MAX_COORDINATE, Owner, Region, Step, View, WallIndex, plane::within_circle,
};

/// A face's box is no deeper than the face is long, so those of a fine curve have no effect. One that is less
/// than this share of the depth cannot reach past that.
const LEAST_BOX: f64 = 0.25;

/// Most solids are left long before a great depth is reached. So each is first searched to this many times
/// the length of a cone's wall, and then deeper in steps until sight is stopped everywhere.
const DEEPER: f64 = 16.0;

/// Carries regions into solids, and keeps its buffers.
#[derive_where(Default)]
pub(crate) struct Penetrator<O> {
    faces: Vec<Face>,
    exits: Exits<O>,
    profile: Profile,
}

/// The walls of one or more cones, end to end in a straight line.
#[derive(Clone, Copy)]
struct Face {
    /// Relative to the eye.
    ends: [DVec2; 2],
    slack: f64,
    /// The index of its last cone.
    last_cone: usize,
}

impl Face {
    fn leads_to(&self, point: DVec2) -> bool {
        self.ends[1].distance_squared(point) <= 4.0 * self.slack * self.slack
    }

    /// It and the next one as one face, if they are.
    fn join(&self, next: &Self) -> Option<Self> {
        let (ends @ [first, last], joint) = ([self.ends[0], next.ends[1]], next.ends[0]);
        let bend = (last - first).perp_dot(joint - first).abs();
        let is_straight = bend <= next.slack * (last - first).abs().element_sum();
        (self.leads_to(joint) && is_straight).then_some(Self { ends, ..*next })
    }

    /// The three far sides of its box, if that can matter.
    fn box_sides(&self, depth: f64) -> Option<[DVec2; 4]> {
        let [first, last] = self.ends;
        let (along, length) = (last - first).normalize_and_length();
        let along = along * depth.min(length);
        let (start, end, back) = (first - along, last + along, -along.perp());
        (length > LEAST_BOX * depth).then_some([start, start + back, end + back, end])
    }
}

impl<O: Owner> Penetrator<O> {
    /// Overwrites `lit` with `region` and what lies up to `depth` behind each of its walls that has solid
    /// behind it.
    pub fn penetrate(
        &mut self,
        walls: &WallIndex<O>,
        region: &Region<O>,
        depth: f32,
        lit: &mut Region<O>,
    ) {
        let view = region.view();
        lit.restart(view, region.filter());
        lit.doubt = region.doubt;
        lit.shade_as(region);
        let (scene, cones) = (
            Scene { walls: walls.shared(), filter: region.filter(), eye: view.eye },
            lit.cones_mut(),
        );
        let depth = f64::from(depth.max(0.0).min(view.range).min(MAX_COORDINATE));
        self.find_faces(region);
        self.exits.forget();

        // How deep the last cone had to search, and whose it was.
        let (mut face, mut searched) = (0, (None, 0.0));
        for (index, cone) in region.cones().iter().enumerate() {
            let beam = Beam::new(cone.first, cone.last, cone.slack.into()).filter(|_| depth > 0.0);
            let Some((owner, beam)) = cone.owner().zip(beam) else {
                cones.push(*cone);
                continue;
            };
            face += self.faces[face..].iter().take_while(|face| face.last_cone < index).count();
            let least = DEEPER * cone.first.distance(cone.last).max(cone.slack.into());
            let mut reach = if searched.0 == Some(owner) { least.max(searched.1) } else { least };
            let has_solid = loop {
                self.limit(&beam, face % self.faces.len(), reach, depth);
                let has_solid = self.stop(scene, view, &beam, owner);
                if !has_solid || reach >= depth || self.profile.is_closed() {
                    break has_solid;
                }
                reach *= DEEPER / 4.0;
            };
            searched = (Some(owner), reach);
            if has_solid {
                let range = view.range_toward(cone.middle()).into();
                write_cones(cone, self.profile.corners(&beam), range, cones);
            } else {
                cones.push(*cone);
            }
        }
    }

    fn find_faces(&mut self, region: &Region<O>) {
        self.faces.clear();
        for (last_cone, cone) in
            region.cones().iter().enumerate().filter(|(_, cone)| cone.owner().is_some())
        {
            let new = Face { ends: [cone.first, cone.last], slack: cone.slack.into(), last_cone };
            let joined = self.faces.last().and_then(|old| old.join(&new));
            self.faces.pop_if(|_| joined.is_some());
            self.faces.push(joined.unwrap_or(new));
        }
        // The turn may start in the middle of a face.
        if let [first, .., last] = &mut self.faces[..]
            && let Some(joined) = last.join(first)
        {
            *first = joined;
            self.faces.pop();
        }
    }

    /// Sets the profile to as far as sight may go in a beam, or to `reach` if that is less than the depth.
    fn limit(&mut self, beam: &Beam, face: usize, reach: f64, depth: f64) {
        self.profile.reset(beam, self.faces[face].ends, reach.min(depth));
        if reach < depth {
            return;
        }
        let count = self.faces.len();
        let [before, own, after] = [count - 1, 0, 1].map(|step| &self.faces[(face + step) % count]);
        let joined = [
            (own, true),
            (before, before.leads_to(own.ends[0])),
            (after, own.leads_to(after.ends[0])),
        ];
        for corners in
            joined.into_iter().filter(|it| it.1).filter_map(|(face, _)| face.box_sides(depth))
        {
            let sides = corners.array_windows().filter(|side| !beam.is_beside(**side));
            sides.filter_map(|side| beam.span(*side)).for_each(|span| self.profile.deepen(span));
        }
    }

    /// Cuts the profile short at the bounds and the exits, and says whether there is solid in it.
    fn stop(&mut self, scene: Scene<O>, view: &View, beam: &Beam, owner: O) -> bool {
        let eye = view.eye.as_dvec2();
        for side in view.corners().iter().flat_map(|corners| corners.array_windows()) {
            beam.span(side.map(|end| end.as_dvec2() - eye))
                .into_iter()
                .for_each(|span| self.profile.stop_at(span));
        }
        let start = [beam.first.min(beam.last), beam.first.max(beam.last)];
        let [min, max] = self
            .profile
            .corners(beam)
            .flatten()
            .fold(start, |[min, max], it| [min.min(it), max.max(it)]);
        let area = Rect { min: (eye + min).as_vec2(), max: (eye + max).as_vec2() };
        // A beam that is much deeper than it is wide has many neighbours that need the same walls.
        let (size, width) =
            ((max - min).max_element(), (beam.last - beam.first).abs().max_element());
        self.exits.gather(scene, area, if size > 4.0 * width { size as f32 / 2.0 } else { 0.0 });
        self.exits.stop(scene, beam, owner, &mut self.profile)
    }
}

/// Writes what has become of a cone: a triangle to each pair of corners, cut to the range.
fn write_cones<O: Owner>(
    cone: &Cone<O>,
    corners: impl Iterator<Item = [DVec2; 2]>,
    range: f64,
    cones: &mut Vec<Cone<O>>,
) {
    let start = cones.len();
    let mut from = cone.from;
    let mut add = |first: DVec2, last: DVec2, end: ConeEnd<O>| {
        // Rounding must keep the steps in order, and within those of the cone.
        let past_start = cone.from.until(Step::of(last));
        let to = if past_start > Step::HALF + Step::QUARTER {
            from
        } else {
            (cone.from + past_start).clamp(from, cone.to)
        };
        let slack = if end == ConeEnd::Range { 0.0 } else { cone.slack };
        cones.push(Cone { first, last, from: core::mem::replace(&mut from, to), to, slack, end });
    };
    for [first, last] in corners {
        if first.length_squared().max(last.length_squared()) <= range * range {
            add(first, last, cone.end);
            continue;
        }
        let [enters, leaves] = within_circle(first, last, range);
        let on_arc = |corner: DVec2| corner.normalize() * range;
        let parts = [
            (0.0, enters, ConeEnd::Range),
            (enters, leaves, cone.end),
            (leaves, 1.0, ConeEnd::Range),
        ];
        for (from, to, end) in parts.into_iter().filter(|(from, to, _)| from < to) {
            let [first, last] = [from, to].map(|it| first.lerp(last, it));
            if end == ConeEnd::Range {
                add(on_arc(first), on_arc(last), end)
            } else {
                add(first, last, end)
            }
        }
    }
    match cones[start..].last_mut() {
        Some(last) => last.to = cone.to,
        None => cones.push(*cone),
    }
}
