//! Paints a move's card. The lower it is, the fewer lines it holds.

use egui::{Align2, Color32, FontId, Pos2, Rect, StrokeKind, Ui, Vec2, pos2, vec2};

use super::card_text::{MoveCard, joined};
use crate::gui::look::art::{Art, Picture};
use crate::gui::look::theme;
use crate::gui::look::widgets::{self, brief_percent};

/// A card that is no higher than this is a few lines beside a small picture.
const HIGHEST_LOW_CARD: f32 = 100.0;
/// One that is lower than this has a single line below its title.
const LOWEST_CARD_OF_SEVERAL_LINES: f32 = 60.0;
const KEY_SIZE: f32 = 22.0;

pub struct CardFace<'a> {
    pub ui: &'a Ui,
    pub art: &'a mut Art,
    pub card: &'a MoveCard<'a>,
}

impl CardFace<'_> {
    pub fn paint(&mut self, rect: Rect) {
        if rect.height() <= HIGHEST_LOW_CARD {
            self.paint_low_card(rect);
            return;
        }

        let inner = rect.shrink(9.0);
        self.paint_header(inner);
        if self.card.can_play {
            self.paint_effects(inner);
            self.paint_footer(inner);
        }
    }

    /// The picture, the key, the title, and below that the hint or the note.
    fn paint_header(&mut self, inner: Rect) {
        let card = self.card;
        self.paint_picture(Rect::from_min_size(inner.min, Vec2::splat(42.0)));
        self.paint_key(inner.right_top() + vec2(-10.0, 10.0));

        let title_at = inner.min + vec2(47.0, 11.0);
        let width = inner.width() - 47.0;
        let font = theme::display(if card.title.chars().count() > 9 {
            15.0
        } else {
            18.0
        });
        self.paint_line(title_at, &card.title, font, self.accent(), width - KEY_SIZE);

        let (subtitle, colour) = match &card.hint {
            Some(hint) => (&hint.text, hint.colour),
            None => (&card.note, theme::MIST),
        };
        let subtitle_at = title_at + vec2(0.0, 21.0);
        self.paint_line(
            subtitle_at,
            subtitle,
            theme::body(14.5),
            colour,
            width + 4.0,
        );
    }

    fn paint_key(&self, centre: Pos2) {
        let accent = self.accent();
        let key = Rect::from_center_size(centre, Vec2::splat(KEY_SIZE));
        self.ui
            .painter()
            .rect(key, 5, theme::INK, (1.0, accent), StrokeKind::Inside);

        let at = (key.center(), Align2::CENTER_CENTER);
        let digit = self.card.digit.to_string();
        widgets::paint_text(
            self.ui,
            at,
            &digit,
            theme::display(15.0),
            accent,
            (KEY_SIZE, 1),
        );
    }

    fn paint_effects(&self, inner: Rect) {
        let card = self.card;
        let font = theme::display(if card.headline.chars().count() > 18 {
            14.0
        } else {
            18.0
        });
        let at = inner.min + vec2(0.0, 55.0);
        self.paint_line(at, &card.headline, font, theme::PARCHMENT, inner.width());

        // A hint takes the note's place, and the note joins the effects.
        let displaced_note = if card.hint.is_some() {
            card.note.as_str()
        } else {
            ""
        };
        let rest = joined(&[&card.mean_damage(), displaced_note, &card.other_effects]);
        let rest = breaking_only_at_commas(&rest);
        let font = theme::body(if rest.chars().count() > 46 {
            12.5
        } else {
            14.5
        });
        let at = (inner.min + vec2(0.0, 66.0), Align2::LEFT_TOP);
        let room = (inner.width() + 4.0, 2);
        widgets::paint_text(self.ui, at, &rest, font, theme::PARCHMENT, room);
    }

    /// The damage that the hero takes, and the chances to kill and to die.
    fn paint_footer(&mut self, inner: Rect) {
        let card = self.card;
        let width = inner.width();
        let last_line = inner.left_bottom() - vec2(0.0, 7.0);
        self.ui
            .painter()
            .hline(inner.x_range(), last_line.y - 30.0, (1.0, theme::PLUM));

        let Some(forecast) = card.forecast else {
            let reason = card.kill_and_die_chances();
            self.paint_line(last_line, &reason, theme::body(13.5), theme::MIST, width);
            return;
        };

        let colour = if forecast.taken.most() > 0 {
            theme::ROSE
        } else {
            theme::TEAL
        };
        let at = last_line - vec2(0.0, 19.0);
        self.paint_line(at, &card.damage_taken(), theme::body(14.5), colour, width);

        let left_half = Rect::from_min_size(last_line, vec2(width / 2.0, 0.0));
        let right_half = left_half.translate(vec2(width / 2.0, 0.0));
        self.paint_chance(left_half, "weapon", "kill", forecast.kill, theme::LEAF);
        self.paint_chance(right_half, "skull", "die", forecast.die, theme::CORAL);
    }

    /// What can't happen is greyed.
    fn paint_chance(&mut self, place: Rect, icon: &str, what: &str, chance: f64, colour: Color32) {
        let is_possible = chance > 0.0;
        let tint = if is_possible {
            Color32::WHITE
        } else {
            Color32::from_gray(130)
        };
        let icon_centre = place.left_center() + vec2(8.0, 0.0);
        let icon_rect = Rect::from_center_size(icon_centre, Vec2::splat(16.0));
        self.art
            .paint(self.ui, &Picture::icon(icon), icon_rect, tint);

        let colour = if is_possible { colour } else { theme::MIST };
        let text = format!("{what} {}", brief_percent(chance));
        let at = icon_centre + vec2(11.0, 0.0);
        self.paint_line(at, &text, theme::body(14.5), colour, place.width() - 14.0);
    }

    fn paint_low_card(&mut self, rect: Rect) {
        const TITLE_HEIGHT: f32 = 18.0;
        const LINE_HEIGHT: f32 = 14.5;

        let picture_centre = rect.left_center() + vec2(23.0, 0.0);
        self.paint_picture(Rect::from_center_size(picture_centre, Vec2::splat(30.0)));

        let lines = self.low_card_lines(rect.height());
        let text_height = TITLE_HEIGHT + LINE_HEIGHT * lines.len() as f32;
        let corner = pos2(rect.left() + 44.0, rect.center().y - text_height / 2.0);
        let width = rect.width() - 52.0;

        let mut title_width = width;
        if let Some(hint) = &self.card.hint {
            let at = (corner + vec2(width, 1.0), Align2::RIGHT_TOP);
            let font = theme::body(12.5);
            let painted =
                widgets::paint_text(self.ui, at, &hint.text, font, hint.colour, (width, 1));
            title_width -= painted.width() + 4.0;
        }
        let title = format!("{}  {}", self.card.digit, self.card.title);
        let at = (corner, Align2::LEFT_TOP);
        let font = theme::display(14.0);
        widgets::paint_text(self.ui, at, &title, font, self.accent(), (title_width, 1));

        for (index, (line, colour)) in lines.iter().enumerate() {
            let below_corner = TITLE_HEIGHT + LINE_HEIGHT * index as f32;
            let at = (corner + vec2(0.0, below_corner), Align2::LEFT_TOP);
            widgets::paint_text(self.ui, at, line, theme::body(12.0), *colour, (width, 1));
        }
    }

    fn low_card_lines(&self, height: f32) -> Vec<(String, Color32)> {
        let card = self.card;
        let others = card.note_and_other_effects();
        let chances = card.kill_and_die_chances();
        let mut lines = if !card.can_play {
            vec![(others, theme::MIST)]
        } else if height < LOWEST_CARD_OF_SEVERAL_LINES {
            vec![(joined(&[&card.headline, &chances, &others]), theme::MIST)]
        } else {
            vec![
                (card.headline.clone(), theme::PARCHMENT),
                (others, theme::MIST),
                (chances, theme::MIST),
            ]
        };
        lines.retain(|(line, _)| !line.is_empty());
        lines
    }

    fn paint_picture(&mut self, rect: Rect) {
        let tint = if self.card.can_play {
            Color32::WHITE
        } else {
            Color32::from_gray(70)
        };
        self.art.paint(self.ui, &self.card.picture, rect, tint);
    }

    fn paint_line(&self, left_centre: Pos2, text: &str, font: FontId, colour: Color32, width: f32) {
        let at = (left_centre, Align2::LEFT_CENTER);
        widgets::paint_text(self.ui, at, text, font, colour, (width, 1));
    }

    fn accent(&self) -> Color32 {
        if self.card.can_play {
            self.card.colour
        } else {
            theme::HAZE
        }
    }
}

/// Lines then break between effects, and inside only one that is too long for a line.
fn breaking_only_at_commas(text: &str) -> String {
    const LONGEST_UNBROKEN: usize = 20;

    let unbroken = |effect: &str| match effect.chars().count() {
        ..=LONGEST_UNBROKEN => effect.replace(' ', "\u{A0}"),
        _ => effect.into(),
    };
    text.split(", ")
        .map(unbroken)
        .collect::<Vec<_>>()
        .join(", ")
}
