//! Rule 10 where `ChildOf` runs in a loop.

use bevy::prelude::*;
use bevy_visibility_2d::prelude::*;

use crate::{harness::*, logs};

#[test]
fn a_loop_of_parents_blinds_its_own_viewers_with_a_warning_and_harms_nothing_else() {
    for length in [2, 3, 9] {
        let mut app = full_app();
        logs::listen(&mut app);
        let (viewer, target) = (app.spawn(viewer_at(0., 0.)), app.spawn(SightTarget::default()));
        app.spawn(screen());
        let mut chain = vec![app.spawn(at(50., 0.))];
        for _ in 1..length {
            let parts = (square(1.), OccluderLayers::NONE, SightTarget::default());
            chain.push(app.spawn((parts, ChildOf(chain[chain.len() - 1]))));
        }
        let eyes = app.spawn((Viewer::default().with_layers(0), ChildOf(chain[1])));
        #[cfg(feature = "render")]
        app.entity(chain[1]).insert(HideWhenUnseen(SightTeam(1)));
        app.update();
        assert!(app.sees(eyes, target));

        app.entity(chain[0]).insert(ChildOf(chain[length - 1]));
        for _ in 0..3 {
            app.edit::<Transform>(chain[1]).translation.x += 1.;
            assert_eq!(app.next_area(viewer), SCREENED);
            assert!(app.sees(viewer, target) && app.read::<SeenTargets>(eyes).is_empty());
        }
        assert!(matches!(&logs::about(eyes)[..], [only] if only.contains("`ChildOf`")));

        app.entity(chain[0]).remove::<ChildOf>();
        app.update();
        assert!(app.sees(eyes, target));
    }
}
