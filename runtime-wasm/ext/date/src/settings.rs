//! The default time zone, and the current time.

use std::cell::Cell;

use phpc_core::os;
use phpc_core::prelude::*;
use phpc_datetime::zone::Rules;
use phpc_datetime::{Moment, Zone};

ini_settings! {
    static TIMEZONE = "date.timezone", "UTC", extension = "date", on_change = change_configured_zone;
}

/// What `date_default_timezone_set` chose, which outranks the setting.
static CHOSEN: Global<Cell<Option<&Rules>>> = Global::new(Cell::new(None));
static CONFIGURED: Global<Cell<Option<&Rules>>> = Global::new(Cell::new(None));

fn configured_zone() -> &'static Rules {
    // Nothing reads the setting itself, so the linker would leave it out.
    phpc_core::dependency!("date.timezone");
    let rules = CONFIGURED.get().unwrap_or_else(Rules::utc);
    CONFIGURED.set(Some(rules));
    rules
}

fn change_configured_zone(ctx: &mut Ctx, name: &Str) -> Result<bool> {
    let Some(rules) = Rules::find(name) else {
        let message = text!("Invalid date.timezone value '{}', using '{}' instead", name, configured_zone().name);
        if ctx.builtin_name().is_empty() {
            ctx.warning(text!("PHP Startup: {}", message))?;
        } else {
            ctx.builtin_warning(message)?;
        }
        return Ok(false);
    };
    CONFIGURED.set(Some(rules));
    Ok(true)
}

pub fn default_zone() -> Zone {
    Zone::Named(CHOSEN.get().unwrap_or_else(configured_zone))
}

pub fn now(zone: Zone) -> Moment {
    Moment::new(0, (os::now() / 1000) as i64, zone)
}

#[php_function("time(): int")]
pub fn time() -> i64 {
    (os::now() / 1_000_000_000) as i64
}

#[php_function("date_default_timezone_get(): string")]
fn date_default_timezone_get() -> Vec<u8> {
    default_zone().name()
}

#[php_function("date_default_timezone_set(string $timezoneId): bool")]
fn date_default_timezone_set(ctx: &mut Ctx, name: &[u8]) -> Result<bool> {
    let rules = Rules::find(name);
    match rules {
        Some(_) => CHOSEN.set(rules),
        None => ctx.builtin_notice(text!("Timezone ID '{}' is invalid", until_nul(name)))?,
    }
    Ok(rules.is_some())
}
