//! Writes what runs hide into the occlusion buffer.
//!
//! A run is one connected path, so in every direction that it passes through, it hides whatever is
//! beyond its farthest point. It is written only into the bins that it spans whole.

use core::hint::select_unpredictable;

use bevy::math::Vec2;
use fearless_simd::{Simd, f32x8, prelude::*};

use super::{
    candidates::LINE_ERROR,
    facing::on_side,
    occlusion_buffer::{BINS_AT_ONCE, LogDepth, OcclusionBuffer},
    project::Projector,
};
use crate::geometry::{
    Bins, Blocks, PseudoAngle, Run, Tick, Ticks,
    plane::{hash, key},
    simd::{WIDTH, first_lanes, lanes},
    sweep::aperture::Sector,
};

const BIN: i32 = 1 << Bins::SHIFT;

/// Two runs that share an end both leave the bin of that end open. Where runs are narrower than
/// this, those bins are too many, and the runs are [joined](Rasteriser::join).
const NARROW_RUN: Tick = Tick(8 * BIN);

/// How far a joined shadow is remembered past an end. That is enough to shut the end's own bin.
const JOINED: Tick = Tick(2 * BIN);

/// A wall that is wider than this is worth writing at its own depth, and not only at its run's.
const WIDE_WALL: Tick = Tick(48 * BIN);

/// The slots in the table of junctions.
const JUNCTIONS: usize = 128;

/// The directions that something hides, and a depth that is beyond all of it.
#[derive(Clone, Copy, Debug, Default)]
struct Shadow {
    from: Tick,
    to: Tick,
    far: LogDepth,
}

/// The end of a run, at which another may go on.
#[derive(Clone, Copy, Debug, Default)]
struct Junction {
    point: u64,
    /// The sweep that met it. This saves clearing the table.
    sweep: u64,
    /// The run's shadow near that end, in ticks from the end's own direction.
    shadow: Shadow,
}

#[derive(Clone, Debug)]
pub(super) struct Rasteriser {
    pub buffer: OcclusionBuffer,
    /// A hash table in which a later end replaces an earlier. A lost end only means less is culled.
    junctions: [Junction; JUNCTIONS],
    sweep: u64,
}

impl Default for Rasteriser {
    fn default() -> Self {
        Self { buffer: OcclusionBuffer::default(), junctions: [Junction::default(); _], sweep: 0 }
    }
}

impl Rasteriser {
    /// Starts a sweep in which all is hidden from `depth` on, and all between the windows.
    #[inline(always)]
    pub fn reset<S: Simd>(&mut self, simd: S, depth: LogDepth, windows: Option<&[Sector]>) {
        self.sweep += 1;
        self.buffer.fill(depth);
        let windows = windows.unwrap_or_default();
        for (window, next) in windows.iter().zip(windows.iter().cycle().skip(1)) {
            let shut = [window.to.angle, window.to.angle + window.to.angle.until(next.from.angle)];
            let [from, to] = shut.map(|angle| Tick((angle.0 * f64::from(Tick::QUARTER.0)) as i32));
            self.add(simd, Shadow { from, to, far: LogDepth::MIN });
        }
    }

    #[inline(always)]
    fn add<S: Simd>(&mut self, simd: S, Shadow { from, to, far }: Shadow) {
        self.buffer.occlude(simd, Bins::between(from, to), far);
    }

    /// Adds the shadow of a run whose walls block the side `blocks`.
    #[inline(always)]
    pub fn add_run<S: Simd>(&mut self, simd: S, projector: Projector, run: &Run, blocks: Blocks) {
        let x = f32x8::load_array_ref(simd, &run.x) - projector.eye.x;
        let y = f32x8::load_array_ref(simd, &run.y) - projector.eye.y;
        let (ticks, distances) = (Tick::of_each(x, y), x.abs().max(y.abs()));
        let far = projector.scale.beyond(distances.reduce_max());
        // How far round each point is from the first.
        let turned = Tick::shortest(ticks - ticks[0]);
        let (first, net) = (Tick(ticks[0]), Tick(turned[WIDTH - 1]));
        let (least, most) = (Tick(turned.reduce_min()), Tick(turned.reduce_max()));
        if (most - least >= Tick::QUARTER) | distances.simd_eq(0.0).any_true() {
            return self.add_near_run(simd, projector, run, far, blocks);
        }

        // A one-way wall blocks only if it runs a certain way round the eye. If the path ends further
        // that way than it starts, or is closed, it passes that way through every direction that it
        // reaches: beyond its ends, it has to go both out and back.
        let onward = if blocks == Blocks::Left { net } else { Tick(0) - net };
        if blocks != Blocks::Both
            && onward <= Tick::ERROR + Tick::ERROR
            && run.point(0) != run.point(WIDTH - 1)
        {
            return;
        }
        let mut shadow = Shadow { from: first + least, to: first + most, far };
        if most - least < NARROW_RUN {
            shadow =
                self.join(shadow, [(run.point(0), first), (run.point(WIDTH - 1), first + net)]);
        }
        self.add(simd, shadow);
    }

    /// Widens the shadow of a run by those of earlier runs that share its ends, which are given with
    /// their directions.
    #[inline(always)]
    fn join(&mut self, mut shadow: Shadow, ends: [(Vec2, Tick); 2]) -> Shadow {
        const NOTHING: &Shadow = &Shadow { from: Tick(0), to: Tick(0), far: LogDepth::MIN };
        let slot = |end| (hash(end) >> (u64::BITS - JUNCTIONS.ilog2())) as usize;
        for (end, tick) in ends {
            let junction = &self.junctions[slot(end)];
            let is_shared = (junction.point == key(end)) & (junction.sweep == self.sweep);
            let other = select_unpredictable(is_shared, &junction.shadow, NOTHING);
            shadow.from = shadow.from.min(tick + other.from);
            shadow.to = shadow.to.max(tick + other.to);
            shadow.far = shadow.far.max(other.far);
        }
        for (end, tick) in ends {
            let (from, to) =
                ((shadow.from - tick).max(Tick(0) - JOINED), (shadow.to - tick).min(JOINED));
            let shadow = Shadow { from, to, ..shadow };
            self.junctions[slot(end)] = Junction { point: key(end), sweep: self.sweep, shadow };
        }
        shadow
    }

    /// Adds the shadow of a run that is so near that it may wind round the eye, or pass through it.
    #[inline(always)]
    fn add_near_run<S: Simd>(
        &mut self,
        simd: S,
        projector: Projector,
        run: &Run,
        far: LogDepth,
        blocks: Blocks,
    ) {
        let seen = projector.project_run(simd, run);
        let mut walls = first_lanes(run.walls) & seen.sure & on_side(blocks, seen.clockwise);
        if walls == first_lanes(run.walls) {
            // A prefix sum of the walls' widths gives each point's direction with no wrapping round.
            let mut turned: Ticks<S> = seen.widths.shift_elements_right::<1>(0);
            turned += turned.shift_elements_right::<1>(0);
            turned += turned.shift_elements_right::<2>(0);
            turned += turned.shift_elements_right::<4>(0);
            let ticks = turned + seen.ticks[0];
            let (from, to) = (Tick(ticks.reduce_min()), Tick(ticks.reduce_max()));
            self.add(simd, Shadow { from, to, far });
            walls &= seen.widths.abs().simd_gt(WIDE_WALL.0).to_bitmask() as u32;
        }

        // A long wall is much nearer in the middle than at its ends, so it is written a part at a
        // time, each at the depth of that part's farther side.
        for lane in lanes(walls) {
            let line = Vec2::new(seen.lines[0][lane], seen.lines[1][lane]);
            let distance_at = |bin: u32| {
                (1.0 + LINE_ERROR) / line.dot(BIN_SIDES[(bin % Bins::PER_TURN) as usize])
            };
            let from = Tick(seen.ticks[lane] + seen.widths[lane].min(0));
            let Bins { first, count } = Bins::between(from, from + Tick(seen.widths[lane].abs()));
            for done in (0..count).step_by(BINS_AT_ONCE as usize) {
                let (first, count) = (first.wrapping_add(done), BINS_AT_ONCE.min(count - done));
                let far = distance_at(first).max(distance_at(first.wrapping_add(count)));
                self.buffer.occlude(simd, Bins { first, count }, projector.scale.beyond(far));
            }
        }
    }
}

/// The direction in which each bin starts, scaled so that its larger coordinate is one.
static BIN_SIDES: [Vec2; Bins::PER_TURN as usize] = {
    let (mut sides, mut bin) = ([Vec2::ZERO; _], 0);
    while bin < sides.len() {
        let side =
            PseudoAngle(bin as f64 * PseudoAngle::FULL.0 / Bins::PER_TURN as f64).direction();
        let size = side.x.abs().max(side.y.abs());
        sides[bin] = Vec2::new((side.x / size) as f32, (side.y / size) as f32);
        bin += 1;
    }
    sides
};
