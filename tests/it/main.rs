//! The integration tests, in one binary, since each binary links Bevy.

mod battle;
mod bestiary;
mod broken_input;
mod campaign;
mod console;
mod docs;
mod lab;
mod odds;
mod play;
mod random;
mod saves;
mod scenarios;
mod sim;
mod support;
#[cfg(unix)]
mod terminal;
mod war;
#[cfg(all(feature = "gui", target_os = "linux"))]
mod window;
