//! Answering one web request: `phpc cgi`, and `phpc run` with `-q` or `-p`.

use std::env;
use std::ffi::OsString;
use std::io::{Seek, Write};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::run;
use crate::{cli, files};

pub type Variables = Vec<(OsString, OsString)>;

/// How the names of a request's variables begin. These reach even a sandbox.
const PREFIXES: &str = "AUTH_TYPE CONTENT_ DOCUMENT_ GATEWAY_INTERFACE HTTPS HTTP_ PATH_INFO PATH_TRANSLATED \
    QUERY_STRING REDIRECT_ REMOTE_ REQUEST_ SCRIPT_ SERVER_";
const NOT_FOUND: &str = "Status: 404 Not Found\r\nContent-type: text/plain\r\n\r\nNo input file specified.\n";

pub fn cgi(cli::Cgi { run: mut options }: cli::Cgi) -> Result<u8> {
    let is_plain = options.code.is_none() && options.query.is_none() && options.body.is_none();
    ensure!(is_plain, "-r, -q and -p are options of `phpc run`");
    // A web server may append the words of the query, which are not for the script.
    let script = options.arguments.first().cloned().or_else(|| env::var_os("SCRIPT_FILENAME"));
    let script = PathBuf::from(script.context("name a script, or have the web server set SCRIPT_FILENAME")?);
    if !script.is_file() {
        files::print(NOT_FOUND)?;
        return Ok(u8::MAX);
    }
    let script = std::path::absolute(script)?;
    env::set_current_dir(script.parent().unwrap_or(&script))?;
    options.arguments = vec![script.into()];
    let is_of_request =
        |name: &OsString| PREFIXES.split(' ').any(|start| name.as_bytes().starts_with(start.as_bytes()));
    run::run_program(options, Some(env::vars_os().filter(|(name, _)| is_of_request(name)).collect()))
}

/// The request that `-q` and `-p` describe, if they do. Its body takes the place of standard input.
pub fn of_options(options: &cli::Run) -> Result<Option<Variables>> {
    if options.query.is_none() && options.body.is_none() {
        return Ok(None);
    }
    let script = options.arguments.first().filter(|script| *script != "-");
    ensure!(script.is_some() || options.code.is_some(), "with -q or -p, the script cannot come from standard input");
    let script = std::path::absolute(script.map_or(Path::new("index.php"), Path::new))?;
    let (path, query) = (Path::new("/").join(script.file_name().unwrap_or_default()), options.query.clone());
    let query = query.unwrap_or_default();
    let target = [path.as_os_str(), &query].join(if query.is_empty() { "" } else { "?" }.as_ref());
    let mut variables: Vec<(&str, OsString)> = vec![
        ("GATEWAY_INTERFACE", "CGI/1.1".into()),
        ("SERVER_PROTOCOL", "HTTP/1.1".into()),
        ("SERVER_NAME", "localhost".into()),
        ("SERVER_PORT", "80".into()),
        ("REMOTE_ADDR", "127.0.0.1".into()),
        ("DOCUMENT_ROOT", script.parent().unwrap_or(&script).into()),
        ("SCRIPT_FILENAME", script.clone().into()),
        ("SCRIPT_NAME", path.into()),
        ("REQUEST_METHOD", if options.body.is_some() { "POST" } else { "GET" }.into()),
        ("REQUEST_URI", target),
        ("QUERY_STRING", query),
        ("HTTP_HOST", "localhost".into()),
    ];
    if let Some(body) = &options.body {
        let mut input = tempfile::tempfile().context("cannot make a temporary file for the body")?;
        input.write_all(body.as_bytes())?;
        input.rewind()?;
        rustix::stdio::dup2_stdin(input)?;
        let kind = env::var_os("CONTENT_TYPE").unwrap_or_else(|| "application/x-www-form-urlencoded".into());
        variables.extend([("CONTENT_TYPE", kind), ("CONTENT_LENGTH", body.len().to_string().into())]);
    }
    Ok(Some(variables.into_iter().map(|(name, value)| (name.into(), value)).collect()))
}
