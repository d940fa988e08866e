//! From a data source name to an open database.

use std::cell::RefCell;
use std::rc::Rc;

use phpc_core::os;
use phpc_core::prelude::*;
use phpc_files::Opening;
use phpc_sqlite::{Connection, open};

use crate::database::{Database, pdo};
use crate::errors::{self, PDO_EXCEPTION, SqlState};
use crate::sqlite::{Callbacks, pdo_sqlite};

pub const DRIVER: &str = "sqlite";
const DEFAULT_TIMEOUT_SECONDS: i64 = 60;
const MAX_SOURCE_LENGTH: i64 = 511;

/// They last as long as the program, which for a server is one request.
static PERSISTENT: Global<RefCell<Vec<(Str, Rc<Database>)>>> = Global::new(RefCell::new(Vec::new()));

/// What follows the driver's name, once an alias or a URI has been followed.
pub fn location(ctx: &mut Ctx, source: &Str) -> Result<Str> {
    let mut source = source.clone();
    if !source.contains(&b':') {
        let key = text!("pdo.dsn.{}", source);
        let setting = os::settings().into_iter().rfind(|(name, _)| name[..] == key[..]);
        source =
            setting.ok_or_else(|| ctx.argument_error(&PDO_EXCEPTION, 1, "must be a valid data source name"))?.1.into();
        if !source.contains(&b':') {
            return Err(ctx.throw(&PDO_EXCEPTION, text!("invalid data source name (via INI: {})", key)));
        }
    }
    if let Some(uri) = source.strip_prefix(b"uri:").map(Str::from) {
        ctx.deprecated(
            "Looking up the DSN from a URI is deprecated due to possible security concerns with DSNs coming from remote \
             URIs",
        )?;
        let opening = Opening::new(ctx, None, false)?;
        let line = match phpc_files::open(ctx, &uri, b"rb", &opening)? {
            Some(stream) => stream.once(ctx, |ctx, stream| stream.read_line(ctx, Some(MAX_SOURCE_LENGTH)))?,
            None => None,
        };
        source = line
            .filter(|line| line.contains(&b':'))
            .ok_or_else(|| ctx.argument_error(&PDO_EXCEPTION, 1, "must be a valid data source URI"))?;
    }
    let location = source.strip_prefix(DRIVER.as_bytes()).and_then(|rest| rest.strip_prefix(b":"));
    location.map(Str::from).ok_or_else(|| ctx.throw(&PDO_EXCEPTION, "could not find driver"))
}

pub fn open(
    ctx: &mut Ctx,
    location: &Str,
    account: [Option<&Str>; 2],
    options: Option<&Array>,
) -> Result<Rc<Database>> {
    let option = |attribute| options.and_then(|options| options.get_int(attribute)).map(Value::to_plain);
    let number = |ctx: &mut Ctx, attribute, default| option(attribute).map_or(Ok(default), |value| value.to_int(ctx));
    let key = match option(pdo::ATTR_PERSISTENT) {
        Some(Value::Str(name)) if !name.is_empty() && phpc_core::convert::numeric::parse(&name).is_none() => Some(name),
        _ => (number(ctx, pdo::ATTR_PERSISTENT, 0)? != 0).then(Str::new),
    };
    let [user, password] = account.map(|part| part.cloned().unwrap_or_default());
    let key = key.map(|name| text!("{}:{}:{}:{}", location, user, password, name));
    let known = PERSISTENT.borrow().iter().find(|(known, _)| Some(known) == key.as_ref()).map(|(_, open)| open.clone());

    let database = match known {
        Some(database) => database,
        None => {
            let flags = number(ctx, pdo_sqlite::ATTR_OPEN_FLAGS, open::READ_WRITE | open::CREATE)? | open::URI;
            let connection = Connection::open(ctx, location, flags, Rc::new(Callbacks))?.map_err(|failure| {
                let (state, code) = (SqlState::of(failure.code).0, failure.code);
                let message = text!("SQLSTATE[{}] [{}] {}", state, code, failure.message);
                errors::throw(ctx, message, code.into(), vec![state.into(), code.into(), failure.message.into()])
            })?;
            let seconds = number(ctx, pdo::ATTR_TIMEOUT, DEFAULT_TIMEOUT_SECONDS)?;
            connection.set_busy_timeout(ctx, seconds.wrapping_mul(1000))?;
            let database = Rc::new(Database::new(connection, key.is_some()));
            PERSISTENT.borrow_mut().extend(key.map(|key| (key, database.clone())));
            database
        }
    };
    database.error_mode.set(number(ctx, pdo::ATTR_ERRMODE, pdo::ERRMODE_EXCEPTION)?);
    for (attribute, value) in options.into_iter().flatten() {
        if let Key::Int(attribute) = attribute {
            database.set_attribute(ctx, attribute, &value.plain(), 3)?;
        }
    }
    Ok(database)
}
