//! [`FogMemory`] as it is saved. `docs/light-and-fog.md` has the format.

use core::fmt;

use bevy::prelude::*;
use serde::{
    Deserialize, Deserializer, Serialize, Serializer,
    de::{Error, MapAccess, SeqAccess, Visitor, value::MapAccessDeserializer},
};

use super::{
    FogMemory,
    explored::{CHUNK, Chunk},
    memory::{MAX_CELL, MAX_CHUNKS},
};
use crate::{sight::SightTeam, space::SightSpace};

/// The newest. It adds only `spaces`, so a memory that has none is still written as version 1.
const VERSION: u32 = 2;

/// A team, the column and the row of a chunk, and its points.
type StoredChunk = (u32, i32, i32, Chunk);

#[derive(Serialize, Deserialize)]
#[serde(rename = "FogMemory")]
struct Stored {
    /// Comes first, so that data from a newer version is reported as such before any other field
    /// can fail to parse.
    version: Version,
    cell_size: Option<f32>,
    chunks: Chunks,
    checksum: u32,
    /// Each space but zero, and the index of its first chunk.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    spaces: Vec<(u32, u32)>,
}

const FIELDS: &[&str] = &["version", "cell_size", "chunks", "checksum", "spaces"];

#[derive(Serialize, Deserialize)]
#[serde(transparent)]
struct Version(#[serde(deserialize_with = "known_version")] u32);

#[derive(Serialize, Deserialize)]
#[serde(transparent)]
struct Chunks(#[serde(deserialize_with = "few_enough_chunks")] Vec<StoredChunk>);

/// Reads a [`Stored`]. A format without field names cannot tell that `spaces` is left out, so there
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
        Ok(Stored {
            cell_size: next(&mut fields)?,
            chunks: next(&mut fields)?,
            checksum: next(&mut fields)?,
            spaces: if version.0 > 1 { next(&mut fields)? } else { Vec::new() },
            version,
        })
    }
}

impl Stored {
    /// A hash of the cell size, the chunks and the spaces. Each step of it is invertible, so changing any one
    /// word always changes the result.
    fn checksum(&self) -> u32 {
        let chunks =
            self.chunks.0.iter().flat_map(|(team, x, y, rows)| {
                [*team, *x as u32, *y as u32].into_iter().chain(*rows)
            });
        let spaces = self.spaces.iter().flat_map(|&(space, first)| [space, first]);
        let words =
            [self.cell_size.map_or(0, f32::to_bits)].into_iter().chain(chunks).chain(spaces);
        words
            .fold(0x811C_9DC5, |hash, word| (hash ^ word).wrapping_mul(0x0100_0193).rotate_left(15))
    }
}

impl Serialize for FogMemory {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (mut chunks, mut spaces) = (Vec::new(), Vec::new());
        for (&(SightSpace(space), SightTeam(team)), explored) in
            self.teams.iter().filter(|(_, it)| !it.chunks.is_empty())
        {
            let first = chunks.len();
            if spaces.last().map_or(0, |(space, _)| *space) != space {
                spaces.push((space, first as u32));
            }
            chunks.extend(explored.chunks.iter().map(|(at, rows)| (team, at.x, at.y, *rows)));
            chunks[first..].sort_unstable_by_key(|&(_, x, y, _)| (x, y));
        }
        let (version, chunks) =
            (Version(if spaces.is_empty() { 1 } else { VERSION }), Chunks(chunks));
        let stored = Stored { version, cell_size: self.cell_size, chunks, checksum: 0, spaces };
        Stored { checksum: stored.checksum(), ..stored }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for FogMemory {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let stored = deserializer.deserialize_struct("FogMemory", FIELDS, AnyVersion)?;
        let damaged =
            |cause: &str| Err(D::Error::custom(format!("the saved fog is damaged: {cause}")));
        let mut memory = stored.cell_size.map_or(Self::OFF, Self::new);
        if stored.checksum() != stored.checksum {
            return damaged("its checksum does not match");
        }
        if memory.cell_size != stored.cell_size {
            return damaged("its cell size is not a positive number");
        }
        if !stored.spaces.is_sorted_by(|a, b| a.0 < b.0 && a.1 < b.1) {
            return damaged("its spaces are out of order");
        }
        for (index, (team, x, y, rows)) in (0..).zip(stored.chunks.0) {
            let begun = stored.spaces.partition_point(|(_, first)| *first <= index);
            let space = SightSpace(stored.spaces[..begun].last().map_or(0, |(space, _)| *space));
            if x.unsigned_abs().max(y.unsigned_abs()) > (MAX_CELL / CHUNK) as u32 {
                return damaged("a chunk is out of bounds");
            }
            if memory
                .teams
                .entry((space, SightTeam(team)))
                .or_default()
                .chunks
                .insert(ivec2(x, y), rows)
                .is_some()
            {
                return damaged("a chunk is there twice");
            }
        }
        Ok(memory)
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

/// Reads a list, and stops as soon as it is too long.
fn few_enough_chunks<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Vec<StoredChunk>, D::Error> {
    struct List;

    impl<'de> Visitor<'de> for List {
        type Value = Vec<StoredChunk>;

        fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
            formatter.write_str("a list of chunks of fog")
        }

        fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Self::Value, A::Error> {
            let mut chunks = Vec::new();
            while chunks.len() + list.size_hint().unwrap_or(0).min(MAX_CHUNKS + 1) <= MAX_CHUNKS {
                let Some(chunk) = list.next_element()? else { return Ok(chunks) };
                chunks.push(chunk);
            }
            Err(A::Error::custom(format!(
                "the saved fog is too large: it has over {MAX_CHUNKS} chunks"
            )))
        }
    }

    deserializer.deserialize_seq(List)
}
