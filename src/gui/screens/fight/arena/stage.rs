//! Puts the backdrop, the creatures and the props into the [`Scenery`].

use bevy::ecs::system::SystemParam;
use bevy::prelude::{App, Commands, Entity, IntoScheduleConfigs, Query, Res, ResMut};
use bevy_egui::EguiPrimaryContextPass;
use egui::{Color32, Rect, Sense, Ui, WidgetInfo, WidgetType, lerp, pos2, vec2};

use super::animation::Animation;
use super::beat::Beat;
use super::layout::{ArenaLayout, WAITING_FOES_SHOWN, square_standing_at};
use super::poses::{ease, pose, topple};
use super::props::PropMaker;
use crate::battle::{Cast, Charisma, DwemthysArray, Identity, Life, Strength, Weapon};
use crate::gui::look::art::Picture;
use crate::gui::look::scenery::{BACKDROP, Figure, Scenery};
use crate::gui::look::{names, theme, widgets};
use crate::gui::pass::RootUi;
use crate::gui::platform::clock::Clock;
use crate::gui::screens::fight::state::{FightPanel, FightSummary};
use crate::gui::screens::fight::tools::Inspect;
use crate::gui::shared::navigation::CurrentSetting;
use crate::gui::status_panel::stat_matters;
use crate::rules::{Side, Stat};
use crate::text::{grouped, printable, shortened};

pub fn plugin(app: &mut App) {
    app.add_systems(EguiPrimaryContextPass, show_stage.in_set(FightPanel::Arena));
}

/// How far down a backdrop's picture its floor is.
const BACKDROP_FLOOR: f32 = 780.0;
/// A boss is drawn at least this many times as tall as an ordinary foe.
const BOSS_HEIGHT: f32 = 1.18;
/// The grey that the foes who wait are tinted with.
const WAITING_FOE_SHADE: f32 = 165.0;

pub(super) fn show_stage(mut stage: ArenaStage) {
    stage.add_backdrop();
    stage.add_standing_foes();
    stage.add_falling_foe();
    stage.add_hero();
    stage.count_unseen_foes();
    stage.add_props();

    if stage.animation.is_showing(stage.clock.now) {
        stage.ui.ctx().request_repaint();
    }
}

#[derive(SystemParam)]
pub(super) struct ArenaStage<'w, 's> {
    commands: Commands<'w, 's>,
    ui: Res<'w, RootUi>,
    summary: Res<'w, FightSummary>,
    cast: Res<'w, Cast>,
    array: Res<'w, DwemthysArray>,
    animation: Res<'w, Animation>,
    clock: Res<'w, Clock>,
    setting: Res<'w, CurrentSetting>,
    stats: Query<'w, 's, StatComponents>,
    scenery: ResMut<'w, Scenery>,
}

type StatComponents = (
    &'static Life,
    &'static Strength,
    &'static Charisma,
    &'static Weapon,
);

/// A creature's figure, which may be posed away from where it stands.
struct StagedCreature {
    who: Identity,
    standing_at: Rect,
    figure: Figure,
}

impl ArenaStage<'_, '_> {
    fn layout(&self) -> ArenaLayout {
        ArenaLayout::of(&self.ui)
    }

    /// It covers the arena, with its floor under the creatures' feet.
    fn add_backdrop(&mut self) {
        let ArenaLayout { area, floor, .. } = self.layout();
        let zoom = (area.width() / BACKDROP.x).max((floor - area.top()) / BACKDROP_FLOOR);
        let size = BACKDROP * zoom;
        let corner = pos2(
            area.center().x - size.x / 2.0,
            floor - size.y * BACKDROP_FLOOR / BACKDROP.y,
        );

        let scene = self
            .setting
            .0
            .as_ref()
            .map_or("arena", |setting| &setting.scene);
        let backdrop = Figure::new(Picture::scene(scene), Rect::from_min_size(corner, size));
        self.scenery.figures.push(backdrop);
    }

    /// From the back. While the next foe emerges, each is on its way from the place behind its own.
    fn add_standing_foes(&mut self) {
        let emerged = ease(self.animation.progress(Beat::Emerge, self.clock.now));
        let shown = self.array.standing().len().min(WAITING_FOES_SHOWN + 1);
        for index in (0..shown).rev() {
            let (entity, who) = self.array.standing()[index];
            let place = index as f32 + 1.0 - emerged;

            let mut foe = self.stand(who, self.layout().place_in_queue(place));
            let shade = lerp(255.0..=WAITING_FOE_SHADE, place.min(1.0));
            foe.figure.tint = Color32::from_gray(shade as u8);
            if place == 0.0 {
                self.animate(&mut foe);
            }
            self.add_creature(foe, Some(entity));
        }
    }

    fn add_falling_foe(&mut self) {
        let status = self.summary.status;
        let who = self.animation.foe_on_stage(status.foe, self.clock.now);
        let is_dead = who != status.foe || status.standing == 0;
        let fall = self
            .animation
            .progress(Beat::Death(Side::Array), self.clock.now);
        if !is_dead || fall >= 1.0 {
            return;
        }

        let mut foe = self.stand(who, self.layout().place_of(Side::Array));
        self.animate(&mut foe);
        topple(&mut foe.figure, Side::Array, fall);
        foe.figure.tint = foe.figure.tint.gamma_multiply(1.0 - fall * fall);
        self.add_creature(foe, None);
    }

    fn add_hero(&mut self) {
        let status = self.summary.status;
        let mut hero = self.stand(status.hero, self.layout().place_of(Side::Hero));
        self.animate(&mut hero);
        if status.hero_stats.life < 1 {
            let fall = self
                .animation
                .progress(Beat::Death(Side::Hero), self.clock.now);
            topple(&mut hero.figure, Side::Hero, fall);
        }
        self.add_creature(hero, None);
    }

    fn count_unseen_foes(&self) {
        let unseen = self
            .summary
            .status
            .standing
            .saturating_sub(WAITING_FOES_SHOWN + 1);
        if unseen == 0 {
            return;
        }

        let layout = self.layout();
        let last_place = layout.place_in_queue(WAITING_FOES_SHOWN as f32);
        let x = last_place.center().x.min(layout.area.right() - 90.0);
        let text = format!("and {} more", grouped(unseen));
        let at = pos2(x, layout.floor - 4.0);
        widgets::paint_outlined(&self.ui, at, &text, theme::display(15.0), theme::PARCHMENT);
    }

    fn add_props(&mut self) {
        for (beat, t) in self.animation.beats_under_way(self.clock.now) {
            let maker = PropMaker {
                animation: &self.animation,
                cast: &self.cast,
                layout: self.layout(),
                t,
            };
            self.scenery.figures.extend(maker.props_of(beat));
        }
    }

    /// Stands a creature in a place, as tall as its picture asks and the arena allows.
    fn stand(&self, who: Identity, place: Rect) -> StagedCreature {
        let picture = Picture::of_creature(&self.cast.scenario, self.cast.creature(who.cast_id));
        let is_boss = who.side() == Side::Array
            && self
                .setting
                .0
                .as_ref()
                .is_some_and(|setting| setting.is_boss);
        let minimum_height = if is_boss { BOSS_HEIGHT } else { 1.0 };
        let wanted_height = place.height() * picture.relative_height().max(minimum_height);
        let height = wanted_height.min(place.bottom() - self.layout().area.top());

        let standing_at = square_standing_at(place.center().x, place.bottom(), height);
        let figure = Figure {
            is_flipped: picture.is_flipped_on(who.side()),
            ..Figure::new(picture, standing_at)
        };
        StagedCreature {
            who,
            standing_at,
            figure,
        }
    }

    fn animate(&self, creature: &mut StagedCreature) {
        let scale = self.layout().scale;
        for (beat, t) in self.animation.beats_under_way(self.clock.now) {
            pose(&mut creature.figure, creature.who.side(), beat, t, scale);
        }
    }

    /// Given its entity, its tooltip also tells its stats and moves.
    fn add_creature(&mut self, creature: StagedCreature, entity: Option<Entity>) {
        let StagedCreature {
            who,
            standing_at,
            figure,
        } = creature;
        self.scenery.figures.push(shadow_of(&figure, standing_at));
        self.scenery.figures.push(figure);

        let name = names::of(&self.cast, who);
        let body = standing_at.shrink(standing_at.width() * 0.12);
        let response = self
            .ui
            .interact(body, self.ui.id().with(who.id), Sense::CLICK);
        response.widget_info(|| {
            WidgetInfo::labeled(WidgetType::Image, true, format!("Figure of {name}"))
        });

        // A newcomer to a lesson or an expedition clicks a foe to hit it, and isn't to be met with
        // the inspector.
        let can_inspect = self.setting.0.is_none();
        let response = response.on_hover_ui(|ui| {
            ui.label(widgets::title(&shortened(&name, 60), 15.0));
            if let Some(entity) = entity {
                self.describe(ui, who, entity);
            }
            if can_inspect {
                ui.weak("Click to inspect");
            }
        });
        if can_inspect && response.clicked() {
            self.commands.trigger(Inspect(who.id));
        }
    }

    /// Tells what a foe is, since the status panel shows only the one that fights.
    fn describe(&self, ui: &mut Ui, who: Identity, entity: Entity) {
        let Ok((life, strength, charisma, weapon)) = self.stats.get(entity) else {
            return;
        };
        let profile = &self.cast.creature(who.cast_id).profile;
        let rulebook = self.cast.rulebook();

        let mut stats = vec![format!("{} {}", Stat::Life, grouped(life.0))];
        for (stat, value) in [
            (Stat::Strength, strength.0),
            (Stat::Charisma, charisma.0),
            (Stat::Weapon, weapon.0),
        ] {
            if stat_matters(stat, profile, rulebook) {
                stats.push(format!("{stat} {}", grouped(value)));
            }
        }
        ui.label(stats.join(", "));

        if profile.moves.iter().any(|choice| choice.is_own()) {
            let names: Vec<&str> = profile
                .moves
                .iter()
                .map(|&choice| &*rulebook.rule(choice).name)
                .collect();
            let moves = format!("Moves: {}", names.join(", "));
            ui.label(printable(&shortened(&moves, 200)));
        }
    }
}

/// It follows the figure along the floor, and fades with it.
fn shadow_of(figure: &Figure, standing_at: Rect) -> Figure {
    let centre = pos2(
        figure.rect.center().x,
        standing_at.bottom() - standing_at.height() * 0.045,
    );
    let rect = Rect::from_center_size(centre, standing_at.size() * vec2(0.9, 0.18));
    Figure {
        tint: Color32::from_white_alpha(figure.tint.a()),
        ..Figure::new(Picture::icon("shadow"), rect)
    }
}
