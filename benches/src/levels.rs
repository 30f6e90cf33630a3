//! The maps to time: generated ones, or those in a folder.

use std::{f32::consts::TAU, path::Path};

use bevy::prelude::*;
use bevy_visibility_2d::{geometry::Outline, prelude::*};
use fastrand::Rng;

use crate::walls_file::WallsFile;

pub struct Level {
    pub name: String,
    /// The boundary, clockwise, and then the obstacles. Each ends where it began.
    pub paths: Vec<Vec<Vec2>>,
    pub views: Vec<Vec2>,
}

impl Level {
    pub fn read_all(folder: &Path) -> Result<Vec<Self>, String> {
        let read = |path: &Path| {
            let file = WallsFile::read(path)?;
            if file.paths.is_empty() || file.views.is_empty() {
                return Err(format!("{}: a map needs a `loop` and a `view`", path.display()));
            }
            let name = path.file_stem().unwrap_or_default().to_string_lossy().into();
            Ok(Self {
                name,
                paths: file.paths,
                views: file.views.iter().map(|view| view.eye).collect(),
            })
        };
        WallsFile::list(folder)?.iter().map(|path| read(path)).collect()
    }

    pub fn generated() -> Vec<Self> {
        [10, 20, 30].into_iter().map(|side| Self::field(&format!("field_{side}"), side)).collect()
    }

    /// Rocks of twelve sides, one in each of `side` by `side` plots, inside a wall.
    pub fn field(name: &str, side: i32) -> Self {
        let half = side as f32 * 5.0;
        let mut paths = vec![
            [(-1., -1.), (-1., 1.), (1., 1.), (1., -1.), (-1., -1.)]
                .map(|corner| Vec2::from(corner) * half)
                .to_vec(),
        ];
        for plot in (0..side * side).map(|plot| ivec2(plot % side, plot / side) - side / 2) {
            // Seeded by its place, so that the middle is the same in a field of any size.
            let mut rng = Rng::with_seed(u64::from(plot.x as u32) << 32 | u64::from(plot.y as u32));
            let radius = 1.0 + 3.0 * rng.f32();
            let centre = plot.as_vec2() * 10.0
                + 5.0
                + (vec2(rng.f32(), rng.f32()) * 2.0 - 1.0) * (4.7 - radius);
            let corner = |corner: u8| {
                centre
                    + Vec2::from_angle(f32::from(corner) * TAU / 12.0)
                        * radius
                        * (0.8 + 0.2 * rng.f32())
            };
            let mut path: Vec<_> = (0..12).map(corner).collect();
            path.push(path[0]);
            paths.push(path);
        }
        Self { name: name.into(), paths, views: lanes(side.min(20), 1000) }
    }

    /// Whether it was traced from a grid: all of its walls are level or upright.
    pub fn is_grid(&self) -> bool {
        self.walls().all(|[a, b]| a.cmpeq(b).any())
    }

    pub fn walls(&self) -> impl Iterator<Item = [Vec2; 2]> {
        self.paths.iter().flat_map(|path| path.array_windows().copied())
    }

    /// The boundary as a polyline, and the obstacles as polygons.
    pub fn outlines(&self) -> impl Iterator<Item = Outline> {
        let paths = self.paths.iter().cloned().enumerate();
        paths.map(
            |(place, path)| {
                if place == 0 { Outline::polyline(path) } else { Outline::polygon(path) }
            },
        )
    }

    pub fn spawn(&self, app: &mut App) {
        app.world_mut().spawn_batch(self.outlines().map(OccluderShape::from));
    }
}

/// Points between the middle `side` by `side` plots of a field, where no rock reaches.
pub fn lanes(side: i32, count: usize) -> Vec<Vec2> {
    let mut rng = Rng::with_seed(1);
    let point = |_| {
        let point = vec2(
            rng.i32(1 - side / 2..side / 2) as f32 + (rng.f32() - 0.5) * 0.04,
            (rng.f32() - 0.5) * (side - 1) as f32,
        );
        10.0 * if rng.bool() { point } else { point.yx() }
    };
    (0..count).map(point).collect()
}

/// The tile maps in a folder's `grids`, in the Moving AI Lab's format, or else a generated one.
pub fn grids(folder: Option<&Path>) -> Result<Vec<OccluderGrid>, String> {
    let Some(Ok(files)) = folder.map(|folder| folder.join("grids").read_dir()) else {
        let is_solid = |cell: UVec2| {
            Rng::with_seed(u64::from(cell.x / 5) << 32 | u64::from(cell.y / 3)).u8(..4) == 0
        };
        return Ok(vec![OccluderGrid::from_fn(UVec2::splat(256), Vec2::ONE, is_solid)]);
    };
    let read = |path: std::path::PathBuf| {
        let text = std::fs::read_to_string(&path)
            .map_err(|error| format!("{}: {error}", path.display()))?;
        let rows: Vec<_> = text
            .split_whitespace()
            .skip_while(|word| *word != "map")
            .skip(1)
            .map(str::as_bytes)
            .collect();
        if !rows.iter().any(|row| row.contains(&b'.'))
            || rows.iter().any(|row| row.len() != rows[0].len())
        {
            return Err(format!(
                "{}: after `map` it needs rows of one length, with some floor",
                path.display()
            ));
        }
        let is_solid = |cell: UVec2| !b".GS".contains(&rows[cell.y as usize][cell.x as usize]);
        Ok(OccluderGrid::from_fn(
            uvec2(rows[0].len() as u32, rows.len() as u32),
            Vec2::ONE,
            is_solid,
        ))
    };
    files
        .flatten()
        .map(|file| file.path())
        .filter(|path| path.extension().is_some_and(|it| it == "map"))
        .map(read)
        .collect()
}
