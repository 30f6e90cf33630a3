//! Remembers which assets have changed until a source asks.
//!
//! Asset events last two frames, and a source may not run for longer than that.

use bevy::{asset::AssetEventSystems, platform::collections::HashSet, prelude::*};

#[derive(Resource)]
pub(super) struct AssetWatch<A: Asset> {
    /// The assets that occluders have been read from.
    read: HashSet<AssetId<A>>,
    changed: HashSet<AssetId<A>>,
}

impl<A: Asset> AssetWatch<A> {
    pub fn plugin(app: &mut App) {
        let notice = Self::notice
            .after(AssetEventSystems)
            .run_if(resource_exists::<Messages<AssetEvent<A>>>);
        app.insert_resource(Self { read: default(), changed: default() })
            .add_systems(PostUpdate, notice);
    }

    /// Gets an asset, and watches it from now on.
    pub fn read<'a>(&mut self, assets: &'a Assets<A>, id: AssetId<A>) -> Option<&'a A> {
        assets.get(id).inspect(|_| _ = self.read.insert(id))
    }

    pub fn take_changed(&mut self) -> HashSet<AssetId<A>> {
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
