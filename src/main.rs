//! The `dwemthy` command.

fn main() -> std::process::ExitCode {
    dwemthy::run_command_line()
}
