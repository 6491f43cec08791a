//! Before a run: the kit and the seed.

use std::sync::Arc;

use bevy::prelude::{
    App, Commands, IntoScheduleConfigs, MessageReader, NextState, Res, ResMut, Resource, Startup,
    Update, in_state,
};
use bevy_egui::EguiPrimaryContextPass;
use egui::{Align2, Color32, Key, Rect, StrokeKind, TextEdit, Ui, Vec2, pos2, vec2};

use super::wording;
use crate::expedition::{Expedition, Kit, Run, ShareCode, short_seed};
use crate::gui::keys::Hotkeys;
use crate::gui::look::art::{Art, Picture};
use crate::gui::look::choices::{self, Answer};
use crate::gui::look::fonts::SystemFonts;
use crate::gui::look::scenery::Scenery;
use crate::gui::look::{names, theme, widgets};
use crate::gui::pass::{DrawStage, RootUi};
use crate::gui::platform::clock;
use crate::gui::shared::arrival::Arrival;
use crate::gui::shared::navigation::Screen;
use crate::gui::shared::notices::Notices;
use crate::gui::shared::runs::{OfferExpedition, Runs};
use crate::gui::shared::writing::FileWriter;
use crate::text::{grouped, plural, shortened};

pub fn plugin(app: &mut App) {
    app.insert_resource(Outset::of(Expedition::built_in().into(), None))
        .add_systems(Startup, find_fonts_of_stored_run)
        .add_systems(Update, take_offer)
        .add_systems(
            EguiPrimaryContextPass,
            (
                take_keys.in_set(DrawStage::Input),
                (show_bar, show).chain().in_set(DrawStage::Screen),
            )
                .run_if(in_state(Screen::Outset)),
        );
}

const CARD: Vec2 = vec2(400.0, 420.0);
const KITS_SHOWN: usize = 3;
const MOVES_HEIGHT: f32 = 232.0;
const FOOT_HEIGHT: f32 = 96.0;

#[derive(Resource)]
pub struct Outset {
    expedition: Arc<Expedition>,
    kit: usize,
    pub code: String,
    /// Whether the player is being asked about an unfinished run.
    is_asking: bool,
}

impl Outset {
    fn of(expedition: Arc<Expedition>, seed: Option<u64>) -> Self {
        Self {
            expedition,
            kit: 0,
            code: ShareCode(seed.unwrap_or_else(short_seed)).to_string(),
            is_asking: false,
        }
    }
}

fn find_fonts_of_stored_run(runs: Res<Runs>, mut fonts: ResMut<SystemFonts>) {
    if let Some(run) = runs.current() {
        fonts.search_for_text(run.expedition.text());
    }
}

fn take_offer(
    mut commands: Commands,
    mut offers: MessageReader<OfferExpedition>,
    runs: Res<Runs>,
    (mut fonts, mut writer, mut notices): (
        ResMut<SystemFonts>,
        ResMut<FileWriter>,
        ResMut<Notices>,
    ),
) {
    let Some(OfferExpedition(expedition, seed)) = offers.read().last() else {
        return;
    };
    expedition
        .library
        .warnings()
        .iter()
        .for_each(|warning| notices.info(warning));
    fonts.search_for_text(expedition.text());
    writer.protect(expedition.library.inputs());
    let kit = runs
        .current()
        .filter(|run| Arc::ptr_eq(&run.expedition, expedition))
        .map_or(0, |run| run.kit);
    commands.insert_resource(Outset {
        kit,
        ..Outset::of(expedition.clone(), *seed)
    });
    commands.insert_resource(NextState::Pending(Screen::Outset));
}

fn take_keys(outset: Res<Outset>, mut keys: ResMut<Hotkeys>) {
    keys.is_typing |= outset.is_asking;
}

fn show_bar(
    mut commands: Commands,
    mut ui: ResMut<RootUi>,
    keys: Res<Hotkeys>,
    mut outset: ResMut<Outset>,
) {
    let (name, mut next) = (outset.expedition.name().to_owned(), None);
    let tools = |ui: &mut Ui| {
        for (label, key, screen) in [
            ("Past runs", Key::P, Screen::PastRuns),
            ("Lessons", Key::L, Screen::Lessons),
        ] {
            next = next.or(widgets::keyed(ui, &keys, label, key, false).then_some(screen));
        }
        if !outset.expedition.is_built_in()
            && widgets::keyed(ui, &keys, "The built-in expedition", Key::B, false)
        {
            *outset = Outset::of(Expedition::built_in().into(), None);
        }
    };
    let is_back = widgets::top_bar(&mut ui, &name, tools) || keys.pressed(&ui, Key::Escape);
    if let Some(screen) = next.or(is_back.then_some(Screen::Title)) {
        commands.insert_resource(NextState::Pending(screen));
    }
}

fn show(
    mut commands: Commands,
    mut ui: ResMut<RootUi>,
    (keys, arrival): (Res<Hotkeys>, Res<Arrival>),
    (mut scenery, mut art): (ResMut<Scenery>, ResMut<Art>),
    (mut outset, mut runs, mut notices): (ResMut<Outset>, ResMut<Runs>, ResMut<Notices>),
) {
    scenery.backdrop(&outset.expedition.regions[0].scene, Color32::from_gray(150));
    let area = ui.available_rect_before_wrap().shrink(14.0);
    let ui = &mut choices::within(&mut ui, area);
    let area = choices::headed(
        ui,
        outset.expedition.story(),
        CARD.y + choices::GAP + FOOT_HEIGHT,
    );
    show_kits(
        ui,
        &keys,
        &mut art,
        area.with_max_y(area.top() + CARD.y),
        &mut outset,
    );

    let foot = Align2::CENTER_BOTTOM
        .align_size_within_rect(vec2(3.0 * CARD.x + 2.0 * choices::GAP, FOOT_HEIGHT), area);
    let (seeds, go) = foot.split_left_right_at_x(foot.right() - CARD.x);
    let is_entered = show_seed(
        ui,
        &keys,
        seeds.with_max_x(seeds.right() - choices::GAP),
        &mut outset.code,
        &mut notices,
    );
    let label = format!(
        "Set out as {}",
        shortened(&outset.expedition.kits[outset.kit].hero.name, 16)
    );
    let button = widgets::main_tile(&mut choices::within(ui, go), go.size(), &label, "Enter");
    choices::focus_by_default(ui, &keys, &button);

    let Ok(ShareCode(seed)) = outset.code.parse() else {
        return;
    };
    let was_asking = outset.is_asking;
    outset.is_asking |= (button.clicked() || is_entered) && arrival.is_settled();
    let answer = match runs.unfinished() {
        _ if !outset.is_asking => None,
        None => Some(Answer::Replace),
        Some(run) => ask(ui, run).filter(|_| was_asking),
    };
    let Some(answer) = answer else { return };
    outset.is_asking = false;
    if answer == Answer::Replace {
        runs.start(Run::new(outset.expedition.clone(), seed, outset.kit));
        outset.code = ShareCode(short_seed()).to_string();
    }
    if answer != Answer::Cancel {
        commands.insert_resource(NextState::Pending(Screen::Expedition));
    }
}

fn ask(ui: &Ui, run: &Run) -> Option<Answer> {
    let text = format!(
        "{} has reached {}. Setting out again ends that run, and it goes down as given up.",
        run.hero().name,
        wording::whereabouts(run)
    );
    choices::confirm(
        ui,
        "An expedition is under way",
        &text,
        ["Go back to it", "Give it up"],
    )
}

fn show_kits(ui: &mut Ui, keys: &Hotkeys, art: &mut Art, area: Rect, outset: &mut Outset) {
    let expedition = outset.expedition.clone();
    let first = outset.kit / KITS_SHOWN * KITS_SHOWN;
    let shown = &expedition.kits[first..expedition.kits.len().min(first + KITS_SHOWN)];
    for (place, rect) in choices::row(area, shown.len(), CARD).enumerate() {
        let kit = &shown[place];
        let (card, is_chosen) = choices::card(
            ui,
            keys,
            (place, rect),
            &format!("Kit: {}", kit.hero.name),
            theme::MIST,
        );
        if is_chosen {
            outset.kit = first + place;
            // The focus falls back to setting out.
            ui.memory_mut(|memory| memory.surrender_focus(card.id));
        }
        paint_kit(ui, art, rect, &expedition, kit);
        if outset.kit == first + place {
            ui.painter()
                .rect_stroke(rect, 12, (4.0, theme::GOLD), StrokeKind::Outside);
            let at = rect.right_top() + vec2(-14.0, 12.0);
            ui.painter()
                .text(at, Align2::RIGHT_TOP, "✔", theme::body(24.0), theme::GOLD);
        }
    }
    let more = Rect::from_min_size(area.right_top() - vec2(170.0, 44.0), vec2(160.0, 36.0));
    if expedition.kits.len() > KITS_SHOWN
        && choices::button(ui, keys, more, "More kits", Some(Key::K)).1
    {
        outset.kit = if first + KITS_SHOWN < expedition.kits.len() {
            first + KITS_SHOWN
        } else {
            0
        };
    }
}

fn paint_kit(
    ui: &Ui,
    art: &mut Art,
    rect: Rect,
    expedition: &Expedition,
    Kit { hero, text, .. }: &Kit,
) {
    let portrait = Rect::from_min_size(rect.min + vec2(14.0, 18.0), Vec2::splat(150.0));
    art.paint(
        ui,
        &Picture::of_creature(&expedition.library, hero),
        portrait,
        Color32::WHITE,
    );
    let (corner, width) = (
        pos2(portrait.right() + 4.0, rect.top() + 14.0),
        rect.right() - portrait.right() - 16.0,
    );
    let write = |y: f32, text: &str, font, colour, rows| {
        widgets::paint_text(
            ui,
            (corner + vec2(0.0, y), Align2::LEFT_TOP),
            text,
            font,
            colour,
            (width, rows),
        )
    };
    let bombs = if hero.stats.bombs > 0 {
        format!(", {}", plural(hero.stats.bombs, "bomb"))
    } else {
        String::new()
    };
    write(
        0.0,
        &names::of_creature(&expedition.library, hero),
        theme::display(26.0),
        theme::GOLD,
        1,
    );
    write(
        34.0,
        &format!("{} life{bombs}", grouped(hero.stats.life)),
        theme::display(17.0),
        theme::TEAL,
        1,
    );
    write(60.0, text, theme::body(15.5), theme::PARCHMENT, 5);

    let list = rect
        .with_min_y(rect.bottom() - MOVES_HEIGHT - 8.0)
        .shrink2(vec2(16.0, 0.0));
    let step = MOVES_HEIGHT / hero.profile.moves.len().max(4) as f32;
    for (row, &id) in hero.profile.moves.iter().enumerate() {
        let (rule, top) = (
            expedition.library.rulebook().rule(id),
            list.min + vec2(0.0, step * row as f32),
        );
        let icon = Rect::from_min_size(top + vec2(0.0, 2.0), Vec2::splat(step.min(48.0) - 4.0));
        art.paint(ui, &Picture::of_move(rule), icon, Color32::WHITE);
        let (at, width) = (
            |y: f32| (top + vec2(54.0, y), Align2::LEFT_TOP),
            list.width() - 54.0,
        );
        let (name, about) = (
            names::capitalised(&rule.name),
            wording::of_move(expedition, hero, id),
        );
        widgets::paint_text(
            ui,
            at(0.0),
            &name,
            theme::display(16.5),
            theme::of_icon(rule.icon),
            (width, 1),
        );
        let room = (width, if step > 50.0 { 2 } else { 1 });
        widgets::paint_text(
            ui,
            at(20.0),
            &about,
            theme::body(14.5),
            theme::PARCHMENT,
            room,
        );
    }
}

/// Returns whether Enter was pressed in the code's field.
fn show_seed(
    ui: &mut Ui,
    keys: &Hotkeys,
    rect: Rect,
    code: &mut String,
    notices: &mut Notices,
) -> bool {
    ui.painter().rect(
        rect,
        12,
        theme::PLUM,
        (1.0, theme::HAZE),
        StrokeKind::Inside,
    );
    let (ui, today) = (&mut choices::within(ui, rect.shrink(14.0)), clock::today());
    let is_todays = code.parse() == Ok(ShareCode(today.seed()));
    let controls = |ui: &mut Ui| {
        let label = ui.label(widgets::title("Code", 19.0).color(theme::GOLD));
        let field = TextEdit::singleline(code)
            .font(egui::FontId::monospace(21.0))
            .char_limit(24)
            .desired_width(130.0);
        let mut field = field.show(ui);
        let is_entered =
            field.response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        if field.response.gained_focus() || field.response.clicked() {
            // What is typed or pasted replaces the code that was there.
            field
                .state
                .cursor
                .set_char_range(Some(egui::text::CCursorRange::select_all(&field.galley)));
            field.state.store(ui.ctx(), field.response.id);
        }
        egui::Response::clone(&field.response).labelled_by(label.id);
        if widgets::keyed(ui, keys, "Copy", Key::C, false) {
            ui.ctx().copy_text(code.clone());
            notices.info(format!("Copied {code}"));
        }
        ui.separator();
        if widgets::keyed(ui, keys, "Fresh seed", Key::F, false) {
            *code = ShareCode(short_seed()).to_string();
        }
        if widgets::keyed(ui, keys, "Seed of the day", Key::D, is_todays) {
            *code = ShareCode(today.seed()).to_string();
        }
        is_entered
    };
    let is_entered = ui.horizontal(controls).inner;
    ui.add_space(4.0);
    match code.parse::<ShareCode>() {
        Err(error) => widgets::error(ui, &error),
        Ok(_) if is_todays => drop(ui.weak(format!(
            "Everyone has this map and these dice on {}.",
            today.0
        ))),
        Ok(_) => drop(
            ui.weak("The same code gives the same map and dice. Type or paste a friend's over it."),
        ),
    }
    is_entered
}
