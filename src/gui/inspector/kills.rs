//! Who killed whom, and by which move.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use egui::{Align2, Color32, Rect, ScrollArea, Sense, Ui, vec2};

use super::sheet::{self, SheetCell, SheetColumn, SheetLine};
use crate::gui::look::{sides, theme, widgets};
use crate::rules::Side;
use crate::survey::{Filter, Grouping, Population};
use crate::text::{grouped, plural, printable};
use crate::war::{DamageLedger, DamageTotal};

const COLUMNS: [SheetColumn; 7] = [
    SheetColumn::only_exported("side"),
    SheetColumn::text("attacker", 1.7),
    SheetColumn::text("victim", 1.7),
    SheetColumn::text("move", 1.3),
    SheetColumn::number("hits", 1.2),
    SheetColumn::number("damage", 1.4),
    SheetColumn::number("kills", 1.0),
];
const MAX_BARS: usize = 24;

pub struct KillReport {
    rows: Vec<DamageTotal>,
    grouping: Grouping,
    is_filtered: bool,
}

impl KillReport {
    /// Of the attackers whom the filter names.
    pub fn new(
        ledger: &DamageLedger,
        population: &Population,
        filter: &Filter,
        grouping: Grouping,
    ) -> Self {
        let groups = population.groups(grouping);
        let name_of = |cast_id| groups[population.index_in(grouping, cast_id)].name.as_str();
        let chosen = ledger.of_attackers(|cast_id| filter.names(cast_id, population));
        Self {
            rows: chosen.totals_named(&population.cast, name_of),
            grouping,
            is_filtered: !filter.is_empty(),
        }
    }

    pub(super) fn to_csv(&self) -> String {
        sheet::to_csv(&COLUMNS, self.rows.iter().map(line_of))
    }

    pub(super) fn show_totals(&self, ui: &mut Ui) {
        let sum = |number: fn(&DamageTotal) -> u64| self.rows.iter().map(number).sum::<u64>();
        let kills = plural(sum(|row| row.kills), "kill");
        let damage = grouped(sum(|row| row.damage));
        let hits = plural(sum(|row| row.hits), "hit");
        ui.label(format!("{kills}, {damage} damage, {hits}"));
    }

    pub(super) fn show(&self, ui: &mut Ui) {
        let Some(max_kills) = self.rows.iter().map(|row| row.kills).max() else {
            ui.weak(if self.is_filtered {
                "Nobody whom the filter names has landed a blow yet."
            } else {
                "No blow has landed yet."
            });
            return;
        };

        ui.columns_const(|[left, right]| {
            sheet::show(left, "kills", &COLUMNS, self.rows.len(), |index| {
                let row = &self.rows[index];
                SheetLine {
                    bar: row.kills as f32 / max_kills.max(1) as f32,
                    ..line_of(row)
                }
            });
            self.show_chart(right);
        });
    }

    fn show_chart(&self, ui: &mut Ui) {
        let killers = self.killers();
        ui.small(format!("Kills, by {} and move", self.grouping.name()));
        ScrollArea::vertical()
            .id_salt("killers")
            .auto_shrink(false)
            .show(ui, |ui| {
                for killer in killers.iter().take(MAX_BARS) {
                    killer.show_bar(ui, killers[0].kills());
                }
            });
    }

    /// The deadliest first.
    fn killers(&self) -> Vec<Killer<'_>> {
        let mut by_attacker = BTreeMap::<_, BTreeMap<&str, u64>>::new();
        for row in self.rows.iter().filter(|row| row.kills > 0) {
            let by_move = by_attacker.entry((row.side, &row.attacker)).or_default();
            *by_move.entry(&row.by).or_default() += row.kills;
        }

        let mut killers = Vec::new();
        for ((side, name), by_move) in by_attacker {
            let mut kills_by_move: Vec<_> = by_move.into_iter().collect();
            kills_by_move.sort_by_key(|&(_, kills)| Reverse(kills));
            killers.push(Killer {
                side,
                name,
                kills_by_move,
            });
        }
        killers.sort_by_key(|killer| Reverse(killer.kills()));
        killers
    }
}

fn line_of(row: &DamageTotal) -> SheetLine {
    let mut line = SheetLine::new([
        SheetCell::text(row.side.army()),
        SheetCell::text(&row.attacker),
        SheetCell::text(&row.victim),
        SheetCell::text(&row.by),
        SheetCell::count(row.hits),
        SheetCell::count(row.damage),
        SheetCell::count(row.kills),
    ]);
    line.key = Some((row.side, sides::colour(row.side, 0)));
    line
}

/// The kills of one group's creatures.
struct Killer<'a> {
    side: Side,
    name: &'a str,
    /// The deadliest first.
    kills_by_move: Vec<(&'a str, u64)>,
}

impl Killer<'_> {
    fn kills(&self) -> u64 {
        self.kills_by_move.iter().map(|&(_, kills)| kills).sum()
    }

    /// Its name, a bar with a part for each move, and its total.
    fn show_bar(&self, ui: &mut Ui, max_kills: u64) {
        const HEIGHT: f32 = 21.0;
        const NAME_WIDTH: f32 = 120.0;
        const NAME_GAP: f32 = 8.0;
        const TOTAL_WIDTH: f32 = 72.0;

        let (row, _) = ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::hover());
        let font = theme::body(12.5);
        let name_end = row.left_center() + vec2(NAME_WIDTH, 0.0);
        widgets::paint_text(
            ui,
            (name_end, Align2::RIGHT_CENTER),
            self.name,
            font.clone(),
            theme::PARCHMENT,
            (NAME_WIDTH, 1),
        );

        let longest_bar = row.width() - NAME_WIDTH - NAME_GAP - TOTAL_WIDTH;
        let mut corner = row.left_top() + vec2(NAME_WIDTH + NAME_GAP, 0.0);
        for (index, &(_, kills)) in self.kills_by_move.iter().enumerate() {
            let width = longest_bar * kills as f32 / max_kills as f32;
            self.show_part(ui, index, Rect::from_min_size(corner, vec2(width, HEIGHT)));
            corner.x += width;
        }

        ui.painter().text(
            corner + vec2(5.0, HEIGHT / 2.0),
            Align2::LEFT_CENTER,
            grouped(self.kills()),
            font,
            theme::PARCHMENT,
        );
    }

    fn show_part(&self, ui: &Ui, index: usize, part: Rect) {
        const MIN_WIDTH_FOR_NAME: f32 = 34.0;

        let (by, kills) = self.kills_by_move[index];
        let paleness = 0.3 * (index % 3) as f32;
        let fill = sides::colour(self.side, 0).lerp_to_gamma(Color32::WHITE, paleness);
        let right_with_gap = (part.right() - 1.5).max(part.left() + 1.0);
        let filled = part.with_max_x(right_with_gap);
        ui.painter().rect_filled(filled, 3, fill);

        if part.width() > MIN_WIDTH_FOR_NAME {
            let anchor = (part.center(), Align2::CENTER_CENTER);
            let room = (part.width() - 6.0, 1);
            widgets::paint_text(ui, anchor, by, theme::body(12.5), theme::INK, room);
        }

        let id = ui.id().with((self.side.army(), self.name, index));
        let about = format!("{by}: {}", plural(kills, "kill"));
        let response = ui.interact(part, id, Sense::hover());
        response.on_hover_text(printable(&about));
    }
}
