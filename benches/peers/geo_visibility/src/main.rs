//! Times `geo-visibility` on rooms, and prints the least seconds for all of them.
//!
//! The file that it is given has a room on each line: x and y of the eye, and then of the four corners
//! of the room and of each box in it.

use std::{error::Error, hint::black_box, time::Instant};

use geo::{LineString, Point, Polygon};
use geo_visibility::Visibility;

fn main() -> Result<(), Box<dyn Error>> {
    let text = std::fs::read_to_string(std::env::args().nth(1).ok_or("give it a file of rooms")?)?;
    let rooms = text.lines().map(|line| line.split_whitespace().map(str::parse).collect());
    let rooms: Vec<Vec<f64>> = rooms.collect::<Result<_, _>>()?;
    let pass = |_| {
        let start = Instant::now();
        for room in &rooms {
            let ring =
                |corners: &[f64]| LineString::from_iter(corners.chunks(2).map(|it| (it[0], it[1])));
            let polygon =
                Polygon::new(ring(&room[2..10]), room[10..].chunks(8).map(ring).collect());
            black_box(Point::new(room[0], room[1]).visibility(&polygon));
        }
        start.elapsed().as_secs_f64()
    };
    println!("{}", (0..50).map(pass).fold(f64::INFINITY, f64::min));
    Ok(())
}
