//! Reads the fronts off beams that have all stopped.

use super::{Beam, is_beyond};
use crate::geometry::{
    Filter, Owner, View, WallStore,
    index::{History, Triangulation},
    plane::key,
    sweep::front::{Front, SweptWall},
};

/// Lists what has stopped each beam, in order from the branch cut.
#[inline]
pub(super) fn read_fronts<O: Owner>(
    beams: &[Beam],
    triangles: &Triangulation,
    store: &WallStore<O>,
    view: &View,
    filter: Filter<O>,
    fronts: &mut Vec<Front<O>>,
) -> Option<()> {
    let last = beams.iter().find(|beam| beam.to < beam.from)?;
    let mut beam = &beams[last.next as usize];
    // A corner just short of the branch cut can round onto it, and then comes first by mistake.
    let mut is_sound = beam.corner.y >= view.eye.y;
    let mut has_stopped = triangles.side(last.link).0[1] == beam.corner;
    fronts.clear();
    for _ in beams {
        let (next, (ends, shape)) = (&beams[beam.next as usize], triangles.side(beam.link));
        let (owner, slack) = match shape.and_then(|shape| store.shapes.get(shape)) {
            Some(shape) if shape.history == History::Settled && shape.blocks(&filter) => {
                (Some(shape.surface.owner), shape.slack)
            }
            // What has changed, or is not admitted, does no harm if it is out of range.
            _ if is_beyond(ends, view) => (None, 0.0),
            _ => return None,
        };
        let (starts, stops) = (key(ends[0]) == key(beam.corner), key(ends[1]) == key(next.corner));
        // Where two fronts meet, one of them must end. If neither does, the beam was split at a
        // corner whose wall the triangulation lacks.
        is_sound &= starts | has_stopped;
        let ends = [ends[0].as_dvec2(), ends[1].as_dvec2()];
        fronts.push(Front { wall: SweptWall { ends, owner, slack }, starts, stops });
        (beam, has_stopped) = (next, stops);
    }
    is_sound.then_some(())
}
