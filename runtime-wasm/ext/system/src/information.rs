//! `phpinfo`, in the plain text of PHP's command line.

use phpc_core::prelude::*;
use phpc_core::{builtin, ini, scope};
use phpc_functions::{PHP_VERSION, environment, php_uname};

use crate::credits::{CREDITS_ALL, phpcredits};

php_constants! {
    const INFO_GENERAL: i64 = 1;
    const INFO_CREDITS: i64 = 2;
    const INFO_CONFIGURATION: i64 = 4;
    const INFO_MODULES: i64 = 8;
    const INFO_ENVIRONMENT: i64 = 16;
    const INFO_VARIABLES: i64 = 32;
    const INFO_LICENSE: i64 = 64;
    const INFO_ALL: i64 = 0xffff_ffff;
}

const RULE: &str = "\n\n _______________________________________________________________________\n\n";

#[php_function("phpinfo(int $flags = INFO_ALL): true", looks_up_names)]
fn phpinfo(ctx: &mut Ctx, flags: i64) -> Result<bool> {
    let wants = |section: i64| flags & section != 0;
    ctx.echo("phpinfo()\n")?;
    if wants(INFO_GENERAL) {
        general(ctx)?;
    }
    if wants(INFO_CONFIGURATION) {
        ctx.echo(text!("{}\nConfiguration\n", RULE))?;
    }
    if wants(INFO_MODULES) {
        for extension in builtin::extensions() {
            describe_extension(ctx, extension.name)?;
        }
    } else if wants(INFO_CONFIGURATION) {
        ctx.echo("\nPHP Core\n")?;
        settings(ctx, "Core")?;
    }
    if wants(INFO_ENVIRONMENT) {
        ctx.echo("\nEnvironment\n\nVariable => Value\n")?;
        for (name, value) in &environment() {
            row(ctx, &name.to_str(), value)?;
        }
    }
    if wants(INFO_VARIABLES) {
        variables(ctx)?;
    }
    if wants(INFO_CREDITS) {
        ctx.echo(RULE)?;
        phpcredits(ctx, CREDITS_ALL)?;
    }
    if wants(INFO_LICENSE) {
        ctx.echo(
            "\nPHP License\nThis program runs on phpc, which is not under the PHP License but the MIT license.\n",
        )?;
    }
    Ok(true)
}

fn general(ctx: &mut Ctx) -> Result<()> {
    let system = php_uname(ctx, b"a")?;
    ctx.echo(text!(
        "PHP Version => {}\n\nSystem => {}\nBuild Provider => phpc\nServer API => Command Line Interface\n\
         Loaded Configuration File => (none)\nPHP Integer Size => 64 bits\nDebug Build => no\nThread Safety => disabled\n",
        PHP_VERSION,
        &system[..]
    ))
}

/// Prints an extension's section.
pub fn describe_extension(ctx: &mut Ctx, name: &str) -> Result<()> {
    let noun = match name {
        "Reflection" => "",
        "ctype" => " functions",
        _ => " support",
    };
    ctx.echo(text!("\n{}\n\n{}{} => enabled\n", name, name, noun))?;
    settings(ctx, name)
}

fn settings(ctx: &mut Ctx, extension: &str) -> Result<()> {
    let shown = |value: Option<Str>| value.filter(|value| !value.is_empty()).unwrap_or_else(|| "no value".into());
    let mut heading = "\nDirective => Local Value => Master Value\n";
    for setting in ini::settings().filter(|setting| setting.extension.eq_ignore_ascii_case(extension)) {
        let (local, master) = (shown(setting.get()), shown(setting.initial()));
        ctx.echo(text!("{}{} => {} => {}\n", std::mem::take(&mut heading), setting.name, local, master))?;
    }
    Ok(())
}

fn variables(ctx: &mut Ctx) -> Result<()> {
    ctx.echo("\nPHP Variables\n\nVariable => Value\n")?;
    for name in ["_REQUEST", "_GET", "_POST", "_FILES", "_COOKIE", "_SERVER", "_ENV"] {
        let Some(Value::Array(elements)) = scope::superglobal(&name.into()) else { continue };
        for (key, value) in &elements {
            row(ctx, &text!("${}['{}']", name, key), value)?;
        }
    }
    Ok(())
}

fn row(ctx: &mut Ctx, name: &Str, value: &Value) -> Result<()> {
    let value = phpc_variables::readable(ctx, &value.to_plain())?;
    ctx.echo(text!("{} => {}\n", name, value))
}
