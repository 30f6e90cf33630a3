//! What walls hide: writing them into the depth buffer.
//!
//! A run is one connected path, so it hides what is beyond all of it in every direction that it
//! passes through. It covers only the bins that it spans whole.

use core::hint::select_unpredictable;

use bevy::math::Vec2;
use fearless_simd::{Simd, f32x8, i32x8, prelude::*};

use super::{
    depth::{BINS, Bins, Depth, DepthBuffer, WINDOW},
    facing::on_side,
    project::{Lens, PLACE_BITS, places, shortest},
    survivors::{LINE_ERROR, PLACE_ERROR, PLACES},
};
use crate::geometry::{
    Blocks,
    aperture::Wedge,
    index::{Run, WIDTH, first_lanes, lanes},
    turn::{FULL_TURN, direction_at, turn_between},
    wall::{bits, hash},
};

/// The places in one bin.
const BIN: i32 = 1 << PLACE_BITS;

/// Between runs that span less than this, the bins of their shared ends are too many to leave open.
const NARROW_RUN: i32 = 8 * BIN;

/// A wall that spans more than this is worth covering at its own depth.
const WIDE_WALL: i32 = 48 * BIN;

/// The ends of runs that are remembered.
const JUNCTIONS: usize = 128;

/// The places that something spans, and a depth that is beyond all of it.
#[derive(Clone, Copy, Debug, Default)]
struct Cover {
    from: i32,
    to: i32,
    far: Depth,
}

impl Cover {
    /// The bins that lie wholly within it.
    #[inline(always)]
    fn bins(self) -> Bins {
        let first = ((self.from + PLACE_ERROR) >> PLACE_BITS) + 1;
        let stop = (self.to - PLACE_ERROR) >> PLACE_BITS;
        Bins { first: first as u32, count: (stop - first).max(0) as u32 }
    }
}

/// The end of a run, and what is covered round it.
#[derive(Clone, Copy, Debug, Default)]
struct Junction {
    /// The bits of the point, and the sweep that met it.
    key: [u64; 2],
    /// Its places are counted from the point's own.
    cover: Cover,
}

/// The depth buffer, and the ends at which another run may go on.
#[derive(Clone, Debug)]
pub(super) struct Shade {
    pub depths: DepthBuffer,
    /// The latest at each hash of a point.
    junctions: [Junction; JUNCTIONS],
    sweep: u64,
}

impl Default for Shade {
    fn default() -> Self {
        Self { depths: DepthBuffer::default(), junctions: [Junction::default(); _], sweep: 0 }
    }
}

impl Shade {
    /// Starts with what is hidden from `depth` on, and between the windows.
    #[inline(always)]
    pub fn reset<S: Simd>(&mut self, simd: S, depth: Depth, windows: Option<&[Wedge]>) {
        self.sweep += 1;
        self.depths.fill(depth);
        let windows = windows.unwrap_or_default();
        for (window, next) in windows.iter().zip(windows.iter().cycle().skip(1)) {
            let shut =
                [window.to.turn, window.to.turn + turn_between(window.to.turn, next.from.turn)];
            let [from, to] = shut.map(|turn| (turn / FULL_TURN * f64::from(PLACES)) as i32);
            self.cover(simd, Cover { from, to, far: Depth::MIN });
        }
    }

    #[inline(always)]
    fn cover<S: Simd>(&mut self, simd: S, cover: Cover) {
        self.depths.cover(simd, cover.bins(), cover.far);
    }

    /// Covers what a run hides.
    #[inline(always)]
    pub fn cast<S: Simd>(&mut self, simd: S, lens: Lens, run: &Run, blocks: Blocks) {
        let x = f32x8::load_array_ref(simd, &run.x) - lens.eye.x;
        let y = f32x8::load_array_ref(simd, &run.y) - lens.eye.y;
        let (places, distances) = (places(x, y), x.abs().max(y.abs()));
        let far = lens.scale.beyond(distances.reduce_max());
        // How far round each point is from the first.
        let gone = shortest(places - places[0]);
        let (least, most, net) = (gone.reduce_min(), gone.reduce_max(), gone[WIDTH - 1]);
        if (most - least >= PLACES / 4) | distances.simd_eq(0.0).any_true() {
            return self.cast_closely(simd, lens, run, far, blocks);
        }

        // In each direction, some wall of a path runs the way that the path goes on the whole.
        let onward = if blocks == Blocks::Left { net } else { -net };
        if blocks != Blocks::Both
            && onward <= 2 * PLACE_ERROR
            && run.point(0) != run.point(WIDTH - 1)
        {
            return;
        }
        let mut cover = Cover { from: places[0] + least, to: places[0] + most, far };
        if most - least < NARROW_RUN {
            cover = self
                .join(cover, [(run.point(0), places[0]), (run.point(WIDTH - 1), places[0] + net)]);
        }
        self.cover(simd, cover);
    }

    /// Widens the cover of a run by that of the runs that share its ends, which are given with
    /// their places.
    #[inline(always)]
    fn join(&mut self, mut cover: Cover, ends: [(Vec2, i32); 2]) -> Cover {
        const NOTHING: &Cover = &Cover { from: 0, to: 0, far: Depth::MIN };
        let slot = |end| (hash(end) >> (u64::BITS - JUNCTIONS.ilog2())) as usize;
        for (end, place) in ends {
            let Junction { key: [point, sweep], cover: other } = &self.junctions[slot(end)];
            let other = select_unpredictable(
                (*point == bits(end)) & (*sweep == self.sweep),
                other,
                NOTHING,
            );
            cover.from = cover.from.min(place + other.from);
            cover.to = cover.to.max(place + other.to);
            cover.far = cover.far.max(other.far);
        }
        for (end, place) in ends {
            let (from, to) = ((cover.from - place).max(-2 * BIN), (cover.to - place).min(2 * BIN));
            let junction =
                Junction { key: [bits(end), self.sweep], cover: Cover { from, to, ..cover } };
            self.junctions[slot(end)] = junction;
        }
        cover
    }

    /// Covers what is hidden by a run that may wind round the eye, or pass through it.
    #[inline(always)]
    fn cast_closely<S: Simd>(
        &mut self,
        simd: S,
        lens: Lens,
        run: &Run,
        far: Depth,
        blocks: Blocks,
    ) {
        let seen = lens.project_run(simd, run);
        let mut walls = first_lanes(run.walls) & seen.sure & on_side(blocks, seen.backward);
        if walls == first_lanes(run.walls) {
            let mut gone: i32x8<S> = seen.spans.shift_elements_right::<1>(0);
            gone += gone.shift_elements_right::<1>(0);
            gone += gone.shift_elements_right::<2>(0);
            gone += gone.shift_elements_right::<4>(0);
            let places = gone + seen.places[0];
            self.cover(simd, Cover { from: places.reduce_min(), to: places.reduce_max(), far });
            walls &= seen.spans.abs().simd_gt(WIDE_WALL).to_bitmask() as u32;
        }

        // A long wall is much nearer in the middle than at its ends, and hides what is just behind.
        for lane in lanes(walls) {
            let line = Vec2::new(seen.lines[0][lane], seen.lines[1][lane]);
            let distance_at =
                |bin: u32| (1.0 + LINE_ERROR) / line.dot(BIN_SIDES[(bin % BINS) as usize]);
            let from = seen.places[lane] + seen.spans[lane].min(0);
            let Bins { first, count } =
                Cover { from, to: from + seen.spans[lane].abs(), far }.bins();
            for done in (0..count).step_by(WINDOW as usize) {
                let (first, count) = (first.wrapping_add(done), WINDOW.min(count - done));
                let far = distance_at(first).max(distance_at(first.wrapping_add(count)));
                self.depths.cover(simd, Bins { first, count }, lens.scale.beyond(far));
            }
        }
    }
}

/// The direction in which each bin starts, scaled so that its larger coordinate is one.
static BIN_SIDES: [Vec2; BINS as usize] = {
    let (mut sides, mut bin) = ([Vec2::ZERO; _], 0);
    while bin < sides.len() {
        let side = direction_at(bin as f64 * FULL_TURN / BINS as f64);
        let size = side.x.abs().max(side.y.abs());
        sides[bin] = Vec2::new((side.x / size) as f32, (side.y / size) as f32);
        bin += 1;
    }
    sides
};
