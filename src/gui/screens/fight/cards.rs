//! The moves, each with its odds.

use egui::{Align2, Color32, Rect, Sense, Ui, Vec2, pos2, vec2};

use super::move_keys::digit_of;
use super::odds::MoveOdds;
use crate::battle::Status;
use crate::gui::look::art::{Art, Picture};
use crate::gui::look::theme;
use crate::gui::look::widgets::{self, brief_percent};
use crate::odds::{Bracket, Distribution, Forecast};
use crate::rules::Move;
use crate::text::grouped;

/// Cards of `size` in a row. Short ones hold a line each. Returns the move that was clicked.
pub fn show(
    ui: &mut Ui,
    size: Vec2,
    status: &Status,
    moves: &[MoveOdds],
    shows_hints: bool,
    art: &mut Art,
) -> Option<Move> {
    let top = moves.iter().filter_map(|odds| odds.hint).map(|hint| hint.lower).fold(0.0, f64::max);
    let mut clicked = None;
    for &MoveOdds { choice, ref forecast, hint } in moves {
        let (name, forecast) = (title_of(choice), forecast.as_ref());
        let tile = widgets::tile(ui, size, &name, theme::of_move(choice), forecast.is_some());
        let hint = match hint {
            _ if !shows_hints => None,
            Some(hint) if hint.lower == top && top > 0.0 => {
                Some((format!("★ wins {}", brief_bracket(hint)), theme::GOLD))
            }
            Some(hint) => Some((format!("wins {}", brief_bracket(hint)), theme::PARCHMENT)),
            None => forecast.map(|_| ("solving…".into(), theme::MIST)),
        };
        let card = Card { choice, status, forecast, hint };
        if size.y > 100.0 {
            card.paint(ui, tile.rect, art)
        } else {
            card.paint_short(ui, tile.rect, art)
        }
        if let Some(forecast) = forecast {
            let hint = card.hint.map_or(String::new(), |(hint, _)| format!(", {hint}"));
            let label = format!("{name}: {}, {}{hint}", damage(forecast), stakes(forecast));
            tile.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, &label));
            let mut tooltip = egui::Tooltip::for_enabled(&tile);
            tooltip.popup = tooltip.popup.align(egui::RectAlign::TOP);
            if tile.has_focus() {
                tooltip.popup = tooltip.popup.open(true);
            }
            tooltip.show(|ui| distributions(ui, choice, forecast));
        }
        clicked = clicked.or(tile.clicked().then_some(choice));
    }
    clicked
}

fn title_of(choice: Move) -> String {
    let mut letters = choice.name().chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

fn brief_bracket(hint: Bracket) -> String {
    if hint.width() < 0.005 {
        brief_percent(hint.middle())
    } else {
        format!("{}–{}", brief_percent(hint.lower), brief_percent(hint.upper))
    }
}

fn damage(forecast: &Forecast) -> String {
    match forecast.dealt.most() {
        0 => "no damage".into(),
        most => format!("0–{} damage", grouped(most)),
    }
}

fn stakes(forecast: &Forecast) -> String {
    format!("kill {}, die {}", brief_percent(forecast.kill), brief_percent(forecast.die))
}

struct Card<'a> {
    choice: Move,
    status: &'a Status,
    forecast: Option<&'a Forecast>,
    hint: Option<(String, Color32)>,
}

impl Card<'_> {
    fn tints(&self) -> (Color32, Color32) {
        if self.forecast.is_some() {
            (Color32::WHITE, theme::of_move(self.choice))
        } else {
            (Color32::from_gray(70), theme::HAZE)
        }
    }

    fn paint(&self, ui: &Ui, rect: Rect, art: &mut Art) {
        let (inner, (tint, accent)) = (rect.shrink(11.0), self.tints());
        let text = |at: egui::Pos2, align, text: &str, font, colour, width| {
            widgets::paint_text(ui, (at, align), text, font, colour, (width, 1))
        };
        art.paint(ui, &Picture::of_move(self.choice), Rect::from_min_size(inner.min, Vec2::splat(50.0)), tint);
        let key = Rect::from_center_size(inner.right_top() + vec2(-9.0, 9.0), Vec2::splat(22.0));
        ui.painter().rect(key, 5, theme::INK, (1.0, accent), egui::StrokeKind::Inside);
        text(
            key.center(),
            Align2::CENTER_CENTER,
            &digit_of(self.choice).to_string(),
            theme::display(14.0),
            accent,
            22.0,
        );
        let (beside, room) = (inner.min + vec2(57.0, 2.0), inner.width() - 57.0);
        text(beside, Align2::LEFT_TOP, &title_of(self.choice), theme::display(18.0), accent, room - 20.0);

        let hero = self.status.hero_stats;
        let about = match self.choice {
            Move::Boomerang => "always the same".into(),
            Move::Sword => format!("foe's last digit is {}", self.status.foe_stats.life.max(0) % 10),
            Move::Lettuce => format!("heals 0–{}", grouped(hero.charisma - 1)),
            Move::Bomb => format!("{} left", grouped(hero.bombs)),
        };
        text(beside + vec2(0.0, 26.0), Align2::LEFT_TOP, &about, theme::body(13.0), theme::MIST, room);
        let Some(forecast) = self.forecast else { return };
        let row = |down: f32| inner.top() + down + if self.hint.is_none() { 9.0 } else { 0.0 };
        text(
            pos2(inner.center().x, row(65.0)),
            Align2::CENTER_CENTER,
            &damage(forecast),
            theme::display(17.0),
            theme::PARCHMENT,
            inner.width(),
        );
        for (column, icon, word, chance, colour) in
            [(0.0, "weapon", "kill", forecast.kill, theme::LEAF), (0.5, "skull", "die", forecast.die, theme::CORAL)]
        {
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

    fn paint_short(&self, ui: &Ui, rect: Rect, art: &mut Art) {
        let (tint, accent) = self.tints();
        art.paint(
            ui,
            &Picture::of_move(self.choice),
            Rect::from_center_size(rect.left_center() + vec2(24.0, 0.0), Vec2::splat(30.0)),
            tint,
        );
        let (at, room) = (rect.left_center() + vec2(46.0, 0.0), (rect.width() - 52.0, 1));
        let name = format!("{}  {}", digit_of(self.choice), title_of(self.choice));
        widgets::paint_text(ui, (at, Align2::LEFT_BOTTOM), &name, theme::display(14.0), accent, room);
        if let Some(forecast) = self.forecast {
            widgets::paint_text(
                ui,
                (at + vec2(0.0, 1.0), Align2::LEFT_TOP),
                &format!("{}, {}", damage(forecast), stakes(forecast)),
                theme::body(12.0),
                theme::MIST,
                room,
            );
        }
        if let Some((hint, colour)) = &self.hint {
            widgets::paint_text(
                ui,
                (rect.right_center() - vec2(10.0, 0.0), Align2::RIGHT_BOTTOM),
                hint,
                theme::body(12.5),
                *colour,
                room,
            );
        }
    }
}

fn distributions(ui: &mut Ui, choice: Move, forecast: &Forecast) {
    for (title, distribution, colour) in
        [("Damage dealt", &forecast.dealt, theme::of_move(choice)), ("Damage taken", &forecast.taken, theme::CORAL)]
    {
        ui.label(format!("{title}, {:.1} on average", distribution.mean()));
        histogram(ui, distribution, colour);
    }
}

fn histogram(ui: &mut Ui, distribution: &Distribution, colour: Color32) {
    let (rect, _) = ui.allocate_exact_size(vec2(270.0, 72.0), Sense::hover());
    let plot = rect.with_max_y(rect.bottom() - 16.0);
    let (values, tallest) =
        (distribution.most() as f32 + 1.0, distribution.stretches().first().map_or(1.0, |&(_, each)| each));
    let x = |damage: u32| plot.left() + plot.width() * damage as f32 / values;
    ui.painter().rect_filled(plot, 0, theme::INK);
    for (range, each) in distribution.stretches() {
        let top = plot.bottom() - (plot.height() * 0.92 * (each / tallest) as f32).max(1.0);
        // Bar by bar where there are few, so that they can be counted.
        let bars: Vec<(u32, u32)> = if values <= 90.0 {
            range.clone().map(|damage| (damage, damage)).collect()
        } else {
            vec![(*range.start(), *range.end())]
        };
        for (first, last) in bars {
            ui.painter().rect_filled(
                Rect::from_x_y_ranges(x(first)..=x(last + 1) - f32::from(values <= 90.0), top..=plot.bottom()),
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
