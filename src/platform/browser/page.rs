//! What the page's script does for the game. It is `web/site/page.js`.

use js_sys::{Promise, Uint8Array};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "./page.js")]
extern "C" {
    /// Calls `run_thread` with this number, once the caller has returned to the browser.
    pub(crate) fn start_thread(number: u32);
    /// Settles once the browser has had a turn, and so many milliseconds have passed.
    pub(crate) fn pause(milliseconds: f64) -> Promise;

    pub(crate) fn stored(name: &str) -> Option<String>;
    /// Returns why it couldn't be done. Without a text it deletes.
    pub(crate) fn store(name: &str, text: Option<&str>) -> Option<String>;
    pub(crate) fn download(name: &str, bytes: &[u8]);

    /// Each of these gives an array of [`PageFile`]s, which is empty if the user cancels.
    pub(crate) fn pick_files() -> Promise;
    pub(crate) fn ask_for_file(name: &str) -> Promise;
    pub(crate) fn next_drop() -> Promise;

    pub(crate) type PageFile;
    #[wasm_bindgen(method, getter)]
    pub(crate) fn name(this: &PageFile) -> String;
    #[wasm_bindgen(method, getter)]
    pub(crate) fn bytes(this: &PageFile) -> Uint8Array;

    /// The page's own, without any fragment.
    pub(crate) fn address() -> String;
    /// What follows the `#`. It is then taken off, so that a reload goes on and doesn't start again.
    pub(crate) fn take_fragment() -> String;
    pub(crate) fn show_saves();
    pub(crate) fn show_game();
    pub(crate) fn show_crash(cause: &str);

    /// How many samples would fill the queue of sound.
    pub(crate) fn samples_wanted(sample_rate: u32) -> usize;
    pub(crate) fn queue_samples(samples: &[f32], sample_rate: u32);
}
