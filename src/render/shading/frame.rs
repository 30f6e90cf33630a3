//! All that light and fog draw in one frame, as it goes to the GPU.

use core::ops::Range;

use bevy::{ecs::entity::EntityHashMap, prelude::*};

use super::screen::Screen;

#[derive(Resource, Default)]
pub(super) struct Frame {
    /// Each holds the bits of x and y relative to the eye, and the records of its fan and of its band.
    pub vertices: Vec<[u32; 4]>,
    pub indices: Vec<u32>,
    pub table: Table,
    /// Each comes after those that it reads.
    pub maps: Vec<Map>,
    /// By the camera's entity in the main world.
    pub cameras: EntityHashMap<CameraPlan>,
}

/// The texels of a table of numbers. A *record* is some of them in a row, and goes by the index of the first.
/// Each shader has the layout of its own records.
#[derive(Default)]
pub(super) struct Table(pub Vec<[u32; 4]>);

impl Table {
    pub fn end(&self) -> u32 {
        self.0.len() as u32
    }

    pub fn add(&mut self, texels: impl IntoIterator<Item = Vec4>) -> u32 {
        let record = self.end();
        self.0.extend(texels.into_iter().map(bits));
        record
    }

    pub fn add_whole(&mut self, texel: [u32; 4]) {
        self.0.push(texel);
    }
}

pub(super) fn bits(texel: Vec4) -> [u32; 4] {
    texel.to_array().map(f32::to_bits)
}

/// A picture of light, of sight or of normals, to be drawn.
pub(super) struct Map {
    /// The camera that needs it. With none, it is drawn before any camera is.
    pub camera: Option<Entity>,
    pub kind: MapKind,
    pub size: UVec2,
    pub is_antialiased: bool,
    pub record: u32,
    pub clear: LinearRgba,
    /// The index of the map that it reads.
    pub input: Option<usize>,
    pub draws: Vec<Draw>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum MapKind {
    Light,
    Vision,
    /// Its draws are by entity, in [`CameraPlan::normals`], since they go among the camera's own.
    Normals,
    /// It is kept for this entity, and reads what it was in the last frame.
    Kept(Entity),
    Image(AssetId<Image>),
}

#[derive(Clone)]
pub(super) struct Draw {
    pub job: Job,
    pub uses: Uses,
    /// Of [`Frame::indices`] if the job draws fans, and otherwise of vertices that the shader makes up.
    pub range: Range<u32>,
    /// The record that it draws, if that is not its map's.
    pub record: Option<u32>,
    /// A picture, and its normal map.
    pub images: Option<[AssetId<Image>; 2]>,
}

impl Draw {
    pub fn new(job: Job, range: Range<u32>) -> Self {
        Self { job, uses: default(), range, record: None, images: None }
    }
}

/// The parts of its shader that a draw needs. The rest are left out, as some drivers pay even for a branch that
/// is not taken.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Uses {
    /// A field of view, or a falloff other than the default.
    pub shaping: bool,
    /// Bands in walls; or in a whole picture, bands of light.
    pub bands: bool,
    pub partial_walls: bool,
    /// The map that its own map reads; or in a whole picture, the fog.
    pub input: bool,
}

impl Uses {
    pub const ALL: Self = Self { shaping: true, bands: true, partial_walls: true, input: true };
}

/// Each has a pair of entry points in a shader.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Job {
    HardLight,
    SoftLight,
    Sun,
    /// Adds what a team sees.
    Sight,
    /// Adds what a team has explored.
    Memory,
    /// Copies a map of sight, and takes it into the walls.
    Faces,
    /// Takes a map of sight a step from what it was to what it is.
    Transition,
    Copy,
    Normals,
    /// Paints the light of an upright entity over its shape.
    Upright,
    /// Adds a class of a camera's picture to its target, under its light and its fog.
    Compose,
    /// Marks in a stencil what a team sees.
    Mask,
}

impl Job {
    pub fn draws_fans(self) -> bool {
        matches!(self, Self::HardLight | Self::SoftLight | Self::Sun | Self::Sight)
    }
}

/// How one camera's picture is put together.
#[derive(Default)]
pub(super) struct CameraPlan {
    /// The index of its map of sight.
    pub vision: Option<usize>,
    /// The first is that of the background, and of each entity that has no treatment of its own.
    pub classes: Vec<Class>,
    pub usual: Treatment,
    pub treatments: EntityHashMap<Treatment>,
    pub normals: EntityHashMap<Draw>,
    /// The z of each of those, in order.
    pub normal_depths: Vec<f32>,
    pub background: Background,
    pub foreseen: Foreseen,
}

/// What is behind a camera's entities.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Background {
    /// The colour that it clears its target to.
    Own(Color),
    /// The colour that an earlier camera cleared its part of the target to.
    Shared(Color),
    /// What another camera has drawn, which takes no light.
    #[default]
    Backdrop,
}

/// What a camera may come to show. The pipelines for it are made early, so that nothing flashes when it does.
#[derive(Clone, Copy, Default)]
pub(super) struct Foreseen {
    pub classes: bool,
    pub seen_only: bool,
    pub uprights: bool,
    pub normals: bool,
}

/// The entities of a picture that all take the same light.
pub(super) struct Class {
    /// The index of its map of light, unless it is unlit.
    pub light: Option<usize>,
    pub draw: Draw,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Treatment {
    pub class: usize,
    pub is_seen_only: bool,
}

impl CameraPlan {
    pub fn treatment(&self, entity: Entity) -> Treatment {
        self.treatments.get(&entity).copied().unwrap_or(self.usual)
    }

    fn has_unlit_backdrop(&self) -> bool {
        self.background == Background::Backdrop && self.classes[0].light.is_some()
    }

    /// Whether the picture that Bevy would draw is all that it needs.
    pub fn is_plain(&self) -> bool {
        self.treatments.is_empty() && !self.usual.is_seen_only && !self.has_unlit_backdrop()
    }
}

impl Frame {
    pub fn clear(&mut self) {
        self.vertices.clear();
        self.indices.clear();
        self.table.0.clear();
        // So that no record is zero, which stands for none.
        self.table.add([Vec4::ZERO]);
        // The combs of `casters.wgsl`. Each has one bit more, in the widest gap of the last.
        let mut comb = 0u64;
        for count in 0..=64u8 {
            self.table.add_whole([comb as u32, (comb >> 32) as u32, 0, 0]);
            comb |= 1 << (count.reverse_bits() >> 2);
        }
        self.maps.clear();
        self.cameras.clear();
    }

    /// Adds an empty map, and returns its index.
    pub fn add_map(&mut self, camera: Option<Entity>, kind: MapKind, screen: &Screen) -> usize {
        let columns = (0..4).map(|column| screen.clip_from_world.col(column).as_vec4());
        let record = self.table.add(columns.chain([screen.shift.extend(screen.scale).extend(0.0)]));
        let Screen { size, is_antialiased, .. } = *screen;
        let clear = if matches!(kind, MapKind::Light | MapKind::Normals) {
            LinearRgba::NONE
        } else {
            LinearRgba::BLACK
        };
        self.maps.push(Map {
            camera,
            kind,
            size,
            is_antialiased,
            record,
            clear,
            input: None,
            draws: Vec::new(),
        });
        self.maps.len() - 1
    }

    /// Has the draws that a map has so far read another map.
    pub fn set_input(&mut self, map: usize, input: Option<usize>) {
        self.maps[map].input = input;
        self.maps[map].draws.iter_mut().for_each(|draw| draw.uses.input = input.is_some());
        self.table.0[self.maps[map].record as usize + 4][3] = f32::from(input.is_some()).to_bits();
    }
}

impl Map {
    /// Adds a draw, as part of the last one if it can be.
    pub fn add(&mut self, new: &Draw) {
        let key = |draw: &Draw| (draw.job, draw.uses, draw.record, draw.images);
        match self.draws.last_mut() {
            Some(last) if key(last) == key(new) && last.range.end == new.range.start => {
                last.range.end = new.range.end
            }
            _ => self.draws.push(new.clone()),
        }
    }
}
