//! A war's timeline, its branch, its saves and its creatures' stories.

use egui::{Key, Modifiers};

use super::Player;
use crate::gui::screens::war::{CurrentWar, FLAT_OUT, RunningWar, Speed};
use crate::scenario::Scenario;
use crate::war::{Plan, War};

/// With seed 1 the Orcs arrive at tick 10, and rout at its last.
const TACTICS: &str = include_str!("../../../tests/data/tactics.toml");

/// The same war, with no window.
fn tactics_at(tick: u64) -> War {
    let mut plan = Plan::of_regiments(Scenario::from_toml(TACTICS).unwrap(), 1).unwrap();
    plan.lives = true;
    let mut war = War::muster(&plan).unwrap();
    war.tick_while(tick, |_| true);
    war
}

fn whole_war() -> War {
    tactics_at(u64::MAX)
}

impl Player {
    fn running_war(&mut self) -> &mut RunningWar {
        let current = self.world().resource_mut::<CurrentWar>().into_inner();
        current.0.as_mut().unwrap()
    }

    fn seek(&mut self, tick: u64) {
        self.running_war().seek(tick);
        self.wait_for(&format!("Tick {tick}, paused"));
    }

    fn after_tactics() -> Self {
        let mut player = Self::at_war_of(TACTICS);
        player.fight_it_out();
        player
    }

    fn play_flat_out(&mut self) {
        self.world().insert_resource(Speed(Some(FLAT_OUT)));
        self.press(&[Key::P]);
    }
}

#[test]
fn the_timeline_goes_back_and_the_war_ends_the_same() {
    let end = whole_war();
    let last_tick = end.census().tick;
    let mut player = Player::after_tactics();
    assert!(player.sees(&format!("Ticks 0 to {last_tick}")) && player.sees("of 512 MiB"));

    player.press(&[Key::Z]);
    let before = tactics_at(last_tick - 1).census();
    player.wait_for(&format!("Tick {}, paused", before.tick));
    assert!(player.sees(&format!("Orcs: {} of 60", before.arrays)) && !player.sees("checksum"));

    player.click("Go to: Orcs arrived");
    player.wait_for("Tick 10, paused");
    player.press(&[Key::OpenBracket]);
    player.wait_for("Tick 0, paused");
    assert!(player.sees("Orcs: 0 of 60") && player.sees("Go to: Orcs arrived"));
    player.press(&[Key::CloseBracket]);
    player.wait_for("Tick 10, paused");

    // The inspector notices, though it has seen that tick's number go by.
    player.press(&[Key::I]);
    player.wait_for("144 creatures at tick 10");
    let track = player.rect_of("Timeline").shrink(8.0);
    let share = 5.0 / last_tick as f32;
    player.drag(track.center(), track.lerp_inside([share, 0.5]));
    player.wait_for("84 creatures at tick 5");

    player.press(&[Key::I]);
    player.play_flat_out();
    player.wait_for(&format!("checksum {:016x}", end.checksum()));
    assert!(player.sees("Arrived at tick 10. First loss"));
}

#[test]
fn an_edit_makes_a_branch_and_the_first_course_is_kept() {
    let checksum = format!("checksum {:016x}", whole_war().checksum());
    let mut player = Player::after_tactics();
    player.seek(12);
    player.press(&[Key::E]);
    player.enter("Orders", "attack Orks");
    assert!(player.sees("did you mean \"Orcs\"") && player.has_field_with("attack Orks"));
    player.enter("Give each", "-1");
    player.wait_for("life must be");
    assert!(!player.sees("They part"));
    player.press(&[Key::Escape]);

    player.enter("Give each", "0");
    player.wait_for("Branch. They part at tick 12");
    assert!(
        player.sees("Bowmen: 0 of 80, wiped out")
            && player.sees("Tick 12, Bowmen: each has life 0")
    );
    assert!(player.sees("Go to: Bowmen") && player.sees("Ticks 0 to 12"));

    player.press(&[Key::N]);
    player.wait_for("First course: 100 of 100 wars, 96% to 100%");
    assert!(player.sees("Branch: 0 of 100 wars, 0% to 3.7%"));

    player.press(&[Key::E]);
    player.play_flat_out();
    player.wait_for("The arrays win");
    assert!(player.sees("the first course is faint"));
    player.press(&[Key::X]);
    player.wait_for("First course. They part");
    player.running_war().seek(u64::MAX);
    player.wait_for(&checksum);
}

#[test]
fn a_creature_and_a_regiment_are_changed_at_the_present_tick() {
    let mut player = Player::at_war_of(TACTICS);
    player.step_to(3);
    player.press(&[Key::I]);
    player.wait_for("84 creatures at tick 3");
    player.wait_for("Row 2:");
    player.click("Row 2:");
    player.wait_for_field_with("60");
    player.enter("life", "7");
    player.wait_for("Row 2: Archer, life 7");
    player.press(&[Key::X]);
    player.wait_for("Row 2: Archer, life 60");
    player.press(&[Key::X]);
    player.wait_for("Row 2: Archer, life 7");

    player.step_to(11);
    let row = player.rect_of("Orcs: 60 of 60").center();
    player.drag(row, row);
    player.enter("Orders", "hold");
    player.click("north");
    player.enter("Shock", "15");
    player.wait_for("Orcs: 60 of 60, hold, morale 50%");
    assert!(player.sees("Tick 11, Orcs: faces north") && player.sees("They part at tick 3"));

    player.press(&[Key::Z]);
    player.wait_for("Orcs: 60 of 60, go 40,15, morale 100%");
    player.press(&[Key::T]);
    player.wait_for("Orcs: 60 of 60, hold, morale 50%");
}

#[test]
fn it_pauses_on_the_very_tick_even_flat_out() {
    let end = whole_war();
    let first_loss = end.lives().unwrap().departures[0].tick;
    let is_hurt = |tick: &u64| {
        let war = tactics_at(*tick);
        war.standing().any(|creature| creature.life < 20)
    };
    let first_hurt = (10..).find(is_hurt).unwrap();

    let mut player = Player::at_war_of(TACTICS);
    player.press(&[Key::U]);
    for condition in ["arrives", "has its first loss"] {
        player.click(condition);
    }
    player.play_flat_out();
    player.wait_for("Paused at tick 10: Orcs arrived");
    player.press(&[Key::P]);
    player.wait_for(&format!(
        "Paused at tick {first_loss}: Orcs took a first loss"
    ));
    player.wait_for(&format!("Tick {first_loss}, paused"));

    player.seek(11);
    player.click("has its first loss");
    player.click("a creature comes");
    player.enter("Filter", "life < 20");
    player.press(&[Key::P]);
    player.wait_for("came to match the filter");
    assert!(player.sees(&format!("Paused at tick {first_hurt}: Orc ")));
    player.wait_for(&format!("Tick {first_hurt}, paused"));
}

#[test]
fn a_melee_in_turns_pauses_at_its_first_contact() {
    let mut player = Player::at_war();
    std::fs::write(player.file("mine.toml"), "array = ['ScubaArgentine']").unwrap();
    player.open(player.file("mine.toml"));
    player.wait_for("Melee");
    player.fill("Heroes", "20");
    player.enter("Arrays", "20");
    player.wait_for("Arrays  20");
    player.press(&[Key::U]);
    player.click("engages");
    player.play_flat_out();
    player.wait_for("Heroes engaged; Arrays engaged");

    let war = player.running_war();
    let mut plain = War::muster(&war.plan).unwrap();
    plain.tick_while(u64::MAX, |census| census.turns == 0);
    assert_eq!(war.tick(), plain.census().tick);
}

#[test]
fn a_saved_war_opens_with_its_past_and_goes_on_to_the_same_end() {
    let end = whole_war();
    let tick = end.census().tick - 2;
    let mut player = Player::at_war_of(TACTICS);
    player.step_to(tick);
    player
        .harness
        .key_press_modifiers(Modifiers::COMMAND, Key::S);
    player.frames(2);
    player.answer("a.war");
    player.wait_for("Wrote ");

    let mut player = player.restart();
    let path = player.file("a.war");
    player.open(path.clone());
    player.wait_for(&format!("Tick {tick}, paused"));
    assert!(player.sees("Orcs arrived at tick 10") && player.sees("Orcs took a first loss"));
    assert!(player.labels("with 100% of their life") == ["Heroes  84, with 100% of their life"]);
    player.play_flat_out();
    player.wait_for(&format!("checksum {:016x}", end.checksum()));

    // It may be saved over itself, but never over a scenario that was read.
    player.seek(20);
    player.click("Save…");
    player.answer("a.war");
    player.click("Replace it");
    player.wait_for("Wrote ");
    player.press(&[Key::R]);
    player.wait_for("Tick 0, paused");
    player.open(path.clone());
    player.wait_for("Tick 20, paused");

    let bytes = std::fs::read(&path).unwrap();
    std::fs::write(&path, &bytes[..bytes.len() / 2]).unwrap();
    player.open(path);
    player.wait_for("cut short");
    assert!(player.sees("Tick 20, paused"));
}

#[test]
fn a_war_is_never_saved_over_its_scenario() {
    let mut player = Player::at_war_of(TACTICS);
    player.click("Save…");
    player.answer("war.toml");
    player.wait_for("would overwrite the input");
    assert_eq!(player.read("war.toml"), TACTICS);
}

#[test]
fn the_dead_have_stories_that_lead_to_their_killers() {
    let end = whole_war();
    let lives = end.lives().unwrap();
    let death = lives.departures.last().unwrap();
    let killer = death.killer().unwrap().id.0;
    let victim = death.who.id.0;

    let mut player = Player::after_tactics();
    player.press(&[Key::O]);
    player.wait_for(&format!("{} deaths", lives.departures.len()));
    let cell = [death.position.x, death.position.y].map(|along| f32::from(along) + 0.5);
    let point = player.on_screen(cell);
    player.drag(point, point);
    player.wait_for(&format!("Orc {victim}"));
    player.wait_for(" times");
    assert!(player.sees("Killed by") && player.sees(&format!("tick {}", death.tick)));
    let trail = &player
        .running_war()
        .story
        .as_ref()
        .unwrap()
        .life
        .as_ref()
        .unwrap()
        .trail;
    assert!(trail.len() > 5 && trail.last() == Some(&cell.into()));

    let link = player
        .labels(&format!(" {killer}"))
        .into_iter()
        .find(|label| label.starts_with(['A', 'M']) && label.ends_with(&format!(" {killer}")));
    player.click(&link.unwrap());
    player.wait_for("Still on the field");
    player.wait_for(&format!("Has {} kill", lives.kills[killer as usize]));

    // Before its death it was alive, and before its arrival it was nobody.
    player.enter("Find by id", &victim.to_string());
    player.wait_for("Killed by");
    player.seek(death.tick - 1);
    player.wait_for("Still on the field");
    player.seek(5);
    player.wait_for(&format!("Nobody has the id {victim} yet"));
}

#[test]
fn the_field_shows_who_has_most_kills() {
    let end = whole_war();
    let (best, kills) = end.lives().unwrap().top_killers(1)[0];
    let mut player = Player::after_tactics();
    player.press(&[Key::O, Key::O]);
    player.wait_for(&format!(" {}: {kills} kill", best.0));
    player.click("1. ");
    player.wait_for(&format!("Has {kills} kill"));
}
