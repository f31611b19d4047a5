//! The `davit` command.

fn main() -> std::process::ExitCode {
    davit::main(std::env::args_os().skip(1).collect())
}
