//! Reads a Universal VTT file (`.dd2vtt`, `.uvtt`, `.df2vtt`), as Dungeondraft and others export it.
//!
//! A [`Map`] has one unit to a square, with y running up and the picture's top left at the origin.

use std::path::Path;

use base64::{
    Engine,
    engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig},
};
use bevy::prelude::*;
use serde::Deserialize;

/// The most pixels along a side of the picture that any desktop GPU takes. A larger one is shrunk.
const MAX_PICTURE: u32 = 8192;

/// All that a file holds.
#[derive(Debug, PartialEq)]
pub struct Map {
    /// What the picture covers.
    pub area: Rect,
    /// A file may have only walls.
    pub picture: Option<Image>,
    /// Thin walls, from point to point.
    pub walls: Vec<Vec<Vec2>>,
    /// The two ends of each door, and whether it is shut.
    pub doors: Vec<([Vec2; 2], bool)>,
    /// The lights.
    pub lamps: Vec<Lamp>,
    /// The light that is everywhere.
    pub ambient: Color,
}

/// One light of a [`Map`].
#[derive(Debug, PartialEq)]
pub struct Lamp {
    /// Where it is.
    pub position: Vec2,
    /// How far it shines.
    pub range: f32,
    /// One is full strength.
    pub intensity: f32,
    /// Its colour.
    pub color: Color,
    /// Whether walls stop it.
    pub casts_shadows: bool,
}

impl Map {
    /// An error names the file and the cause.
    pub fn read(path: &Path) -> Result<Self, String> {
        let bytes = std::fs::read(path).map_err(|error| error.to_string());
        bytes
            .and_then(|bytes| Self::parse(&bytes))
            .map_err(|error| format!("{}: {error}", path.display()))
    }

    /// Reads the contents of a file.
    pub fn parse(bytes: &[u8]) -> Result<Self, String> {
        let file: File = serde_json::from_str(&encoding_rs::UTF_8.decode(bytes).0)
            .map_err(|error| format!("this is no Universal VTT file: {error}"))?;
        let Resolution { map_origin: origin, map_size: size } = file.resolution;
        if !(size.x > 0.0 && size.y > 0.0 && (size.x + size.y).is_finite()) {
            return Err(format!("its `map_size` is {} by {}, which is no area", size.x, size.y));
        }
        let place = |point: Point| vec2(point.x - origin.x, origin.y - point.y);
        let paths =
            [file.line_of_sight, file.objects_line_of_sight].into_iter().flatten().flatten();
        let doors = file.portals.into_iter().flatten();
        let lamp = |light: Light| {
            Ok(Lamp {
                position: place(light.position),
                range: light.range,
                intensity: light.intensity.unwrap_or(1.0),
                color: color(light.color)?,
                casts_shadows: light.shadows.unwrap_or(true),
            })
        };
        Ok(Self {
            area: Rect::new(0.0, 0.0, size.x, -size.y),
            walls: paths
                .filter(|path| path.len() > 1)
                .map(|path| path.into_iter().map(place).collect())
                .collect(),
            doors: doors
                .map(|door| (door.bounds.map(place), door.closed.unwrap_or(true)))
                .collect(),
            lamps: file.lights.into_iter().flatten().map(lamp).collect::<Result<_, String>>()?,
            ambient: color(file.environment.and_then(|it| it.ambient_light))?,
            picture: file
                .image
                .filter(|text| !text.is_empty())
                .map(|text| picture(&text))
                .transpose()?,
        })
    }
}

/// A colour is hexadecimal, with its alpha first if it has one. None is white.
fn color(text: Option<String>) -> Result<Color, String> {
    let Some(text) = text else { return Ok(Color::WHITE) };
    let digits = text.trim().trim_start_matches('#');
    let rgb = digits.get(2..).filter(|_| digits.len() == 8).unwrap_or(digits);
    Srgba::hex(rgb)
        .map(Color::from)
        .map_err(|_| format!("`{text}` is no colour such as `ffffad58`"))
}

/// The picture is in base64, perhaps as a data URL or in several lines.
fn picture(text: &str) -> Result<Image, String> {
    let config =
        GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent);
    let digits: String = text.rsplit(',').take(1).flat_map(str::split_whitespace).collect();
    let bytes = GeneralPurpose::new(&base64::alphabet::STANDARD, config)
        .decode(digits)
        .map_err(|error| format!("its `image` is not base64: {error}"))?;
    let mut picture = image::load_from_memory(&bytes).map_err(|error| {
        format!("its `image` is no PNG, JPEG or WebP that can be read: {error}")
    })?;
    if picture.width().max(picture.height()) > MAX_PICTURE {
        picture = picture.thumbnail(MAX_PICTURE, MAX_PICTURE);
    }
    Ok(Image::from_dynamic(picture.into_rgba8().into(), true, default()))
}

#[derive(Deserialize)]
struct File {
    resolution: Resolution,
    line_of_sight: Option<Vec<Vec<Point>>>,
    objects_line_of_sight: Option<Vec<Vec<Point>>>,
    portals: Option<Vec<Portal>>,
    lights: Option<Vec<Light>>,
    environment: Option<Environment>,
    image: Option<String>,
}

#[derive(Deserialize)]
struct Resolution {
    #[serde(default)]
    map_origin: Point,
    map_size: Point,
}

#[derive(Clone, Copy, Default, Deserialize)]
struct Point {
    x: f32,
    y: f32,
}

#[derive(Deserialize)]
struct Portal {
    bounds: [Point; 2],
    closed: Option<bool>,
}

#[derive(Deserialize)]
struct Light {
    position: Point,
    range: f32,
    intensity: Option<f32>,
    color: Option<String>,
    shadows: Option<bool>,
}

#[derive(Deserialize)]
struct Environment {
    ambient_light: Option<String>,
}
