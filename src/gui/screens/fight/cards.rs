//! The moves, each with its odds.

use egui::{Align2, Color32, Pos2, Rect, Ui, Vec2, pos2, vec2};

use super::distributions;
use super::odds::{Hint, MoveOdds};
use super::outlook::TOO_LARGE;
use crate::battle::Status;
use crate::gui::keys::Hotkeys;
use crate::gui::look::art::{Art, Picture};
use crate::gui::look::names::capitalised;
use crate::gui::look::widgets::{self, brief_percent, span};
use crate::gui::look::{choices, theme};
use crate::odds::Forecast;
use crate::planner::Yield;
use crate::rules::{Icon, Move, Rulebook};
use crate::text::{grouped, printable};

pub struct Hand<'a> {
    pub moves: &'a [MoveOdds],
    pub rulebook: &'a Rulebook,
    pub status: &'a Status,
    pub shows_hints: bool,
    /// The middle of the top of a card's details, which is clear of the fighters.
    pub details_at: Pos2,
}

impl Hand<'_> {
    /// Cards of `size`, in rows. The lower they are, the fewer lines they hold. Returns the move that was clicked.
    pub fn show(
        &self,
        ui: &mut Ui,
        keys: &Hotkeys,
        size: Vec2,
        columns: usize,
        art: &mut Art,
    ) -> Option<Move> {
        let mut clicked = None;
        for (row, moves) in self.moves.chunks(columns).enumerate() {
            ui.horizontal(|ui| {
                for (odds, digit) in moves.iter().zip(row * columns + 1..) {
                    let card = self.card(odds, digit).show(ui, size, self.details_at, art);
                    if odds.can_play {
                        choices::focus_at(&choices::ARROWS, ui, keys, &card);
                    }
                    if card.clicked() {
                        clicked = Some(odds.choice);
                    }
                }
            });
        }
        clicked
    }

    fn card<'a>(&self, odds: &'a MoveOdds, digit: usize) -> Card<'a> {
        let MoveOdds {
            choice,
            can_play,
            uses_left,
            ref prospect,
            hint,
        } = *odds;
        let top = self
            .moves
            .iter()
            .filter_map(|odds| odds.hint?.merit())
            .reduce(f64::max);
        let hint = match hint {
            _ if !self.shows_hints || !can_play => None,
            Some(hint) if top.is_some() && hint.merit() == top => {
                Some((format!("★ {}", brief(hint)), theme::GOLD))
            }
            Some(hint) => Some((brief(hint), theme::PARCHMENT)),
            None => Some(("solving…".into(), theme::MIST)),
        };
        let mut effects = prospect
            .iter()
            .flat_map(|prospect| &prospect.summary.0)
            .cloned();
        let headline = effects.next().unwrap_or_else(|| "…".into());
        let note = match choice {
            Move::Sword => Some(format!(
                "last digit: {}",
                self.status.foe_stats.life.max(0) % 10
            )),
            _ => uses_left.map(|left| format!("{} left", grouped(left))),
        };
        let rule = self.rulebook.rule(choice);
        Card {
            title: capitalised(&rule.name),
            icon: rule.icon,
            picture: Picture::of_move(rule),
            digit,
            can_play,
            headline,
            note: note.unwrap_or_default(),
            effects: effects.collect::<Vec<_>>().join(", "),
            forecast: prospect.as_ref().map(|prospect| prospect.forecast.as_ref()),
            hint,
        }
    }
}

fn brief(hint: Hint) -> String {
    match hint {
        Hint::Chance(chance) if chance.width() < 0.005 => {
            format!("wins {}", brief_percent(chance.middle()))
        }
        Hint::Chance(chance) => format!(
            "wins {}–{}",
            brief_percent(chance.lower),
            brief_percent(chance.upper)
        ),
        Hint::Planned(Yield {
            life: Some(life), ..
        }) => format!("keeps ≈{} life", grouped(life.round() as u64)),
        Hint::Planned(Yield { chance, .. }) => format!("wins ≈{:.0}%", chance * 100.0),
    }
}

struct Card<'a> {
    title: String,
    icon: Icon,
    picture: Picture,
    digit: usize,
    can_play: bool,
    /// The first of its effects.
    headline: String,
    /// Its uses left, or what it depends on.
    note: String,
    /// The rest of them.
    effects: String,
    /// Once it is worked out, and then `None` if it is too large.
    forecast: Option<Option<&'a Forecast>>,
    hint: Option<(String, Color32)>,
}

impl Card<'_> {
    fn show(&self, ui: &mut Ui, size: Vec2, details_at: Pos2, art: &mut Art) -> egui::Response {
        let tile = widgets::tile(
            ui,
            size,
            &self.title,
            theme::of_icon(self.icon),
            self.can_play,
        );
        if size.y > 100.0 {
            self.paint(ui, tile.rect, art)
        } else {
            self.paint_low(ui, tile.rect, art)
        }
        let hint = self.hint.as_ref().map_or("", |(hint, _)| hint);
        let about = if self.can_play {
            joined(&[
                &self.headline,
                &self.stakes(),
                hint,
                &self.about(),
                &self.mean(),
                &self.taken(),
            ])
        } else {
            self.about()
        };
        let label = format!("{}: {about}", self.title);
        tile.widget_info(|| {
            egui::WidgetInfo::labeled(egui::WidgetType::Button, self.can_play, &label)
        });
        if self.can_play {
            let mut tooltip = egui::Tooltip::for_enabled(&tile);
            tooltip.popup = tooltip
                .popup
                .at_position(details_at)
                .align(egui::RectAlign::BOTTOM)
                .align_alternatives(&[])
                .width(distributions::WIDTH);
            if tile.has_focus() {
                tooltip.popup = tooltip.popup.open(true);
            }
            tooltip.show(|ui| self.details(ui));
        }
        tile
    }

    fn about(&self) -> String {
        joined(&[&self.note, &self.effects])
    }

    /// The mean of its damage, misses included, unless that is always the same.
    fn mean(&self) -> String {
        let dealt = self
            .forecast
            .flatten()
            .map(|forecast| &forecast.dealt)
            .filter(|dealt| dealt.least() < dealt.most());
        dealt.map_or_else(String::new, |dealt| match dealt.mean() {
            mean @ ..100.0 => format!("{mean:.1} on average"),
            mean => format!("{} on average", grouped(mean.round() as u64)),
        })
    }

    fn taken(&self) -> String {
        self.forecast
            .flatten()
            .map_or_else(String::new, |Forecast { taken, .. }| match taken.most() {
                0 => "you take no hit".into(),
                most => format!("you take {}", span(taken.least() as i32, most as i32)),
            })
    }

    fn stakes(&self) -> String {
        match self.forecast {
            Some(Some(forecast)) => {
                format!(
                    "kill {}, die {}",
                    brief_percent(forecast.kill),
                    brief_percent(forecast.die)
                )
            }
            Some(None) if self.headline != TOO_LARGE => TOO_LARGE.into(),
            _ => String::new(),
        }
    }

    fn details(&self, ui: &mut Ui) {
        ui.set_max_width(distributions::WIDTH);
        ui.spacing_mut().item_spacing.y = 2.0;
        let words = format!(
            "{}: {}",
            self.title,
            joined(&[&self.headline, &self.about()])
        );
        ui.label(egui::RichText::new(printable(&words)).color(theme::of_icon(self.icon)));
        if let Some(forecast) = self.forecast.flatten() {
            distributions::show(ui, forecast, theme::of_icon(self.icon));
        }
    }

    fn tints(&self) -> (Color32, Color32) {
        if self.can_play {
            (Color32::WHITE, theme::of_icon(self.icon))
        } else {
            (Color32::from_gray(70), theme::HAZE)
        }
    }

    fn paint(&self, ui: &Ui, rect: Rect, art: &mut Art) {
        let (inner, (tint, accent)) = (rect.shrink(9.0), self.tints());
        let text = |at: Pos2, align, text: &str, font, colour, width| {
            widgets::paint_text(ui, (at, align), text, font, colour, (width, 1))
        };
        art.paint(
            ui,
            &self.picture,
            Rect::from_min_size(inner.min, Vec2::splat(42.0)),
            tint,
        );
        let key = Rect::from_center_size(inner.right_top() + vec2(-10.0, 10.0), Vec2::splat(22.0));
        ui.painter()
            .rect(key, 5, theme::INK, (1.0, accent), egui::StrokeKind::Inside);
        text(
            key.center(),
            Align2::CENTER_CENTER,
            &self.digit.to_string(),
            theme::display(15.0),
            accent,
            22.0,
        );
        let (beside, room) = (inner.min + vec2(47.0, 11.0), inner.width() - 47.0);
        let size = if self.title.chars().count() > 9 {
            15.0
        } else {
            18.0
        };
        text(
            beside,
            Align2::LEFT_CENTER,
            &self.title,
            theme::display(size),
            accent,
            room - 22.0,
        );
        // A hint takes the note's place, and the note joins the effects.
        let ((aside, colour), effects) = match self.hint.clone() {
            Some(hint) => (hint, self.about()),
            None => ((self.note.clone(), theme::MIST), self.effects.clone()),
        };
        text(
            beside + vec2(0.0, 21.0),
            Align2::LEFT_CENTER,
            &aside,
            theme::body(14.5),
            colour,
            room + 4.0,
        );
        if !self.can_play {
            return;
        }

        let size = if self.headline.chars().count() > 18 {
            14.0
        } else {
            18.0
        };
        text(
            inner.min + vec2(0.0, 55.0),
            Align2::LEFT_CENTER,
            &self.headline,
            theme::display(size),
            theme::PARCHMENT,
            inner.width(),
        );
        // Lines break between effects, and not inside one.
        let rest = joined(&[&self.mean(), &effects])
            .replace(' ', "\u{A0}")
            .replace(",\u{A0}", ", ");
        let at = (inner.min + vec2(0.0, 66.0), Align2::LEFT_TOP);
        let size = if rest.chars().count() > 46 {
            12.5
        } else {
            14.5
        };
        widgets::paint_text(
            ui,
            at,
            &rest,
            theme::body(size),
            theme::PARCHMENT,
            (inner.width() + 4.0, 2),
        );

        let (foot, forecast) = (
            inner.left_bottom() - vec2(0.0, 7.0),
            self.forecast.flatten(),
        );
        ui.painter()
            .hline(inner.x_range(), foot.y - 30.0, (1.0, theme::PLUM));
        let Some(forecast) = forecast else {
            text(
                foot,
                Align2::LEFT_CENTER,
                &self.stakes(),
                theme::body(13.5),
                theme::MIST,
                inner.width(),
            );
            return;
        };
        let colour = if forecast.taken.most() > 0 {
            theme::ROSE
        } else {
            theme::TEAL
        };
        text(
            foot - vec2(0.0, 19.0),
            Align2::LEFT_CENTER,
            &self.taken(),
            theme::body(14.5),
            colour,
            inner.width(),
        );
        for (column, icon, word, chance, colour) in [
            (0.0, "weapon", "kill", forecast.kill, theme::LEAF),
            (0.5, "skull", "die", forecast.die, theme::CORAL),
        ] {
            let at = foot + vec2(inner.width() * column + 8.0, 0.0);
            let (tint, colour) = if chance > 0.0 {
                (Color32::WHITE, colour)
            } else {
                (Color32::from_gray(130), theme::MIST)
            };
            art.paint(
                ui,
                &Picture::icon(icon),
                Rect::from_center_size(at, Vec2::splat(16.0)),
                tint,
            );
            let words = format!("{word} {}", brief_percent(chance));
            text(
                at + vec2(11.0, 0.0),
                Align2::LEFT_CENTER,
                &words,
                theme::body(14.5),
                colour,
                inner.width() / 2.0 - 14.0,
            );
        }
    }

    fn paint_low(&self, ui: &Ui, rect: Rect, art: &mut Art) {
        let (tint, accent) = self.tints();
        let picture =
            Rect::from_center_size(rect.left_center() + vec2(23.0, 0.0), Vec2::splat(30.0));
        art.paint(ui, &self.picture, picture, tint);
        let lines = match () {
            () if !self.can_play => vec![(self.about(), theme::MIST)],
            () if rect.height() < 60.0 => vec![(
                joined(&[&self.headline, &self.stakes(), &self.about()]),
                theme::MIST,
            )],
            () => vec![
                (self.headline.clone(), theme::PARCHMENT),
                (self.about(), theme::MIST),
                (self.stakes(), theme::MIST),
            ],
        };
        let lines: Vec<_> = lines
            .into_iter()
            .filter(|(line, _)| !line.is_empty())
            .collect();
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
            let at = (
                corner + vec2(0.0, 18.0 + LINE * index as f32),
                Align2::LEFT_TOP,
            );
            widgets::paint_text(ui, at, line, theme::body(12.0), *colour, (room, 1));
        }
    }
}

fn joined(parts: &[&str]) -> String {
    parts
        .iter()
        .copied()
        .filter(|part| !part.is_empty())
        .collect::<Vec<_>>()
        .join(", ")
}
