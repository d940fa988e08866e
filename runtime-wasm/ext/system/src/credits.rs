//! `phpcredits`. The names are the PHP project's to keep, so each heading points to its list.

use phpc_core::prelude::*;

php_constants! {
    const CREDITS_GROUP: i64 = 1;
    const CREDITS_GENERAL: i64 = 2;
    const CREDITS_SAPI: i64 = 4;
    const CREDITS_MODULES: i64 = 8;
    const CREDITS_DOCS: i64 = 16;
    const CREDITS_FULLPAGE: i64 = 32;
    const CREDITS_QA: i64 = 64;
    pub const CREDITS_ALL: i64 = 0xffff_ffff;
}

/// PHP gives this one no constant.
const WEBSITES: i64 = 128;

const HEADINGS: [(i64, &str); 8] = [
    (CREDITS_GROUP, "PHP Group"),
    (CREDITS_GENERAL, "Language Design & Concept"),
    (CREDITS_GENERAL, "PHP Authors"),
    (CREDITS_SAPI, "SAPI Modules"),
    (CREDITS_MODULES, "Module Authors"),
    (CREDITS_DOCS, "PHP Documentation"),
    (CREDITS_QA, "PHP Quality Assurance Team"),
    (WEBSITES, "Websites and Infrastructure team"),
];

#[php_function("phpcredits(int $flags = CREDITS_ALL): true")]
pub fn phpcredits(ctx: &mut Ctx, flags: i64) -> Result<bool> {
    ctx.echo("PHP Credits\n")?;
    for (_, heading) in HEADINGS.iter().filter(|(flag, _)| flags & flag != 0) {
        ctx.echo(text!("\n{}\nSee https://www.php.net/credits.php\n", *heading))?;
    }
    Ok(true)
}
