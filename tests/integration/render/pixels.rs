//! Checking a picture against the answers of the CPU.

use bevy::prelude::*;

use super::studio::Studio;

impl Studio {
    /// [`Self::assert_pixels`], where the colour follows from the point alone.
    #[track_caller]
    pub fn assert_each_pixel(
        &mut self,
        name: &str,
        cameras: &[Entity],
        expected: impl Fn(Vec2) -> Option<Vec3>,
    ) -> usize {
        self.assert_pixels(name, cameras, |_, points| points.into_iter().map(&expected).collect())
    }

    /// Checks every other pixel for which `expected` has a colour, and counts them.
    #[track_caller]
    pub fn assert_pixels(
        &mut self,
        name: &str,
        cameras: &[Entity],
        expected: impl Fn(&mut App, Vec<Vec2>) -> Vec<Option<Vec3>>,
    ) -> usize {
        let picture = self.shoot();
        let pixels = cameras
            .iter()
            .flat_map(|camera| self.pixels(*camera))
            .filter(|(pixel, _)| pixel % 2 == UVec2::ZERO);
        let (pixels, points): (Vec<_>, Vec<_>) = pixels.unzip();
        let checks = pixels.into_iter().zip(points.clone()).zip(expected(&mut self.app, points));
        let mut count = 0;
        for ((pixel, point), expected) in
            checks.filter_map(|(place, expected)| Some((place, expected?)))
        {
            let (found, expected) = (picture.at(pixel), expected.min(Vec3::ONE));
            // A step or two of an 8-bit sRGB channel.
            assert!(
                (found - expected).abs().cmple(0.002 + expected * 0.03).all(),
                "{name}: {found} for {expected} at {point}"
            );
            count += 1;
        }
        count
    }
}

/// The answer at each point, where it is much the same a few pixels away all round.
pub fn steady<T: Copy>(
    points: Vec<Vec2>,
    margin: f32,
    answers: impl FnOnce(Vec<Vec2>) -> Vec<T>,
    is_alike: impl Fn(T, T) -> bool,
) -> Vec<Option<T>> {
    let ring = |point: Vec2| {
        (0..9u8)
            .map(move |place| point + (vec2((place % 3).into(), (place / 3).into()) - 1.) * margin)
    };
    let answers = answers(points.into_iter().flat_map(ring).collect());
    answers
        .chunks(9)
        .map(|ring| ring.iter().all(|other| is_alike(ring[4], *other)).then_some(ring[4]))
        .collect()
}

/// What `answer` gives at a point, if it gives the same a few pixels away all round.
pub fn away_from_edges<T: Copy + PartialEq>(
    point: Vec2,
    margin: f32,
    answer: impl Fn(Vec2) -> T,
) -> Option<T> {
    steady(vec![point], margin, |ring| ring.into_iter().map(answer).collect(), |a, b| a == b)[0]
}
