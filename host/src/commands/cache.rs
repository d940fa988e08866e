//! `phpc cache`.

use anyhow::Result;
use indicatif::HumanBytes;

use crate::cache::{self, space};
use crate::{cli, files};

pub fn cache(options: &cli::Cache) -> Result<u8> {
    let root = cache::directory()?;
    let report = match options.action {
        cli::CacheAction::Info => summary()?,
        cli::CacheAction::Clean => format!("Deleted {} from {}", HumanBytes(space::clear(&root)?), root.display()),
    };
    files::print(format!("{report}\n"))?;
    Ok(0)
}

pub fn summary() -> Result<String> {
    let root = cache::directory()?;
    Ok(format!(
        "{} holds {} of at most {}",
        root.display(),
        HumanBytes(space::used(&root)),
        HumanBytes(space::limit()?)
    ))
}
