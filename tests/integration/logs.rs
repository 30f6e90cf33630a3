//! Catches what is logged. Systems log from any thread, so all tests share one list.

use std::{
    io,
    sync::{
        Mutex, Once,
        atomic::{AtomicUsize, Ordering},
    },
};

use bevy::{
    log::{Level, tracing_subscriber},
    prelude::*,
};

static LINES: Mutex<Vec<String>> = Mutex::new(Vec::new());

struct Collector;

impl io::Write for Collector {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        LINES.lock().unwrap().push(String::from_utf8_lossy(line).into());
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub fn start() {
    static START: Once = Once::new();
    START.call_once(|| {
        tracing_subscriber::fmt().with_max_level(Level::WARN).with_writer(|| Collector).init()
    });
}

/// Starts listening, and gives the app's next 100 entities numbers that no other test has.
pub fn listen(app: &mut App) {
    static LISTENERS: AtomicUsize = AtomicUsize::new(0);
    start();
    // More than any test that does not listen, and that logs, spawns.
    let skipped = 20_000 + 1000 * LISTENERS.fetch_add(1, Ordering::Relaxed);
    app.world_mut().spawn_batch((0..skipped).map(|_| ()));
}

/// The warnings and errors that hold some text.
pub fn containing(text: &str) -> Vec<String> {
    LINES.lock().unwrap().iter().filter(|line| line.contains(text)).cloned().collect()
}

/// The warnings and errors that name an entity.
pub fn about(entity: Entity) -> Vec<String> {
    containing(&format!(" {entity} "))
}
