//! The stops among which the hero chooses, with all that can be known of each.

use egui::{Align2, Color32, Rect, Ui, Vec2, pos2, vec2};

use super::control::Choice;
use super::wording;
use crate::expedition::{Run, Stop, StopKind};
use crate::gui::keys::Hotkeys;
use crate::gui::look::art::{Art, Picture};
use crate::gui::look::{choices, names, theme, widgets};
use crate::rules::Stat;
use crate::scenario::Creature;
use crate::text::{grouped, plural, shortened};

const CARD: Vec2 = vec2(440.0, 300.0);
const PORTRAIT: f32 = 150.0;
const ROWS: usize = 4;
const ROW: f32 = 27.0;
const LEGEND: f32 = 28.0;

pub fn show(ui: &mut Ui, keys: &Hotkeys, art: &mut Art, run: &Run) -> Option<Choice> {
    let (fork, reached) = (run.fork()?, run.path().len());
    let is_new_region = reached
        .checked_sub(1)
        .is_none_or(|last| run.map[last].region != fork.region);
    let question = if fork.stops.len() > 1 {
        "Which way?"
    } else {
        "There is no way round."
    };
    let heading = match () {
        () if is_new_region => format!("{} {question}", run.region().story),
        () if run.stop().is_some_and(|stop| stop.kind == StopKind::Rest) => {
            format!("You wake refreshed. {question}")
        }
        () => question.into(),
    };
    let whole = choices::headed(ui, heading.trim(), CARD.y + LEGEND);
    let (area, below) = whole.split_top_bottom_at_y(whole.top() + CARD.y);
    let (mut choice, mut said) = (None, Vec::new());
    for (place, rect) in choices::row(area, fork.stops.len(), CARD).enumerate() {
        let (card, is_chosen) = show_stop(ui, keys, art, run, (place, rect), &fork.stops[place]);
        if let Some(foe) = &fork.stops[place].foe {
            let traits = wording::traits(&run.expedition.library, foe);
            paint_foe(ui, art, rect, run, foe, &traits);
            said.extend(traits);
            said.extend(paint_pattern(
                ui,
                art,
                rect.with_min_y(rect.top() + PORTRAIT + 12.0)
                    .shrink2(vec2(16.0, 0.0)),
                run,
                foe,
            ));
        }
        match (place, fork.stops.len()) {
            (_, 1) => choices::focus_by_default(ui, keys, &card),
            (0, _) => choices::focus_on_demand(ui, keys, &card),
            _ => {}
        }
        choice = choice.or(is_chosen.then_some(Choice::Go(place)));
    }
    let legend = shortened(&wording::legend(&run.expedition, &said), 150);
    widgets::paint_outlined(
        ui,
        below.center() + vec2(0.0, 4.0),
        &legend,
        theme::body(15.5),
        theme::PARCHMENT,
    );
    choice
}

/// The way back into a fight that was left.
pub fn show_unfinished(
    ui: &mut Ui,
    keys: &Hotkeys,
    art: &mut Art,
    run: &Run,
    turns: u64,
) -> Option<Choice> {
    let foe = run.stop()?.foe.as_ref()?;
    let area = choices::headed(
        ui,
        &format!(
            "{} is waiting.",
            names::of_creature(&run.expedition.library, foe)
        ),
        CARD.y,
    );
    let rect = Rect::from_center_size(area.center(), CARD);
    let (card, is_chosen) = choices::card(ui, keys, (0, rect), "Back to the fight", theme::GOLD);
    choices::focus_by_default(ui, keys, &card);
    let picture = Picture::of_creature(&run.expedition.library, foe);
    paint_plain(
        ui,
        art,
        rect,
        &picture,
        ("Back to the fight", theme::GOLD),
        &format!("After {}", plural(turns, "turn")),
    );
    is_chosen.then_some(Choice::BackToFight)
}

fn show_stop(
    ui: &mut Ui,
    keys: &Hotkeys,
    art: &mut Art,
    run: &Run,
    (place, rect): (usize, Rect),
    stop: &Stop,
) -> (egui::Response, bool) {
    let (kind, icon, colour) = wording::of_stop(stop.kind);
    let label = wording::stop_label(&run.expedition.library, stop);
    let card = choices::card(ui, keys, (place, rect), &label, colour);
    if stop.foe.is_none() {
        let (life, gain) = (run.hero().stats.life, run.rest_gain());
        let about = match gain {
            0 => "Your life is full. No fight, and no reward.".into(),
            _ => format!(
                "From {} to {}. No fight, and no reward.",
                grouped(life),
                grouped(life + gain)
            ),
        };
        paint_plain(
            ui,
            art,
            rect,
            &icon,
            (&format!("Rest: +{} life", grouped(gain)), colour),
            &about,
        );
        return card;
    }
    let badge = Rect::from_min_size(rect.min + vec2(PORTRAIT + 28.0, 12.0), Vec2::splat(24.0));
    art.paint(ui, &icon, badge, Color32::WHITE);
    let at = (badge.right_center() + vec2(6.0, 0.0), Align2::LEFT_CENTER);
    widgets::paint_text(
        ui,
        at,
        kind,
        theme::display(16.0),
        colour,
        (rect.right() - badge.right() - 12.0, 1),
    );
    card
}

fn paint_plain(
    ui: &Ui,
    art: &mut Art,
    rect: Rect,
    picture: &Picture,
    (name, colour): (&str, Color32),
    about: &str,
) {
    let (at, room) = (
        |y: f32| pos2(rect.center().x, rect.top() + y),
        (rect.width() - 24.0, 1),
    );
    art.paint(
        ui,
        picture,
        Rect::from_center_size(at(110.0), Vec2::splat(180.0)),
        Color32::WHITE,
    );
    widgets::paint_text(
        ui,
        (at(214.0), Align2::CENTER_TOP),
        name,
        theme::display(26.0),
        colour,
        room,
    );
    widgets::paint_text(
        ui,
        (at(254.0), Align2::CENTER_TOP),
        about,
        theme::body(16.0),
        theme::PARCHMENT,
        room,
    );
}

fn paint_foe(ui: &Ui, art: &mut Art, rect: Rect, run: &Run, foe: &Creature, traits: &[String]) {
    let library = &run.expedition.library;
    let portrait = Rect::from_min_size(rect.min + vec2(22.0, 10.0), Vec2::splat(PORTRAIT));
    art.paint(
        ui,
        &Picture::of_creature(library, foe),
        portrait,
        Color32::WHITE,
    );
    let (corner, width) = (
        rect.min + vec2(PORTRAIT + 28.0, 40.0),
        rect.width() - PORTRAIT - 38.0,
    );
    let name = widgets::paint_text(
        ui,
        (corner, Align2::LEFT_TOP),
        &names::of_creature(library, foe),
        theme::display(20.0),
        theme::PARCHMENT,
        (width, 2),
    );
    let heart = Rect::from_min_size(name.left_bottom() + vec2(0.0, 4.0), Vec2::splat(24.0));
    art.paint(ui, &Picture::of_stat(Stat::Life), heart, Color32::WHITE);
    let (at, life) = (
        heart.right_center() + vec2(5.0, 0.0),
        grouped(foe.stats.life),
    );
    let life = ui.painter().text(
        at,
        Align2::LEFT_CENTER,
        life,
        theme::display(19.0),
        theme::PARCHMENT,
    );
    let (at, room) = (
        (life.right_center() + vec2(10.0, 0.0), Align2::LEFT_CENTER),
        rect.right() - life.right() - 14.0,
    );
    widgets::paint_text(
        ui,
        at,
        &traits.join(", "),
        theme::body(15.0),
        theme::GOLD,
        (room, 1),
    );
    if let Some(note) = run
        .expedition
        .notes
        .get(&library.catalogue.template(foe.template).key)
    {
        let at = (heart.left_bottom() + vec2(0.0, 6.0), Align2::LEFT_TOP);
        widgets::paint_text(ui, at, note, theme::body(15.0), theme::TEAL, (width, 3));
    }
}

/// Returns what it says of each move.
fn paint_pattern(ui: &Ui, art: &mut Art, rect: Rect, run: &Run, foe: &Creature) -> Vec<String> {
    let (library, count) = (&run.expedition.library, foe.profile.moves.len());
    let heading = match count {
        ..=ROWS => "Its moves, round and round".into(),
        _ => format!("The first {ROWS} of its {count} moves"),
    };
    ui.painter().text(
        rect.min,
        Align2::LEFT_TOP,
        heading,
        theme::body(14.0),
        theme::MIST,
    );
    let pattern = wording::pattern(library, run.hero(), foe, ROWS);
    for (row, (id, effects)) in pattern.iter().enumerate() {
        let rule = library.rulebook().rule(*id);
        let icon = Rect::from_min_size(
            rect.min + vec2(0.0, 22.0 + ROW * row as f32),
            Vec2::splat(25.0),
        );
        art.paint(ui, &Picture::of_move(rule), icon, Color32::WHITE);
        let at = (icon.right_center() + vec2(7.0, 0.0), Align2::LEFT_CENTER);
        let name = widgets::paint_text(
            ui,
            at,
            &rule.name,
            theme::display(16.0),
            theme::of_icon(rule.icon),
            (130.0, 1),
        );
        let at = (pos2(rect.right(), icon.center().y), Align2::RIGHT_CENTER);
        let room = (rect.right() - name.right() - 8.0, 1);
        widgets::paint_text(ui, at, effects, theme::body(15.0), theme::PARCHMENT, room);
    }
    pattern.into_iter().map(|(_, effects)| effects).collect()
}
