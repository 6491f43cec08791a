//! No turn that was in a save is lost, whoever else writes there.

use std::fs::File;
use std::time::Duration;

use crate::support::{Folder, Ran, wait_until};

fn turns_in(folder: &Folder, save: &str) -> usize {
    folder.run(&format!("replay {save} --json")).turns().len()
}

#[test]
fn a_replaced_fight_stays_beside_the_new_one() {
    let folder = Folder::new();
    folder.pipe("play scuba --seed 1 --save k.json", "%").ok();
    let first = folder.read("k.json");

    let other_fight = folder.pipe("play fighters --seed 1 --save k.json", "%\n%");
    assert!(other_fight.err.contains("k.json.1.bak"));
    assert_eq!(folder.read("k.json.1.bak"), first);

    let restarted = folder.pipe("play k.json --save k.json", "%\nrestart");
    assert!(restarted.err.contains("k.json.1.bak"));
    let saves = ["k.json", "k.json.1.bak", "k.json.2.bak"];
    assert_eq!(saves.map(|save| turns_in(&folder, save)), [0, 3, 1]);
}

/// Opens a save, lets another process play on in it, and then types `command`. Gives standard error.
fn play_after_another_process(folder: &Folder, command: &str, answer: &str) -> String {
    folder
        .pipe("play fighters --seed 1 --save i.json", "%")
        .ok();
    let mut first = folder.start("play i.json --save i.json");
    first.tell("print(`open`)", "open");

    folder.pipe("play i.json --save i.json", "%\n%").ok();
    let newer = folder.read("i.json");

    first.tell(command, answer);
    let ran = Ran::after(first);
    assert_eq!(ran.status, Some(0), "{}", ran.err);
    assert_eq!(folder.read("i.json"), newer);
    ran.err
}

#[test]
fn a_process_that_played_nothing_leaves_newer_turns_alone() {
    let folder = Folder::new();
    let said = play_after_another_process(&folder, "print(`idle`)", "idle");
    assert_eq!(said, "");
    assert_eq!(folder.names(), ["i.json"]);
}

#[test]
fn a_process_that_played_on_saves_beside_newer_turns() {
    let folder = Folder::new();
    let said = play_after_another_process(&folder, "^", "Turn 2");
    assert!(said.contains("i.2.json"), "{said}");
    assert_eq!(turns_in(&folder, "i.2.json"), 2);
}

#[test]
fn saving_waits_for_another_process_that_is_saving() {
    let folder = Folder::new();
    let mut game = folder.start("play fighters --seed 1 --save f.json");
    game.tell("print(`open`)", "open");
    let lock = File::create(folder.path(".f.json.lock")).unwrap();
    lock.lock().unwrap();

    game.tell("%", "Turn 1");
    game.close_input();
    std::thread::sleep(Duration::from_millis(500));
    assert!(folder.read("f.json").contains("\"turns\":0"));

    drop(lock);
    Ran::after(game).ok();
    assert_eq!(turns_in(&folder, "f.json"), 1);
    assert_eq!(folder.names(), ["f.json"]);
}

#[test]
fn a_fight_is_saved_as_it_goes_and_survives_a_kill() {
    let folder = Folder::new();
    let mut game = folder.start("play fighters --seed 1 --json --save f.json");
    let turn = game.tell("%", "{");
    wait_until("the turn is saved", || {
        folder.read("f.json").contains("\"turns\":1")
    });
    drop(game);
    assert_eq!(folder.run("replay f.json --json").ok(), turn);
}

#[test]
fn best_plays_an_edited_fight_as_it_stands() {
    let folder = Folder::new();
    let is_won = |seed: &u32| {
        let start = format!("play fighters --seed {seed} --save {seed}.json");
        folder
            .pipe(&start, "summon(ScubaArgentine, #{place: 1})")
            .ok();
        let turns = folder
            .run(&format!("play {seed}.json --strategy best --json"))
            .turns();
        turns.last().unwrap()["life"].as_i64().unwrap() > 0
    };
    // Best play wins 57% of these, and the best play of the unedited fight 7%.
    assert!((1..=14).filter(is_won).count() >= 5);
}
