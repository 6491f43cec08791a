//! The stops among which the hero chooses, with all that can be known of each.

use egui::{Align, Align2, Color32, Rect, Ui, Vec2, pos2, vec2};

use super::control::RunCommand;
use super::foe_card::FoeCard;
use super::wording::{self, StopStyle};
use crate::battle::Outcome;
use crate::expedition::{ExpeditionRun, MapStop, StopKind};
use crate::gui::keys::Hotkeys;
use crate::gui::look::art::{Art, Picture};
use crate::gui::look::paragraphs::Paragraphs;
use crate::gui::look::{choices, names, theme, widgets};
use crate::text::{grouped, plural, shortened};

const CARD_SIZE: Vec2 = vec2(560.0, 300.0);
const LONE_BOSS_SIZE: Vec2 = vec2(960.0, CARD_SIZE.y);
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
    let open = run.open_stops();
    let is_lone_boss = open.len() == 1 && fork.stops[open.start].kind == StopKind::Boss;
    let size = if is_lone_boss {
        LONE_BOSS_SIZE
    } else {
        CARD_SIZE
    };
    for (card_place, rect) in choices::row(cards_area, open.len(), size).enumerate() {
        let place = open.start + card_place;
        let stop = &fork.stops[place];
        let style = StopStyle::of(stop.kind);
        let label = wording::stop_label(&run.expedition, stop);
        let (card, is_chosen) = choices::card(ui, keys, (card_place, rect), &label, style.colour);

        if let Some(foe) = &stop.foe {
            let foe_card = FoeCard::new(&run.expedition, run.hero(), foe, style);
            foe_card.paint(ui, art, rect);
            phrases_on_cards.extend(foe_card.into_phrases());
        } else {
            peaceful_card(run, stop, style).paint(ui, art, rect);
        }

        // Where there is a choice, a stray Enter mustn't make it.
        if open.len() == 1 {
            choices::focus_by_default(ui, keys, &card);
        } else if card_place == 0 {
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
    let name = names::of_creature(library, foe);
    let (heading, title) = match run.fight_outcome() {
        None => (format!("{name} is waiting."), "Back to the fight"),
        Some(Outcome::Won) => (format!("{name} has fallen."), "Back to your victory"),
        Some(_) => (format!("{name} has felled you."), "Back to your defeat"),
    };
    let area = choices::headed(ui, &heading, CARD_SIZE.y);
    let rect = Rect::from_center_size(area.center(), CARD_SIZE);

    let face = PictureCard {
        picture: Picture::of_creature(library, foe),
        title: title.into(),
        colour: theme::GOLD,
        caption: format!("After {}", plural(turns, "turn")),
        onward: String::new(),
    };
    let (card, is_chosen) = choices::card(ui, keys, (0, rect), &face.title, face.colour);
    choices::focus_by_default(ui, keys, &card);
    face.paint(ui, art, rect);

    is_chosen.then_some(RunCommand::BackToFight)
}

fn heading(run: &ExpeditionRun) -> String {
    let fork = run.fork().expect("a run that is at a fork has one");
    let question = if run.open_stops().len() > 1 {
        "Which way?"
    } else {
        "There is no way round."
    };
    let last_fork = run.map[..run.path().len()].last();
    let is_new_region = last_fork.is_none_or(|last| last.region != fork.region);

    if is_new_region {
        format!("{} {question}", run.region().story)
    } else if wording::has_just_rested(run) {
        format!("You wake refreshed. {question}")
    } else {
        question.into()
    }
}

/// For a stop without a fight.
fn peaceful_card(run: &ExpeditionRun, stop: &MapStop, style: StopStyle) -> PictureCard {
    let mut card = PictureCard {
        picture: style.icon,
        title: style.name.into(),
        colour: style.colour,
        caption: String::new(),
        onward: String::new(),
    };
    if let Some(event) = stop.event {
        let event = &run.expedition.events[event];
        card.picture = Picture::of_event(&event.key);
        card.title = event.name.clone();
        card.caption = "An event: a bargain, which you may refuse.".into();
    } else if stop.kind == StopKind::Shop {
        card.caption = format!(
            "Moves, upgrades and items. You have {}.",
            plural(run.holdings().coins, "coin")
        );
    } else {
        card.caption = describe_rest(run);
    }

    // Two stops of a kind differ only in this.
    let onward = run
        .map
        .get(run.path().len() + 1)
        .map_or(&[][..], |fork| &fork.stops[stop.next.clone()]);
    let name_of = |onward: &MapStop| match &onward.foe {
        Some(boss) if onward.kind == StopKind::Boss => {
            names::of_creature(&run.expedition.library, boss)
        }
        _ => wording::stop_noun(onward.kind).into(),
    };
    let mut names: Vec<String> = onward.iter().map(name_of).collect();
    names.dedup();
    card.onward = format!("Leads to: {}", names.join(" or "));
    card
}

fn describe_rest(run: &ExpeditionRun) -> String {
    let life = run.hero().stats.life;
    let gain = run.rest_gain();
    let sleep = format!("Heal from {} to {}", grouped(life), grouped(life + gain));
    match (gain, run.expedition.rest_upgrades) {
        (0, 0) => "Your life is full, so this only slips past a fight.".into(),
        (0, _) => "Your life is full. Upgrade a move.".into(),
        (_, 0) => format!("{sleep}. No fight, and no reward."),
        (_, _) => format!("{sleep}, or upgrade a move."),
    }
}

/// The face of a card that is one large picture over two lines.
struct PictureCard {
    picture: Picture,
    title: String,
    colour: Color32,
    caption: String,
    onward: String,
}

impl PictureCard {
    fn paint(&self, ui: &Ui, art: &mut Art, rect: Rect) {
        let below_top = |y: f32| pos2(rect.center().x, rect.top() + y);
        let picture = Rect::from_center_size(below_top(96.0), Vec2::splat(164.0));
        art.paint(ui, &self.picture, picture, Color32::WHITE);

        let room = (rect.width() - 24.0, 1);
        let at = (below_top(184.0), Align2::CENTER_TOP);
        widgets::paint_text(ui, at, &self.title, theme::display(26.0), self.colour, room);
        let mut caption = Paragraphs::new(Align::Center);
        caption.add(&self.caption, 16.0, theme::PARCHMENT);
        caption.add(&self.onward, 15.0, theme::MIST);
        caption.paint(ui, rect.shrink(10.0).with_min_y(rect.top() + 222.0));
    }
}
