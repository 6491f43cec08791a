//! The moves, each with its odds.

use egui::{Align2, Color32, Rect, Sense, Ui, Vec2, pos2, vec2};

use super::odds::MoveOdds;
use super::outlook::TOO_LARGE;
use crate::battle::Status;
use crate::gui::look::art::{Art, Picture};
use crate::gui::look::theme;
use crate::gui::look::widgets::{self, brief_percent};
use crate::odds::{Bracket, Distribution, Forecast};
use crate::rules::{Icon, Move, MoveId, Rulebook};
use crate::text::{grouped, printable};

pub struct Hand<'a> {
    pub moves: &'a [MoveOdds],
    pub book: &'a Rulebook,
    pub status: &'a Status,
    pub shows_hints: bool,
}

impl Hand<'_> {
    /// Cards of `size`, in rows. The lower they are, the fewer lines they hold. Returns the move that was clicked.
    pub fn show(&self, ui: &mut Ui, size: Vec2, columns: usize, art: &mut Art) -> Option<MoveId> {
        let mut clicked = None;
        for (row, moves) in self.moves.chunks(columns).enumerate() {
            ui.horizontal(|ui| {
                for (odds, digit) in moves.iter().zip(row * columns + 1..) {
                    if self.card(odds, digit).show(ui, size, art) {
                        clicked = Some(odds.choice);
                    }
                }
            });
        }
        clicked
    }

    fn card<'a>(&self, odds: &'a MoveOdds, digit: usize) -> Card<'a> {
        let MoveOdds { choice, can_play, uses_left, ref prospect, hint } = *odds;
        let top = self.moves.iter().filter_map(|odds| odds.hint).map(|hint| hint.lower).fold(0.0, f64::max);
        let hint = match hint {
            _ if !self.shows_hints || !can_play => None,
            Some(hint) if hint.lower == top && top > 0.0 => {
                Some((format!("★ wins {}", brief_bracket(hint)), theme::GOLD))
            }
            Some(hint) => Some((format!("wins {}", brief_bracket(hint)), theme::PARCHMENT)),
            None => Some(("solving…".into(), theme::MIST)),
        };
        let mut effects = prospect.iter().flat_map(|prospect| &prospect.summary.0).cloned();
        let headline = effects.next().unwrap_or_else(|| "…".into());
        let note = match choice.built_in() {
            Some(Move::Boomerang) => Some("always the same".into()),
            Some(Move::Sword) => Some(format!("foe's last digit is {}", self.status.foe_stats.life.max(0) % 10)),
            _ => uses_left.map(|left| format!("{} left", grouped(left))),
        };
        let rule = self.book.rule(choice);
        Card {
            title: capitalised(&rule.name),
            icon: rule.icon,
            digit,
            can_play,
            headline,
            about: note.into_iter().chain(effects).collect::<Vec<_>>().join(", "),
            forecast: prospect.as_ref().map(|prospect| prospect.forecast.as_ref()),
            hint,
        }
    }
}

fn capitalised(name: &str) -> String {
    let mut letters = name.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

fn brief_bracket(hint: Bracket) -> String {
    if hint.width() < 0.005 {
        brief_percent(hint.middle())
    } else {
        format!("{}–{}", brief_percent(hint.lower), brief_percent(hint.upper))
    }
}

struct Card<'a> {
    title: String,
    icon: Icon,
    digit: usize,
    can_play: bool,
    /// The first of its effects.
    headline: String,
    /// Its uses left, and its other effects.
    about: String,
    /// Once it is worked out, and then `None` if it is too large.
    forecast: Option<Option<&'a Forecast>>,
    hint: Option<(String, Color32)>,
}

impl Card<'_> {
    /// Returns whether it was clicked.
    fn show(&self, ui: &mut Ui, size: Vec2, art: &mut Art) -> bool {
        let tile = widgets::tile(ui, size, &self.title, theme::of_icon(self.icon), self.can_play);
        if size.y > 100.0 {
            self.paint(ui, tile.rect, art)
        } else {
            self.paint_low(ui, tile.rect, art)
        }
        let hint = self.hint.as_ref().map_or("", |(hint, _)| hint);
        let about = if self.can_play {
            joined(&[&self.headline, &self.stakes(), hint, &self.about])
        } else {
            self.about.clone()
        };
        let label = format!("{}: {about}", self.title);
        tile.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, self.can_play, &label));
        if self.can_play {
            let mut tooltip = egui::Tooltip::for_enabled(&tile);
            tooltip.popup = tooltip.popup.align(egui::RectAlign::TOP);
            if tile.has_focus() {
                tooltip.popup = tooltip.popup.open(true);
            }
            tooltip.show(|ui| self.details(ui));
        }
        tile.clicked()
    }

    fn stakes(&self) -> String {
        match self.forecast {
            Some(Some(forecast)) => {
                format!("kill {}, die {}", brief_percent(forecast.kill), brief_percent(forecast.die))
            }
            Some(None) if self.headline != TOO_LARGE => TOO_LARGE.into(),
            _ => String::new(),
        }
    }

    fn details(&self, ui: &mut Ui) {
        ui.set_max_width(HISTOGRAM.x);
        ui.label(widgets::title(&self.title, 15.0).color(theme::of_icon(self.icon)));
        ui.label(printable(&joined(&[&self.headline, &self.about])));
        let Some(forecast) = self.forecast.flatten() else { return };
        for (title, distribution, colour) in [
            ("Damage dealt", &forecast.dealt, theme::of_icon(self.icon)),
            ("Damage taken", &forecast.taken, theme::CORAL),
        ] {
            if distribution.most() > 0 {
                ui.label(format!("{title}, {:.1} on average", distribution.mean()));
                histogram(ui, distribution, colour);
            }
        }
    }

    fn tints(&self) -> (Color32, Color32) {
        if self.can_play { (Color32::WHITE, theme::of_icon(self.icon)) } else { (Color32::from_gray(70), theme::HAZE) }
    }

    fn paint(&self, ui: &Ui, rect: Rect, art: &mut Art) {
        let (inner, (tint, accent)) = (rect.shrink(11.0), self.tints());
        let text = |at: egui::Pos2, align, text: &str, font, colour, width| {
            widgets::paint_text(ui, (at, align), text, font, colour, (width, 1))
        };
        art.paint(ui, &Picture::of_move(self.icon), Rect::from_min_size(inner.min, Vec2::splat(50.0)), tint);
        let key = Rect::from_center_size(inner.right_top() + vec2(-9.0, 9.0), Vec2::splat(22.0));
        ui.painter().rect(key, 5, theme::INK, (1.0, accent), egui::StrokeKind::Inside);
        text(key.center(), Align2::CENTER_CENTER, &self.digit.to_string(), theme::display(14.0), accent, 22.0);
        let (beside, room) = (inner.min + vec2(57.0, 2.0), inner.width() - 57.0);
        let size = if self.title.chars().count() > 10 { 14.0 } else { 18.0 };
        text(beside + vec2(0.0, 10.0), Align2::LEFT_CENTER, &self.title, theme::display(size), accent, room - 20.0);
        let (down, size) = if self.about.chars().count() > 21 { (22.0, 11.5) } else { (26.0, 13.0) };
        let at = (beside + vec2(0.0, down), Align2::LEFT_TOP);
        // Lines break between effects, and not inside one.
        let about = self.about.replace(' ', "\u{A0}").replace(",\u{A0}", ", ");
        widgets::paint_text(ui, at, &about, theme::body(size), theme::MIST, (room + 4.0, 2));
        if !self.can_play {
            return;
        }
        let row = |down: f32| inner.top() + down + if self.hint.is_none() { 9.0 } else { 0.0 };
        text(
            pos2(inner.center().x, row(65.0)),
            Align2::CENTER_CENTER,
            &self.headline,
            theme::display(if self.headline.chars().count() > 18 { 12.0 } else { 17.0 }),
            theme::PARCHMENT,
            inner.width(),
        );
        let forecast = self.forecast.flatten();
        if forecast.is_none() {
            let at = pos2(inner.center().x, row(90.0));
            text(at, Align2::CENTER_CENTER, &self.stakes(), theme::body(12.5), theme::MIST, inner.width());
        }
        let stakes = forecast.map(|forecast| {
            [(0.0, "weapon", "kill", forecast.kill, theme::LEAF), (0.5, "skull", "die", forecast.die, theme::CORAL)]
        });
        for (column, icon, word, chance, colour) in stakes.into_iter().flatten() {
            let at = pos2(inner.left() + inner.width() * column + 9.0, row(90.0));
            let (tint, colour) =
                if chance > 0.0 { (Color32::WHITE, colour) } else { (Color32::from_gray(130), theme::MIST) };
            art.paint(ui, &Picture::icon(icon), Rect::from_center_size(at, Vec2::splat(17.0)), tint);
            text(
                at + vec2(12.0, 0.0),
                Align2::LEFT_CENTER,
                &format!("{word} {}", brief_percent(chance)),
                theme::body(13.5),
                colour,
                inner.width() / 2.0 - 16.0,
            );
        }
        if let Some((hint, colour)) = &self.hint {
            let strip = Rect::from_min_max(pos2(inner.left(), inner.bottom() - 20.0), inner.max + vec2(0.0, 3.0));
            ui.painter().rect_filled(strip, 7, theme::INK);
            text(strip.center(), Align2::CENTER_CENTER, hint, theme::display(14.0), *colour, strip.width());
        }
    }

    fn paint_low(&self, ui: &Ui, rect: Rect, art: &mut Art) {
        let (tint, accent) = self.tints();
        let picture = Rect::from_center_size(rect.left_center() + vec2(23.0, 0.0), Vec2::splat(30.0));
        art.paint(ui, &Picture::of_move(self.icon), picture, tint);
        let lines = match () {
            () if !self.can_play => vec![(self.about.clone(), theme::MIST)],
            () if rect.height() < 60.0 => vec![(joined(&[&self.headline, &self.stakes(), &self.about]), theme::MIST)],
            () => vec![
                (self.headline.clone(), theme::PARCHMENT),
                (self.about.clone(), theme::MIST),
                (self.stakes(), theme::MIST),
            ],
        };
        let lines: Vec<_> = lines.into_iter().filter(|(line, _)| !line.is_empty()).collect();
        const LINE: f32 = 14.5;
        let top = rect.center().y - (18.0 + LINE * lines.len() as f32) / 2.0;
        let (corner, room) = (pos2(rect.left() + 44.0, top), rect.width() - 52.0);
        let hint_width = self.hint.as_ref().map_or(0.0, |(hint, colour)| {
            let at = (corner + vec2(room, 1.0), Align2::RIGHT_TOP);
            widgets::paint_text(ui, at, hint, theme::body(12.5), *colour, (room, 1)).width() + 4.0
        });
        let name = format!("{}  {}", self.digit, self.title);
        widgets::paint_text(
            ui,
            (corner, Align2::LEFT_TOP),
            &name,
            theme::display(14.0),
            accent,
            (room - hint_width, 1),
        );
        for (index, (line, colour)) in lines.iter().enumerate() {
            let at = (corner + vec2(0.0, 18.0 + LINE * index as f32), Align2::LEFT_TOP);
            widgets::paint_text(ui, at, line, theme::body(12.0), *colour, (room, 1));
        }
    }
}

fn joined(parts: &[&str]) -> String {
    parts.iter().copied().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(", ")
}

const HISTOGRAM: Vec2 = vec2(270.0, 72.0);

fn histogram(ui: &mut Ui, distribution: &Distribution, colour: Color32) {
    /// More stretches than this are thinned, since they would share pixels.
    const MOST_STRETCHES: usize = 1_000;
    let (rect, _) = ui.allocate_exact_size(HISTOGRAM, Sense::hover());
    let plot = rect.with_max_y(rect.bottom() - 16.0);
    let (values, tallest) =
        (distribution.most() as f32 + 1.0, distribution.stretches().iter().map(|&(_, each)| each).fold(0.0, f64::max));
    let x = |damage: u32| plot.left() + plot.width() * damage as f32 / values;
    ui.painter().rect_filled(plot, 0, theme::INK);
    let stretches = distribution.stretches();
    for (range, each) in stretches.iter().step_by(stretches.len().div_ceil(MOST_STRETCHES).max(1)) {
        let top = plot.bottom() - (plot.height() * 0.92 * (each / tallest) as f32).max(1.0);
        // Bar by bar where there are few, so that they can be counted.
        let bars: Vec<(u32, u32)> = if values <= 90.0 {
            range.clone().map(|damage| (damage, damage)).collect()
        } else {
            vec![(*range.start(), *range.end())]
        };
        for (first, last) in bars {
            ui.painter().rect_filled(
                Rect::from_x_y_ranges(
                    x(first)..=(x(last + 1) - f32::from(values <= 90.0)).max(x(first) + 1.0),
                    top..=plot.bottom(),
                ),
                0,
                colour,
            );
        }
    }
    let peak = format!("tallest bar {}", brief_percent(tallest));
    for (at, align, text) in [
        (rect.left_bottom(), Align2::LEFT_BOTTOM, "0".into()),
        (rect.center_bottom(), Align2::CENTER_BOTTOM, peak),
        (rect.right_bottom(), Align2::RIGHT_BOTTOM, grouped(distribution.most())),
    ] {
        ui.painter().text(at, align, text, theme::body(12.0), theme::MIST);
    }
}
