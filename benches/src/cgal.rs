//! The yardstick: CGAL's triangular expansion, as a program of its own.

use std::{
    fmt::Write,
    path::{Path, PathBuf},
    process::Command,
};

use crate::levels::Level;

pub struct Cgal(PathBuf);

/// In seconds.
#[derive(Clone, Copy)]
pub struct Times {
    pub preparation: f64,
    pub query: f64,
}

impl Cgal {
    /// Builds it beside this program, unless it is there and newer than its source.
    pub fn build() -> Result<Self, String> {
        let program =
            std::env::current_exe().map_err(|error| error.to_string())?.with_file_name("cgal_peer");
        let source = concat!(env!("CARGO_MANIFEST_DIR"), "/peers/cgal_peer.cpp");
        let mut compile = Command::new("g++");
        compile
            .args(["-std=c++17", "-O3", "-DNDEBUG", source, "-lgmp", "-lmpfr", "-o"])
            .arg(&program);
        let modified = |path: &Path| path.metadata().and_then(|file| file.modified()).ok();
        if modified(&program) > modified(source.as_ref())
            || compile.status().is_ok_and(|status| status.success())
        {
            Ok(Self(program))
        } else {
            Err("the CGAL yardstick did not build; install g++ and libcgal-dev, or leave out --cgal".into())
        }
    }

    /// The best of three runs, or `None` if CGAL cannot take the level.
    pub fn time(&self, level: &Level) -> Option<Times> {
        let mut text = String::new();
        for path in &level.paths {
            text += "\nloop";
            path[1..].iter().try_for_each(|point| write!(text, " {} {}", point.x, point.y)).ok()?;
        }
        level
            .views
            .iter()
            .try_for_each(|view| write!(text, "\nview {} {}", view.x, view.y))
            .ok()?;
        let file = self.0.with_extension("walls");
        std::fs::write(&file, text).ok()?;

        let run = |_| {
            let output = String::from_utf8(
                Command::new(&self.0).arg("time").arg(&file).output().ok()?.stdout,
            )
            .ok()?;
            let field = |name| {
                output
                    .split_whitespace()
                    .skip_while(|word| *word != name)
                    .nth(1)?
                    .parse::<f64>()
                    .ok()
            };
            let times =
                Times { preparation: field("prep_ms")? / 1e3, query: field("query_us")? / 1e6 };
            // With its inexact kernel it fails on about one view in a few thousand.
            (field("threw")? <= level.views.len() as f64 / 200.0).then_some(times)
        };
        (0..3).filter_map(run).reduce(|a, b| Times {
            preparation: a.preparation.min(b.preparation),
            query: a.query.min(b.query),
        })
    }
}
