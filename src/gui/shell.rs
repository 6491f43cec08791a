//! The whole interface: which screen shows, and what each action does.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use bevy::prelude::World;
use egui::{Key, Ui};

use super::Opening;
use super::action::{Action, Kit, Screen};
use super::fight::Fight;
use super::files::{Answer, Errand, PathDialog, Watcher};
use super::lab::Lab;
use super::look::art::Art;
use super::look::fonts::Fonts;
use super::look::scenery::Scenery;
use super::menus::{self, Riddle, Shelf};
use super::store::Store;
use super::task::Task;
use super::war::WarRoom;
use crate::battle::BattleInternals;
use crate::input::InputError;
use crate::odds::Pilot;
use crate::output::write_atomically;
use crate::progress::Progress;
use crate::save::Save;
use crate::scenario::Scenario;

/// Frames drawn after a change, for the layout and the renderer to catch up.
const SETTLING_FRAMES: u8 = 2;

pub(super) struct Shell {
    kit: Kit,
    screen: Screen,
    /// Where the fight was opened from, and where leaving it goes.
    origin: Screen,
    shelf: Shelf,
    store: Store,
    fight: Option<Fight>,
    lab: Lab,
    war: WarRoom,
    riddle: Riddle,
    dialog: Option<PathDialog>,
    watcher: Watcher,
    opening: Task<Opening>,
    reloading: Task<Scenario>,
    writing: Task<PathBuf>,
    fonts: Option<Fonts>,
    interrupt: Progress,
    is_quitting: bool,
    frames_owed: u8,
}

impl Shell {
    /// `wake` asks for a frame from another thread.
    pub fn new(store: Store, interrupt: Progress, wake: impl Fn() + Send + 'static) -> Self {
        Self {
            kit: Kit { settings: store.profile.settings, is_new_screen: true, ..Kit::default() },
            screen: Screen::Title,
            origin: Screen::Title,
            shelf: Shelf::new(),
            fight: None,
            lab: Lab::default(),
            war: WarRoom::default(),
            riddle: Riddle::default(),
            dialog: None,
            watcher: Watcher::new(interrupt.clone(), wake),
            opening: Task::default(),
            reloading: Task::default(),
            writing: Task::default(),
            fonts: None,
            is_quitting: false,
            frames_owed: 0,
            store,
            interrupt,
        }
    }

    pub fn act(&mut self, action: Action) {
        self.kit.act(action);
    }

    pub fn scenery(&mut self) -> (&Scenery, &mut Art) {
        (&self.kit.scenery, &mut self.kit.art)
    }

    /// How long the window may sleep.
    pub fn take_pace(&mut self) -> Duration {
        let wait = std::mem::take(&mut self.kit.pace).0;
        let owed = if wait.is_zero() { SETTLING_FRAMES } else { self.frames_owed.saturating_sub(1) };
        if std::mem::replace(&mut self.frames_owed, owed) > 0 { Duration::ZERO } else { wait }
    }

    pub fn wants_to_quit(&self) -> bool {
        self.is_quitting || self.interrupt.is_cancelled()
    }

    pub fn finish(&mut self, world: &World) {
        self.writing.wait();
        self.store.finish(self.fight.as_mut().and_then(|fight| fight.take_unsaved(world)));
    }

    /// Once a frame: does what was asked, and lets time pass.
    pub fn update(&mut self, world: &mut World, now: f64) {
        // A slow renderer leaves time over, so work may take more where frames are long anyway.
        self.kit.budget = Duration::from_secs_f64(((now - self.kit.now) / 2.0).clamp(0.008, 0.05));
        self.kit.now = now;
        for action in std::mem::take(&mut self.kit.actions) {
            self.perform(action, world);
            self.kit.pace.at_once();
        }
        self.collect_files(world);
        if let Some(fight) = &mut self.fight {
            fight.update(world, &mut self.kit, self.screen == Screen::Fight);
            if let Some((feat, level)) =
                fight.take_feat(world).and_then(|feat| Some((feat, self.shelf.name_of(&world.cast().scenario)?)))
            {
                self.store.profile.record(level, feat);
            }
            if fight.is_unsaved()
                && self.store.is_ready(&mut self.kit)
                && let Some(keep) = fight.take_unsaved(world)
            {
                self.store.autosave(keep, now);
            }
        }
        self.store.update(&mut self.kit);
    }

    fn go(&mut self, screen: Screen) {
        if self.screen == Screen::War {
            self.war.pause();
        }
        (self.screen, self.kit.is_new_screen) = (screen, true);
    }

    fn perform(&mut self, action: Action, world: &mut World) {
        match action {
            Action::Go(screen) => self.go(screen),
            Action::Fight(opening, pilot) => self.start_fight(&opening, pilot, world),
            Action::WatchTheDragonFall => {
                self.enter_fight(&[]);
                self.fight = Some(Fight::the_dragon_falls(world));
            }
            Action::Order(order) => {
                self.fight.iter_mut().for_each(|fight| fight.obey(order.clone(), world, &mut self.kit))
            }
            Action::Ask(errand) => self.dialog = Some(PathDialog::new(errand)),
            Action::Open(path) => {
                self.opening = Task::start(move |progress| -> Result<Opening, InputError> {
                    if Save::is_at(&path) {
                        Save::read(&path, progress).map(Opening::Save)
                    } else {
                        Scenario::open(&path).map(Opening::on_new_dice)
                    }
                });
            }
            Action::Quit => self.is_quitting = true,
        }
    }

    fn enter_fight(&mut self, files: &[PathBuf]) {
        if self.screen != Screen::Fight {
            self.origin = self.screen;
        }
        self.go(Screen::Fight);
        self.watcher.watch(files);
    }

    fn start_fight(&mut self, opening: &Opening, pilot: Option<Pilot>, world: &mut World) {
        self.enter_fight(&opening.scenario().files);
        self.adopt(opening.scenario());
        self.fight = Some(Fight::new(world, opening, pilot));
    }

    /// Makes a user's scenario known to the rest of the window.
    fn adopt(&mut self, scenario: &Arc<Scenario>) {
        scenario.warnings().iter().for_each(|warning| self.kit.notices.news(warning));
        self.shelf.adopt(scenario);
    }

    fn collect_files(&mut self, world: &mut World) {
        if let Some(path) = self.watcher.take_change() {
            self.reloading = Task::start(move |_| Scenario::open(path));
        }
        match self.reloading.poll() {
            Some(Ok(scenario)) => {
                let scenario = Arc::new(scenario);
                self.kit.notices.dismiss_errors();
                self.kit.notices.news("The scenario was reloaded. The fight starts again on the same dice.");
                self.kit.art.forget();
                self.watcher.watch(&scenario.files);
                self.adopt(&scenario);
                self.fight
                    .iter_mut()
                    .for_each(|fight| fight.restart(world, scenario.clone(), world.ledger().dice.clone()));
                self.kit.pace.at_once();
            }
            Some(Err(error)) => self.kit.notices.error(format!("{error}\nThe fight is kept as it was.")),
            None => {}
        }
        match self.opening.poll() {
            Some(Ok(opening)) if matches!(self.screen, Screen::Lab | Screen::War) => {
                self.adopt(opening.scenario());
                self.lab.choose(opening.scenario());
                self.war.choose(opening.scenario());
            }
            Some(Ok(opening)) => self.kit.fight(opening),
            Some(Err(error)) => self.kit.notices.error(error),
            None => {}
        }
        match self.writing.poll() {
            Some(Ok(path)) => self.kit.notices.news(format!("Wrote {}", path.display())),
            Some(Err(error)) => self.kit.notices.error(error),
            None => {}
        }
        self.kit.pace.poll_if(self.opening.is_busy() || self.reloading.is_busy() || self.writing.is_busy());
    }

    fn run_errand(&mut self, errand: Errand, path: PathBuf, world: &World) {
        self.kit.pace.at_once();
        match (errand, &mut self.fight) {
            (Errand::Open, _) => self.act(Action::Open(path)),
            (Errand::ExportTable, _) if self.screen == Screen::War => self.war.export_table(path),
            (Errand::ExportTable, Some(fight)) => fight.export_table(path),
            (Errand::ExportScenario, Some(_)) => {
                let text = world.to_toml();
                self.writing = Task::start(move |_| -> Result<_, Box<dyn std::error::Error>> {
                    Ok(write_atomically(&path, text?.as_bytes()).map(|()| path)?)
                });
            }
            (Errand::SaveFight, Some(fight)) => {
                let save = fight.save(world);
                self.writing = Task::start(move |progress| -> Result<_, Box<dyn std::error::Error>> {
                    let save = save.ok_or("finish stepping through the turn first")?;
                    Ok(crate::save::SaveFile::at(&path).write(&save, progress).map(|_| path)?)
                });
            }
            (_, None) => {}
        }
    }

    /// Draws. It may run twice in a frame, so it only asks for changes to the fight.
    pub fn show(&mut self, ui: &mut Ui, world: &World) {
        let Some(fonts) = &mut self.fonts else {
            // Fonts arrive with the next pass.
            self.fonts = Some(Fonts::install(ui.ctx()));
            return self.kit.pace.at_once();
        };
        let kit = &mut self.kit;
        if self.fight.is_some() {
            fonts.cover(ui.ctx(), &world.cast().scenario, &mut kit.pace);
        }
        fonts.cover(ui.ctx(), self.shelf.newest(), &mut kit.pace);
        kit.scenery.begin(ui.ctx().viewport_rect());
        // Escape has taken the focus away by now, so the last frame's typing counts too.
        kit.is_typing |= self.dialog.is_some() || ui.ctx().text_edit_focused() || ui.ctx().any_popup_open();
        if self.dialog.is_none() && ui.input(|input| input.key_pressed(Key::Escape)) && kit.notices.dismiss_errors() {
            ui.input_mut(|input| input.consume_key(egui::Modifiers::NONE, Key::Escape));
        }
        match (self.screen, &mut self.fight) {
            (Screen::Fight, Some(fight)) => {
                fight.show(ui, world, kit, self.origin, self.shelf.level_after(&world.cast().scenario))
            }
            (Screen::Campaign, _) => menus::campaign(ui, kit, &self.shelf, &self.store.profile),
            (Screen::Lab, _) => self.lab.show(ui, kit, &self.shelf),
            (Screen::War, _) => self.war.show(ui, kit, &self.shelf),
            (Screen::Sad, _) => self.riddle.show(ui, kit),
            (Screen::Title | Screen::Fight, fight) => menus::title(
                ui,
                kit,
                &self.shelf,
                &self.store,
                fight.as_ref().is_some_and(|fight| fight.is_under_way(world)).then_some(world),
            ),
        }
        kit.is_new_screen = false;
        kit.art.take_problems().for_each(|problem| kit.notices.error(problem));
        kit.notices.show(ui, kit.now, &mut kit.pace);
        kit.is_typing = ui.ctx().text_edit_focused() || ui.ctx().any_popup_open();
        if ui.input(|input| !input.events.is_empty()) || ui.ctx().has_requested_repaint() {
            self.frames_owed = SETTLING_FRAMES;
        }
        if let Some(answer) = self.dialog.as_mut().and_then(|dialog| dialog.show(ui, kit)) {
            self.dialog = None;
            if let Answer::Chosen(errand, path) = answer {
                self.run_errand(errand, path, world);
            }
        }
    }
}
