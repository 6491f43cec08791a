//! The arena: who stands where, and how each beat moves them.

use std::f32::consts::{PI, TAU};

use bevy::prelude::{App, Commands, IntoScheduleConfigs, Res, ResMut};
use bevy_egui::EguiPrimaryContextPass;
use egui::{Color32, Pos2, Rect, Sense, Vec2, lerp, pos2, vec2};

use super::animation::{Animation, Beat, FLOAT_SECONDS};
use super::duel::{Duel, FightSummary};
use super::inspection::Inspect;
use super::intent;
use super::odds::Odds;
use super::sets::FightPanel;
use crate::battle::{Cast, DwemthysArray, Identity};
use crate::gui::look::art::{Art, Picture};
use crate::gui::look::scenery::{BACKDROP, Figure, Scenery};
use crate::gui::look::{theme, widgets};
use crate::gui::pass::RootUi;
use crate::gui::platform::clock::Clock;
use crate::gui::status_panel::{AnimationLag, LifeLag, StatusPanelArea, StatusPanelPlugin, StatusPanelSystems};
use crate::profile::Profile;
use crate::rules::{Icon, Side};
use crate::text::grouped;

pub fn plugin(app: &mut App) {
    app.add_plugins(StatusPanelPlugin)
        .configure_sets(EguiPrimaryContextPass, StatusPanelSystems.in_set(FightPanel::Status))
        .add_systems(
            EguiPrimaryContextPass,
            (show, show_intent, float_words, place_status_panel).chain().in_set(FightPanel::Arena),
        );
}

const QUEUE_SHOWN: usize = 5;

/// Places on the floor.
#[derive(Clone, Copy)]
struct Places {
    area: Rect,
    floor: f32,
    /// The height of an ordinary foe.
    size: f32,
}

impl Places {
    fn new(area: Rect) -> Self {
        let size = (area.height() * 0.82).min(area.height() * 0.3 + 110.0).min(area.width() * 0.21);
        Self { area, floor: area.bottom() - (area.height() - size) * 0.16, size }
    }

    fn standing(x: f32, floor: f32, side: f32) -> Rect {
        Rect::from_min_size(pos2(x - side / 2.0, floor - side), Vec2::splat(side))
    }

    fn hero(self) -> Rect {
        Self::standing(self.area.center().x - self.size * 0.95, self.floor, self.size * 0.78)
    }

    /// Place 0 is the head. A fraction is on its way between two places.
    fn foe(self, place: f32) -> Rect {
        let head = self.area.center().x + self.size * 0.5;
        let (stepped, behind) = (place.min(1.0), (place - 1.0).max(0.0));
        let first = head + self.size * 0.85;
        let spacing = ((self.area.right() - first - self.size * 0.3) / (QUEUE_SHOWN - 1) as f32).min(self.size * 0.42);
        let side = self.size * (1.0 - 0.52 * stepped - 0.035 * behind);
        Self::standing(
            lerp(head..=first, stepped) + spacing * behind,
            self.floor - self.size * (0.12 * stepped + 0.035 * behind),
            side,
        )
    }

    fn of(self, side: Side) -> Rect {
        if side == Side::Hero { self.hero() } else { self.foe(0.0) }
    }
}

fn ease(t: f32) -> f32 {
    t * t * (3.0 - 2.0 * t)
}

fn show(
    mut commands: Commands,
    ui: Res<RootUi>,
    (summary, cast, array): (Res<FightSummary>, Res<Cast>, Res<DwemthysArray>),
    animation: Res<Animation>,
    clock: Res<Clock>,
    mut scenery: ResMut<Scenery>,
) {
    let (area, animation) = (ui.available_rect_before_wrap(), &*animation);
    let (places, now, status) = (Places::new(area), clock.now, summary.status);
    let backdrop = BACKDROP * (area.width() / BACKDROP.x).max((places.floor - area.top()) / 780.0);
    let corner = pos2(area.center().x - backdrop.x / 2.0, places.floor - backdrop.y * 780.0 / BACKDROP.y);
    scenery.figures.push(Figure::new(Picture::scene("arena"), Rect::from_min_size(corner, backdrop)));

    let mut stand = |who: Identity, rect: Rect, pose: &dyn Fn(&mut Figure)| {
        let picture = Picture::of_creature(&cast.scenario, cast.role(who.role));
        let side = (rect.height() * picture.relative_height()).min(rect.bottom() - area.top());
        let rect = Places::standing(rect.center().x, rect.bottom(), side);
        let mut figure = Figure { is_flipped: picture.is_flipped_on(who.side()), ..Figure::new(picture, rect) };
        pose(&mut figure);
        let shadow = Rect::from_center_size(
            pos2(figure.rect.center().x, rect.bottom() - rect.height() * 0.045),
            rect.size() * vec2(0.9, 0.18),
        );
        scenery.figures.push(Figure {
            tint: Color32::from_white_alpha(figure.tint.a()),
            ..Figure::new(Picture::icon("shadow"), shadow)
        });
        scenery.figures.push(figure);
        let spot = ui.interact(rect.shrink(rect.width() * 0.12), ui.id().with(who.id), Sense::CLICK);
        if spot.on_hover_text(format!("{}\nClick to inspect", crate::text::shortened(cast.name(who), 60))).clicked() {
            commands.trigger(Inspect(who.id));
        }
    };

    let emerged = ease(animation.progress(Beat::Emerge, now));
    let queue = array.standing();
    for (index, &(_, who)) in queue.iter().enumerate().take(QUEUE_SHOWN + 1).rev() {
        let place = index as f32 + 1.0 - emerged;
        let shade = Color32::from_gray(lerp(255.0..=165.0, place.min(1.0)) as u8);
        stand(who, places.foe(place), &|figure| {
            figure.tint = shade;
            if place == 0.0 {
                move_fighter(figure, Side::Array, animation, now, places);
            }
        });
    }
    let fallen = animation.foe(status.foe, now);
    let fall = animation.progress(Beat::Death(Side::Array), now);
    if (fallen != status.foe || status.standing == 0) && fall < 1.0 {
        stand(fallen, places.foe(0.0), &|figure| {
            move_fighter(figure, Side::Array, animation, now, places);
            topple(figure, fall, 1.0);
            figure.tint = figure.tint.gamma_multiply(1.0 - fall * fall);
        });
    }
    stand(status.hero, places.hero(), &|figure| {
        move_fighter(figure, Side::Hero, animation, now, places);
        if status.hero_stats.life < 1 {
            topple(figure, animation.progress(Beat::Death(Side::Hero), now), -1.0);
        }
    });

    if let Some(more) = status.standing.checked_sub(QUEUE_SHOWN + 1).filter(|&more| more > 0) {
        let at = pos2((places.foe(QUEUE_SHOWN as f32).center().x).min(area.right() - 90.0), places.floor - 4.0);
        widgets::paint_outlined(
            &ui,
            at,
            &format!("and {} more", grouped(more)),
            theme::display(15.0),
            theme::PARCHMENT,
        );
    }
    for (beat, t) in animation.playing(now) {
        add_props(beat, t, places, &cast, &mut scenery.figures);
    }
    if animation.is_showing(now) {
        ui.ctx().request_repaint();
    }
}

fn show_intent(
    ui: Res<RootUi>,
    (duel, summary, cast, odds): (Res<Duel>, Res<FightSummary>, Res<Cast>, Res<Odds>),
    (animation, clock): (Res<Animation>, Res<Clock>),
    mut art: ResMut<Art>,
) {
    let (places, foe) = (Places::new(ui.available_rect_before_wrap()), summary.status.foe);
    if let Some(intent) = odds.intent.as_ref().filter(|_| !duel.is_mid_turn() && animation.foe(foe, clock.now) == foe) {
        let lowest = places.area.bottom() - intent::HEIGHT / 2.0 - 3.0;
        let centre = pos2(places.foe(0.0).center().x, lowest.min(places.floor + intent::HEIGHT / 2.0));
        intent::show(&ui, centre, intent, &cast, &mut art);
    }
}

/// Puts the status panel over the arena, in time with the animation.
fn place_status_panel(
    ui: Res<RootUi>,
    summary: Res<FightSummary>,
    animation: Res<Animation>,
    clock: Res<Clock>,
    mut area: ResMut<StatusPanelArea>,
    mut lag: ResMut<AnimationLag>,
) {
    let (status, now) = (summary.status, clock.now);
    let foe = animation.foe(status.foe, now);
    let has_fallen = if status.standing == 0 { animation.is_moving(now) } else { foe != status.foe };
    let life =
        |who| LifeLag { to_come: animation.life_to_come(who, now), fresh_wound: animation.fresh_wound(who, now) };
    area.0 = Some(ui.available_rect_before_wrap());
    *lag = AnimationLag { foe: has_fallen.then_some(foe), lives: [status.hero, foe].map(life) };
}

/// Moves a fighter by the beats under way.
fn move_fighter(figure: &mut Figure, side: Side, animation: &Animation, now: f64, places: Places) {
    let forward = if side == Side::Hero { 1.0 } else { -1.0 };
    for (beat, t) in animation.playing(now) {
        let swell = (t * PI).sin();
        let shift = match (beat, side) {
            (Beat::Throw(Icon::Sword | Icon::Claw | Icon::Shield | Icon::Stun), Side::Hero)
            | (Beat::Lunge, Side::Array) => vec2(forward * 0.5 * swell, -0.05 * swell),
            (Beat::Throw(_), Side::Hero) => vec2(0.1 * swell, 0.0),
            (Beat::Eat, Side::Hero) => vec2(0.0, -0.06 * (t * TAU).sin().abs()),
            (Beat::Flourish(user, _), _) if user == side => vec2(0.0, -0.06 * swell),
            (Beat::Bite(victim), _) if victim == side => {
                figure.tint = figure.tint.lerp_to_gamma(theme::LEAF, 1.0 - t);
                Vec2::ZERO
            }
            (Beat::Fumble(user), _) if user == side => vec2(0.03 * (t * 3.0 * TAU).sin(), 0.0),
            (Beat::Hit(struck), _) if struck == side => {
                figure.tint = figure.tint.lerp_to_gamma(theme::CORAL, 1.0 - t);
                vec2(-forward * 0.09 * (1.0 - t) * (t * 2.0 * TAU).cos(), 0.0)
            }
            _ => Vec2::ZERO,
        };
        figure.rect = figure.rect.translate(shift * places.size);
        figure.turn += shift.x * 0.35;
    }
}

fn topple(figure: &mut Figure, t: f32, away: f32) {
    figure.turn += away * ease(t) * PI / 2.0;
    figure.rect = figure.rect.translate(vec2(away * 0.2, 0.2) * figure.rect.width() * ease(t));
}

/// Whatever flies about during a beat.
fn add_props(beat: Beat, t: f32, places: Places, cast: &Cast, figures: &mut Vec<Figure>) {
    let (hero, foe, size) = (places.hero().center(), places.foe(0.0).center(), places.size);
    let arc = |from: Pos2, to: Pos2, height: f32| from.lerp(to, t) - vec2(0.0, height * size * (t * PI).sin());
    let mut prop = |picture: Picture, centre: Pos2, scale: f32, turn: f32, tint: Color32| {
        figures.push(Figure {
            turn,
            tint,
            ..Figure::new(picture, Rect::from_center_size(centre, Vec2::splat(size * scale)))
        });
    };
    let (solid, fading) = (Color32::WHITE, Color32::WHITE.gamma_multiply(1.0 - t * t));
    match beat {
        Beat::Throw(icon @ (Icon::Sword | Icon::Claw)) => {
            prop(Picture::of_move(icon), arc(hero, foe, 0.1), 0.42, lerp(-1.4..=1.3, t), solid)
        }
        Beat::Throw(icon @ Icon::Bomb) => prop(Picture::of_move(icon), arc(hero, foe, 0.55), 0.3, t * 4.0, solid),
        Beat::Throw(icon @ Icon::Boomerang) => {
            prop(Picture::of_move(icon), arc(hero, foe, 0.18), 0.3, t * 2.5 * TAU, solid)
        }
        Beat::Throw(icon) => prop(Picture::of_move(icon), arc(hero, foe, 0.18), 0.3, t, solid),
        Beat::Eat => prop(Picture::of_move(Icon::Lettuce), hero + vec2(0.3 - 0.15 * t, 0.0) * size, 0.3, 0.0, fading),
        Beat::Flourish(side, icon) => {
            prop(Picture::of_move(icon), places.of(side).center(), 0.3 + 0.2 * t, 0.0, fading)
        }
        Beat::Bite(side) => prop(
            Picture::of_move(Icon::Poison),
            places.of(side).center() - vec2(0.0, t * size * 0.2),
            0.25,
            0.0,
            fading,
        ),
        Beat::Hit(side) => prop(Picture::icon("spark"), places.of(side).center(), 0.5, t, fading),
        Beat::Magick(side) => {
            for step in 0..7 {
                let at = places.of(side).center()
                    + Vec2::angled(step as f32 * TAU / 7.0 + t * 2.0) * size * (0.25 + 0.25 * t);
                prop(Picture::icon("charisma"), at, 0.15, 0.0, fading);
            }
        }
        Beat::Loot(loot) => prop(Picture::of_item(loot.key(cast)), arc(foe, hero, 0.45), 0.3, 0.0, solid),
        Beat::Death(side) => {
            prop(Picture::icon("skull"), places.of(side).center() - vec2(0.0, t * size * 0.4), 0.25, 0.0, fading)
        }
        Beat::Lunge | Beat::Emerge | Beat::Fumble(_) | Beat::Note(_) => {}
    }
}

fn float_words(ui: Res<RootUi>, animation: Res<Animation>, clock: Res<Clock>, profile: Res<Profile>) {
    let places = Places::new(ui.available_rect_before_wrap());
    let mut stacked = [0.0_f32; 2];
    let mut cues: Vec<_> = animation.floating(clock.now).collect();
    // The newest is lowest, and pushes the older ones up.
    cues.reverse();
    for cue in cues {
        let age = if profile.settings.reduce_motion { 0.0 } else { ((clock.now - cue.start) / FLOAT_SECONDS) as f32 };
        let (colour, scale) = match cue.beat {
            Beat::Hit(_) if cue.life_change() == 0 => (theme::MIST, 0.1),
            Beat::Hit(_) => (theme::CORAL, 0.17),
            Beat::Eat | Beat::Note(Icon::Lettuce) => (theme::LEAF, 0.17),
            Beat::Bite(_) => (theme::LEAF, 0.11),
            Beat::Note(icon) => (theme::of_icon(icon), 0.1),
            Beat::Lunge | Beat::Flourish(..) => (theme::PARCHMENT, 0.09),
            Beat::Magick(_) => (theme::VIOLET, 0.1),
            _ => (theme::GOLD, 0.09),
        };
        let (body, height) = (places.of(cue.side()), (places.size * scale).max(16.0).round());
        let lift = stacked[cue.side() as usize].max(age * places.size * 0.22);
        stacked[cue.side() as usize] = lift + height * 1.25;
        let at = pos2(body.center().x, (body.top() - height * 0.2).max(places.area.top() + places.size * 0.4) - lift);
        widgets::paint_outlined(
            &ui,
            at,
            cue.words.as_deref().unwrap_or_default(),
            theme::display(height),
            colour.gamma_multiply(1.0 - age.powi(4)),
        );
    }
}
