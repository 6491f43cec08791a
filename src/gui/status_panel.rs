//! Each fighter's name, life and stats, read live from its components.

use bevy::prelude::{App, EntityRef, IntoScheduleConfigs, Local, Plugin, Resource, SystemSet, With, World};
use bevy_egui::{EguiContext, EguiPrimaryContextPass, PrimaryEguiContext};
use egui::text::LayoutJob;
use egui::{
    Align, Area, Color32, Id, Label, Layout, Order, Rect, RichText, Sense, StrokeKind, TextFormat, Ui, Vec2,
    WidgetInfo, WidgetType, pos2, vec2,
};

use super::look::art::{Art, Picture};
use super::look::{theme, widgets};
use crate::battle::{
    Battle, BattleInternals, Cargo, Cast, CreatureId, DwemthysArray, Gauge, Identity, Roster, read_stats,
};
use crate::rules::formula::Name;
use crate::rules::{Icon, LIFE_CAP, Move, MoveId, Profile, Rulebook, Side, Stat, Stats};
use crate::text::{grouped, printable, shortened};

/// Shows the hero's and the foe's name, life, stats, traits, conditions and cargo in the top corners of any `bevy_egui` app.
///
/// It reads the creatures' components each frame, and shows nothing until a fight is started.
/// It brings its own colours and icons, and leaves the app's fonts, style and camera alone.
///
/// ```no_run
/// use bevy::prelude::*;
/// use bevy_egui::EguiPlugin;
/// use dwemthy::battle::{Battle, Dice};
/// use dwemthy::{Scenario, StatusPanelPlugin};
///
/// let mut app = App::new();
/// app.add_plugins((DefaultPlugins, EguiPlugin::default(), StatusPanelPlugin));
/// app.world_mut().spawn(Camera2d);
/// app.world_mut().start_battle(Scenario::open("classic")?, Dice::Seeded { seed: 1, run: 0 });
/// app.run();
/// # Ok::<(), dwemthy::InputError>(())
/// ```
pub struct StatusPanelPlugin;

impl Plugin for StatusPanelPlugin {
    fn build(&self, app: &mut App) {
        app.init_resource::<StatusPanelArea>()
            .init_resource::<AnimationLag>()
            .add_systems(EguiPrimaryContextPass, show.in_set(StatusPanelSystems));
    }
}

/// The place in [`EguiPrimaryContextPass`] where the status panel is drawn. Give it a run condition to hide it.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StatusPanelSystems;

/// The rectangle, in egui's points, in whose top corners the status panel goes. `None` is the whole window.
#[derive(Resource, Clone, Copy, Debug, Default)]
pub struct StatusPanelArea(pub Option<Rect>);

/// How far an animation is behind the components, so that the panel keeps time with it.
#[derive(Resource, Default)]
pub(super) struct AnimationLag {
    /// A foe that has fallen, but is still on the stage.
    pub foe: Option<Identity>,
    /// By [`Side`].
    pub lives: [LifeLag; 2],
}

#[derive(Clone, Copy, Default)]
pub(super) struct LifeLag {
    /// The change that has happened but is yet to be shown.
    pub to_come: i64,
    /// Damage that is just now seen to be taken.
    pub fresh_wound: f32,
}

/// Of each fighter's half, where there is room.
pub(super) const WIDTH: f32 = 340.0;
const MARGIN: f32 = 12.0;
const CARGO_SHOWN: usize = 4;
const TRAITS_SHOWN: usize = 6;

fn show(world: &mut World, mut art: Local<Art>) {
    let mut contexts = world.query_filtered::<&mut EguiContext, With<PrimaryEguiContext>>();
    let Ok(context) = contexts.single_mut(world).map(|mut context| context.get_mut().clone()) else { return };
    let area = world.resource::<StatusPanelArea>().0.unwrap_or_else(|| context.content_rect()).shrink(MARGIN);
    let width = ((area.width() - MARGIN) / 2.0).clamp(120.0, WIDTH);
    let frame = widgets::card().fill(theme::NIGHT.gamma_multiply(0.9)).inner_margin(10);
    for (who, note) in fighters(world) {
        let left = if who.side() == Side::Hero { area.left() } else { area.right() - width };
        let place = Area::new(Id::new(("dwemthy status", who.side() as u8))).fixed_pos(pos2(left, area.top()));
        place.order(Order::Background).fade_in(false).constrain(false).show(&context, |ui| {
            ui.set_width(width);
            // The app's own colours may be made for a light ground.
            let visuals = ui.visuals_mut();
            (visuals.override_text_color, visuals.weak_text_color) = (Some(theme::PARCHMENT), Some(theme::MIST));
            ui.style_mut().interaction.selectable_labels = false;
            frame.show(ui, |ui| fighter(ui, world, who, &note, &mut art));
        });
    }
}

/// Those who have an entity to read, each with a note to go beside its name.
fn fighters(world: &World) -> Vec<(Identity, String)> {
    let Some(array) = world.get_resource::<DwemthysArray>() else { return Vec::new() };
    let hero = Roster::find(world, CreatureId::HERO).and_then(|hero| hero.get::<Identity>().copied());
    let head = array.head().and_then(|head| world.get::<Identity>(head).copied());
    let fallen = world.resource::<AnimationLag>().foe.filter(|foe| Roster::find(world, foe.id).is_some());
    let foe = fallen.or(head).map(|foe| {
        let status = (hero.is_some() && (head.is_some() || array.is_empty())).then(|| world.status());
        let count = status.map(|status| {
            let number = status.fallen + usize::from(fallen.is_none());
            format!("{} of {}", grouped(number), grouped(status.fallen + status.standing))
        });
        (foe, count.unwrap_or_default())
    });
    hero.map(|hero| (hero, String::new())).into_iter().chain(foe).collect()
}

fn fighter(ui: &mut Ui, world: &World, who: Identity, note: &str, art: &mut Art) {
    let Some(creature) = Roster::find(world, who.id) else { return };
    let (cast, stats) = (world.cast(), read_stats(creature));
    ui.spacing_mut().interact_size.y = 20.0;
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.label(RichText::new(note).small().color(theme::MIST));
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                let name = cast.name(who);
                let font = theme::display_if_installed(ui.ctx(), if name.chars().count() > 22 { 14.0 } else { 18.0 });
                ui.add(Label::new(RichText::new(printable(name)).font(font)).truncate());
            });
        });
    });
    let (full, lag) = (cast.role(who.role).stats.life, world.resource::<AnimationLag>().lives[who.side() as usize]);
    let life = (i64::from(stats.life) - lag.to_come) as i32;
    let (whose, colour) = if who.side() == Side::Hero { ("Hero", theme::TEAL) } else { ("Foe", theme::CORAL) };
    life_bar(ui, whose, life, full, lag.fresh_wound / full.max(life) as f32, colour.lerp_to_gamma(theme::NIGHT, 0.42));

    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        let last = if who.side() == Side::Hero { Stat::Bombs } else { Stat::Weapon };
        let (book, profile) = (cast.book(), &cast.role(who.role).profile);
        for stat in [Stat::Strength, Stat::Charisma, last].into_iter().filter(|&stat| matters(stat, profile, book)) {
            let meaning = if profile.has_usual_moves() { meaning(stat, stats, who.side()) } else { stat.name().into() };
            ui.add(art.image(ui, &Picture::of_stat(stat), 19.0)).on_hover_text(&meaning);
            let value = ui.label(grouped(stats[stat])).on_hover_text(meaning);
            value.widget_info(|| {
                WidgetInfo::labeled(WidgetType::Label, true, format!("{whose} {stat} {}", stats[stat]))
            });
            ui.add_space(8.0);
        }
        traits(ui, whose, creature, who, cast);
        let cargo: Vec<_> = creature.get::<Cargo>().iter().flat_map(|cargo| cargo.items(cast)).collect();
        for item in cargo.iter().take(CARGO_SHOWN).map(|&item| cast.scenario.catalogue.item(item)) {
            let about = format!("Drops {}: {}", shortened(&item.key, 40), widgets::gifts(item, book));
            ui.add(art.image(ui, &Picture::of_item(&item.key), 22.0).alt_text(&about)).on_hover_text(about);
        }
        if cargo.len() > CARGO_SHOWN {
            ui.weak(format!("+{}", cargo.len() - CARGO_SHOWN));
        }
        conditions(ui, whose, creature, cast, art);
    });
}

/// Whether a stat plays a part, for a creature with these moves.
fn matters(stat: Stat, profile: &Profile, book: &Rulebook) -> bool {
    let has = |id: MoveId| profile.moves.contains(&id);
    let mut formulas = book.moves.iter().flat_map(|rule| rule.effects.formulas());
    formulas.any(|formula| formula.reads(|_, name| name == Name::Stat(stat)))
        || match stat {
            Stat::Charisma => book.magick || has(Move::Lettuce.into()),
            Stat::Bombs => has(Move::Bomb.into()),
            Stat::Weapon => has(MoveId::RETALIATE),
            _ => profile.has_built_in(),
        }
}

/// Its traits, and its ceiling where that isn't plain from the bar.
fn traits(ui: &mut Ui, whose: &str, creature: EntityRef, who: Identity, cast: &Cast) {
    let full = cast.role(who.role).stats.life;
    let is_shown = |gauge: &Gauge| match gauge {
        Gauge::MaxLife => gauge.read(creature).is_some_and(|ceiling| ceiling != full && ceiling != LIFE_CAP),
        gauge => matches!(gauge, Gauge::Trait(_)),
    };
    let mut shown = (Gauge::all(cast, who.side()).filter(is_shown))
        .filter_map(|gauge| Some((shortened(&gauge.name(cast), 16), shortened(&gauge.text(creature, cast)?, 16))));
    for (name, value) in shown.by_ref().take(TRAITS_SHOWN) {
        let mut job = LayoutJob::simple_singleline(printable(&name).into(), theme::body(12.5), theme::MIST);
        job.append(&value, 4.0, TextFormat::simple(theme::body(12.5), theme::PARCHMENT));
        let label = ui.add(Label::new(job).extend());
        label.widget_info(|| WidgetInfo::labeled(WidgetType::Label, true, format!("{whose} {name} {value}")));
        ui.add_space(8.0);
    }
    let rest: Vec<String> = shown.map(|(name, value)| format!("{name} {value}")).collect();
    if !rest.is_empty() {
        ui.add(Label::new(RichText::new(format!("+{}", rest.len())).weak()).extend()).on_hover_text(rest.join("\n"));
    }
}

/// Guard, poison, stun and counters, while they are above 0.
fn conditions(ui: &mut Ui, whose: &str, creature: EntityRef, cast: &Cast, art: &mut Art) {
    let gauges = Gauge::all(cast, Side::Array).filter(|gauge| gauge.is_condition());
    for (gauge, value) in gauges.filter_map(|gauge| Some((gauge, gauge.read(creature).filter(|&value| value > 0)?))) {
        let (icon, meaning) = match gauge {
            Gauge::Guard => (Icon::Shield, "Taken off each hit, until its next action".into()),
            Gauge::Poison => (Icon::Poison, "Takes this much life as the turn ends, and then falls by 1".into()),
            Gauge::Stun => (Icon::Stun, "The actions that it will lose".into()),
            _ => (Icon::Spark, format!("A counter, up to {}", gauge.limits(cast).end())),
        };
        let (text, colour) = (format!("{} {}", shortened(&gauge.name(cast), 16), grouped(value)), theme::of_icon(icon));
        let words = ui.painter().layout_no_wrap(printable(&text).into(), theme::body(13.0), colour);
        let (rect, chip) = ui.allocate_exact_size(vec2(words.size().x + 36.0, 22.0), Sense::hover());
        ui.painter().rect(rect, 12, theme::INK, (1.0, colour), StrokeKind::Inside);
        let picture = Rect::from_center_size(rect.left_center() + vec2(15.0, 0.0), Vec2::splat(18.0));
        art.paint(ui, &Picture::of_move(icon), picture, Color32::WHITE);
        ui.painter().galley(rect.left_center() + vec2(27.0, -words.size().y / 2.0), words, colour);
        chip.widget_info(|| WidgetInfo::labeled(WidgetType::Label, true, format!("{whose} {text}")));
        chip.on_hover_text(meaning);
    }
}

/// `lost` is a share of the bar that has only just gone.
fn life_bar(ui: &mut Ui, whose: &str, life: i32, full: i32, lost: f32, colour: Color32) {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 24.0), Sense::hover());
    let share = (life.max(0) as f32 / full.max(life).max(1) as f32).min(1.0);
    let part = |share: f32| rect.shrink(2.0).with_max_x(rect.left() + 2.0 + (rect.width() - 4.0) * share.min(1.0));
    ui.painter().rect(rect, 8, theme::INK, (1.0, theme::HAZE), StrokeKind::Inside);
    for (share, colour) in [(share + lost, theme::PARCHMENT), (share, colour)] {
        if share > 0.0 {
            ui.painter().rect_filled(part(share), 6, colour);
        }
    }
    let text = if life > full { grouped(life) } else { format!("{} / {}", grouped(life), grouped(full)) };
    widgets::paint_outlined(ui, rect.center(), &text, theme::display_if_installed(ui.ctx(), 16.0), Color32::WHITE);
    response.widget_info(|| WidgetInfo::labeled(WidgetType::ProgressIndicator, true, format!("{whose} life {text}")));
}

fn meaning(stat: Stat, stats: Stats, side: Side) -> String {
    match (stat, side) {
        (Stat::Strength | Stat::Weapon, Side::Array) => format!(
            "Strength {} + weapon {}: hits for 0 to {}",
            grouped(stats.strength),
            grouped(stats.weapon),
            grouped(stats.reach() - 1)
        ),
        (Stat::Strength, Side::Hero) => "Strength: added to the weapon of every move".into(),
        (Stat::Charisma, Side::Hero) => "Charisma: more life from lettuce and from magick".into(),
        (Stat::Charisma, Side::Array) => "Charisma: more life from magick when it is hit".into(),
        _ => format!("{} {stat}", grouped(stats[stat])),
    }
}
