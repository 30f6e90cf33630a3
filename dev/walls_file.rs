//! Reads `.walls` files for the examples, the tests and the benchmarks. `docs/testing.md` has the
//! format.

// Each user reads only some of the fields.
#![allow(dead_code)]

use std::path::{Path, PathBuf};

use bevy::math::{Vec2, vec2};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct WallsFile {
    /// The loops and lines. A loop's first point is repeated at its end.
    pub paths: Vec<Vec<Vec2>>,
    pub views: Vec<ViewRecord>,
}

/// A `view` or a `cone`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ViewRecord {
    pub line: usize,
    pub eye: Vec2,
    pub facing: f32,
    pub angle: f32,
    pub range: f32,
    pub area: Option<f64>,
}

impl WallsFile {
    /// An error names the file, and the line if one is at fault.
    pub fn read(path: &Path) -> Result<Self, String> {
        let text = std::fs::read_to_string(path)
            .map_err(|error| format!("{}: {error}", path.display()))?;
        Self::parse(&text).map_err(|error| format!("{}: {error}", path.display()))
    }

    /// The `.walls` files in a folder, by name.
    pub fn list(folder: &Path) -> Result<Vec<PathBuf>, String> {
        let entries =
            folder.read_dir().map_err(|error| format!("{}: {error}", folder.display()))?;
        let mut paths: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
        paths.retain(|path| path.extension().is_some_and(|extension| extension == "walls"));
        paths.sort();
        if paths.is_empty() {
            Err(format!("{}: no .walls files here", folder.display()))
        } else {
            Ok(paths)
        }
    }

    pub fn parse(text: &str) -> Result<Self, String> {
        let mut file = Self::default();
        let lines = text.trim_start_matches('\u{feff}').lines().flat_map(|line| line.split('\r'));
        for (line, text) in (1..).zip(lines) {
            let words: Vec<_> =
                text.split('#').next().unwrap_or_default().split_whitespace().collect();
            if let Some((kind, fields)) = words.split_first() {
                file.add(line, kind, fields).map_err(|error| format!("line {line}: {error}"))?;
            }
        }
        Ok(file)
    }

    fn add(&mut self, line: usize, kind: &str, fields: &[&str]) -> Result<(), String> {
        let count = fields.len();
        let inputs = match kind {
            "loop" | "line" if count > 0 && count.is_multiple_of(2) => count,
            "loop" | "line" => {
                return Err(format!("`{kind}` takes pairs of numbers, but has {count}"));
            }
            "view" if matches!(count, 2 | 3) => 2,
            "view" => {
                return Err(format!("`view` takes x, y and an area, but has {count} numbers"));
            }
            "cone" if matches!(count, 5 | 6) => 5,
            "cone" => {
                return Err(format!(
                    "`cone` takes x, y, facing, angle, range and an area, but has {count} numbers"
                ));
            }
            _ => {
                return Err(format!(
                    "`{kind:.40}` is not one of `loop`, `line`, `view` and `cone`"
                ));
            }
        };
        let numbers =
            fields[..inputs].iter().map(|field| number(field)).collect::<Result<Vec<f32>, _>>()?;
        let mut points: Vec<_> =
            numbers.chunks_exact(2).map(|pair| vec2(pair[0], pair[1])).collect();
        match (kind, &numbers[2..]) {
            ("loop" | "line", _) => {
                points.extend((kind == "loop").then_some(points[0]));
                self.paths.push(points);
            }
            (_, cone) => {
                let [facing, angle, range] =
                    cone.try_into().unwrap_or([0.0, std::f32::consts::TAU, f32::INFINITY]);
                let area = fields.get(inputs).map(|field| number(field)).transpose()?;
                self.views.push(ViewRecord { line, eye: points[0], facing, angle, range, area });
            }
        }
        Ok(())
    }
}

fn number<T: std::str::FromStr + Copy + Into<f64>>(field: &str) -> Result<T, String> {
    let finite = field.parse().ok().filter(|value: &T| (*value).into().is_finite());
    finite.ok_or_else(|| format!("`{field:.40}` is not a finite number"))
}
