//! A roguelike: turns, doors, and tiles that are remembered.
//!
//! It draws its own tiles, and asks only which cells are in view. By the rule of centres sight is
//! mutual, so a monster gives chase just when the hero can see it.

mod common;

use bevy::{color::palettes::tailwind::*, platform::collections::HashSet, prelude::*};
use bevy_visibility_2d::prelude::*;

const PLAN: [&str; 17] = [
    "###############################",
    "#.......#...........#.........#",
    "#.......#..#..#..#..#....g....#",
    "#.......+...........+.........#",
    "#.......#..#..#..#..#....######",
    "#...@...#...........#....#....#",
    "#.......#........g..#....+..g.#",
    "####+#########+######....#....#",
    "#.........#.......###..########",
    "#..##..g..#........##..#......#",
    "#..##.....+.....#...#..+...#..#",
    "#.........#....#....#..#..#...#",
    "#......#..#...#.....#..#.#..g.#",
    "#.....##..#..#...g..+..#......#",
    "#....###..#.........#..#......#",
    "#...####..#.........#..#......#",
    "###############################",
];
const SIZE: UVec2 = uvec2(PLAN[0].len() as u32, PLAN.len() as u32);

/// In tiles, which are this game's unit.
const RANGE: f32 = 9.5;

fn main() -> AppExit {
    App::new()
        .add_plugins((DefaultPlugins, VisibilityPlugin))
        .insert_resource(ClearColor(Color::BLACK))
        .init_resource::<InView>()
        .add_systems(Startup, (setup, common::help("WASD or arrows: step, open a door, or strike")))
        .add_systems(Update, (look, take_turn, draw_tiles, draw_creatures).chain())
        .run()
}

#[derive(Component)]
struct Cell(UVec2);

#[derive(Component)]
enum Tile {
    Floor,
    Wall,
    Door,
}

#[derive(Component)]
struct Hero;

#[derive(Component)]
struct Monster;

/// The cells that the hero sees now.
#[derive(Resource, Default, Deref)]
struct InView(HashSet<UVec2>);

fn middle(cell: UVec2) -> Vec2 {
    cell.as_vec2() + 0.5
}

fn setup(mut commands: Commands, assets: Res<AssetServer>) {
    let zoom = OrthographicProjection { scale: 1. / 38., ..OrthographicProjection::default_2d() };
    let overhead = Transform::from_translation((SIZE.as_vec2() / 2.).extend(0.));
    commands.spawn((Camera2d, Projection::Orthographic(zoom), overhead));

    let sign = |cell: UVec2| PLAN[(SIZE.y - 1 - cell.y) as usize].as_bytes()[cell.x as usize];
    commands.spawn(OccluderGrid::from_fn(SIZE, Vec2::ONE, |cell| b"#+".contains(&sign(cell))));
    for cell in (0..SIZE.y).flat_map(|y| (0..SIZE.x).map(move |x| uvec2(x, y))) {
        let place = |z| (Cell(cell), Transform::from_translation(middle(cell).extend(z)));
        let tile = match sign(cell) {
            b'#' => Tile::Wall,
            b'+' => Tile::Door,
            _ => Tile::Floor,
        };
        let square = Sprite::from_color(Color::WHITE, Vec2::splat(0.94));
        commands.spawn((tile, square, Visibility::Hidden, place(0.)));
        match sign(cell) {
            b'@' => _ = commands.spawn((Hero, common::disc(&assets, 0.35, SKY_300), place(1.))),
            b'g' => _ = commands.spawn((Monster, common::disc(&assets, 0.3, RED_500), place(1.))),
            _ => {}
        }
    }
}

fn look(
    sight: LineOfSight,
    hero: Single<&Cell, With<Hero>>,
    grid: Single<Entity, With<OccluderGrid>>,
    mut in_view: ResMut<InView>,
) {
    let region = sight.region(middle(hero.0), RANGE);
    in_view.0 = sight.cells_in_view_with(&region, *grid, CellRule::Center).into_iter().collect();
}

/// The hero acts, and then each monster that saw him takes a step toward him.
fn take_turn(
    mut commands: Commands,
    (keys, in_view): (Res<ButtonInput<KeyCode>>, Res<InView>),
    mut grid: Single<&mut OccluderGrid>,
    mut hero: Single<&mut Cell, (With<Hero>, Without<Tile>)>,
    mut monsters: Query<(Entity, &mut Cell), (With<Monster>, Without<Hero>, Without<Tile>)>,
    tiles: Query<(&Cell, &Tile)>,
) {
    let Some(step) = common::step(&keys) else { return };
    let ahead = hero.0.saturating_add_signed(step);
    if let Some((monster, _)) = monsters.iter().find(|(_, cell)| cell.0 == ahead) {
        commands.entity(monster).despawn();
    } else if !grid.is_solid(ahead) {
        hero.0 = ahead;
    } else if tiles.iter().any(|(cell, tile)| cell.0 == ahead && matches!(tile, Tile::Door)) {
        grid.set(ahead, false);
    } else {
        return;
    }

    let mut taken: HashSet<_> = monsters.iter().map(|(_, cell)| cell.0).chain([hero.0]).collect();
    for (_, mut cell) in monsters.iter_mut().filter(|(_, cell)| in_view.contains(&cell.0)) {
        let way = (hero.0.as_ivec2() - cell.0.as_ivec2()).signum();
        let mut steps = IVec2::AXES.into_iter().map(|it| cell.0.saturating_add_signed(way * it));
        if let Some(next) = steps.find(|next| !grid.is_solid(*next) && taken.insert(*next)) {
            taken.remove(&std::mem::replace(&mut cell.0, next));
        }
    }
}

/// A tile shows from when it is first seen, and is dim while it is only remembered.
fn draw_tiles(
    in_view: Res<InView>,
    grid: Single<&OccluderGrid>,
    tiles: Query<(&Cell, &Tile, &mut Sprite, &mut Visibility)>,
) {
    for (Cell(cell), tile, mut sprite, mut visibility) in tiles {
        let color = Color::from(match tile {
            Tile::Floor => SLATE_700,
            Tile::Wall => ORANGE_100,
            Tile::Door if grid.is_solid(*cell) => AMBER_600,
            Tile::Door => AMBER_900,
        });
        let is_seen = in_view.contains(cell);
        sprite.color = color.with_alpha(if is_seen { 1. } else { 0.15 });
        if is_seen {
            *visibility = Visibility::Visible;
        }
    }
}

fn draw_creatures(
    in_view: Res<InView>,
    creatures: Query<(&Cell, &mut Transform, &mut Visibility, Has<Hero>), Without<Tile>>,
) {
    for (Cell(cell), mut transform, mut visibility, is_hero) in creatures {
        transform.translation = middle(*cell).extend(1.);
        let is_shown = is_hero || in_view.contains(cell);
        *visibility = if is_shown { Visibility::Visible } else { Visibility::Hidden };
    }
}
