fn main() -> std::process::ExitCode {
    gander_cli::main()
}
