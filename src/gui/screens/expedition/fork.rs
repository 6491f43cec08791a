//! The stops among which the hero chooses, with all that can be known of each.

use egui::{Align2, Color32, Rect, Ui, Vec2, pos2, vec2};

use super::control::RunCommand;
use super::foe_card::FoeCard;
use super::wording::{self, StopStyle};
use crate::expedition::{ExpeditionRun, StopKind};
use crate::gui::keys::Hotkeys;
use crate::gui::look::art::{Art, Picture};
use crate::gui::look::{choices, names, theme, widgets};
use crate::text::{grouped, plural, shortened};

const CARD_SIZE: Vec2 = vec2(440.0, 300.0);
const LEGEND_HEIGHT: f32 = 28.0;

pub fn show_fork(
    ui: &mut Ui,
    keys: &Hotkeys,
    art: &mut Art,
    run: &ExpeditionRun,
) -> Option<RunCommand> {
    let fork = run.fork().expect("a run that is at a fork has one");
    let area = choices::headed(ui, heading(run).trim(), CARD_SIZE.y + LEGEND_HEIGHT);
    let (cards_area, legend_area) = area.split_top_bottom_at_y(area.top() + CARD_SIZE.y);

    let mut command = None;
    let mut phrases_on_cards = Vec::new();
    for (place, rect) in choices::row(cards_area, fork.stops.len(), CARD_SIZE).enumerate() {
        let stop = &fork.stops[place];
        let style = StopStyle::of(stop.kind);
        let label = wording::stop_label(&run.expedition.library, stop);
        let (card, is_chosen) = choices::card(ui, keys, (place, rect), &label, style.colour);

        if let Some(foe) = &stop.foe {
            let foe_card = FoeCard::new(run, foe, style);
            foe_card.paint(ui, art, rect);
            phrases_on_cards.extend(foe_card.into_phrases());
        } else {
            rest_card(run, style).paint(ui, art, rect);
        }

        // Where there is a choice, a stray Enter mustn't make it.
        if fork.stops.len() == 1 {
            choices::focus_by_default(ui, keys, &card);
        } else if place == 0 {
            choices::focus_on_demand(ui, keys, &card);
        }
        if is_chosen {
            command.get_or_insert(RunCommand::GoToStop(place));
        }
    }

    let legend = shortened(&wording::legend(&run.expedition, &phrases_on_cards), 150);
    let at = legend_area.center() + vec2(0.0, 4.0);
    widgets::paint_outlined(ui, at, &legend, theme::body(15.5), theme::PARCHMENT);
    command
}

/// The way back into a fight that was left.
pub fn show_unfinished_fight(
    ui: &mut Ui,
    keys: &Hotkeys,
    art: &mut Art,
    run: &ExpeditionRun,
    turns: u64,
) -> Option<RunCommand> {
    let library = &run.expedition.library;
    let foe = wording::last_foe(run);
    let heading = format!("{} is waiting.", names::of_creature(library, foe));
    let area = choices::headed(ui, &heading, CARD_SIZE.y);
    let rect = Rect::from_center_size(area.center(), CARD_SIZE);

    let face = PictureCard {
        picture: Picture::of_creature(library, foe),
        title: "Back to the fight".into(),
        colour: theme::GOLD,
        caption: format!("After {}", plural(turns, "turn")),
    };
    let (card, is_chosen) = choices::card(ui, keys, (0, rect), &face.title, face.colour);
    choices::focus_by_default(ui, keys, &card);
    face.paint(ui, art, rect);

    is_chosen.then_some(RunCommand::BackToFight)
}

fn heading(run: &ExpeditionRun) -> String {
    let fork = run.fork().expect("a run that is at a fork has one");
    let question = if fork.stops.len() > 1 {
        "Which way?"
    } else {
        "There is no way round."
    };
    let last_fork = run.map[..run.path().len()].last();
    let is_new_region = last_fork.is_none_or(|last| last.region != fork.region);
    let has_rested = run.stop().is_some_and(|stop| stop.kind == StopKind::Rest);

    if is_new_region {
        format!("{} {question}", run.region().story)
    } else if has_rested {
        format!("You wake refreshed. {question}")
    } else {
        question.into()
    }
}

fn rest_card(run: &ExpeditionRun, style: StopStyle) -> PictureCard {
    let life = run.hero().stats.life;
    let gain = run.rest_gain();
    let effect = if gain == 0 {
        "Your life is full.".into()
    } else {
        format!("From {} to {}.", grouped(life), grouped(life + gain))
    };

    PictureCard {
        picture: style.icon,
        title: format!("Rest: +{} life", grouped(gain)),
        colour: style.colour,
        caption: format!("{effect} No fight, and no reward."),
    }
}

/// The face of a card that is one large picture over two lines.
struct PictureCard {
    picture: Picture,
    title: String,
    colour: Color32,
    caption: String,
}

impl PictureCard {
    fn paint(&self, ui: &Ui, art: &mut Art, rect: Rect) {
        let below_top = |y: f32| pos2(rect.center().x, rect.top() + y);
        let picture = Rect::from_center_size(below_top(110.0), Vec2::splat(180.0));
        art.paint(ui, &self.picture, picture, Color32::WHITE);

        let room = (rect.width() - 24.0, 1);
        let at = (below_top(214.0), Align2::CENTER_TOP);
        widgets::paint_text(ui, at, &self.title, theme::display(26.0), self.colour, room);
        let at = (below_top(254.0), Align2::CENTER_TOP);
        let font = theme::body(16.0);
        widgets::paint_text(ui, at, &self.caption, font, theme::PARCHMENT, room);
    }
}
