//! Settings. Each is declared where it is used, with [`ini_settings!`], and found by name through the linker's table.

mod quantity;

use std::cell::{Cell, RefCell};

pub use self::quantity::{parse_quantity, quantity};
use crate::builtin::Table;
use crate::prelude::*;

/// Where a setting may be changed, as PHP's `INI_*` constants.
pub mod access {
    pub const USER: u32 = 1;
    pub const PER_DIRECTORY: u32 = 2;
    pub const SYSTEM: u32 = 4;
    pub const ALL: u32 = 7;
}

/// Declares settings, each as `static NAME = "name", DEFAULT[, option = value]…;`. The default is a string or `None`,
/// and the options are the `const` methods of [`Setting`].
#[macro_export]
macro_rules! ini_settings {
    (@default None) => { None };
    (@default $text:literal) => { Some($text) };
    ($($(#[$doc:meta])* $visibility:vis static $name:ident = $key:literal, $default:tt $(, $option:ident = $value:expr)*;)*) => {$(
        $(#[$doc])*
        #[unsafe(export_name = concat!("ini:", $key))]
        $visibility static $name: $crate::ini::Setting =
            $crate::ini::Setting::new($key, $crate::ini_settings!(@default $default))$(.$option($value))*;
    )*};
}

ini_settings! {
    pub static DEFAULT_CHARSET = "default_charset", "UTF-8", on_change = is_one_line;
    pub static INTERNAL_ENCODING = "internal_encoding", None;
    pub static INPUT_ENCODING = "input_encoding", None;
    pub static OUTPUT_ENCODING = "output_encoding", None;
}

static IS_STARTING: Global<Cell<bool>> = Global::new(Cell::new(true));

/// Whether the settings that are changing are those of the command line.
pub fn is_starting() -> bool {
    IS_STARTING.get()
}

/// An extension's own charset, or else the core's for the same purpose, or else the default one.
pub fn charset(own: &Setting, general: &Setting) -> Str {
    let mut names = [own, general, &DEFAULT_CHARSET].into_iter().map(Setting::text);
    names.find(|name| !name.is_empty()).unwrap_or_else(|| "UTF-8".into())
}

pub fn is_one_line(_: &mut Ctx, value: &Str) -> Result<bool> {
    Ok(!value.iter().any(|byte| b"\0\r\n".contains(byte)))
}

/// Sees a new value before it is stored, and gives false to refuse it.
pub type OnChange = fn(&mut Ctx, &Str) -> Result<bool>;

const TURNS: u8 = 5;

pub struct Setting {
    pub name: &'static str,
    pub extension: &'static str,
    pub access: u32,
    default: Option<&'static str>,
    on_change: Option<OnChange>,
    when_absent: &'static str,
    turn: u8,
    /// What `-d` gave.
    configured: Global<RefCell<Option<Str>>>,
    changed: Global<RefCell<Option<Str>>>,
    number: Global<Cell<Option<i64>>>,
}

impl Setting {
    #[doc(hidden)]
    pub const fn new(name: &'static str, default: Option<&'static str>) -> Self {
        Self {
            name,
            extension: "Core",
            access: access::ALL,
            default,
            on_change: None,
            when_absent: "",
            turn: 0,
            configured: Global::new(RefCell::new(None)),
            changed: Global::new(RefCell::new(None)),
            number: Global::new(Cell::new(None)),
        }
    }

    pub const fn extension(mut self, extension: &'static str) -> Self {
        self.extension = extension;
        self
    }

    pub const fn access(mut self, access: u32) -> Self {
        self.access = access;
        self
    }

    pub const fn on_change(mut self, on_change: OnChange) -> Self {
        self.on_change = Some(on_change);
        self
    }

    /// What `on_change` sees when the setting goes back to having no value.
    pub const fn when_absent(mut self, value: &'static str) -> Self {
        self.when_absent = value;
        self
    }

    /// At the start, it is applied after the settings with a lower turn. That decides the order of their warnings.
    pub const fn turn(mut self, turn: u8) -> Self {
        assert!(turn < TURNS);
        self.turn = turn;
        self
    }

    /// The value that the program started with.
    pub fn initial(&self) -> Option<Str> {
        self.configured.borrow().clone().or_else(|| self.default.map(Str::from))
    }

    pub fn get(&self) -> Option<Str> {
        self.changed.borrow().clone().or_else(|| self.initial())
    }

    /// The value, or the empty string.
    pub fn text(&self) -> Str {
        self.get().unwrap_or_default()
    }

    /// The leading integer; 1 for `on`, `yes` and `true`.
    #[inline]
    pub fn int(&self) -> i64 {
        self.number.get().unwrap_or_else(|| self.compute_int())
    }

    fn compute_int(&self) -> i64 {
        let text = self.text();
        let number = if is_true_word(&text) { 1 } else { leading_int(&text) };
        self.number.set(Some(number));
        number
    }

    #[inline]
    pub fn flag(&self) -> bool {
        self.int() != 0
    }

    /// Changes the setting whatever its `access`. Gives false if the value is refused.
    pub fn set(&self, ctx: &mut Ctx, value: Str) -> Result<bool> {
        self.store(ctx, &self.changed, Some(value))
    }

    pub fn restore(&self, ctx: &mut Ctx) -> Result<bool> {
        if self.changed.borrow().is_none() { Ok(true) } else { self.store(ctx, &self.changed, None) }
    }

    fn store(&self, ctx: &mut Ctx, slot: &RefCell<Option<Str>>, value: Option<Str>) -> Result<bool> {
        if let Some(on_change) = self.on_change
            && !on_change(ctx, &value.clone().or_else(|| self.initial()).unwrap_or_else(|| self.when_absent.into()))?
        {
            return Ok(false);
        }
        slot.replace(value);
        self.number.set(None);
        Ok(true)
    }
}

fn is_true_word(text: &[u8]) -> bool {
    ["on", "yes", "true"].iter().any(|word| text.eq_ignore_ascii_case(word.as_bytes()))
}

/// How PHP reads a setting that is on or off.
pub fn parse_flag(text: &[u8]) -> bool {
    is_true_word(text) || leading_int(text) != 0
}

/// As C's `atol`.
pub fn leading_int(text: &[u8]) -> i64 {
    let (sign, digits) = match text.trim_ascii_start() {
        [b'-', digits @ ..] => (-1, digits),
        [b'+', digits @ ..] | digits => (1, digits),
    };
    let digits = digits.iter().take_while(|byte| byte.is_ascii_digit());
    digits.fold(0, |number: i64, digit| number.saturating_mul(10).saturating_add(sign * i64::from(digit - b'0')))
}

fn table() -> Table<Setting> {
    // SAFETY: only `ini_settings!` exports statics with this prefix.
    unsafe { Table::at(3) }
}

pub fn find(name: &[u8]) -> Option<&'static Setting> {
    table().get(name)
}

/// In order of name.
pub fn settings() -> impl Iterator<Item = &'static Setting> {
    table().iter()
}

/// Settings that a program may count on for its safety or its meaning, and that PHP refuses to start with.
const REMOVED: &str = "allow_call_time_pass_reference asp_tags define_syslog_variables magic_quotes_gpc \
    magic_quotes_runtime magic_quotes_sybase register_globals register_long_arrays safe_mode track_errors \
    zend.ze1_compatibility_mode";

/// These act with no call from the program, so a module that was linked without them does not do as it is told.
const ACTIVE: &str = "auto_append_file auto_prepend_file open_basedir output_buffering output_handler session.auto_start zlib.output_compression";

fn is_listed(list: &str, name: &[u8]) -> bool {
    list.as_bytes().split(|&byte| byte == b' ').any(|listed| listed == name)
}

/// Applies the settings that the program was started with. As in PHP, unknown names are ignored.
pub(crate) fn configure(ctx: &mut Ctx, settings: Vec<(Vec<u8>, Vec<u8>)>) -> Result<()> {
    for (turn, (name, value)) in (0..TURNS).flat_map(|turn| settings.iter().map(move |setting| (turn, setting))) {
        if let Some(setting) = find(name) {
            if setting.turn == turn {
                setting.store(ctx, &setting.configured, Some(value[..].into()))?;
            }
        } else if leading_int(value) != 0 && is_listed(REMOVED, name) {
            let message = text!("Directive '{}' is no longer available in PHP", &name[..]);
            ctx.fatal_at(level::CORE_ERROR, message, "Unknown", 0);
        } else if turn == 0 && !matches!(&value[..], b"" | b"0") && is_listed(ACTIVE, name) {
            crate::output::write_stderr(&text!("phpc: warning: this module was built without {}\n", &name[..]));
        }
    }
    IS_STARTING.set(false);
    Ok(())
}
