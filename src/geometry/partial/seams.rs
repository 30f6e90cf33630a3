//! Takes out the seams between partial walls, for a reader that cannot sort what a line crosses.

use super::PartialWall;
use crate::geometry::{Medium, Owner, plane::gaps_between};

impl<O: Owner> PartialWall<O> {
    /// The same walls, less the sides that two solids of glass or terrain share, and with one wall where
    /// two such run together.
    pub fn without_seams(walls: &[Self]) -> Vec<Self> {
        let (counted, mut kept): (Vec<Self>, Vec<Self>) = walls
            .iter()
            .partition(|wall| matches!(wall.medium, Medium::Glass(_) | Medium::Terrain));
        let mut seams = Vec::new();
        for (index, wall) in counted.iter().enumerate() {
            let ([a, b], slack) = (wall.ends, 2.0 * wall.slack);
            let (along, length) = (b - a).normalize_and_length();
            for (other_index, other) in counted.iter().enumerate() {
                let is_in_line =
                    other.ends.iter().all(|end| along.perp_dot(end - a).abs() <= slack);
                let yields = wall.way * other.way < 0 || other_index < index;
                if is_in_line && yields && wall.is_like(other) {
                    let [from, to] = other.ends.map(|end| along.dot(end - a));
                    seams.push([from.min(to), from.max(to)]);
                }
            }
            let parts = gaps_between(&mut seams, length).filter(|[from, to]| to - from > slack);
            kept.extend(
                parts.map(|part| Self { ends: part.map(|it| a.lerp(b, it / length)), ..*wall }),
            );
            seams.clear();
        }
        kept
    }
}
