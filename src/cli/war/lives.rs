//! `--lives`: a row of CSV for each creature that has been on the field.

use std::fmt::{self, Display};
use std::io::{self, Write};

use crate::text::{csv_cell, spreadsheet_safe};
use crate::war::{CreatureRef, War};

const TITLES: &str =
    "id,place,side,regiment,creature,arrived,kills,died,killer,killer_place,fled,x,y";

/// The war's plan must have asked for lives.
pub fn write_lives(war: &War, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{TITLES}")?;
    war.each_life(|life| {
        let cells: [&dyn Display; 13] = [
            &life.who.id.0,
            &or_blank(place_in_array(life.who)),
            &life.regiment.side.army(),
            &csv_cell(spreadsheet_safe(&life.regiment.name)),
            &csv_cell(spreadsheet_safe(life.key)),
            &life.arrived,
            &life.kills,
            &or_blank(life.died),
            &or_blank(life.killer.map(|killer| killer.id.0)),
            &or_blank(life.killer.and_then(place_in_array)),
            &or_blank(life.fled),
            &life.position.x,
            &life.position.y,
        ];
        write!(out, "{}", cells[0])?;
        for cell in &cells[1..] {
            write!(out, ",{cell}")?;
        }
        writeln!(out)
    })
}

/// A hero has none.
fn place_in_array(creature: CreatureRef) -> Option<u32> {
    (creature.place > 0).then_some(creature.place)
}

fn or_blank(number: Option<impl Display>) -> impl Display {
    fmt::from_fn(move |f| match &number {
        Some(number) => number.fmt(f),
        None => Ok(()),
    })
}
