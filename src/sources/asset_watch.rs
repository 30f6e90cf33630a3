//! Remembers which assets have changed until a source asks.
//!
//! Asset events last two frames, and a source may not run for longer than that.

use core::marker::PhantomData;

use bevy::{asset::AssetEventSystems, platform::collections::HashSet, prelude::*};

use crate::{geometry::Outline, occluder::OccluderWriter};

pub(super) const NO_ASSETS: &str = "needs an asset, but the app has none of that type, so it blocks nothing; give it an `OccluderShape`";
const FAILED: &str = "has an asset that failed to load, so it blocks only as far as its size is known; check the asset's path";

/// Why the asset of an occluder is not there.
#[derive(Clone, Copy)]
pub(super) enum Absence {
    Loading,
    Failed,
    /// The game has taken it away.
    Removed,
}

impl Absence {
    /// Has the occluder read again next time. It blocks as its `extent` meanwhile.
    pub fn report<C: Component>(
        self,
        writer: &mut OccluderWriter<C>,
        entity: Entity,
        extent: Option<Outline>,
    ) {
        match self {
            Self::Loading => writer.wait(entity, extent),
            Self::Removed => writer.retry(entity, extent),
            Self::Failed => {
                writer.retry(entity, extent);
                writer.warn(entity, FAILED);
            }
        }
    }
}

/// Watches assets of the type `A` for the source of the component `C`.
#[derive(Resource)]
pub(super) struct AssetWatch<A: Asset, C: Component> {
    /// The assets that occluders have been read from.
    read: HashSet<AssetId<A>>,
    changed: HashSet<AssetId<A>>,
    /// Assets that were once there. If one of these is missing, it is not still to come.
    known: HashSet<AssetId<A>>,
    /// The known assets that were asked for and missing in this run. Only these stay known.
    missed: HashSet<AssetId<A>>,
    source: PhantomData<C>,
}

/// Why an asset that has never been there is not.
pub(super) fn absence<A: Asset>(server: Option<&AssetServer>, id: AssetId<A>) -> Absence {
    let has_failed = server.is_some_and(|server| server.load_state(id).is_failed());
    if has_failed { Absence::Failed } else { Absence::Loading }
}

impl<A: Asset, C: Component> AssetWatch<A, C> {
    pub fn plugin(app: &mut App) {
        let notice = Self::notice
            .after(AssetEventSystems)
            .run_if(resource_exists::<Messages<AssetEvent<A>>>);
        let [read, changed, known, missed] = default();
        app.insert_resource(Self { read, changed, known, missed, source: PhantomData })
            .add_systems(PostUpdate, notice);
    }

    /// Gets an asset, and watches it from now on.
    pub fn read<'a>(
        &mut self,
        assets: &'a Assets<A>,
        server: Option<&AssetServer>,
        id: AssetId<A>,
    ) -> Result<&'a A, Absence> {
        if let Some(asset) = assets.get(id) {
            self.read.insert(id);
            Ok(asset)
        } else if self.known.contains(&id) {
            self.missed.insert(id);
            Err(Absence::Removed)
        } else {
            Err(absence(server, id))
        }
    }

    /// Starts a run of the source, and gives the assets that have changed since the last.
    pub fn take_changed(&mut self) -> HashSet<AssetId<A>> {
        self.known.clear();
        self.known.extend(self.missed.drain().chain(self.changed.iter().copied()));
        core::mem::take(&mut self.changed)
    }

    fn notice(mut watch: ResMut<Self>, mut events: MessageReader<AssetEvent<A>>) {
        for event in events.read() {
            if let AssetEvent::Modified { id } | AssetEvent::Removed { id } = event
                && watch.read.remove(id)
            {
                watch.changed.insert(*id);
            }
        }
    }
}
