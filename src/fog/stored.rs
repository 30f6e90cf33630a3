//! [`FogMemory`] as it is saved. `docs/light-and-fog.md` has the format.

use core::fmt;

use bevy::prelude::*;
use serde::{
    Deserialize, Deserializer, Serialize, Serializer,
    de::{Error, SeqAccess, Visitor},
};

use super::{
    FogMemory,
    explored::{CHUNK, Chunk},
    memory::{MAX_CELL, MAX_CHUNKS},
};
use crate::sight::SightTeam;

const VERSION: u32 = 1;

/// A team, the column and the row of a chunk, and its points.
type StoredChunk = (u32, i32, i32, Chunk);

#[derive(Serialize, Deserialize)]
#[serde(rename = "FogMemory")]
struct Stored {
    /// Comes first, so that data from a newer version is reported as such before any other field
    /// can fail to parse.
    #[serde(deserialize_with = "known_version")]
    version: u32,
    cell_size: Option<f32>,
    #[serde(deserialize_with = "few_enough_chunks")]
    chunks: Vec<StoredChunk>,
    checksum: u32,
}

impl Stored {
    /// A hash of the cell size and the chunks. Each step of it is invertible, so changing any one
    /// word always changes the result.
    fn checksum(&self) -> u32 {
        let chunks = self
            .chunks
            .iter()
            .flat_map(|(team, x, y, rows)| [*team, *x as u32, *y as u32].into_iter().chain(*rows));
        let words = [self.cell_size.map_or(0, f32::to_bits)].into_iter().chain(chunks);
        words
            .fold(0x811C_9DC5, |hash, word| (hash ^ word).wrapping_mul(0x0100_0193).rotate_left(15))
    }
}

impl Serialize for FogMemory {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let teams = self.teams.iter();
        let mut chunks: Vec<_> = teams
            .flat_map(|(team, explored)| {
                explored.chunks.iter().map(|(chunk, rows)| (team.0, chunk.x, chunk.y, *rows))
            })
            .collect();
        chunks.sort_unstable_by_key(|&(team, x, y, _)| (team, x, y));
        let stored = Stored { version: VERSION, cell_size: self.cell_size, chunks, checksum: 0 };
        Stored { checksum: stored.checksum(), ..stored }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for FogMemory {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let stored = Stored::deserialize(deserializer)?;
        let damaged =
            |cause: &str| Err(D::Error::custom(format!("the saved fog is damaged: {cause}")));
        let mut memory = stored.cell_size.map_or(Self::OFF, Self::new);
        if stored.checksum() != stored.checksum {
            return damaged("its checksum does not match");
        }
        if memory.cell_size != stored.cell_size {
            return damaged("its cell size is not a positive number");
        }
        for (team, x, y, rows) in stored.chunks {
            if x.unsigned_abs().max(y.unsigned_abs()) > (MAX_CELL / CHUNK) as u32 {
                return damaged("a chunk is out of bounds");
            }
            if memory
                .teams
                .entry(SightTeam(team))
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
        VERSION => Ok(VERSION),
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
    struct Chunks;

    impl<'de> Visitor<'de> for Chunks {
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

    deserializer.deserialize_seq(Chunks)
}
