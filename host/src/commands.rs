//! A module for each subcommand. Each gives the exit status.

pub mod build;
pub mod cache;
pub mod completions;
pub mod deploy;
pub mod doctor;
pub mod init;
pub mod lint;
pub mod request;
pub mod run;
pub mod serve;
pub mod test;
pub mod validate_manifest;
