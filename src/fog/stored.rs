//! [`FogMemory`] as it is saved. `docs/light-and-fog.md` has the format.

use core::{fmt, marker::PhantomData};

use bevy::prelude::*;
use serde::{
    Deserialize, Deserializer, Serialize, Serializer,
    de::{Error, MapAccess, SeqAccess, Visitor, value::MapAccessDeserializer},
};

use super::{
    FogMemory,
    lattice::MAX_CELL,
    layer::{BLOCK, FULL},
    memory::{MAX_BLOCKS, Resolution},
    version_1::{self, Chunk},
};
use crate::{sight::SightTeam, space::SightSpace};

const VERSION: u32 = 2;

/// A space, a team, a level, the column and the row of a block, and the halves of its rows, or none if it
/// is full. Whole rows would be too large for the numbers of some formats.
type Block = (u32, u32, i8, i32, i32, Vec<u32>);

/// A space, a team, and the bits of x and y of each footprint.
type Footprints = (u32, u32, Vec<[u32; 2]>);

#[derive(Serialize, Deserialize)]
#[serde(rename = "FogMemory")]
struct Stored {
    /// Comes first, so that data from a newer version is reported as such before any other field
    /// can fail to parse.
    version: Version,
    cell_size: Option<f32>,
    /// Only version 1 has any, and only version 2 has the fields after the checksum.
    chunks: Limited<Chunk>,
    checksum: u32,
    #[serde(default)]
    is_automatic: bool,
    #[serde(default)]
    blocks: Limited<Block>,
    #[serde(default)]
    footprints: Limited<Footprints>,
}

const FIELDS: &[&str] =
    &["version", "cell_size", "chunks", "checksum", "is_automatic", "blocks", "footprints"];

#[derive(Serialize, Deserialize)]
#[serde(transparent)]
struct Version(#[serde(deserialize_with = "known_version")] u32);

/// A list that is refused as soon as it is known to be too long.
#[derive(Default, Serialize)]
#[serde(transparent)]
struct Limited<T>(Vec<T>);

/// Reads a [`Stored`]. A format without field names cannot tell that some are left out, so there
/// the version must say.
struct AnyVersion;

impl<'de> Visitor<'de> for AnyVersion {
    type Value = Stored;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("saved fog")
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<Stored, A::Error> {
        Stored::deserialize(MapAccessDeserializer::new(fields))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut fields: A) -> Result<Stored, A::Error> {
        fn next<'de, T: Deserialize<'de>, A: SeqAccess<'de>>(
            fields: &mut A,
        ) -> Result<T, A::Error> {
            fields.next_element()?.ok_or_else(|| A::Error::custom("the saved fog is cut short"))
        }
        let version: Version = next(&mut fields)?;
        let (cell_size, chunks, checksum) =
            (next(&mut fields)?, next(&mut fields)?, next(&mut fields)?);
        let (is_automatic, blocks, footprints) = match version {
            Version(1) => default(),
            _ => (next(&mut fields)?, next(&mut fields)?, next(&mut fields)?),
        };
        Ok(Stored { version, cell_size, chunks, checksum, is_automatic, blocks, footprints })
    }
}

impl Stored {
    fn checksum(&self) -> u32 {
        let cell_size = self.cell_size.map_or(0, f32::to_bits);
        if self.version.0 == 1 {
            return version_1::checksum(cell_size, &self.chunks.0);
        }
        let mut crc = crc32fast::Hasher::new();
        let mut add = |words: &[u32]| words.iter().for_each(|word| crc.update(&word.to_le_bytes()));
        add(&[cell_size, self.is_automatic.into()]);
        for (space, team, level, x, y, halves) in &self.blocks.0 {
            add(&[*space, *team, *level as u32, *x as u32, *y as u32]);
            add(halves);
        }
        for (space, team, points) in &self.footprints.0 {
            add(&[*space, *team]);
            add(points.as_flattened());
        }
        crc.finalize()
    }

    /// An error says what is wrong with it.
    fn open(self) -> Result<FogMemory, &'static str> {
        let mut memory = match self.cell_size {
            _ if self.checksum() != self.checksum => return Err("its checksum does not match"),
            Some(size) if size.is_normal() && size > 0.0 => FogMemory::new(size),
            Some(_) => return Err("its cell size is not a positive number"),
            None if self.is_automatic => FogMemory::default(),
            None => FogMemory::OFF,
        };
        if self.version.0 == 1 {
            version_1::migrate(&self.chunks.0, &mut memory)?;
        }
        for (space, team, level, x, y, halves) in self.blocks.0 {
            if x.unsigned_abs().max(y.unsigned_abs()) > (MAX_CELL / BLOCK) as u32 + 1 {
                return Err("a block is out of bounds");
            }
            let rows = match halves.as_chunks() {
                ([], []) => FULL.to_vec(),
                (rows, []) if rows.len() == BLOCK as usize => {
                    rows.iter().map(|&[low, high]| u64::from(high) << 32 | u64::from(low)).collect()
                }
                _ => return Err("a block has the wrong number of rows"),
            };
            let explored = memory.teams.entry((SightSpace(space), SightTeam(team))).or_default();
            explored.edit(level, |layer| layer.add(ivec2(x, y), 0, rows.into_iter()));
        }
        for (space, team, points) in self.footprints.0 {
            let explored = memory.teams.entry((SightSpace(space), SightTeam(team))).or_default();
            explored
                .footprints
                .extend(points.iter().map(|&[x, y]| u64::from(x) << 32 | u64::from(y)));
        }
        memory.keep(|_| true);
        Ok(memory)
    }
}

impl Serialize for FogMemory {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (mut blocks, mut footprints): (Vec<Block>, Vec<Footprints>) = default();
        for (&(SightSpace(space), SightTeam(team)), explored) in &self.teams {
            for (level, layer) in &explored.layers {
                blocks.extend(layer.blocks().map(|(at, rows)| {
                    let rows = if rows == FULL { &[][..] } else { rows }.iter();
                    (
                        space,
                        team,
                        *level,
                        at.x,
                        at.y,
                        rows.flat_map(|row| [*row as u32, (row >> 32) as u32]).collect(),
                    )
                }));
            }
            let mut points: Vec<_> =
                explored.footprints.iter().map(|it| [(it >> 32) as u32, *it as u32]).collect();
            points.sort_unstable();
            footprints.extend((!points.is_empty()).then_some((space, team, points)));
        }
        blocks.sort_unstable();
        let stored = Stored {
            version: Version(VERSION),
            cell_size: self.cell_size(),
            chunks: default(),
            checksum: 0,
            is_automatic: self.resolution == Resolution::Automatic,
            blocks: Limited(blocks),
            footprints: Limited(footprints),
        };
        Stored { checksum: stored.checksum(), ..stored }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for FogMemory {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let stored = deserializer.deserialize_struct("FogMemory", FIELDS, AnyVersion)?;
        stored
            .open()
            .map_err(|cause| D::Error::custom(format!("the saved fog is damaged: {cause}")))
    }
}

fn known_version<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    match u32::deserialize(deserializer)? {
        known @ 1..=VERSION => Ok(known),
        0 => Err(D::Error::custom("the saved fog is damaged: there is no version 0")),
        newer => Err(D::Error::custom(format!(
            "the saved fog is of version {newer}, which is newer than this program's {VERSION}"
        ))),
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Limited<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(ListOf(PhantomData)).map(Self)
    }
}

struct ListOf<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for ListOf<T> {
    type Value = Vec<T>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a list of blocks of fog")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Self::Value, A::Error> {
        let mut items = Vec::new();
        while items.len() + list.size_hint().unwrap_or(0).min(MAX_BLOCKS + 1) <= MAX_BLOCKS {
            let Some(item) = list.next_element()? else { return Ok(items) };
            items.push(item);
        }
        Err(A::Error::custom(format!(
            "the saved fog is too large: it has over {MAX_BLOCKS} blocks"
        )))
    }
}
