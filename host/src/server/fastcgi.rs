//! FastCGI's responder, as `phpc fcgi` speaks it. A connection carries one request at a time.

mod records;

use std::ffi::OsStr;
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bytes::BytesMut;
use phpc_abi::request::sapi;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::time::timeout;

use self::records::{Reader, Request, Step};
use super::application::{Application, Call, Scripts, Variables};
use super::site::{self, MAX_PATH, Site};
use super::workers::Event;
use super::{Server, log};

const READ_SIZE: usize = 16 << 10;

/// A status, and the text of its page.
type Refusal = (&'static str, &'static str);

const NOT_FOUND: Refusal = ("404 Not Found", "File not found.");
const FORBIDDEN: Refusal = ("403 Forbidden", "Access denied.");
const TOO_LARGE: Refusal = ("413 Content Too Large", "The body of the request is larger than post_max_size.");
const FAILED: Refusal = ("500 Internal Server Error", "The server's log has the reason.");

pub(super) async fn serve(mut stream: impl AsyncRead + AsyncWrite + Unpin, server: Arc<Server>) {
    // Other errors mean that the client has gone.
    if let Err(error) = converse(&mut stream, &server).await
        && error.kind() == io::ErrorKind::InvalidData
    {
        log::line(format_args!("Malformed FastCGI: {error}"));
    }
}

async fn converse(stream: &mut (impl AsyncRead + AsyncWrite + Unpin), server: &Server) -> io::Result<()> {
    let (mut reader, mut input) = (Reader::new(server.max_body), BytesMut::new());
    let mut has_served = false;
    loop {
        match reader.read(&mut input).map_err(|fault| io::Error::new(io::ErrorKind::InvalidData, fault))? {
            Some(Step::Answer(bytes)) => stream.write_all(&bytes).await?,
            Some(Step::Request(request)) => {
                let keeps_connection = request.keeps_connection;
                respond(stream, request, server).await?;
                if !keeps_connection {
                    return Ok(());
                }
                has_served = true;
            }
            None => {
                // A new connection was made for a request, which is on its way.
                let is_idle = has_served && input.is_empty() && reader.is_idle();
                input.reserve(READ_SIZE);
                tokio::select! {
                    biased;
                    count = timeout(server.timeout, stream.read_buf(&mut input)) => if count?? == 0 { return Ok(()) },
                    () = server.stopping(), if is_idle => return Ok(()),
                }
            }
        }
    }
}

async fn respond(stream: &mut (impl AsyncWrite + Unpin), request: Request, server: &Server) -> io::Result<()> {
    let Request { id, mut variables, body, .. } = request;
    let mut output = Vec::new();
    let refuse = |output: &mut Vec<u8>, (status, text): Refusal| {
        records::put_output(
            output,
            id,
            format!("Status: {status}\r\nContent-type: text/plain\r\n\r\n{text}\n").as_bytes(),
        );
    };
    match body.ok_or(TOO_LARGE).and_then(|body| Ok((choose_script(&mut variables, &server.application)?, body))) {
        Err(refusal) => {
            let script = String::from_utf8_lossy(variables.get("SCRIPT_FILENAME").unwrap_or_default());
            log::line(format_args!("[{}]: {script}", refusal.0));
            refuse(&mut output, refusal);
        }
        Ok((script, body)) => {
            if !body.is_empty() {
                variables.set("CONTENT_LENGTH", body.len().to_string());
            }
            variables.push("FCGI_ROLE", "RESPONDER");
            let call = Call { sapi: sapi::FASTCGI, scripts: Scripts::One(script), variables, body };
            let (mut reply, mut has_begun) = (server.workers.start(call), false);
            loop {
                match reply.next().await {
                    Event::Output(bytes) => records::put_output(&mut output, id, &bytes),
                    Event::End => break,
                    // Without its end, the client does not take part of a page for all of it.
                    Event::Failure if has_begun => return Err(io::ErrorKind::Interrupted.into()),
                    Event::Failure => {
                        output.clear();
                        refuse(&mut output, FAILED);
                        break;
                    }
                }
                if !reply.has_next() || output.len() > READ_SIZE {
                    stream.write_all(&std::mem::take(&mut output)).await?;
                    has_begun = true;
                }
            }
        }
    }
    records::put_end(&mut output, id);
    stream.write_all(&output).await
}

fn choose_script(variables: &mut Variables, application: &Application) -> Result<PathBuf, Refusal> {
    match &application.site {
        Some(site) => route(variables, site),
        None => named_script(variables, application),
    }
}

/// The web server need not know where a site's scripts are, so only the path counts.
fn route(variables: &mut Variables, site: &Site) -> Result<PathBuf, Refusal> {
    let [name, rest] = ["SCRIPT_NAME", "PATH_INFO"].map(|name| variables.get(name).unwrap_or_default());
    let path = site::normalize(&[name, rest].concat());
    let target =
        Some(&path).filter(|path| path.len() <= MAX_PATH).and_then(|path| site.route(path)).ok_or(NOT_FOUND)?;
    let script = target.script().ok_or(NOT_FOUND)?.into();
    variables.set("DOCUMENT_ROOT", site.root.as_os_str().as_bytes());
    variables.set("SCRIPT_FILENAME", site.file_name(&target).as_os_str().as_bytes());
    variables.set("SCRIPT_NAME", &target.name);
    variables.remove("PATH_INFO");
    if !target.rest.is_empty() {
        variables.push("PATH_INFO", &target.rest);
    }
    Ok(script)
}

/// As php-fpm: the longest start of `SCRIPT_FILENAME` that is a file, if that is a `.php` file.
fn named_script(variables: &mut Variables, application: &Application) -> Result<PathBuf, Refusal> {
    let named = variables.get("SCRIPT_FILENAME").filter(|name| name.len() <= MAX_PATH).ok_or(NOT_FOUND)?.to_vec();
    let path = Path::new(OsStr::from_bytes(&named));
    let (file, status) = path.ancestors().find_map(|file| Some((file, file.metadata().ok()?))).ok_or(NOT_FOUND)?;
    if !status.is_file() {
        return Err(NOT_FOUND);
    }
    let real = phpc_engine::real_path(file).map_err(|_| NOT_FOUND)?;
    if !site::is_script(file) || application.rights.host_path(&real).is_none_or(|place| !place.exists()) {
        return Err(FORBIDDEN);
    }
    let (file, rest) = named.split_at(file.as_os_str().len());
    if !rest.is_empty() {
        let name = variables.get("SCRIPT_NAME").map(|name| name.strip_suffix(rest).unwrap_or(name).to_vec());
        variables.set("SCRIPT_NAME", name.unwrap_or_default());
        variables.set("SCRIPT_FILENAME", file);
        variables.set("PATH_INFO", rest);
    }
    Ok(real)
}
