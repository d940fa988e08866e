//! Reading and changing settings.

use phpc_core::ini::{self, access};
use phpc_core::prelude::*;
use phpc_core::unit::include::INCLUDE_PATH;
use phpc_core::{builtin, os};

php_constants! {
    const INI_USER: i64 = access::USER as i64;
    const INI_PERDIR: i64 = access::PER_DIRECTORY as i64;
    const INI_SYSTEM: i64 = access::SYSTEM as i64;
    const INI_ALL: i64 = access::ALL as i64;
}

#[php_function("ini_get(string $option): string|false")]
fn ini_get(name: &[u8]) -> Option<Str> {
    Some(ini::find(name)?.text())
}

#[php_function(
    "ini_set(string $option, #[Unchecked] string|int|float|bool|null $value): string|false",
    alias = "ini_alter"
)]
fn ini_set(ctx: &mut Ctx, name: &[u8], value: &Value) -> Result<Option<Str>> {
    if matches!(value, Value::Array(_) | Value::Object(_) | Value::Resource(_)) {
        return Err(ctx.argument_type_error(2, "must be of type string|int|float|bool|null"));
    }
    let value = value.to_str(ctx)?;
    let Some(setting) = ini::find(name).filter(|setting| setting.access & access::USER != 0) else { return Ok(None) };
    let old = setting.text();
    Ok(setting.set(ctx, value)?.then_some(old))
}

#[php_function("ini_restore(string $option): void")]
fn ini_restore(ctx: &mut Ctx, name: &[u8]) -> Result<()> {
    ini::find(name).map_or(Ok(()), |setting| setting.restore(ctx).map(drop))
}

#[php_function("ini_get_all(?string $extension = null, bool $details = true): array|false", looks_up_names)]
fn ini_get_all(ctx: &mut Ctx, extension: Option<&[u8]>, details: bool) -> Result<Option<Array>> {
    if let Some(unknown) = extension.filter(|name| builtin::extension(name).is_none()) {
        return ctx.builtin_warning(text!("Extension \"{}\" cannot be found", unknown)).map(|()| None);
    }
    let extension = extension.filter(|name| *name != b"core");
    let mut all = Array::new();
    for setting in ini::settings()
        .filter(|setting| extension.is_none_or(|name| name.eq_ignore_ascii_case(setting.extension.as_bytes())))
    {
        if details {
            let mut description = Array::new();
            description.insert("global_value", setting.initial().or_else(|| setting.get()));
            description.insert("local_value", setting.get());
            description.insert("access", setting.access);
            all.insert(setting.name, description);
        } else {
            all.insert(setting.name, setting.get());
        }
    }
    Ok(Some(all))
}

#[php_function("ini_parse_quantity(string $shorthand): int")]
fn ini_parse_quantity(ctx: &mut Ctx, shorthand: &[u8]) -> Result<i64> {
    let (size, complaint) = ini::parse_quantity(shorthand);
    complaint.map_or(Ok(()), |complaint| ctx.warning(complaint)).map(|()| size)
}

#[php_function("get_cfg_var(string $option): array|string|false")]
fn get_cfg_var(name: &[u8]) -> Option<Vec<u8>> {
    os::settings().into_iter().rfind(|(key, _)| key == name).map(|(_, value)| value)
}

/// Settings come from `-d` alone, so there is never a file to name.
#[php_function("php_ini_loaded_file(): string|false", alias = "php_ini_scanned_files")]
fn php_ini_loaded_file() -> bool {
    false
}

#[php_function("get_include_path(): string|false")]
fn get_include_path() -> Option<Str> {
    INCLUDE_PATH.get()
}

#[php_function("set_include_path(path $include_path): string|false")]
fn set_include_path(ctx: &mut Ctx, path: Str) -> Result<Option<Str>> {
    let old = INCLUDE_PATH.text();
    Ok(INCLUDE_PATH.set(ctx, path)?.then_some(old))
}
