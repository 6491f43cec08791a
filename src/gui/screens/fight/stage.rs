//! The arena: the backdrop, and the fighters on it.

use bevy::prelude::{App, Commands, Entity, IntoScheduleConfigs, Query, Res, ResMut};
use bevy_egui::EguiPrimaryContextPass;
use egui::{Color32, Rect, Sense, Ui, WidgetInfo, WidgetType, lerp, pos2, vec2};

use super::animation::{Animation, Beat};
use super::duel::{Duel, FightSummary};
use super::inspection::Inspect;
use super::intent;
use super::motion::{add_props, ease, move_fighter, topple};
use super::odds::Odds;
use super::places::{Places, QUEUE_SHOWN};
use super::sets::FightPanel;
use crate::battle::{Cast, Charisma, DwemthysArray, Identity, Life, Strength, Weapon};
use crate::gui::look::art::{Art, Picture};
use crate::gui::look::scenery::{BACKDROP, Figure, Scenery};
use crate::gui::look::{names, theme, widgets};
use crate::gui::pass::RootUi;
use crate::gui::platform::clock::Clock;
use crate::gui::shared::navigation::CurrentSetting;
use crate::gui::status_panel::{
    AnimationLag, LifeLag, StatusPanelArea, StatusPanelPlugin, StatusPanelSystems, matters,
};
use crate::rules::{Side, Stat};
use crate::text::{grouped, printable, shortened};

/// A boss is drawn at least this much taller than an ordinary foe.
const BOSS_HEIGHT: f32 = 1.18;

pub fn plugin(app: &mut App) {
    app.add_plugins(StatusPanelPlugin)
        .configure_sets(
            EguiPrimaryContextPass,
            StatusPanelSystems.in_set(FightPanel::Status),
        )
        .add_systems(
            EguiPrimaryContextPass,
            (show, show_intent, place_status_panel)
                .chain()
                .in_set(FightPanel::Arena),
        );
}

fn show(
    mut commands: Commands,
    ui: Res<RootUi>,
    (summary, cast, array): (Res<FightSummary>, Res<Cast>, Res<DwemthysArray>),
    (animation, clock): (Res<Animation>, Res<Clock>),
    setting: Res<CurrentSetting>,
    bodies: Query<(&Life, &Strength, &Charisma, &Weapon)>,
    mut scenery: ResMut<Scenery>,
) {
    let (area, animation) = (ui.available_rect_before_wrap(), &*animation);
    let (places, now, status) = (Places::new(area), clock.now, summary.status);
    let backdrop = BACKDROP * (area.width() / BACKDROP.x).max((places.floor - area.top()) / 780.0);
    let corner = pos2(
        area.center().x - backdrop.x / 2.0,
        places.floor - backdrop.y * 780.0 / BACKDROP.y,
    );
    let scene = setting.0.as_ref().map_or("arena", |setting| &setting.scene);
    scenery.figures.push(Figure::new(
        Picture::scene(scene),
        Rect::from_min_size(corner, backdrop),
    ));

    let is_boss = setting.0.as_ref().is_some_and(|setting| setting.is_boss);
    let mut stand =
        |who: Identity, entity: Option<Entity>, rect: Rect, pose: &dyn Fn(&mut Figure)| {
            let picture = Picture::of_creature(&cast.scenario, cast.role(who.role));
            let least = if is_boss && who.side() == Side::Array {
                BOSS_HEIGHT
            } else {
                1.0
            };
            let side = (rect.height() * picture.relative_height().max(least))
                .min(rect.bottom() - area.top());
            let rect = Places::standing(rect.center().x, rect.bottom(), side);
            let mut figure = Figure {
                is_flipped: picture.is_flipped_on(who.side()),
                ..Figure::new(picture, rect)
            };
            pose(&mut figure);
            let shadow = Rect::from_center_size(
                pos2(
                    figure.rect.center().x,
                    rect.bottom() - rect.height() * 0.045,
                ),
                rect.size() * vec2(0.9, 0.18),
            );
            scenery.figures.push(Figure {
                tint: Color32::from_white_alpha(figure.tint.a()),
                ..Figure::new(Picture::icon("shadow"), shadow)
            });
            scenery.figures.push(figure);
            let spot = ui.interact(
                rect.shrink(rect.width() * 0.12),
                ui.id().with(who.id),
                Sense::CLICK,
            );
            spot.widget_info(|| {
                WidgetInfo::labeled(
                    WidgetType::Image,
                    true,
                    format!("Figure of {}", names::of(&cast, who)),
                )
            });
            let stats = entity.and_then(|entity| bodies.get(entity).ok()).map(
                |(life, strength, charisma, weapon)| {
                    [
                        (Stat::Life, life.0),
                        (Stat::Strength, strength.0),
                        (Stat::Charisma, charisma.0),
                        (Stat::Weapon, weapon.0),
                    ]
                },
            );
            // A newcomer clicks a foe to hit it, and isn't to be met with the inspector.
            let is_inspected = setting.0.is_none();
            let about = |ui: &mut Ui| {
                describe(ui, who, stats, &cast);
                if is_inspected {
                    ui.weak("Click to inspect");
                }
            };
            if spot.on_hover_ui(about).clicked() && is_inspected {
                commands.trigger(Inspect(who.id));
            }
        };

    let emerged = ease(animation.progress(Beat::Emerge, now));
    let queue = array.standing();
    for (index, &(entity, who)) in queue.iter().enumerate().take(QUEUE_SHOWN + 1).rev() {
        let place = index as f32 + 1.0 - emerged;
        let shade = Color32::from_gray(lerp(255.0..=165.0, place.min(1.0)) as u8);
        stand(who, Some(entity), places.foe(place), &|figure| {
            figure.tint = shade;
            if place == 0.0 {
                move_fighter(figure, Side::Array, animation, now, places);
            }
        });
    }
    let fallen = animation.foe(status.foe, now);
    let fall = animation.progress(Beat::Death(Side::Array), now);
    if (fallen != status.foe || status.standing == 0) && fall < 1.0 {
        stand(fallen, None, places.foe(0.0), &|figure| {
            move_fighter(figure, Side::Array, animation, now, places);
            topple(figure, fall, 1.0);
            figure.tint = figure.tint.gamma_multiply(1.0 - fall * fall);
        });
    }
    stand(status.hero, None, places.hero(), &|figure| {
        move_fighter(figure, Side::Hero, animation, now, places);
        if status.hero_stats.life < 1 {
            topple(
                figure,
                animation.progress(Beat::Death(Side::Hero), now),
                -1.0,
            );
        }
    });

    if let Some(more) = status
        .standing
        .checked_sub(QUEUE_SHOWN + 1)
        .filter(|&more| more > 0)
    {
        let at = pos2(
            (places.foe(QUEUE_SHOWN as f32).center().x).min(area.right() - 90.0),
            places.floor - 4.0,
        );
        widgets::paint_outlined(
            &ui,
            at,
            &format!("and {} more", grouped(more)),
            theme::display(15.0),
            theme::PARCHMENT,
        );
    }
    for playing in animation.playing(now) {
        add_props(playing, animation, places, &cast, &mut scenery.figures);
    }
    if animation.is_showing(now) {
        ui.ctx().request_repaint();
    }
}

/// What a creature is, for one that the status panel hasn't come to yet.
fn describe(ui: &mut Ui, who: Identity, stats: Option<[(Stat, i32); 4]>, cast: &Cast) {
    let (profile, rulebook) = (&cast.role(who.role).profile, cast.rulebook());
    ui.label(widgets::title(&shortened(&names::of(cast, who), 60), 15.0));
    if let Some(stats) = stats {
        let shown = stats
            .into_iter()
            .filter(|&(stat, _)| stat == Stat::Life || matters(stat, profile, rulebook));
        ui.label(
            shown
                .map(|(stat, value)| format!("{stat} {}", grouped(value)))
                .collect::<Vec<_>>()
                .join(", "),
        );
        if profile.moves.iter().any(|id| id.is_own()) {
            let moves: Vec<&str> = profile
                .moves
                .iter()
                .map(|&id| &*rulebook.rule(id).name)
                .collect();
            ui.label(printable(&shortened(
                &format!("Moves: {}", moves.join(", ")),
                200,
            )));
        }
    }
}

fn show_intent(
    ui: Res<RootUi>,
    (duel, summary, cast, odds): (Res<Duel>, Res<FightSummary>, Res<Cast>, Res<Odds>),
    (animation, clock): (Res<Animation>, Res<Clock>),
    mut art: ResMut<Art>,
) {
    let (places, foe) = (
        Places::new(ui.available_rect_before_wrap()),
        summary.status.foe,
    );
    if let Some(intent) = odds
        .intent
        .as_ref()
        .filter(|_| !duel.is_mid_turn() && animation.foe(foe, clock.now) == foe)
    {
        intent::show(&ui, places, intent, &cast, &mut art);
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
    let has_fallen = if status.standing == 0 {
        animation.is_moving(now)
    } else {
        foe != status.foe
    };
    let life = |who| LifeLag {
        to_come: animation.life_to_come(who, now),
        fresh_wound: animation.fresh_wound(who, now),
    };
    area.0 = Some(ui.available_rect_before_wrap());
    *lag = AnimationLag {
        foe: has_fallen.then_some(foe),
        lives: [status.hero, foe].map(life),
    };
}
