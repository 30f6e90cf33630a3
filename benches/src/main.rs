//! Prints the table of `docs/performance.md`, each row beside its peer and from the same run.

mod app;
mod cgal;
mod levels;
mod rows;
mod table;
#[path = "../../dev/walls_file.rs"]
mod walls_file;

use std::{path::PathBuf, process::ExitCode};

use bevy_visibility_2d::OccluderGrid;

use self::{cgal::Cgal, levels::Level};

const USAGE: &str = "usage: cargo run --release -p benches -- [--maps FOLDER] [--cgal] [GROUP ...]

  --maps FOLDER  use the .walls files there and the .map files in its grids/, in place of generated levels
  --cgal         build the CGAL yardstick and time it too; needs g++ and libcgal-dev
  GROUP          run only these groups of rows";

/// What the rows work on.
pub struct Bench {
    levels: Vec<Level>,
    grids: Vec<OccluderGrid>,
    cgal: Option<Cgal>,
}

fn main() -> ExitCode {
    run().map_or_else(
        |error| {
            eprintln!("{error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn run() -> Result<(), String> {
    let (mut folder, mut cgal, mut groups) = (None, None, Vec::new());
    let mut arguments = std::env::args().skip(1);
    while let Some(argument) = arguments.next() {
        match argument.as_str() {
            "--maps" => folder = Some(PathBuf::from(arguments.next().ok_or(USAGE)?)),
            "--cgal" => cgal = Some(Cgal::build()?),
            group if rows::GROUPS.iter().any(|(name, _)| *name == group) => groups.push(argument),
            _ => {
                return Err(format!(
                    "{USAGE}: {}",
                    rows::GROUPS.iter().map(|group| group.0).collect::<Vec<_>>().join(", ")
                ));
            }
        }
    }
    let grids = levels::grids(folder.as_deref())?;
    let levels =
        folder.map_or_else(|| Ok(Level::generated()), |folder| Level::read_all(&folder))?;
    let bench = Bench { levels, grids, cgal };
    if rows::run_as_second_process(&bench) {
        return Ok(());
    }
    table::header();
    for (name, rows) in rows::GROUPS {
        if groups.is_empty() || groups.iter().any(|group| group == name) {
            rows(&bench);
        }
    }
    Ok(())
}
