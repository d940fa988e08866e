//! `phpc completions`.

use anyhow::Result;
use clap::CommandFactory;

use crate::{cli, files};

pub fn completions(options: &cli::Completions) -> Result<u8> {
    let mut script = Vec::new();
    clap_complete::generate(options.shell, &mut cli::Command::command(), "phpc", &mut script);
    files::print(script)?;
    Ok(0)
}
