//! Each fighter's name, life and stats, read live from its components.

use bevy::prelude::{
    App, EntityRef, IntoScheduleConfigs, Local, Plugin, Resource, SystemSet, With, World,
};
use bevy_egui::{EguiContext, EguiPrimaryContextPass, PrimaryEguiContext};
use egui::{
    Align, Area, Color32, Id, Label, Layout, Order, Rect, RichText, Sense, StrokeKind, Ui, Vec2,
    WidgetInfo, WidgetType, pos2, vec2,
};

use super::look::art::{Art, Picture};
use super::look::{names, theme, widgets};
use crate::battle::{
    Battle, BattleInternals, Cargo, Cast, CreatureId, DwemthysArray, Gauge, Identity, Roster,
    read_stats,
};
use crate::rules::formula::{Formula, Name, Whose};
use crate::rules::{Effects, Icon, LIFE_CAP, Move, Profile, Rulebook, Side, Stat, Stats};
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

/// By [`Side`], the most life that its fighter has been seen with. The bar spans it, so that damage always shows.
#[derive(Default)]
struct Peaks([Option<(Identity, i32)>; 2]);

impl Peaks {
    fn note(&mut self, who: Identity, life: i32) -> i32 {
        let seen = &mut self.0[who.side() as usize];
        let peak = seen
            .filter(|&(known, _)| known == who)
            .map_or(life, |(_, peak)| peak.max(life));
        seen.insert((who, peak)).1
    }
}

fn show(world: &mut World, mut art: Local<Art>, mut peaks: Local<Peaks>) {
    // Each new fight, and each rewind, brings a new cast.
    if world.is_resource_changed::<Cast>() {
        *peaks = Peaks::default();
    }
    let mut contexts = world.query_filtered::<&mut EguiContext, With<PrimaryEguiContext>>();
    let Ok(context) = contexts
        .single_mut(world)
        .map(|mut context| context.get_mut().clone())
    else {
        return;
    };
    let area = world
        .resource::<StatusPanelArea>()
        .0
        .unwrap_or_else(|| context.content_rect())
        .shrink(MARGIN);
    let width = ((area.width() - MARGIN) / 2.0).clamp(120.0, WIDTH);
    let frame = widgets::card()
        .fill(theme::NIGHT.gamma_multiply(0.9))
        .inner_margin(10);
    for (who, note) in fighters(world) {
        let left = if who.side() == Side::Hero {
            area.left()
        } else {
            area.right() - width
        };
        let place = Area::new(Id::new(("dwemthy status", who.side() as u8)))
            .fixed_pos(pos2(left, area.top()));
        place
            .order(Order::Background)
            .fade_in(false)
            .constrain(false)
            .show(&context, |ui| {
                ui.set_width(width);
                // The app's own colours may be made for a light ground.
                let visuals = ui.visuals_mut();
                (visuals.override_text_color, visuals.weak_text_color) =
                    (Some(theme::PARCHMENT), Some(theme::MIST));
                ui.style_mut().interaction.selectable_labels = false;
                frame.show(ui, |ui| vitals(ui, world, who, &note, &mut art, &mut peaks));
            });
    }
}

/// Those who have an entity to read, each with a note to go beside its name.
fn fighters(world: &World) -> Vec<(Identity, String)> {
    let Some(array) = world.get_resource::<DwemthysArray>() else {
        return Vec::new();
    };
    let hero =
        Roster::find(world, CreatureId::HERO).and_then(|hero| hero.get::<Identity>().copied());
    let head = array
        .head()
        .and_then(|head| world.get::<Identity>(head).copied());
    let fallen = world
        .resource::<AnimationLag>()
        .foe
        .filter(|foe| Roster::find(world, foe.id).is_some());
    let foe = fallen.or(head).map(|foe| {
        let status =
            (hero.is_some() && (head.is_some() || array.is_empty())).then(|| world.status());
        let count = status
            .filter(|status| status.fallen + status.standing > 1)
            .map(|status| {
                let number = status.fallen + usize::from(fallen.is_none());
                format!(
                    "{} of {}",
                    grouped(number),
                    grouped(status.fallen + status.standing)
                )
            });
        (foe, count.unwrap_or_default())
    });
    hero.map(|hero| (hero, String::new()))
        .into_iter()
        .chain(foe)
        .collect()
}

fn vitals(ui: &mut Ui, world: &World, who: Identity, note: &str, art: &mut Art, peaks: &mut Peaks) {
    let Some(creature) = Roster::find(world, who.id) else {
        return;
    };
    let (cast, stats) = (world.cast(), read_stats(creature));
    ui.spacing_mut().interact_size.y = 25.0;
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.label(RichText::new(note).small().color(theme::MIST));
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                let name = &names::of(cast, who);
                let font = theme::display_if_installed(
                    ui.ctx(),
                    if name.chars().count() > 24 {
                        14.5
                    } else {
                        18.0
                    },
                );
                ui.add(Label::new(RichText::new(printable(name)).font(font)).truncate());
            });
        });
    });
    let ceiling = Gauge::MaxLife
        .read(creature)
        .filter(|&ceiling| ceiling != LIFE_CAP);
    let full = ceiling.unwrap_or(cast.role(who.role).stats.life);
    let lag = world.resource::<AnimationLag>().lives[who.side() as usize];
    let life = (i64::from(stats.life) - lag.to_come).max(0) as i32;
    let span = peaks.note(who, life).max(full).max(1);
    let (whose, colour) = if who.side() == Side::Hero {
        ("Hero", theme::TEAL)
    } else {
        ("Foe", theme::CORAL)
    };
    life_bar(
        ui,
        whose,
        life,
        (full, span),
        lag.fresh_wound / span as f32,
        colour.lerp_to_gamma(theme::NIGHT, 0.42),
    );

    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        let last = if who.side() == Side::Hero {
            Stat::Bombs
        } else {
            Stat::Weapon
        };
        let (rulebook, profile) = (cast.rulebook(), &cast.role(who.role).profile);
        for stat in [Stat::Strength, Stat::Charisma, last]
            .into_iter()
            .filter(|&stat| matters(stat, profile, rulebook))
        {
            let meaning = if profile.has_usual_moves() {
                meaning(stat, stats, who.side())
            } else {
                stat.name().into()
            };
            ui.add(art.image(ui, &Picture::of_stat(stat), 19.0))
                .on_hover_text(&meaning);
            let value = ui.label(grouped(stats[stat])).on_hover_text(meaning);
            value.widget_info(|| {
                WidgetInfo::labeled(
                    WidgetType::Label,
                    true,
                    format!("{whose} {stat} {}", stats[stat]),
                )
            });
            ui.add_space(8.0);
        }
        traits(ui, whose, creature, cast, art);
        let cargo: Vec<_> = creature
            .get::<Cargo>()
            .iter()
            .flat_map(|cargo| cargo.items(cast))
            .collect();
        for item in cargo
            .iter()
            .take(CARGO_SHOWN)
            .map(|&item| cast.scenario.catalogue.item(item))
        {
            let about = format!(
                "Drops {}: {}",
                shortened(&names::spaced(&item.key), 40),
                widgets::gifts(item, rulebook)
            );
            ui.add(
                art.image(ui, &Picture::of_item(&item.key), 22.0)
                    .alt_text(&about),
            )
            .on_hover_text(about);
        }
        if cargo.len() > CARGO_SHOWN {
            ui.weak(format!("+{}", cargo.len() - CARGO_SHOWN));
        }
        conditions(ui, whose, creature, cast, art);
    });
}

/// Whether a stat plays a part, for a creature with these moves.
pub(super) fn matters(stat: Stat, profile: &Profile, rulebook: &Rulebook) -> bool {
    let has = |id: Move| profile.moves.contains(&id);
    let mut formulas = rulebook
        .moves
        .iter()
        .flat_map(|rule| rule.effects.formulas());
    formulas.any(|formula| formula.reads(|_, name| name == Name::Stat(stat)))
        || match stat {
            Stat::Charisma => rulebook.magick || has(Move::Lettuce),
            Stat::Bombs => has(Move::Bomb),
            Stat::Weapon => has(Move::Retaliate),
            _ => profile.has_built_in(),
        }
}

/// Those that aren't 0.
fn traits(ui: &mut Ui, whose: &str, creature: EntityRef, cast: &Cast, art: &mut Art) {
    let mut shown = (0..cast.rulebook().traits.len()).filter_map(|index| {
        let value = Gauge::Trait(index)
            .text(creature, cast)
            .filter(|value| value != "0")?;
        Some((
            index,
            format!(
                "{} {}",
                shortened(&cast.rulebook().traits[index], 16),
                shortened(&value, 16)
            ),
        ))
    });
    for (index, text) in shown.by_ref().take(TRAITS_SHOWN) {
        chip(ui, whose, &text, (None, theme::PARCHMENT), art).on_hover_ui(|ui| {
            drop(ui.label(format!(
                "A trait.{}",
                bearing(Name::Trait(index), cast.rulebook())
            )))
        });
    }
    let rest: Vec<String> = shown.map(|(_, text)| text).collect();
    if !rest.is_empty() {
        ui.add(Label::new(RichText::new(format!("+{}", rest.len())).weak()).extend())
            .on_hover_text(rest.join("\n"));
    }
}

/// Guard, poison, stun and counters, while they are above 0.
fn conditions(ui: &mut Ui, whose: &str, creature: EntityRef, cast: &Cast, art: &mut Art) {
    const COUNTER_COLOURS: [Color32; 4] = [theme::SKY, theme::ROSE, theme::CORAL, theme::VIOLET];
    let gauges = Gauge::all(cast, Side::Array).filter(|gauge| gauge.is_condition());
    for (gauge, value) in
        gauges.filter_map(|gauge| Some((gauge, gauge.read(creature).filter(|&value| value > 0)?)))
    {
        let plain =
            |icon: Icon, meaning: &str| ((Some(icon), theme::of_icon(icon)), meaning.to_owned());
        let (look, meaning) = match gauge {
            Gauge::Counter(index) => (
                (
                    Some(Icon::Spark),
                    COUNTER_COLOURS[index % COUNTER_COLOURS.len()],
                ),
                format!(
                    "A counter, up to {}.{}",
                    gauge.limits(cast).end(),
                    bearing(Name::Counter(index), cast.rulebook())
                ),
            ),
            Gauge::Guard => plain(Icon::Shield, "Taken off each hit, until its next action"),
            Gauge::Poison => plain(
                Icon::Poison,
                "Takes this much life as the turn ends, and then falls by 1",
            ),
            _ => plain(Icon::Stun, "The actions that it will lose"),
        };
        let text = format!("{} {}", shortened(&gauge.name(cast), 16), grouped(value));
        chip(ui, whose, &text, look, art).on_hover_text(meaning);
    }
}

/// Where the scenario's formulas read a trait or a counter, as a sentence to follow another.
fn bearing(name: Name, rulebook: &Rulebook) -> String {
    type Part = fn(&Effects) -> &Option<Formula>;
    let parts: [(Part, [&str; 2]); 6] = [
        (
            |effects| &effects.damage,
            ["the damage that it deals", "the damage that it takes"],
        ),
        (
            |effects| &effects.hits,
            ["whether it hits", "whether it is hit"],
        ),
        (|effects| &effects.guard, ["its guard", "its enemy's guard"]),
        (
            |effects| &effects.heal,
            ["its healing", "its enemy's healing"],
        ),
        (
            |effects| &effects.poison,
            ["the poison that it gives", "the poison that it gets"],
        ),
        (
            |effects| &effects.stun,
            ["whether it stuns", "whether it is stunned"],
        ),
    ];
    let mut found = Vec::new();
    for (part, words) in parts {
        for (owner, words) in [Whose::User, Whose::Target].into_iter().zip(words) {
            let mut formulas = rulebook
                .moves
                .iter()
                .filter_map(|rule| part(&rule.effects).as_ref());
            found.extend(
                formulas
                    .any(|formula| formula.reads(|whose, read| (whose, read) == (owner, name)))
                    .then_some(words),
            );
        }
    }
    if found.is_empty() {
        String::new()
    } else {
        format!(" It counts in {}.", found.join(", and "))
    }
}

fn chip(
    ui: &mut Ui,
    whose: &str,
    text: &str,
    (icon, colour): (Option<Icon>, Color32),
    art: &mut Art,
) -> egui::Response {
    let words = ui
        .painter()
        .layout_no_wrap(printable(text).into(), theme::body(15.5), colour);
    let indent = if icon.is_some() { 28.0 } else { 9.0 };
    let (rect, chip) =
        ui.allocate_exact_size(vec2(indent + words.size().x + 9.0, 25.0), Sense::hover());
    ui.painter().rect(
        rect,
        if icon.is_some() { 12 } else { 5 },
        theme::INK,
        (1.2, colour),
        StrokeKind::Inside,
    );
    if let Some(icon) = icon {
        let picture =
            Rect::from_center_size(rect.left_center() + vec2(15.0, 0.0), Vec2::splat(19.0));
        art.paint(ui, &Picture::of_icon(icon), picture, Color32::WHITE);
    }
    ui.painter().galley(
        rect.left_center() + vec2(indent, -words.size().y / 2.0),
        words,
        colour,
    );
    chip.widget_info(|| WidgetInfo::labeled(WidgetType::Label, true, format!("{whose} {text}")));
    chip
}

/// The whole bar stands for `span`, which is at least `full`. `lost` is a share of it that has only just gone.
fn life_bar(
    ui: &mut Ui,
    whose: &str,
    life: i32,
    (full, span): (i32, i32),
    lost: f32,
    colour: Color32,
) {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 24.0), Sense::hover());
    let share = life as f32 / span as f32;
    let part = |share: f32| {
        rect.shrink(2.0)
            .with_max_x(rect.left() + 2.0 + (rect.width() - 4.0) * share.min(1.0))
    };
    ui.painter()
        .rect(rect, 8, theme::INK, (1.0, theme::HAZE), StrokeKind::Inside);
    for (share, colour) in [(share + lost, theme::PARCHMENT), (share, colour)] {
        if share > 0.0 {
            ui.painter().rect_filled(part(share), 6, colour);
        }
    }
    let text = if span > full {
        grouped(life)
    } else {
        format!("{} / {}", grouped(life), grouped(full))
    };
    widgets::paint_outlined(
        ui,
        rect.center(),
        &text,
        theme::display_if_installed(ui.ctx(), 16.0),
        Color32::WHITE,
    );
    response.widget_info(|| {
        WidgetInfo::labeled(
            WidgetType::ProgressIndicator,
            true,
            format!("{whose} life {text}"),
        )
    });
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
