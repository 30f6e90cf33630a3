use std::path::Path;

use bevy::prelude::*;
use bevy_visibility_2d::prelude::*;
use integrations::vtt::Map;
use serde_json::{Value, json};

use crate::*;

fn crypt() -> String {
    std::fs::read_to_string(own().join("crypt.dd2vtt")).unwrap()
}

fn edited(edit: impl Fn(&mut Value)) -> Vec<u8> {
    let mut file = serde_json::from_str(&crypt()).unwrap();
    edit(&mut file);
    file.to_string().into_bytes()
}

/// Checks the lines between neighbouring squares against the file's own walls and doors.
fn check_map(path: &Path) {
    let map = Map::read(path).unwrap();
    assert!(map.picture.is_some());
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, TransformPlugin, VisibilityPlugin));
    let doors = map.doors.iter().map(|(ends, _)| ends.to_vec());
    let paths: Vec<_> = map.walls.iter().cloned().chain(doors).collect();
    app.world_mut().spawn_batch(paths.clone().into_iter().map(OccluderShape::polyline));
    app.update();

    let counts = ask(&mut app, move |sight| {
        let parts = |a: Vec2, b: Vec2, c: Vec2, d: Vec2| {
            (b - a).perp_dot(c - a) * (b - a).perp_dot(d - a) < 0.
        };
        let (size, mut counts) = (map.area.size().as_uvec2(), [0; 2]);
        for square in (0..size.element_product()).map(|at| uvec2(at % size.x, at / size.x)) {
            // Off the very middle, which diagonal walls run through.
            let from = map.area.min + square.as_vec2() + vec2(0.513, 0.471);
            for to in Vec2::AXES.map(|step| from + step) {
                let mut walls = paths.iter().flat_map(|path| path.array_windows());
                let is_shut = walls.any(|&[a, b]| parts(a, b, from, to) && parts(from, to, a, b));
                assert_eq!(sight.is_clear(from, to), !is_shut, "from {from} to {to}");
                counts[usize::from(is_shut)] += 1;
            }
        }
        counts
    });
    assert!(counts.iter().all(|count| *count > 10), "{counts:?}");
}

#[test]
fn our_own_map_reads_whole() {
    let map = Map::parse(crypt().as_bytes()).unwrap();
    assert_eq!((map.area, map.walls.len()), (Rect::new(0., -12., 18., 0.), 15));
    assert_eq!(map.doors[0], ([vec2(7., -4.5), vec2(7., -5.5)], true));
    assert_eq!(
        (map.lamps[0].position, map.lamps[0].color),
        (vec2(4., -5.), Color::srgb_u8(255, 173, 88))
    );
    assert_eq!(map.picture.unwrap().size(), uvec2(576, 384));
    check_map(&own().join("crypt.dd2vtt"));
}

#[test]
#[ignore = "needs the corpus"]
fn real_maps_block_just_where_their_walls_are() {
    for name in ["headmasters-quarters", "the-litch-and-his-tomb"] {
        check_map(&corpus().join(format!("vtt/{name}.dd2vtt")));
    }
}

#[test]
fn ordinary_variants_read_the_same() {
    let (text, clean) = (crypt(), Map::parse(crypt().as_bytes()).unwrap());
    let picture = |edit: fn(&str) -> String| {
        edited(|file| file["image"] = edit(file["image"].as_str().unwrap()).into())
    };
    for (number, variant) in [
        format!("\u{feff}\n{}\n\n", text.replace('\n', "\r\n\t")).into_bytes(),
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        text.replace("\"ffffad58\"", "\"#FFAD58\"").into_bytes(),
        picture(|digits| format!("data:image/png;base64,{}", digits.trim_end_matches('='))),
        picture(|digits| format!("{}\r\n{}", &digits[..76], &digits[76..])),
        edited(|file| file["software"] = json!({"name": "another editor"})),
        edited(|file| _ = file["resolution"].as_object_mut().unwrap().remove("map_origin")),
    ]
    .iter()
    .enumerate()
    {
        assert!(Map::parse(variant).unwrap() == clean, "variant {number}");
    }

    let cropped =
        Map::parse(&edited(|file| file["resolution"]["map_origin"] = json!({"x": 2, "y": 3})));
    assert_eq!(cropped.unwrap().lamps[0].position, vec2(2., -2.));
    let bare = Map::parse(
        br#"{"resolution": {"map_size": {"x": 2, "y": 2}}, "lights": null, "image": ""}"#,
    );
    assert!(bare.is_ok_and(|map| map.picture.is_none()));
}

#[test]
fn a_bad_file_is_refused_with_the_cause() {
    assert!(Map::read(Path::new("nowhere.uvtt")).unwrap_err().starts_with("nowhere.uvtt: "));
    for (bytes, cause) in [
        (Vec::new(), "no Universal VTT file"),
        (crypt().as_bytes()[..900].to_vec(), "EOF"),
        (b"{}".to_vec(), "resolution"),
        (edited(|file| file["resolution"]["map_size"]["x"] = 0.into()), "map_size"),
        (edited(|file| file["image"] = "!!".into()), "base64"),
        (edited(|file| file["image"] = "AAAA".into()), "PNG"),
        (edited(|file| file["lights"][0]["color"] = "amber".into()), "amber"),
    ] {
        let error = Map::parse(&bytes).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}
