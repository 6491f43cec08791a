//! Make All Sad, after a one-tweet interactive fiction entered in TWIFcomp.

use std::array;

use bevy::ecs::system::RunSystemOnce;
use bevy::prelude::*;

const THINGS: [&str; 3] = ["map", "cup", "top"];
pub(crate) const VICTORY: &str = "All is sad. You have won.";

#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mood {
    Sad,
    Red,
    Odd,
}

impl Mood {
    const CYCLE: [Self; 3] = [Self::Sad, Self::Red, Self::Odd];

    pub fn name(self) -> &'static str {
        match self {
            Self::Sad => "sad",
            Self::Red => "red",
            Self::Odd => "odd",
        }
    }
}

/// The map, the cup or the top, by its place in [`THINGS`].
#[derive(Component)]
struct Thing(usize);

/// The first thing's mood moves on by the line's length, the second's by half of it, the third's by a quarter.
fn advance_moods(In(length): In<usize>, mut things: Query<(&Thing, &mut Mood)>) {
    for (Thing(place), mut mood) in &mut things {
        let steps = length >> place;
        *mood = Mood::CYCLE[(*mood as usize + steps) % Mood::CYCLE.len()];
    }
}

pub(crate) struct Game {
    world: World,
    things: [Entity; 3],
    last_length: usize,
}

impl Default for Game {
    fn default() -> Self {
        let mut world = World::new();
        let things = array::from_fn(|place| world.spawn((Thing(place), Mood::CYCLE[place])).id());
        Self {
            world,
            things,
            last_length: 0,
        }
    }
}

impl Game {
    pub fn is_quit(line: &str) -> bool {
        line.eq_ignore_ascii_case("quit")
    }

    /// Takes a line, less its line end. Only its length is heard.
    pub fn say(&mut self, line: &str) {
        if !line.eq_ignore_ascii_case("g") {
            self.last_length = line.chars().count();
        }
        self.world
            .run_system_once_with(advance_moods, self.last_length)
            .expect("the system needs only its query");
    }

    pub fn moods(&self) -> [(&'static str, Mood); 3] {
        array::from_fn(|place| {
            let mood = self.world.get::<Mood>(self.things[place]);
            (THINGS[place], *mood.expect("a thing has a mood"))
        })
    }

    pub fn is_won(&self) -> bool {
        self.moods().iter().all(|&(_, mood)| mood == Mood::Sad)
    }

    pub fn describe(&self) -> String {
        let lines = self
            .moods()
            .map(|(thing, mood)| format!("My {thing} is {}.\n", mood.name()));
        lines.concat()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(lengths: &[usize]) -> Game {
        let mut game = Game::default();
        for &length in lengths {
            game.say(&"é".repeat(length));
        }
        game
    }

    #[test]
    fn a_line_acts_by_its_length_modulo_12_and_no_less() {
        let repeats_after = |period: usize| {
            (0..48).all(|length| after(&[length]).moods() == after(&[length + period]).moods())
        };
        assert_eq!((1..=12).find(|&period| repeats_after(period)), Some(12));
    }

    #[test]
    fn no_single_line_wins_but_two_can() {
        assert!((0..12).all(|length| !after(&[length]).is_won()));
        assert!((0..144).any(|pair| after(&[pair / 12, pair % 12]).is_won()));
    }
}
