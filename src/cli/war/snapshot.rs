//! `--snapshot`: a row of CSV for each creature on the field.

use std::io::{self, Write};

use crate::cli::output::titles;
use crate::text::{csv_text, spreadsheet_safe};
use crate::war::War;

const TITLES: [&str; 9] = [
    "id", "side", "regiment", "creature", "x", "y", "life", "place", "routed",
];

pub fn write_snapshot(war: &War, out: &mut dyn Write) -> io::Result<()> {
    out.write_all(csv_text([titles(TITLES)]).as_bytes())?;
    for creature in war.standing() {
        let row = [
            creature.id.0.to_string(),
            creature.regiment.side.army().into(),
            spreadsheet_safe(&creature.regiment.name),
            spreadsheet_safe(creature.key),
            creature.position.x.to_string(),
            creature.position.y.to_string(),
            creature.life.to_string(),
            creature
                .array_place
                .map(|place| place.to_string())
                .unwrap_or_default(),
            creature.regiment.is_routed().to_string(),
        ];
        out.write_all(csv_text([row]).as_bytes())?;
    }
    Ok(())
}
