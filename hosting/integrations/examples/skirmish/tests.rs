//! The battle with and without rollback.

use std::ops::Range;

use crate::{
    army::{self, EMPIRE, NORTH, SOUTH},
    commands::BETRAYAL,
    game::{Skirmish, built_in_config},
    layout,
    replay::Replay,
    rollback,
};

fn play_straight(game: &mut Skirmish, frames: Range<u32>) {
    frames.for_each(|frame| game.advance(game.script(frame)).unwrap());
}

#[test]
fn a_thousand_frames_under_rollback_end_as_they_do_without() {
    let [mut game, mut straight] =
        [(); 2].map(|()| Skirmish::new(&built_in_config(), &army::generate()).unwrap());
    for game in [&mut game, &mut straight] {
        game.replay = Some(Replay::new(&game.host, &game.field));
    }
    rollback::play(&mut game, 1000).unwrap();
    play_straight(&mut straight, 0..1000);
    assert_eq!(game.checksum(), straight.checksum());

    // The replay loses nothing to the rollbacks.
    let [page, straight_page] =
        [game, straight].map(|game| game.replay.unwrap().recorder.page("", |id| id));
    assert!(page.matches(r#""verb":"despawns""#).count() > 10);
    assert!(page == straight_page, "the pages differ");
}

#[test]
fn every_weapon_has_its_use_and_allies_fight_only_after_the_betrayal() {
    let mut game = Skirmish::new(&built_in_config(), &army::generate()).unwrap();
    play_straight(&mut game, 0..BETRAYAL);
    assert_eq!(game.field.tally.between_former_allies, 0);
    play_straight(&mut game, BETRAYAL..1000);
    let tally = &game.field.tally;
    let counts = [tally.hits, tally.shot_down, tally.repairs, tally.ordered, tally.returned];
    assert!(!counts.contains(&0) && tally.between_former_allies > 0, "{tally:?}");
}

#[test]
fn a_lopsided_layout_is_played_against_its_largest_team() {
    let text = "id,team,x,y,z,heading\n0,a,0,0,0,0\n1,b,9,0,0,0\n2,b,9,0,0,0\n3,c,0,3,0,0\n4,neutral,5,0,0,0";
    let units = army::take_sides(layout::parse(text).unwrap());
    let teams: Vec<_> = units.iter().map(|(_, state)| state.team).collect();
    assert_eq!(teams, [Some(NORTH), Some(EMPIRE), Some(EMPIRE), Some(SOUTH), None]);
    let mut game = Skirmish::new(&built_in_config(), &units).unwrap();
    rollback::play(&mut game, 100).unwrap();
    assert!(game.field.tally.hits > 0);
}
