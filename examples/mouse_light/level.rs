//! The level as lyon shapes: the one in `assets/`, or a `.walls` file.

#[path = "../../dev/walls_file.rs"]
mod walls_file;

use std::{f32::consts::TAU, path::Path};

use bevy::{camera::ScalingMode, prelude::*};
use bevy_prototype_lyon::prelude::*;

use self::walls_file::WallsFile;

const WALL: Color = Color::srgb(0.62, 0.68, 0.8);
const SOLID: Color = Color::srgb(0.2, 0.24, 0.34);
const BRASS: Color = Color::srgb(0.8, 0.45, 0.25);

#[derive(Resource, Default)]
pub struct Level {
    pub shapes: Vec<Shape>,
    pub rotors: Vec<(Shape, Transform)>,
    /// Where the light is until the mouse moves.
    pub start: Vec2,
    extent: Rect,
}

impl Level {
    /// Ends the program with a message if the file that was asked for cannot be shown.
    pub fn from_arguments() -> Self {
        let Some(path) = std::env::args_os().nth(1) else { return Self::observatory() };
        Self::from_file(Path::new(&path)).unwrap_or_else(|error| {
            eprintln!("error: {error}");
            std::process::exit(1)
        })
    }

    fn observatory() -> Self {
        let page = vec2(1280.0, 720.0);
        let mut level = Self {
            extent: Rect::from_center_size(Vec2::ZERO, page),
            start: vec2(20.0, 10.0),
            ..default()
        };
        for (kind, path) in include_str!("../../assets/observatory.level")
            .lines()
            .filter_map(|line| line.split_once(' '))
        {
            let path = || {
                ShapeBuilder::with(&shapes::SvgPathShape {
                    svg_path_string: path.into(),
                    svg_doc_size_in_px: page,
                })
            };
            match kind {
                "wall" => level.shapes.push(path().stroke(level.stroke()).build()),
                "solid" => level.shapes.push(path().fill(SOLID).stroke((WALL, 1.5)).build()),
                _ => {}
            }
        }
        // Curved blades that turn under the dome.
        let blades = (0..5u8).fold(ShapePath::new(), |path, blade| {
            let [root, bend, tip] = [vec2(35.0, 0.0), vec2(80.0, -15.0), vec2(100.0, 35.0)]
                .map(|point| Vec2::from_angle(f32::from(blade) * TAU / 5.0).rotate(point));
            path.move_to(root).quadratic_bezier_to(bend, tip)
        });
        level.rotors.push((
            ShapeBuilder::with(&blades).stroke((BRASS, 4.0)).build(),
            Transform::from_xyz(360.0, -10.0, 0.0),
        ));
        level
    }

    fn from_file(path: &Path) -> Result<Self, String> {
        let file = WallsFile::read(path)?;
        let extent =
            file.paths.iter().flatten().fold(Rect::EMPTY, |all, point| all.union_point(*point));
        if extent.size().max_element() <= 0.0 {
            return Err(format!(
                "{}: there are no walls in it; add a `loop` or a `line`",
                path.display()
            ));
        }
        let start = file.views.first().map_or(extent.center(), |view| view.eye);
        let mut level =
            Self { extent: extent.inflate(extent.size().max_element() * 0.04), start, ..default() };
        for points in file.paths {
            let shape = ShapeBuilder::with(&shapes::Polygon { points, closed: false })
                .stroke(level.stroke())
                .build();
            level.shapes.push(shape);
        }
        Ok(level)
    }

    pub fn size(&self) -> f32 {
        self.extent.size().max_element()
    }

    pub fn stroke(&self) -> Stroke {
        let width = self.size() / 500.0;
        Stroke {
            color: WALL,
            options: StrokeOptions::tolerance(width / 30.0).with_line_width(width),
        }
    }

    pub fn camera(&self) -> impl Bundle {
        let scaling_mode = ScalingMode::AutoMin {
            min_width: self.extent.width(),
            min_height: self.extent.height(),
        };
        let projection = Projection::from(OrthographicProjection {
            scaling_mode,
            ..OrthographicProjection::default_2d()
        });
        (Camera2d, projection, Transform::from_translation(self.extent.center().extend(0.0)))
    }
}
