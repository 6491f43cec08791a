//! A closed pipe changes no status and loses no file, and a stream is added to under any name.

use std::process::Stdio;

use crate::support::{Folder, Ran, Running};

const WAR: &str = "war scuba --heroes 5 --arrays 5 --seed 1";

fn closed_pipe() -> Stdio {
    let (_reader, writer) = std::io::pipe().unwrap();
    writer.into()
}

fn run_unread(folder: &Folder, line: &str, input: &str) -> Ran {
    let process = Running::writing_to(folder.command(line), closed_pipe(), Stdio::piped());
    process.send(input);
    Ran::after(process)
}

#[test]
fn a_closed_pipe_changes_no_status() {
    let folder = Folder::with(
        "failing.toml",
        "array = ['ScubaArgentine']\n[[expect]]\nstrategy = 'bomb'\nwin_rate = '0%..1%'",
    );
    folder.write(
        "many.toml",
        "array = [{ creature = 'Dragon', count = 100_000 }]",
    );
    for (command, input, status) in [
        ("verify failing.toml", "", 3),
        ("verify failing.toml --json", "", 3),
        ("play scuba", "print(1)\n^\nswrod\n", 2),
        ("play --strategy farmer --seed 1 --max-turns 5000", "", 0),
        ("check many.toml --json", "", 0),
        ("sweep scuba --vary Rabbit.life=1..99 --runs 9", "", 0),
        ("sim scuba --runs 5000 --each -", "", 0),
        ("list", "", 0),
        ("sad", "a\nb\n", 0),
        ("--help", "", 0),
    ] {
        let ran = run_unread(&folder, command, input);
        assert_eq!(ran.status, Some(status), "{command}: {}", ran.err);
        assert_eq!(
            ran.err.contains("error"),
            status == 2,
            "{command}: {}",
            ran.err
        );
    }
}

#[test]
fn a_closed_pipe_loses_no_file() {
    for command in [
        &format!("{WAR} --csv"),
        &format!("{WAR} --runs 3 --csv"),
        &format!("{WAR} --detail-csv"),
        &format!("{WAR} --csv - --detail-csv"),
        &format!("{WAR} --detail-csv - --csv"),
        "sweep scuba --vary Rabbit.life=1..99 --runs 9 --seed 1 --plot",
        "sim scuba --seed 1 --runs 10 --each",
        "matchups scuba --seed 1 --runs 10 --csv",
        "play classic --strategy farmer --seed 1 --run 482 --max-turns 5000 --save",
        "play fighters --seed 1 --save",
    ] {
        let input = "print(1)\n%\n%\n";
        let folder = Folder::new();
        folder.pipe(&format!("{command} read.svg"), input).ok();
        run_unread(&folder, &format!("{command} unread.svg"), input).ok();
        assert_eq!(
            folder.read("unread.svg"),
            folder.read("read.svg"),
            "{command}"
        );
    }
}

#[test]
fn a_closed_pipe_loses_no_benchmark() {
    let folder = Folder::new();
    run_unread(&folder, "bench scuba --quick --save speeds.json", "").ok();
    assert!(folder.read("speeds.json").contains("\"engines\""));
}

#[test]
fn closed_standard_error_loses_no_rows() {
    let folder = Folder::new();
    let line = format!("{WAR} --runs 3 --csv -");
    let process = Running::writing_to(folder.command(&line), Stdio::piped(), closed_pipe());
    assert_eq!(Ran::after(process).ok(), folder.run(&line).ok());
}

#[test]
#[cfg(unix)]
fn endless_input_ends_once_nobody_reads() {
    for command in ["play scuba", "sad"] {
        let script = format!("dwemthy {command} < <(yes 1) | head -c 1");
        assert_eq!(Ran::of(Folder::new().shell(&script), "").ok().len(), 1);
    }
}

#[test]
#[cfg(unix)]
fn a_file_that_the_shell_has_opened_is_added_to() {
    let folder = Folder::new();
    let rows = folder.run(&format!("{WAR} --csv -")).ok();
    std::os::unix::fs::symlink("/dev/stdout", folder.path("link")).unwrap();

    for redirection in [
        "/dev/stdout >> log",
        "/dev/fd/1 >> log",
        "link >> log",
        "log >> log",
        "/dev/stderr 2>> log",
        "/dev/fd/7 7>> log",
        "/dev/stdout | cat >> log",
        "/dev/fd/7 7>&1 > /dev/null | cat >> log",
    ] {
        folder.write("log", "before\n");
        let script = format!("dwemthy {WAR} --csv {redirection}");
        Ran::of(folder.shell(&script), "").ok();
        assert_eq!(
            folder.read("log"),
            format!("before\n{rows}"),
            "{redirection}"
        );
    }
    folder
        .run(&format!("{WAR} --csv - --detail-csv /dev/stdout"))
        .refused(&["the same file"]);
}

#[test]
#[cfg(unix)]
fn a_save_to_a_stream_comes_once_at_the_end() {
    let folder = Folder::with("log", "before\n");
    let play = "play fighters --seed 1 --strategy bomb --save";
    let save = folder.run(&format!("{play} -")).ok();
    Ran::of(
        folder.shell(&format!("dwemthy {play} /dev/stdout >> log")),
        "",
    )
    .ok();
    assert_eq!(folder.read("log"), format!("before\n{save}"));
}

#[test]
#[cfg(unix)]
fn a_named_pipe_is_written_to_and_its_reader_may_leave() {
    let folder = Folder::new();
    let sim = "sim scuba --seed 1 --runs 5000 --json --each";
    let rows = folder.run(&format!("{sim} -")).ok();

    for (reader, expected) in [("cat", &rows[..]), ("head -c 3", &rows[..3])] {
        let script = format!(
            "mkfifo pipe; {reader} pipe > got & dwemthy {sim} pipe; wait; test -p pipe; rm pipe"
        );
        assert_eq!(Ran::of(folder.shell(&script), "").json()["runs"], 5000);
        assert_eq!(folder.read("got"), expected);
    }
}
