//! A process that a test talks to. No wait on it is endless, and it is killed if the test fails.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

#[cfg(unix)]
use nix::sys::signal::{Signal, kill, killpg};
#[cfg(unix)]
use nix::unistd::Pid;

use super::deadline::{DEADLINE, wait_at_most};

pub struct Running {
    /// The command line, for messages.
    name: String,
    child: Child,
    patience: Duration,
    input: Option<Sender<Vec<u8>>>,
    output: PrintedLines,
    errors: PrintedLines,
    /// Whether it has ended, and so has all that it started.
    is_finished: bool,
}

impl Running {
    pub fn start(command: Command) -> Self {
        Self::writing_to(command, Stdio::piped(), Stdio::piped())
    }

    /// For work that takes minutes by design.
    pub fn with_patience(mut self, patience: Duration) -> Self {
        self.patience = patience;
        self
    }

    /// Only a stream that is [`Stdio::piped`] can be read back.
    pub fn writing_to(mut command: Command, output: Stdio, errors: Stdio) -> Self {
        command.stdin(Stdio::piped()).stdout(output).stderr(errors);
        let mut child = command.spawn().unwrap();
        let arguments: Vec<_> = command.get_args().collect();
        Self {
            name: format!("{:?} {arguments:?}", command.get_program()),
            patience: DEADLINE,
            input: child.stdin.take().map(start_writer),
            output: PrintedLines::read_from(child.stdout.take()),
            errors: PrintedLines::read_from(child.stderr.take()),
            is_finished: false,
            child,
        }
    }

    #[cfg(target_os = "linux")]
    pub fn id(&self) -> u32 {
        self.child.id()
    }

    pub fn send(&self, bytes: impl AsRef<[u8]>) {
        let input = self.input.as_ref().expect("the input is open");
        input.send(bytes.as_ref().into()).unwrap();
    }

    pub fn close_input(&mut self) {
        self.input = None;
    }

    /// Types a command, and gives the next line printed that starts with `answer`.
    #[track_caller]
    pub fn tell(&mut self, command: &str, answer: &str) -> String {
        self.send(format!("{command}\n"));
        self.await_output(answer)
    }

    /// The next line printed that starts with `start`.
    #[track_caller]
    pub fn await_output(&mut self, start: &str) -> String {
        self.output.await_line(start, self.patience, &self.name)
    }

    /// Likewise on standard error.
    #[cfg(unix)]
    #[track_caller]
    pub fn await_note(&mut self, start: &str) -> String {
        self.errors.await_line(start, self.patience, &self.name)
    }

    #[cfg(unix)]
    pub fn signal(&self, signal: Signal) {
        kill(self.pid(), signal).unwrap();
    }

    #[cfg(unix)]
    fn pid(&self) -> Pid {
        Pid::from_raw(self.child.id().try_into().unwrap())
    }

    /// Waits for it to end, and for the last of what it prints. Its input stays open.
    #[track_caller]
    pub fn wait(&mut self) -> ExitStatus {
        let deadline = Instant::now() + self.patience;
        let has_printed_all =
            self.output.ends_before(deadline) && self.errors.ends_before(deadline);
        assert!(
            has_printed_all,
            "gave up waiting until {} ends, with all that it started. It said: {}",
            self.name, self.errors.text
        );

        let what = format!("{} ends", self.name);
        wait_at_most(self.patience, &what, || {
            self.child.try_wait().unwrap().is_some()
        });
        self.is_finished = true;
        self.child.wait().unwrap()
    }

    /// Its standard output, once [`Self::wait`] has returned.
    pub fn all_output(&self) -> String {
        self.output.text.clone()
    }

    /// Likewise its standard error.
    pub fn all_errors(&self) -> String {
        self.errors.text.clone()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        if self.is_finished {
            return;
        }
        // These fail only for what has ended already, or leads no group as a shell does.
        #[cfg(unix)]
        let _ = killpg(self.pid(), Signal::SIGKILL);
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Writes on another thread, since a pipe that isn't read blocks its writer.
fn start_writer(mut input: impl Write + Send + 'static) -> Sender<Vec<u8>> {
    let (sender, receiver) = mpsc::channel::<Vec<u8>>();
    thread::spawn(move || {
        for bytes in receiver {
            // A command may end without reading all of its input.
            let _ = input.write_all(&bytes);
        }
    });
    sender
}

/// What a process prints on one stream, read on another thread.
struct PrintedLines {
    lines: Receiver<Vec<u8>>,
    /// All that has been received.
    text: String,
}

impl PrintedLines {
    fn read_from(stream: Option<impl Read + Send + 'static>) -> Self {
        let (sender, lines) = mpsc::channel();
        if let Some(stream) = stream {
            thread::spawn(move || {
                let mut stream = BufReader::new(stream);
                loop {
                    let mut line = Vec::new();
                    let length = stream.read_until(b'\n', &mut line).unwrap();
                    if length == 0 || sender.send(line).is_err() {
                        return;
                    }
                }
            });
        }
        Self {
            lines,
            text: String::new(),
        }
    }

    fn next_before(&mut self, deadline: Instant) -> Result<String, RecvTimeoutError> {
        let time_left = deadline.checked_duration_since(Instant::now());
        let line = self
            .lines
            .recv_timeout(time_left.ok_or(RecvTimeoutError::Timeout)?)?;
        let line = String::from_utf8(line).unwrap();
        self.text += &line;
        Ok(line)
    }

    #[track_caller]
    fn await_line(&mut self, start: &str, patience: Duration, process: &str) -> String {
        let deadline = Instant::now() + patience;
        loop {
            match self.next_before(deadline) {
                Ok(line) if line.starts_with(start) => return line,
                Ok(_) => {}
                Err(cause) => panic!("{process} didn't print {start:?}: {cause}"),
            }
        }
    }

    fn ends_before(&mut self, deadline: Instant) -> bool {
        loop {
            if let Err(cause) = self.next_before(deadline) {
                return cause == RecvTimeoutError::Disconnected;
            }
        }
    }
}

#[test]
#[cfg(unix)]
#[should_panic(expected = "sleep 1000 & exit")]
fn a_grandchild_that_holds_a_pipe_open_is_named_and_not_waited_for() {
    let mut shell = Command::new("bash");
    shell.args(["-c", "sleep 1000 & exit"]);
    std::os::unix::process::CommandExt::process_group(&mut shell, 0);

    let mut process = Running::start(shell);
    process.patience = Duration::from_secs(1);
    process.wait();
}
