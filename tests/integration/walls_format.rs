//! The reader of `.walls` files.

use bevy::prelude::*;

use crate::walls_file::WallsFile;

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let clean = "# A room\nloop 0 0 4 0 4 3\nline 1 1 2 2\nview 3 1 6\ncone 3 1 0 1 5\n";
    let file = WallsFile::parse(clean).unwrap();
    assert_eq!(
        file.paths,
        [vec![Vec2::ZERO, vec2(4., 0.), vec2(4., 3.), Vec2::ZERO], vec![Vec2::ONE, vec2(2., 2.)]]
    );
    assert_eq!(
        file.views.iter().map(|view| (view.range, view.area)).collect::<Vec<_>>(),
        [(f32::INFINITY, Some(6.)), (5., None)]
    );
    for (from, to) in
        [("\n", "\r\n"), ("\n", "\r"), (" ", "\t"), ("\n", "  # note\n "), ("# A", "\u{feff}# A")]
    {
        assert_eq!(WallsFile::parse(&clean.replace(from, to)).as_ref(), Ok(&file), "{to:?}");
    }
}

#[test]
fn a_malformed_record_is_refused_with_its_line_and_the_cause() {
    let cases = [
        ("line 0 0 1", "pairs"),
        ("line 0 0 1,5 2", "`1,5`"),
        ("loop 0 nan", "`nan`"),
        ("view 1", "has 1"),
        ("wall 0 0", "`wall`"),
    ];
    for (record, cause) in cases {
        let error = WallsFile::parse(&format!("line 0 0 1 1\r\n\r\n{record}")).unwrap_err();
        assert!(error.starts_with("line 3: ") && error.contains(cause), "{error}");
    }
}
