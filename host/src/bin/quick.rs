fn main() -> std::process::ExitCode {
    phpc::main()
}
