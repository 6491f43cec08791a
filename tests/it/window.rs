//! The real window, driven by real key presses and clicks, at a person's pace.

use std::collections::HashSet;
use std::process::{Child, ExitStatus, Output};
use std::sync::mpsc;
use std::thread::sleep;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{ClientMessageEvent, ConnectionExt, EventMask, ImageFormat};
use x11rb::rust_connection::RustConnection;

use crate::support::{Folder, Ran, data, wait_until};

/// Where the lettuce card is, in a window of 1280 by 720.
const LETTUCE_CARD: [&str; 2] = ["560", "630"];
const FIRST_CARD: [&str; 2] = ["120", "630"];
/// Likewise on the title screen, while it offers a fight to continue.
const QUIT_BUTTON: [&str; 2] = ["365", "614"];
/// And while it offers none.
const MAIN_BUTTON: [&str; 2] = ["300", "255"];
const TRIALS_BUTTON: [&str; 2] = ["180", "386"];
const SKIP_LESSONS_BUTTON: [&str; 2] = ["640", "609"];
const THIRD_KIT: [&str; 2] = ["800", "300"];
const SET_OUT_BUTTON: [&str; 2] = ["1060", "658"];
const FIRST_STOP: [&str; 2] = ["220", "440"];
/// On the title screen it is just below the main button.
const CONTINUE_THE_FIGHT: [&str; 2] = ["Down", "Return"];
/// How long a finger stays down.
const PRESS: Duration = Duration::from_millis(150);
/// Far longer than a key waits to repeat, or than egui lets a click last.
const THOUGHT: Duration = Duration::from_secs(8);
/// For one run of a helper program, or one talk with the X server.
const TOOL_DEADLINE: Duration = Duration::from_secs(60);

/// The file that takes a window's output.
const PRINTED: &str = "printed.txt";

struct Window {
    process: Child,
    id: String,
}

/// Runs a helper program, which fails the test if it hangs.
fn run_tool(program: &str, arguments: &[&str]) -> Output {
    let output = assert_cmd::Command::new(program)
        .args(arguments)
        .timeout(TOOL_DEADLINE)
        .output()
        .unwrap();
    let has_ended = output.status.code().is_some();
    assert!(has_ended, "{program} {arguments:?} hung or was killed");
    output
}

fn xdotool(arguments: &[&str]) -> String {
    let printed = run_tool("xdotool", arguments).stdout;
    String::from_utf8(printed).unwrap().trim().into()
}

/// Talks to the X server on a thread, and fails the test if the server doesn't answer.
fn with_x_server<T: Send + 'static>(
    what: &str,
    talk: impl FnOnce(&RustConnection) -> T + Send + 'static,
) -> T {
    let (sender, answer) = mpsc::channel();
    std::thread::spawn(move || {
        let (server, _) = x11rb::connect(None).unwrap();
        sender.send(talk(&server)).unwrap();
    });
    answer
        .recv_timeout(TOOL_DEADLINE)
        .unwrap_or_else(|error| panic!("gave up waiting for {what}: {error}"))
}

impl Window {
    fn open(folder: &Folder, line: &str) -> Self {
        let mut command = folder.command(line);
        // Mesa complains where this isn't set.
        command.env("XDG_RUNTIME_DIR", folder.path(""));
        let printed = std::fs::File::create(folder.path(PRINTED)).unwrap();
        let process = command
            .stdout(printed.try_clone().unwrap())
            .stderr(printed)
            .spawn()
            .unwrap();
        let mut window = Self {
            process,
            id: String::new(),
        };
        let pid = window.process.id().to_string();
        wait_until("the window opens", || {
            window.id = xdotool(&["search", "--onlyvisible", "--pid", &pid]);
            !window.id.is_empty()
        });
        xdotool(&["mousemove", "--window", &window.id, "1270", "400"]);
        xdotool(&["windowfocus", "--sync", &window.id]);
        window.settle();
        window
    }

    /// Waits until the process stops using the CPU, which an idle window must.
    fn settle(&self) {
        wait_until("the window is idle", || {
            let before = self.cpu_ticks();
            sleep(Duration::from_millis(600));
            self.cpu_ticks() - before <= 1
        });
    }

    /// In user mode and in the kernel, which are the 14th and 15th of its figures.
    fn cpu_ticks(&self) -> u64 {
        let figures = std::fs::read_to_string(format!("/proc/{}/stat", self.process.id())).unwrap();
        let times = figures.split(' ').skip(13).take(2);
        times.map(|ticks| ticks.parse::<u64>().unwrap()).sum()
    }

    fn tap(&self, key: &str) {
        xdotool(&["keydown", key]);
        sleep(PRESS);
        xdotool(&["keyup", key]);
    }

    fn press(&self, keys: &[&str]) {
        for key in keys {
            self.tap(key);
        }
        self.settle();
    }

    /// Looks at what each key brings before pressing the next.
    fn choose(&self, keys: &[&str]) {
        for key in keys {
            self.press(&[key]);
        }
    }

    fn point_at(&self, place: [&str; 2]) {
        let [x, y] = place;
        xdotool(&["mousemove", "--window", &self.id, x, y]);
        self.settle();
    }

    fn click(&self) {
        xdotool(&["mousedown", "1"]);
        sleep(PRESS);
        xdotool(&["mouseup", "1"]);
    }

    /// As a window manager does for the close button.
    fn ask_to_close(&self) {
        let id = self.id.parse().unwrap();
        with_x_server("the request to close", move |server| {
            let atom = |name: &str| {
                let request = server.intern_atom(false, name.as_bytes()).unwrap();
                request.reply().unwrap().atom
            };
            let data = [atom("WM_DELETE_WINDOW"), 0, 0, 0, 0];
            let message = ClientMessageEvent::new(32, id, atom("WM_PROTOCOLS"), data);
            let request = server.send_event(false, id, EventMask::NO_EVENT, message);
            request.unwrap().check().unwrap();
            server.flush().unwrap();
        });
    }

    fn signal(&self, name: &str) {
        let kill = format!("kill -s {name} {}", self.process.id());
        assert!(run_tool("sh", &["-c", &kill]).status.success());
    }

    fn ending(&mut self) -> ExitStatus {
        wait_until("the process ends", || {
            self.process.try_wait().unwrap().is_some()
        });
        self.process.wait().unwrap()
    }

    /// How many different pictures the floor of the arena shows in so long.
    fn pictures_in(&self, time: Duration) -> usize {
        let id = self.id.parse().unwrap();
        with_x_server("the window's pictures", move |server| {
            let started = Instant::now();
            let mut seen = HashSet::new();
            while started.elapsed() < time {
                let request = server.get_image(ImageFormat::Z_PIXMAP, id, 300, 200, 600, 280, !0);
                seen.insert(request.unwrap().reply().unwrap().data);
                sleep(Duration::from_millis(40));
            }
            seen.len()
        })
    }
}

/// As `kill -9` does.
impl Drop for Window {
    fn drop(&mut self) {
        // Either fails only for a process that has ended, and a killed one can't keep this waiting.
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

fn stored(folder: &Folder, name: &str) -> Value {
    match std::fs::read(folder.path("home").join(name)) {
        Ok(bytes) => serde_json::from_slice(&bytes).unwrap(),
        Err(_) => Value::Null,
    }
}

#[test]
#[ignore = "needs an X display and xdotool; .ci/run gives it Xvfb"]
fn the_first_level_is_won_by_real_input_and_remembered() {
    let folder = Folder::new();
    let window = Window::open(&folder, "gui 01-turnips --seed 1");
    window.press(&["1", "2"]);
    window.point_at(LETTUCE_CARD);
    window.click();
    wait_until("the fight is saved", || {
        stored(&folder, "autosave.json")["commands"][0] == "^/%"
    });
    drop(window);

    let window = Window::open(&folder, "gui");
    window.choose(&CONTINUE_THE_FIGHT);
    window.press(&["4"]);
    wait_until("the fight goes on", || {
        stored(&folder, "autosave.json")["commands"][0] == "^/%*"
    });
    window.press(&["1"; 30]);
    wait_until("the win is kept", || {
        stored(&folder, "progress.json")["levels"]["01-turnips"].is_object()
            && stored(&folder, "autosave.json").is_null()
    });
    drop(window);

    // The trials now open on the second.
    let window = Window::open(&folder, "gui");
    window.point_at(TRIALS_BUTTON);
    window.click();
    window.settle();
    window.choose(&["Return", "3"]);
    let second = folder.run("check 02-crabs --json").json();
    wait_until("the second level is played", || {
        stored(&folder, "autosave.json")["scenario"]["name"] == second["name"]
    });
}

#[test]
#[ignore = "needs an X display and xdotool; .ci/run gives it Xvfb"]
fn after_a_long_thought_a_press_is_one_move_and_is_animated() {
    let folder = Folder::new();
    let window = Window::open(&folder, "gui skirmish --seed 1");
    sleep(THOUGHT);
    window.tap("4");
    assert!(window.pictures_in(Duration::from_secs(3)) > 3);
    window.point_at(LETTUCE_CARD);
    sleep(THOUGHT);
    window.click();
    window.settle();
    sleep(THOUGHT);
    window.press(&["KP_2"]);
    wait_until("three turns are saved", || {
        stored(&folder, "autosave.json")["turns"].as_u64() >= Some(3)
    });
    assert_eq!(stored(&folder, "autosave.json")["commands"][0], "*%/");
}

#[test]
#[ignore = "needs an X display and xdotool; .ci/run gives it Xvfb"]
fn moves_follow_the_digit_keys_of_an_azerty_keyboard() {
    struct RestoreKeyboard;
    impl Drop for RestoreKeyboard {
        fn drop(&mut self) {
            run_tool("setxkbmap", &["us"]);
        }
    }
    // The server takes its layout from the keyboard that was used last, so xdotool's goes first.
    xdotool(&["key", "Shift_L"]);
    let _restore = RestoreKeyboard;
    assert!(run_tool("setxkbmap", &["fr"]).status.success());
    let folder = Folder::new();
    let window = Window::open(&folder, "gui skirmish --seed 1");
    window.press(&["apostrophe", "quotedbl", "eacute", "ampersand"]);
    wait_until("four turns are saved", || {
        stored(&folder, "autosave.json")["commands"][0] == "*%/^"
    });
}

#[test]
#[ignore = "needs an X display and xdotool; .ci/run gives it Xvfb"]
fn a_scenarios_own_moves_are_played_by_key_and_card_and_resumed() {
    let folder = Folder::new();
    let window = Window::open(&folder, "gui marsh --seed 1");
    // There is only one dart, and no fifth move.
    window.press(&["3", "3", "5", "2"]);
    wait_until("two turns are saved", || {
        stored(&folder, "autosave.json")["turns"] == 2
    });
    drop(window);

    let window = Window::open(&folder, "gui");
    window.choose(&CONTINUE_THE_FIGHT);
    window.point_at(FIRST_CARD);
    window.click();
    wait_until("the fight goes on", || {
        stored(&folder, "autosave.json")["turns"] == 3
    });
    let turns = folder.run("replay home/autosave.json --json").turns();
    assert_eq!(
        turns.iter().map(|turn| &turn["move"]).collect::<Vec<_>>(),
        ["dart", "brace", "slash"]
    );
}

#[test]
#[ignore = "needs an X display and xdotool; .ci/run gives it Xvfb"]
fn a_newcomer_sets_out_by_mouse_and_nothing_is_printed() {
    let folder = Folder::new();
    let window = Window::open(&folder, "gui");
    for place in [
        MAIN_BUTTON,
        SKIP_LESSONS_BUTTON,
        THIRD_KIT,
        SET_OUT_BUTTON,
        FIRST_STOP,
        FIRST_CARD,
    ] {
        window.point_at(place);
        window.click();
        window.settle();
    }
    let run = stored(&folder, "expedition.json");
    assert_eq!(run["kit"], "charge");
    assert_eq!(run["steps"], json!([{ "go": 0 }]));
    assert_eq!(run["fight"], json!(["kick"]));
    assert_eq!(folder.read(PRINTED), "");
}

#[test]
#[ignore = "needs an X display and xdotool; .ci/run gives it Xvfb"]
fn an_expedition_survives_a_kill_in_a_fight_and_on_a_reward() {
    let folder = Folder::with("cellar.toml", data("format-1/expedition.toml"));
    let run = || stored(&folder, "expedition.json");
    let window = Window::open(&folder, "gui cellar.toml --seed 1");
    window.choose(&["Return", "1", "2"]);
    drop(window);
    // The run holds all that it needs.
    std::fs::remove_file(folder.path("cellar.toml")).unwrap();

    let window = Window::open(&folder, "gui");
    window.choose(&["Return", "Return", "1"]);
    assert_eq!(run()["fight"], json!(["duck poke"]));
    window.press(&["1"; 8]);
    window.choose(&["Return"]);
    assert!(run()["steps"][1]["fight"].is_array(), "{}", run()["steps"]);
    drop(window);

    let window = Window::open(&folder, "gui");
    window.choose(&["Return", "2"]);
    assert_eq!(
        run()["steps"][2],
        json!({ "take": { "offer": 1, "drop": null } })
    );
    assert!(run()["marks"]["rewound"] == false && stored(&folder, "history.json").is_null());
}

/// Each way out is taken at once after a second turn, which comes too soon after the first to have been written.
#[test]
#[ignore = "needs an X display and xdotool; .ci/run gives it Xvfb"]
fn every_way_out_saves_the_last_turn() {
    for way in ["the close button", "Quit", "INT", "TERM", "HUP"] {
        let folder = Folder::new();
        let mut window = Window::open(&folder, "gui skirmish --seed 1");
        window.point_at(QUIT_BUTTON);
        sleep(THOUGHT);
        window.tap("3");
        window.tap("1");
        match way {
            "the close button" => window.ask_to_close(),
            "Quit" => {
                window.press(&["Escape"]);
                window.click();
            }
            signal => window.signal(signal),
        }
        let ending = window.ending();
        assert_eq!(
            ending.success(),
            matches!(way, "the close button" | "Quit"),
            "{way}: {ending}"
        );
        assert_eq!(
            stored(&folder, "autosave.json")["commands"][0],
            "%^",
            "{way}"
        );
    }
}

#[test]
fn a_screenshot_replaces_no_input() {
    let folder = Folder::with("mine.toml", "array = [{ creature = 'Dragon' }]");
    folder
        .run("gui mine.toml --screenshot ./mine.toml")
        .refused(&["would overwrite the input"]);
}

#[test]
#[ignore = "needs an X display; .ci/run gives it Xvfb"]
fn a_screenshot_shows_the_arena_and_no_gpu_means_the_terminal() {
    let folder = Folder::new();
    folder
        .run("gui classic --seed 1 --screenshot shot.png")
        .ok();
    let shot = image::open(folder.path("shot.png")).unwrap().to_rgb8();
    // The Rabbit is the only thing so white on that side of the floor.
    let fur = shot.enumerate_pixels().filter(|(x, y, pixel)| {
        (300..520).contains(x)
            && (280..480).contains(y)
            && pixel.0.iter().all(|&channel| channel > 220)
    });
    assert!(shot.dimensions() == (1280, 720) && fur.count() > 3_000);

    let mut no_gpu = folder.command("");
    no_gpu
        .env("VK_DRIVER_FILES", folder.path("none"))
        .env("VK_ICD_FILENAMES", folder.path("none"))
        .env("WGPU_BACKEND", "vulkan");
    let ran = Ran::of(no_gpu, "^\n");
    assert!(
        ran.err.lines().count() == 1 && ran.err.contains("no GPU"),
        "{}",
        ran.err
    );
    assert!(ran.ok().contains("[You hit with"));
}
