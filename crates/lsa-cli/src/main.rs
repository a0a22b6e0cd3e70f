//! The `lsa` command.

fn main() -> std::process::ExitCode {
    lsa_cli::run(std::env::args_os()).into()
}
