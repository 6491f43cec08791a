//! What panels ask for. They draw from a shared world, and changes wait for the next update.

use std::path::PathBuf;
use std::time::Duration;

use super::Opening;
use super::fight::Order;
use super::files::Errand;
use super::look::art::Art;
use super::look::scenery::Scenery;
use super::notices::Notices;
use super::profile::Settings;
use crate::odds::Pilot;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Screen {
    Title,
    Campaign,
    Fight,
    Lab,
    War,
    Sad,
}

pub(super) enum Action {
    Go(Screen),
    /// Starts a fight, which the pilot plays if there is one.
    Fight(Box<Opening>, Option<Pilot>),
    WatchTheDragonFall,
    Order(Order),
    /// Asks where a file is, or is to go.
    Ask(Errand),
    Open(PathBuf),
    Quit,
}

/// How soon the next frame is needed, if no input comes.
pub(super) struct Pace(pub Duration);

impl Default for Pace {
    fn default() -> Self {
        Self(Duration::from_secs(600))
    }
}

impl Pace {
    pub fn within(&mut self, wait: Duration) {
        self.0 = self.0.min(wait);
    }

    pub fn at_once(&mut self) {
        self.within(Duration::ZERO);
    }

    /// Looks in on background work a few times a second.
    pub fn poll_if(&mut self, is_busy: bool) {
        if is_busy {
            self.within(Duration::from_millis(120));
        }
    }
}

/// What every part of the interface has to hand.
#[derive(Default)]
pub(super) struct Kit {
    pub art: Art,
    pub scenery: Scenery,
    pub settings: Settings,
    pub notices: Notices,
    pub pace: Pace,
    pub actions: Vec<Action>,
    /// In seconds.
    pub now: f64,
    /// The time that a frame may spend on work that can wait.
    pub budget: Duration,
    /// Whether keys belong to a text field or a dialog, and so are no hotkeys.
    pub is_typing: bool,
    /// Whether this is the screen's first frame, when its main button takes the focus.
    pub is_new_screen: bool,
}

impl Kit {
    pub fn act(&mut self, action: Action) {
        self.actions.push(action);
        self.pace.at_once();
    }

    pub fn order(&mut self, order: Order) {
        self.act(Action::Order(order));
    }

    pub fn fight(&mut self, opening: Opening) {
        self.act(Action::Fight(Box::new(opening), None));
    }

    pub fn hotkey(&self, ui: &egui::Ui, key: egui::Key) -> bool {
        !self.is_typing && ui.input(|input| input.key_pressed(key) && !input.modifiers.command && !input.modifiers.alt)
    }
}
