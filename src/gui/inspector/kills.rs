//! Who killed whom, and by which move.

use egui::{Align2, Rect, ScrollArea, Sense, Ui, vec2};

use super::sheet::{self, Heading, Line, NUMBER, TEXT};
use crate::gui::look::{sides, theme, widgets};
use crate::rules::Side;
use crate::text::{grouped, plural};
use crate::war::DamageTotal;

const HEADINGS: [Heading; 7] = [
    ("side", 0.0, TEXT),
    ("attacker", 1.7, TEXT),
    ("victim", 1.7, TEXT),
    ("move", 1.3, TEXT),
    ("hits", 1.2, NUMBER),
    ("damage", 1.4, NUMBER),
    ("kills", 1.0, NUMBER),
];
/// The kinds that have a bar.
const CHARTED: usize = 24;

#[derive(Clone, Default)]
pub struct Tolls {
    pub rows: Vec<DamageTotal>,
    /// The ticks counted and the ticks played, while they differ.
    pub lag: Option<[u64; 2]>,
    /// Why they can't be counted.
    pub error: Option<String>,
}

fn line(
    DamageTotal {
        side,
        attacker,
        victim,
        by,
        hits,
        damage,
        kills,
    }: &DamageTotal,
) -> Line {
    let [army, attacker, victim, by] = [side.army(), attacker, victim, by].map(Into::into);
    let [hits, damage, kills] = [*hits, *damage, *kills].map(Into::into);
    Line {
        key: Some((*side, sides::colour(*side, 0))),
        ..[army, attacker, victim, by, hits, damage, kills].into()
    }
}

/// A kind, and its kills by each move, the deadliest first.
type Killer<'a> = (Side, &'a str, Vec<(&'a str, u64)>);

impl Tolls {
    pub(super) fn to_csv(&self) -> String {
        sheet::to_csv(&HEADINGS, self.rows.iter().map(line))
    }

    pub(super) fn show_totals(&self, ui: &mut Ui) {
        let sum = |of: fn(&DamageTotal) -> u64| self.rows.iter().map(of).sum::<u64>();
        let (kills, hits) = (
            plural(sum(|toll| toll.kills), "kill"),
            plural(sum(|toll| toll.hits), "hit"),
        );
        ui.label(format!(
            "{kills}, {} damage, {hits}",
            grouped(sum(|toll| toll.damage))
        ));
        match (&self.error, self.lag.map(|ticks| ticks.map(grouped))) {
            (Some(error), _) => widgets::error(ui, error),
            (_, Some([counted, played])) => {
                _ = ui.colored_label(
                    theme::GOLD,
                    format!("counted up to tick {counted} of {played}"),
                )
            }
            _ => {}
        }
    }

    fn killers(&self) -> Vec<Killer<'_>> {
        let mut tolls: Vec<&DamageTotal> = self.rows.iter().filter(|toll| toll.kills > 0).collect();
        tolls.sort_by_key(|toll| (toll.side, &toll.attacker, &toll.by));
        let mut killers: Vec<Killer> = Vec::new();
        for own in tolls.chunk_by(|a, b| (a.side, &a.attacker) == (b.side, &b.attacker)) {
            let moves = own.chunk_by(|a, b| a.by == b.by);
            let mut moves: Vec<_> = moves
                .map(|same| {
                    (
                        same[0].by.as_str(),
                        same.iter().map(|toll| toll.kills).sum::<u64>(),
                    )
                })
                .collect();
            moves.sort_by_key(|&(_, kills)| std::cmp::Reverse(kills));
            killers.push((own[0].side, &own[0].attacker, moves));
        }
        killers.sort_by_key(|killer| std::cmp::Reverse(total(killer)));
        killers
    }

    pub(super) fn show(&self, ui: &mut Ui) {
        if self.rows.is_empty() {
            ui.weak(if self.lag.is_some() {
                "Counting…"
            } else {
                "No blow has landed yet."
            });
            return;
        }
        let most = self
            .rows
            .iter()
            .map(|toll| toll.kills)
            .max()
            .unwrap_or(0)
            .max(1) as f32;
        ui.columns_const(|[left, right]| {
            sheet::show(left, "kills", &HEADINGS, self.rows.len(), |index| Line {
                bar: self.rows[index].kills as f32 / most,
                ..line(&self.rows[index])
            });
            right.small("Kills, by kind and move");
            let killers = self.killers();
            ScrollArea::vertical()
                .id_salt("killers")
                .auto_shrink(false)
                .show(right, |ui| {
                    killers
                        .iter()
                        .take(CHARTED)
                        .for_each(|killer| show_killer(ui, killer, total(&killers[0])));
                });
        });
    }
}

fn total((.., moves): &Killer) -> u64 {
    moves.iter().map(|&(_, kills)| kills).sum()
}

fn show_killer(ui: &mut Ui, killer @ (side, kind, moves): &Killer, most: u64) {
    let (row, _) = ui.allocate_exact_size(vec2(ui.available_width(), 21.0), Sense::hover());
    let (name, font) = (row.left_center() + vec2(120.0, 0.0), theme::body(12.5));
    widgets::paint_text(
        ui,
        (name, Align2::RIGHT_CENTER),
        kind,
        font.clone(),
        theme::PARCHMENT,
        (120.0, 1),
    );
    let mut left = row.left_top() + vec2(128.0, 0.0);
    for (index, &(by, kills)) in moves.iter().enumerate() {
        let part = Rect::from_min_size(
            left,
            vec2(
                (row.width() - 200.0) * kills as f32 / most as f32,
                row.height(),
            ),
        );
        let fill =
            sides::colour(*side, 0).lerp_to_gamma(egui::Color32::WHITE, 0.3 * (index % 3) as f32);
        ui.painter().rect_filled(
            part.with_max_x((part.right() - 1.5).max(part.left() + 1.0)),
            3,
            fill,
        );
        if part.width() > 34.0 {
            widgets::paint_text(
                ui,
                (part.center(), Align2::CENTER_CENTER),
                by,
                font.clone(),
                theme::INK,
                (part.width() - 6.0, 1),
            );
        }
        let about =
            crate::text::printable(&format!("{by}: {}", plural(kills, "kill"))).into_owned();
        ui.interact(
            part,
            ui.id().with((side.army(), kind, index)),
            Sense::hover(),
        )
        .on_hover_text(about);
        left = part.right_top();
    }
    ui.painter().text(
        left + vec2(5.0, 10.5),
        Align2::LEFT_CENTER,
        grouped(total(killer)),
        font,
        theme::PARCHMENT,
    );
}
