//! The face of a card that shows a reward, a move or a bargain.

use egui::{Align, Align2, Color32, Rect, Ui, Vec2, pos2, vec2};

use super::wording;
use crate::expedition::{Expedition, ExpeditionRun, Gift, Obstacle, Offer, Reward, Terms, Venue};
use crate::gui::look::art::{Art, Picture};
use crate::gui::look::paragraphs::Paragraphs;
use crate::gui::look::{names, theme, widgets};
use crate::rules::{Move, Stat};
use crate::scenario::Creature;

/// A narrower card has a smaller picture.
const NARROWEST_WIDE_CARD: f32 = 280.0;
const FOOT_HEIGHT: f32 = 28.0;
const PARTNERS_NAMED: usize = 3;

pub struct OfferCard {
    /// Over the picture.
    pub kind: String,
    pub colour: Color32,
    pub name: String,
    picture: Picture,
    badge: Option<Picture>,
    pub text: Paragraphs,
    /// What it gives and takes besides, each with whether it is a gain.
    terms: Vec<(String, bool)>,
    is_dimmed: bool,
}

impl OfferCard {
    pub fn new(kind: &str, colour: Color32, name: &str, picture: Picture) -> Self {
        Self {
            kind: kind.into(),
            colour,
            name: name.into(),
            picture,
            badge: None,
            text: Paragraphs::new(Align::Center),
            terms: Vec::new(),
            is_dimmed: false,
        }
    }

    /// One that the hero holds.
    pub fn of_move(expedition: &Expedition, hero: &Creature, choice: Move) -> Self {
        let rule = expedition.library.rulebook().rule(choice);
        let mut card = Self::new("Give up", theme::CORAL, &rule.name, Picture::of_move(rule));
        card.text.add(
            &wording::describe_move(expedition, hero, choice),
            17.0,
            theme::PARCHMENT,
        );
        card.text
            .add(&wording::describe_timing(rule), 15.0, theme::SKY);
        card
    }

    pub fn of_reward(expedition: &Expedition, hero: &Creature, reward: &Reward) -> Self {
        let rulebook = expedition.library.rulebook();
        let (kind, colour) = describe_kind(reward);
        let picture = wording::picture_of(&expedition.library, reward.gift);
        let mut card = Self::new(&kind, colour, &reward.name, picture);

        card.text.add(
            &wording::describe_reward(expedition, hero, reward),
            17.0,
            theme::PARCHMENT,
        );
        if let Some(gained) = reward.gift.gained_move() {
            card.text.add(
                &wording::describe_timing(rulebook.rule(gained)),
                15.0,
                theme::SKY,
            );
        }
        match reward.gift {
            Gift::Upgrade { from, .. } => {
                let timing = wording::describe_timing(rulebook.rule(from));
                let old = format!(
                    "In place of {}: {} {timing}",
                    rulebook.rule(from).name,
                    wording::describe_move(expedition, hero, from)
                );
                card.text.add(&old, 14.0, theme::MIST);
                card.badge = Some(Picture::icon("upgrade"));
            }
            Gift::Item {
                max_life: max_life @ ..0,
                ..
            } => {
                card.terms = wording::describe_terms(Terms {
                    max_life,
                    ..Terms::default()
                });
            }
            Gift::Item { .. } | Gift::Move(_) => {}
        }
        if reward.is_rare {
            card.badge = Some(Picture::icon("star"));
        }
        card
    }

    pub fn of_offer(run: &ExpeditionRun, venue: Venue, offer: &Offer) -> Self {
        let expedition = &run.expedition;
        let mut card = match offer.reward {
            Some(reward) => {
                let reward = &expedition.rewards[reward];
                let mut card = Self::of_reward(expedition, run.hero(), reward);
                card.add_builds(
                    expedition,
                    reward,
                    &run.holdings().partners_of(expedition, reward),
                );
                card
            }
            None => Self::of_terms(venue, offer.terms),
        };
        if let (Venue::Event(event), Some(choice)) = (venue, offer.choice) {
            card.kind = expedition.events[event].choices[choice].text.clone();
        }
        if offer.reward.is_some() {
            card.terms.extend(wording::describe_terms(offer.terms));
        }
        card
    }

    /// For an offer that has no reward.
    fn of_terms(venue: Venue, terms: Terms) -> Self {
        let picture = if venue == Venue::Rest {
            Picture::icon("rest")
        } else if terms.coins > 0 {
            Picture::icon("coin")
        } else {
            Picture::of_stat(Stat::Life)
        };
        let (gains, costs): (Vec<_>, _) = wording::describe_terms(terms)
            .into_iter()
            .partition(|(_, is_gain)| *is_gain);
        let gains: Vec<String> = gains.into_iter().map(|(words, _)| words).collect();
        let mut card = Self::new("Sleep", theme::LEAF, &gains.join(", "), picture);
        card.terms = costs;
        card
    }

    /// `partners` are what the hero holds of the same builds.
    fn add_builds(&mut self, expedition: &Expedition, reward: &Reward, partners: &[String]) {
        let builds: Vec<&str> = reward
            .builds
            .iter()
            .map(|&build| expedition.builds[build].name.as_str())
            .collect();
        let builds = builds.join(", ");
        if partners.is_empty() {
            self.text.add(&builds, 15.0, theme::MIST);
        } else {
            let named = partners[..partners.len().min(PARTNERS_NAMED)].join(", ");
            self.text
                .add(&format!("{builds}: goes with {named}"), 15.0, theme::GOLD);
        }
    }

    pub fn bar_by(&mut self, obstacle: Obstacle) {
        let reason = match obstacle {
            Obstacle::Sold => "Sold",
            Obstacle::TooFewCoins => "too few",
            Obstacle::TooLittleLife => "too much",
            Obstacle::LifeIsFull => "your life is full",
            Obstacle::NoLongerFits => "no longer fits",
        };
        if obstacle == Obstacle::Sold {
            self.terms.clear();
        }
        self.terms.push((reason.into(), false));
        self.is_dimmed = true;
    }

    /// For a screen reader.
    pub fn label(&self) -> String {
        format!(
            "{}: {}. {} {}",
            self.kind,
            self.name,
            self.text.text(),
            self.terms_text()
        )
    }

    fn terms_text(&self) -> String {
        let parts: Vec<&str> = self.terms.iter().map(|(words, _)| words.as_str()).collect();
        parts.join(", ")
    }

    pub fn paint(&self, ui: &Ui, art: &mut Art, card: Rect) {
        let centred_at = |y: f32| pos2(card.center().x, y);
        let is_wide = card.width() >= NARROWEST_WIDE_CARD;
        let at = (centred_at(card.top() + 22.0), Align2::CENTER_CENTER);
        let font = theme::display(if is_wide { 16.0 } else { 13.0 });
        widgets::paint_text(
            ui,
            at,
            &self.kind,
            font,
            self.colour,
            (card.width() - 80.0, 1),
        );

        let size = Vec2::splat(if is_wide { 84.0 } else { 58.0 });
        let picture = Align2::CENTER_TOP.anchor_size(centred_at(card.top() + 35.0), size);
        let tint = Color32::from_gray(if self.is_dimmed { 90 } else { 255 });
        art.paint(ui, &self.picture, picture, tint);
        if let Some(badge) = &self.badge {
            let place =
                Rect::from_center_size(picture.right_bottom() - vec2(-8.0, 16.0), size * 0.4);
            art.paint(ui, badge, place, tint);
        }

        let at = (centred_at(picture.bottom()), Align2::CENTER_TOP);
        let font = theme::display(if is_wide { 22.0 } else { 19.0 });
        let colour = if self.is_dimmed {
            theme::MIST
        } else {
            theme::GOLD
        };
        let name = widgets::paint_text(
            ui,
            at,
            &names::capitalised(&self.name),
            font,
            colour,
            (card.width() - 16.0, 1),
        );

        let mut room = card
            .shrink2(vec2(12.0, 8.0))
            .with_min_y(name.bottom() + 3.0);
        if !self.terms.is_empty() {
            room.max.y -= FOOT_HEIGHT - 6.0;
            self.paint_terms(ui, card);
        }
        self.text.paint(ui, room);
    }

    fn paint_terms(&self, ui: &Ui, card: Rect) {
        let text = self.terms_text();
        let is_all_gain = self.terms.iter().all(|(_, is_gain)| *is_gain);
        let colour = if is_all_gain {
            theme::LEAF
        } else {
            theme::CORAL
        };
        let is_long = text.chars().count() as f32 * 11.0 > card.width();
        let font = if is_long {
            theme::body(13.0)
        } else {
            theme::display(17.0)
        };
        let at = (
            card.center_bottom() - vec2(0.0, 18.0),
            Align2::CENTER_CENTER,
        );
        widgets::paint_text(ui, at, &text, font, colour, (card.width() - 12.0, 1));
    }
}

fn describe_kind(reward: &Reward) -> (String, Color32) {
    let (kind, colour) = match reward.gift {
        Gift::Move(_) => ("new move", theme::SKY),
        Gift::Upgrade { .. } => ("upgrade", theme::TEAL),
        Gift::Item { .. } => ("item", theme::ROSE),
    };
    if reward.is_rare {
        (format!("Rare {kind}"), theme::GOLD)
    } else {
        (names::capitalised(kind), colour)
    }
}
