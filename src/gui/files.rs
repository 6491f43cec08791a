//! Users' files: asking for a path, and noticing when a scenario is saved again.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime};

use egui::{Id, Key, Modal, TextEdit, Ui};

use super::action::Kit;
use super::look::{theme, widgets};
use super::task::{Task, lock};
use crate::progress::Progress;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Errand {
    Open,
    SaveFight,
    ExportScenario,
    ExportTable,
}

impl Errand {
    /// The title, the verb, and the file that is suggested.
    fn words(self) -> [&'static str; 3] {
        match self {
            Self::Open => ["Open a scenario or a save", "Open", ""],
            Self::SaveFight => ["Save this fight", "Save", "fight.json"],
            Self::ExportScenario => ["Export this moment as a scenario", "Export", "scenario.toml"],
            Self::ExportTable => ["Export the table", "Export", "creatures.csv"],
        }
    }
}

/// A path can be typed, so it works where the desktop has no file picker.
pub(super) struct PathDialog {
    errand: Errand,
    path: String,
    picker: Task<Option<PathBuf>>,
    is_new: bool,
}

pub(super) enum Answer {
    Cancelled,
    Chosen(Errand, PathBuf),
}

impl PathDialog {
    pub fn new(errand: Errand) -> Self {
        Self { errand, path: errand.words()[2].into(), picker: Task::default(), is_new: true }
    }

    pub fn show(&mut self, ui: &Ui, kit: &mut Kit) -> Option<Answer> {
        let (errand, [title, verb, suggested]) = (self.errand, self.errand.words());
        let mut chosen = self.picker.poll().and_then(|picked| picked.ok()?);
        kit.pace.poll_if(self.picker.is_busy());
        let modal = Modal::new(Id::new("path")).frame(widgets::card().inner_margin(22)).show(ui.ctx(), |ui| {
            ui.set_width(560.0);
            ui.heading(title);
            let folder = std::env::current_dir().unwrap_or_default();
            let label = ui.weak(format!("File, whole or relative to {}", folder.display()));
            let field = ui.add(TextEdit::singleline(&mut self.path).desired_width(f32::INFINITY)).labelled_by(label.id);
            if std::mem::take(&mut self.is_new) {
                field.request_focus();
            }
            let path = Path::new(self.path.trim().trim_matches('"'));
            let replaces = errand != Errand::Open && path.is_file();
            match errand {
                Errand::Open => ui.weak("You can also drop a file on the window."),
                _ => {
                    ui.colored_label(theme::GOLD, if replaces { "This file exists, and will be replaced." } else { "" })
                }
            };
            ui.horizontal(|ui| {
                let confirmed = ui.add(widgets::primary(if replaces { "Replace" } else { verb })).clicked();
                if (confirmed || (field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter))))
                    && !path.as_os_str().is_empty()
                {
                    chosen = Some(path.into());
                }
                if ui.add_enabled(!self.picker.is_busy(), egui::Button::new("Browse…")).clicked() {
                    let dialog = rfd::FileDialog::new().set_title(title).set_file_name(suggested);
                    self.picker = Task::start(move |_| {
                        Ok::<_, String>(if errand == Errand::Open { dialog.pick_file() } else { dialog.save_file() })
                    });
                }
                ui.button("Cancel").clicked()
            })
            .inner
        });
        chosen
            .map(|path| Answer::Chosen(errand, path))
            .or((modal.inner || modal.should_close()).then_some(Answer::Cancelled))
    }
}

type Stamp = Option<(SystemTime, u64)>;

fn stamp(path: &Path) -> Stamp {
    std::fs::metadata(path).and_then(|found| Ok((found.modified()?, found.len()))).ok()
}

/// Polls a few files from a thread, which survives editors that save by renaming, and wakes the window.
pub(super) struct Watcher(Arc<Watched>);

#[derive(Default)]
struct Watched {
    files: Mutex<Vec<(PathBuf, Stamp)>>,
    has_changed: AtomicBool,
}

impl Watcher {
    /// It wakes the window for an interrupt too.
    pub fn new(interrupt: Progress, wake: impl Fn() + Send + 'static) -> Self {
        let watched = Arc::new(Watched::default());
        let weak = Arc::downgrade(&watched);
        std::thread::spawn(move || {
            let mut was_moving = false;
            while let Some(watched) = weak.upgrade() {
                let mut is_moving = false;
                for (path, seen) in lock(&watched.files).iter_mut() {
                    let now = stamp(path);
                    is_moving |= std::mem::replace(seen, now) != now;
                }
                // Only once it has held still, so that half a file isn't read.
                let has_settled = std::mem::replace(&mut was_moving, is_moving) && !is_moving;
                watched.has_changed.fetch_or(has_settled, Relaxed);
                if has_settled || interrupt.is_cancelled() {
                    wake();
                }
                std::thread::sleep(Duration::from_millis(200));
            }
        });
        Self(watched)
    }

    pub fn watch(&self, files: &[PathBuf]) {
        *lock(&self.0.files) = files.iter().map(|path| (path.clone(), stamp(path))).collect();
    }

    /// The first file, if any of them has changed.
    pub fn take_change(&self) -> Option<PathBuf> {
        self.0.has_changed.swap(false, Relaxed).then(|| lock(&self.0.files).first().map(|(path, _)| path.clone()))?
    }
}
