//! Locales. There are two, `C` and `C.UTF-8`, and they differ in little but their names.

use std::cell::RefCell;

use phpc_core::prelude::*;

php_constants! {
    const CHAR_MAX: i64 = 127;
    const LC_CTYPE: i64 = 0;
    const LC_NUMERIC: i64 = 1;
    const LC_TIME: i64 = 2;
    const LC_COLLATE: i64 = 3;
    const LC_MONETARY: i64 = 4;
    const LC_MESSAGES: i64 = 5;
    const LC_ALL: i64 = 6;
    const CODESET: i64 = 14;
}

/// By number, without that of `LC_ALL`.
const CATEGORIES: [&str; 12] = [
    "LC_CTYPE",
    "LC_NUMERIC",
    "LC_TIME",
    "LC_COLLATE",
    "LC_MONETARY",
    "LC_MESSAGES",
    "LC_PAPER",
    "LC_NAME",
    "LC_ADDRESS",
    "LC_TELEPHONE",
    "LC_MEASUREMENT",
    "LC_IDENTIFICATION",
];

static CURRENT: Global<RefCell<[&str; 12]>> = Global::new(RefCell::new({
    let mut locales = ["C"; _];
    locales[LC_CTYPE as usize] = "C.UTF-8";
    locales
}));

pub fn is_locale_utf8() -> bool {
    CURRENT.borrow_mut()[LC_CTYPE as usize] != "C"
}

fn known_locale(name: &[u8]) -> Option<&'static str> {
    match name {
        b"POSIX" => Some("C"),
        b"" => Some("C.UTF-8"),
        _ => ["C", "C.UTF-8", "C.utf8", "C.UTF8", "C.utf-8"].into_iter().find(|known| known.as_bytes() == name),
    }
}

fn describe(locales: &[&str]) -> Str {
    if locales.iter().all(|locale| *locale == locales[0]) {
        return locales[0].into();
    }
    let settings: Vec<_> =
        CATEGORIES.iter().zip(locales).map(|(category, locale)| [*category, locale].join("=")).collect();
    settings.join(";").into()
}

/// Sets the category to `name`, unless that is `0`, and gives what it then is.
fn switch(category: i64, name: &[u8]) -> Option<Str> {
    let mut current = CURRENT.borrow_mut();
    let mut locales = *current;
    let index = usize::try_from(category - i64::from(category > LC_ALL)).ok()?;
    let chosen = if category == LC_ALL { &mut locales[..] } else { locales.get_mut(index..=index)? };
    if category == LC_ALL && name.contains(&b'=') {
        for (category, locale) in CATEGORIES.iter().zip(chosen.iter_mut()) {
            let mut settings = name.split(|&byte| byte == b';');
            *locale = known_locale(settings.find_map(|s| s.strip_prefix(category.as_bytes())?.strip_prefix(b"="))?)?;
        }
    } else if name != b"0" {
        chosen.fill(known_locale(name)?);
    }
    let description = describe(chosen);
    *current = locales;
    Some(description)
}

#[php_function("setlocale(int $category, $locales, ...$rest): string|false")]
fn setlocale(ctx: &mut Ctx, category: i64, locales: &Value, rest: &[Value]) -> Result<Option<Str>> {
    let arguments = || std::iter::once(locales).chain(rest);
    for (index, argument) in arguments().enumerate() {
        let is_name = match argument {
            Value::Null | Value::Str(_) | Value::Array(_) => true,
            Value::Object(object) => !ctx.caller_is_strict() && object.is_a(&STRINGABLE),
            _ => !ctx.caller_is_strict() && argument.as_resource().is_none(),
        };
        if !is_name {
            return Err(ctx.argument_must_be(index + 2, "of type array|string|null", argument));
        }
    }
    for argument in arguments() {
        let names: Vec<_> = argument.as_array().map_or(vec![argument], |names| names.values().collect());
        for name in names {
            let name = name.to_str(ctx)?;
            if name.len() >= 255 {
                ctx.builtin_warning("Specified locale name is too long")?;
            } else if let Some(locale) = switch(category, &name) {
                return Ok(Some(locale));
            }
        }
    }
    Ok(None)
}

#[php_function("localeconv(): array")]
fn localeconv() -> Array {
    let mut conventions = Array::new();
    conventions.insert("decimal_point", ".");
    let texts =
        "thousands_sep int_curr_symbol currency_symbol mon_decimal_point mon_thousands_sep positive_sign negative_sign";
    texts.split(' ').for_each(|name| conventions.insert(name, ""));
    let numbers =
        "int_frac_digits frac_digits p_cs_precedes p_sep_by_space n_cs_precedes n_sep_by_space p_sign_posn n_sign_posn";
    numbers.split(' ').for_each(|name| conventions.insert(name, CHAR_MAX));
    conventions.insert("grouping", Array::new());
    conventions.insert("mon_grouping", Array::new());
    conventions
}

#[php_function("nl_langinfo(int $item): string|false")]
fn nl_langinfo(ctx: &mut Ctx, item: i64) -> Result<Option<&'static [u8]>> {
    if item == CODESET {
        return Ok(Some(if is_locale_utf8() { b"UTF-8" } else { b"ANSI_X3.4-1968" }));
    }
    let found = ITEMS.iter().find(|(number, _)| *number == item);
    if found.is_none() {
        ctx.builtin_warning(text!("Item '{}' is not valid", item))?;
    }
    Ok(found.map(|(_, text)| *text))
}

macro_rules! items {
    ($($name:ident = $number:literal => $text:literal;)*) => {
        php_constants! { $(const $name: i64 = $number;)* }
        const ITEMS: &[(i64, &[u8])] = &[$(($name, $text)),*];
    };
}

items! {
    ABDAY_1 = 131072 => b"Sun";
    ABDAY_2 = 131073 => b"Mon";
    ABDAY_3 = 131074 => b"Tue";
    ABDAY_4 = 131075 => b"Wed";
    ABDAY_5 = 131076 => b"Thu";
    ABDAY_6 = 131077 => b"Fri";
    ABDAY_7 = 131078 => b"Sat";
    DAY_1 = 131079 => b"Sunday";
    DAY_2 = 131080 => b"Monday";
    DAY_3 = 131081 => b"Tuesday";
    DAY_4 = 131082 => b"Wednesday";
    DAY_5 = 131083 => b"Thursday";
    DAY_6 = 131084 => b"Friday";
    DAY_7 = 131085 => b"Saturday";
    ABMON_1 = 131086 => b"Jan";
    ABMON_2 = 131087 => b"Feb";
    ABMON_3 = 131088 => b"Mar";
    ABMON_4 = 131089 => b"Apr";
    ABMON_5 = 131090 => b"May";
    ABMON_6 = 131091 => b"Jun";
    ABMON_7 = 131092 => b"Jul";
    ABMON_8 = 131093 => b"Aug";
    ABMON_9 = 131094 => b"Sep";
    ABMON_10 = 131095 => b"Oct";
    ABMON_11 = 131096 => b"Nov";
    ABMON_12 = 131097 => b"Dec";
    MON_1 = 131098 => b"January";
    MON_2 = 131099 => b"February";
    MON_3 = 131100 => b"March";
    MON_4 = 131101 => b"April";
    MON_5 = 131102 => b"May";
    MON_6 = 131103 => b"June";
    MON_7 = 131104 => b"July";
    MON_8 = 131105 => b"August";
    MON_9 = 131106 => b"September";
    MON_10 = 131107 => b"October";
    MON_11 = 131108 => b"November";
    MON_12 = 131109 => b"December";
    AM_STR = 131110 => b"AM";
    PM_STR = 131111 => b"PM";
    D_T_FMT = 131112 => b"%a %b %e %H:%M:%S %Y";
    D_FMT = 131113 => b"%m/%d/%y";
    T_FMT = 131114 => b"%H:%M:%S";
    T_FMT_AMPM = 131115 => b"%I:%M:%S %p";
    ERA = 131116 => b"";
    ERA_YEAR = 131117 => b"";
    ERA_D_T_FMT = 131120 => b"";
    ERA_D_FMT = 131118 => b"";
    ERA_T_FMT = 131121 => b"";
    ALT_DIGITS = 131119 => b"";
    INT_CURR_SYMBOL = 262144 => b"";
    CURRENCY_SYMBOL = 262145 => b"";
    CRNCYSTR = 262159 => b"-";
    MON_DECIMAL_POINT = 262146 => b"";
    MON_THOUSANDS_SEP = 262147 => b"";
    MON_GROUPING = 262148 => b"";
    POSITIVE_SIGN = 262149 => b"";
    NEGATIVE_SIGN = 262150 => b"";
    INT_FRAC_DIGITS = 262151 => b"\xff";
    FRAC_DIGITS = 262152 => b"\xff";
    P_CS_PRECEDES = 262153 => b"\xff";
    P_SEP_BY_SPACE = 262154 => b"\xff";
    N_CS_PRECEDES = 262155 => b"\xff";
    N_SEP_BY_SPACE = 262156 => b"\xff";
    P_SIGN_POSN = 262157 => b"\xff";
    N_SIGN_POSN = 262158 => b"\xff";
    DECIMAL_POINT = 65536 => b".";
    RADIXCHAR = 65536 => b".";
    THOUSANDS_SEP = 65537 => b"";
    THOUSEP = 65537 => b"";
    GROUPING = 65538 => b"";
    YESEXPR = 327680 => b"^[yY]";
    NOEXPR = 327681 => b"^[nN]";
    YESSTR = 327682 => b"";
    NOSTR = 327683 => b"";
}
