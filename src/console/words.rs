//! The console's help, and the words that it knows.

use crate::rules::Stat;

pub(super) const HELP: &str = "\
Moves:  ^ boomerang   / sword   % lettuce   * bomb      again (g) repeats the last command
Anything else is Rhai (https://rhai.rs), over the live fight:
  rabbit ^ array            play a turn; also  /  %  *
  play(\"slash\")             play a move by its key; typed alone, a key does the same
  Rabbit / ScubaArgentine   start a fight against that creature alone, with that move
  rabbit.life, array.life   also strength, charisma, weapon, bombs, name, cargo; array.len
  rabbit.guard, array.intent     with a scenario's own rules: conditions, traits, counters, moves
  uses(\"potion\")            how often a move can still be played, or () if there is no limit
  turn(), won(), lost()     the turns played, and how the fight stands
  status()                  the hero and the foe
  odds(), odds(\"bomb\")      the chance of best play or of a strategy: #{lower, upper, best_move}
  undo(), undo(5)           take back turns and edits; the dice stay the same
  restart()                 the same scenario on the next run's dice
  restart(7), restart(\"scuba\"), restart(\"scuba\", 7)      a seed, a built-in scenario, or both
  summon(\"Dragon\", #{life: 50, place: 1})      add a foe; any stat or trait, name, cargo, moves, place
  help, quit";

/// Functions that may be typed bare.
pub(super) const BARE_CALLS: [&str; 8] = [
    "help", "status", "odds", "undo", "restart", "turn", "won", "lost",
];
pub(super) const OTHER_WORDS: [&str; 11] = [
    "rabbit", "hero", "array", "life", "bombs", "summon", "play", "uses", "print", "again", "quit",
];

/// What may follow `rabbit.` or `array.` in any scenario.
pub(super) fn properties<'a>() -> impl Iterator<Item = &'a str> {
    let stats = Stat::ALL.map(Stat::name).into_iter();
    stats.chain(["name", "cargo", "len", "moves", "intent"])
}
