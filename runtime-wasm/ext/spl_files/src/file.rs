//! `SplFileObject` and `SplTempFileObject`.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use phpc_core::prelude::*;
use phpc_files::builtins::{self, SEEK_SET, not_negative, positive};
use phpc_files::{Opening, Stream};
use phpc_spl::{LOGIC_EXCEPTION, RECURSIVE_ITERATOR, RUNTIME_EXCEPTION, SEEKABLE_ITERATOR};
use phpc_strings::csv::{self, Dialect};

use self::spl_file_object::{DROP_NEW_LINE, READ_CSV, SKIP_EMPTY};
use crate::info::SPL_FILE_INFO;
use crate::{Subject, before_last_slash, state, unconstructed};

pub struct File {
    handle: Resource,
    stream: Rc<Stream>,
    pub name: Str,
    pub directory: Str,
    pub mode: Str,
    pub dialect: Cell<Dialect>,
    /// Until it has, relying on the default is deprecated.
    has_chosen_escape: Cell<bool>,
    /// Zero for no limit.
    longest_line: Cell<i64>,
    number: Cell<i64>,
    line: RefCell<Option<Str>>,
    /// The fields of the line, if it was read as CSV.
    record: RefCell<Option<Value>>,
}

fn file(ctx: &mut Ctx, this: &Object) -> Result<Rc<File>> {
    if let Subject::File(file) = state(this).subject() { Ok(file) } else { Err(unconstructed(ctx)) }
}

fn has(this: &Object, flag: i64) -> bool {
    state(this).flags.get() & flag != 0
}

impl File {
    pub fn open(
        ctx: &mut Ctx,
        this: &Object,
        path: &Str,
        mode: Str,
        use_include_path: bool,
        context: Option<&Resource>,
    ) -> Result<()> {
        if matches!(state(this).subject(), Subject::File(_)) {
            return Err(ctx.error("Cannot call constructor twice"));
        }
        let opening = Opening::new(ctx, context, use_include_path)?;
        let opened = ctx.with_warnings_thrown(&RUNTIME_EXCEPTION, |ctx| match builtins::is_dir(ctx, path)? {
            true => Err(ctx.throw(&LOGIC_EXCEPTION, "Cannot use SplFileObject with directories")),
            false => phpc_files::open(ctx, path, &mode, &opening),
        })?;
        let stream = opened.ok_or_else(|| ctx.throw(&RUNTIME_EXCEPTION, text!("Cannot open file '{}'", path)))?;
        stream.pin();
        let name = Str::from(path.strip_suffix(b"/").filter(|name| !name.is_empty()).unwrap_or(path));
        let file = Self {
            handle: stream.clone().into_resource(),
            stream,
            directory: if this.is_a(&SPL_TEMP_FILE_OBJECT) { Str::new() } else { before_last_slash(&name) },
            name,
            mode,
            dialect: Cell::new(Dialect { separator: b',', enclosure: b'"', escape: Some(b'\\') }),
            has_chosen_escape: Cell::new(false),
            longest_line: Cell::new(0),
            number: Cell::new(0),
            line: RefCell::default(),
            record: RefCell::default(),
        };
        state(this).subject.replace(Subject::File(Rc::new(file)));
        Ok(())
    }

    fn forget_line(&self) {
        self.line.take();
        self.record.take();
    }

    fn has_line(&self) -> bool {
        self.line.borrow().is_some() || self.record.borrow().is_some()
    }

    fn count_lines(&self, count: i64) {
        self.number.update(|number| number + count);
    }

    fn cannot_read(&self, ctx: &mut Ctx) -> Thrown {
        ctx.throw(&RUNTIME_EXCEPTION, text!("Cannot read from file {}", self.name))
    }

    /// Makes the next line of the file the current one, and adds `step` to its number. `None` at the end.
    fn read(&self, ctx: &mut Ctx, drops_ending: bool, step: i64) -> Result<Option<Str>> {
        self.forget_line();
        if self.stream.is_at_end(ctx)? {
            return Ok(None);
        }
        let mut line =
            self.stream.read_line(ctx, Some(self.longest_line.get()).filter(|&limit| limit > 0))?.unwrap_or_default();
        if let Some(bare) = line.strip_suffix(b"\n").filter(|_| drops_ending) {
            line = bare.strip_suffix(b"\r").unwrap_or(bare).into();
        }
        self.count_lines(step);
        self.line.replace(Some(line.clone()));
        Ok(Some(line))
    }

    /// A line gets a new number only if it takes the place of another.
    fn step(&self) -> i64 {
        self.line.borrow().is_some().into()
    }

    fn read_record(&self, ctx: &mut Ctx, this: &Object, dialect: Dialect) -> Result<Option<Array>> {
        let line = loop {
            let Some(line) = self.read(ctx, false, self.step())? else { return Ok(None) };
            let is_bare_ending =
                has(this, READ_CSV) && has(this, DROP_NEW_LINE) && matches!(&line[..], b"\n" | b"\r\n");
            if !(has(this, SKIP_EMPTY) && (line.is_empty() || is_bare_ending)) {
                break line;
            }
        };
        let fields = csv::parse(line, dialect, &mut || self.stream.read_line(ctx, None))?;
        self.record.replace(Some(fields.clone().into()));
        Ok(Some(fields))
    }

    fn read_once(&self, ctx: &mut Ctx, this: &Object) -> Result<bool> {
        if has(this, READ_CSV) {
            return Ok(self.read_record(ctx, this, self.dialect.get())?.is_some());
        }
        let Some(reader) = this.class().function("getCurrentLine").filter(|method| !method.is_builtin()) else {
            return Ok(self.read(ctx, has(this, DROP_NEW_LINE), self.step())?.is_some());
        };
        self.forget_line();
        if self.stream.is_at_end(ctx)? {
            return Ok(false);
        }
        let line = match ctx.call_on(reader, this, &[])?.into_plain() {
            Value::Str(line) => line,
            other => {
                let rule = text!("Return value must be of type string, {} returned", other.type_name());
                return Err(ctx.type_error(text!("{}::getCurrentLine(): {}", this.class().display_name(), rule)));
            }
        };
        self.count_lines(self.has_line().into());
        self.forget_line();
        self.line.replace(Some(line));
        Ok(true)
    }

    /// Reads what the flags say that the next element is.
    fn read_element(&self, ctx: &mut Ctx, this: &Object) -> Result<bool> {
        while self.read_once(ctx, this)? {
            let is_empty = self.line.borrow().as_ref().is_none_or(|line| line.is_empty());
            if !is_empty || !has(this, SKIP_EMPTY) {
                return Ok(true);
            }
            self.forget_line();
        }
        Ok(false)
    }

    /// From a method's arguments, of which the separator is argument `number`, and the object's own for those left out.
    fn dialect_of(
        &self,
        ctx: &mut Ctx,
        number: usize,
        [separator, enclosure, escape]: [Option<&[u8]>; 3],
    ) -> Result<Dialect> {
        let own = self.dialect.get();
        let [separator, enclosure] = [(separator, &own.separator), (enclosure, &own.enclosure)]
            .map(|(given, own)| given.unwrap_or(std::slice::from_ref(own)));
        let dialect =
            Dialect::from_arguments(ctx, number, separator, enclosure, escape.or(Some(own.escape.as_slice())))?;
        if escape.is_none() && !self.has_chosen_escape.get() {
            let advice = "either explicitly or via SplFileObject::setCsvControl()";
            ctx.builtin_deprecated(text!(
                "the $escape parameter must be provided, as its default value will change, {}",
                advice
            ))?;
        }
        Ok(dialect)
    }
}

#[php_class(
    "class SplFileObject extends SplFileInfo implements RecursiveIterator, SeekableIterator {
        const int DROP_NEW_LINE = 1;
        const int READ_AHEAD = 2;
        const int SKIP_EMPTY = 4;
        const int READ_CSV = 8;
    }"
)]
mod spl_file_object {
    #[php_method(
        r#"__construct(path $filename, string $mode = "r", bool $useIncludePath = false, ?resource $context = null)"#
    )]
    fn construct(
        ctx: &mut Ctx,
        this: &Object,
        path: &Str,
        mode: Str,
        use_include_path: bool,
        context: Option<&Resource>,
    ) -> Result<()> {
        File::open(ctx, this, path, mode, use_include_path, context)
    }

    #[php_method("rewind(): tentative void")]
    fn rewind(ctx: &mut Ctx, this: &Object) -> Result<()> {
        let file = file(ctx, this)?;
        if !file.stream.seek(ctx, 0, SEEK_SET)? {
            return Err(ctx.throw(&RUNTIME_EXCEPTION, text!("Cannot rewind file {}", file.name)));
        }
        file.forget_line();
        file.number.set(0);
        has(this, READ_AHEAD).then(|| file.read_element(ctx, this)).transpose().map(drop)
    }

    #[php_method("eof(): tentative bool")]
    fn eof(ctx: &mut Ctx, this: &Object) -> Result<bool> {
        file(ctx, this)?.stream.is_at_end(ctx)
    }

    #[php_method("valid(): tentative bool")]
    fn valid(ctx: &mut Ctx, this: &Object) -> Result<bool> {
        if has(this, READ_AHEAD) { Ok(file(ctx, this)?.has_line()) } else { Ok(!eof(ctx, this)?) }
    }

    #[php_method("fgets(): tentative string")]
    fn fgets(ctx: &mut Ctx, this: &Object) -> Result<Str> {
        let file = file(ctx, this)?;
        file.read(ctx, has(this, DROP_NEW_LINE), 1)?.ok_or_else(|| file.cannot_read(ctx))
    }

    #[php_method("fread(int $length): tentative string|false")]
    fn fread(ctx: &mut Ctx, this: &Object, length: i64) -> Result<Option<Str>> {
        let (file, length) = (file(ctx, this)?, positive(ctx, 1, length)?);
        file.stream.read(ctx, length)
    }

    #[php_method(
        r#"fgetcsv(string $separator = ",", string $enclosure = "\"", string $escape = "\\"): tentative array|false"#
    )]
    fn fgetcsv(
        ctx: &mut Ctx,
        this: &Object,
        separator: Option<&[u8]>,
        enclosure: Option<&[u8]>,
        escape: Option<&[u8]>,
    ) -> Result<Option<Array>> {
        let file = file(ctx, this)?;
        let dialect = file.dialect_of(ctx, 1, [separator, enclosure, escape])?;
        file.read_record(ctx, this, dialect)
    }

    #[php_method(
        r#"fputcsv(array $fields, string $separator = ",", string $enclosure = "\"", string $escape = "\\", string $eol = "\n"): tentative int|false"#
    )]
    fn fputcsv(
        ctx: &mut Ctx,
        this: &Object,
        fields: &Array,
        separator: Option<&[u8]>,
        enclosure: Option<&[u8]>,
        escape: Option<&[u8]>,
        eol: &[u8],
    ) -> Result<Option<usize>> {
        let file = file(ctx, this)?;
        let dialect = file.dialect_of(ctx, 2, [separator, enclosure, escape])?;
        let record = csv::write(ctx, fields, dialect, eol)?;
        file.stream.write(ctx, &record)
    }

    #[php_method(
        r#"setCsvControl(string $separator = ",", string $enclosure = "\"", string $escape = "\\"): tentative void"#
    )]
    fn set_csv_control(
        ctx: &mut Ctx,
        this: &Object,
        separator: &[u8],
        enclosure: &[u8],
        escape: Option<&[u8]>,
    ) -> Result<()> {
        let file = file(ctx, this)?;
        let kept = file.dialect.get().escape;
        let escape = escape.or(file.has_chosen_escape.get().then_some(kept.as_slice()));
        file.dialect.set(Dialect::from_arguments(ctx, 1, separator, enclosure, escape)?);
        file.has_chosen_escape.set(escape.is_some());
        Ok(())
    }

    #[php_method("getCsvControl(): tentative array")]
    fn get_csv_control(ctx: &mut Ctx, this: &Object) -> Result<Array> {
        let Dialect { separator, enclosure, escape } = file(ctx, this)?.dialect.get();
        Ok([&[separator], &[enclosure], escape.as_slice()].into_iter().map(Value::from).collect())
    }

    #[php_method("flock(int $operation, &$wouldBlock = null): tentative bool")]
    fn flock(ctx: &mut Ctx, this: &Object, operation: i64, would_block: Option<&Ref>) -> Result<bool> {
        file(ctx, this).and_then(|file| builtins::flock(ctx, &file.handle, operation, would_block))
    }

    #[php_method("fflush(): tentative bool")]
    fn fflush(ctx: &mut Ctx, this: &Object) -> Result<bool> {
        file(ctx, this)?.stream.flush(ctx)
    }

    #[php_method("ftell(): tentative int|false")]
    fn ftell(ctx: &mut Ctx, this: &Object) -> Result<Option<i64>> {
        Ok(Some(file(ctx, this)?.stream.position()).filter(|&position| position != -1))
    }

    #[php_method("fseek(int $offset, int $whence = SEEK_SET): tentative int")]
    fn fseek(ctx: &mut Ctx, this: &Object, offset: i64, whence: i64) -> Result<i64> {
        let file = file(ctx, this)?;
        file.forget_line();
        Ok(i64::from(file.stream.seek(ctx, offset, whence)?) - 1)
    }

    #[php_method("fgetc(): tentative string|false")]
    fn fgetc(ctx: &mut Ctx, this: &Object) -> Result<Option<Str>> {
        let file = file(ctx, this)?;
        file.forget_line();
        Ok(file
            .stream
            .read(ctx, 1)?
            .filter(|byte| !byte.is_empty())
            .inspect(|byte| file.count_lines((*byte == "\n").into())))
    }

    #[php_method("fpassthru(): tentative int")]
    fn fpassthru(ctx: &mut Ctx, this: &Object) -> Result<i64> {
        file(ctx, this).and_then(|file| builtins::fpassthru(ctx, &file.handle))
    }

    #[php_method("fscanf(string $format, mixed &...$vars): tentative array|int|null")]
    fn fscanf(ctx: &mut Ctx, this: &Object, format: &[u8], variables: &[Value]) -> Result<Value> {
        let file = file(ctx, this)?;
        let line = file.read(ctx, has(this, DROP_NEW_LINE), file.step())?.ok_or_else(|| file.cannot_read(ctx))?;
        phpc_printf::scan(ctx, &line, format, variables)
    }

    #[php_method("fwrite(string $data, ?int $length = null): tentative int|false")]
    fn fwrite(ctx: &mut Ctx, this: &Object, data: &[u8], length: Option<i64>) -> Result<Option<usize>> {
        file(ctx, this).and_then(|file| builtins::fwrite(ctx, &file.handle, data, length))
    }

    #[php_method("fstat(): tentative array")]
    fn fstat(ctx: &mut Ctx, this: &Object) -> Result<Value> {
        Ok(file(ctx, this).and_then(|file| builtins::fstat(ctx, &file.handle))?.map_or(false.into(), Value::Array))
    }

    #[php_method("ftruncate(int $size): tentative bool")]
    fn ftruncate(ctx: &mut Ctx, this: &Object, size: i64) -> Result<bool> {
        let (file, size) = (file(ctx, this)?, not_negative(ctx, 1, size)?);
        if !file.stream.backend().can_truncate() {
            return Err(ctx.throw(&LOGIC_EXCEPTION, text!("Can't truncate file {}", file.name)));
        }
        file.stream.backend().truncate(ctx, size)
    }

    #[php_method("current(): tentative string|array|false")]
    fn current(ctx: &mut Ctx, this: &Object) -> Result<Option<Value>> {
        let file = file(ctx, this)?;
        if !file.has_line() {
            file.read_element(ctx, this)?;
        }
        Ok(file.record.borrow().clone().or_else(|| file.line.borrow().clone().map(Value::Str)))
    }

    #[php_method("key(): tentative int")]
    fn key(ctx: &mut Ctx, this: &Object) -> Result<i64> {
        Ok(file(ctx, this)?.number.get())
    }

    #[php_method("next(): tentative void")]
    fn next(ctx: &mut Ctx, this: &Object) -> Result<()> {
        let file = file(ctx, this)?;
        file.forget_line();
        has(this, READ_AHEAD).then(|| file.read_element(ctx, this)).transpose().map(|_| file.count_lines(1))
    }

    #[php_method("setFlags(int $flags): tentative void")]
    fn set_flags(this: &Object, flags: i64) {
        state(this).flags.set(flags);
    }

    #[php_method("getFlags(): tentative int")]
    fn get_flags(this: &Object) -> i64 {
        state(this).flags.get() & (DROP_NEW_LINE | READ_AHEAD | SKIP_EMPTY | READ_CSV)
    }

    #[php_method("setMaxLineLen(int $maxLength): tentative void")]
    fn set_max_line_length(ctx: &mut Ctx, this: &Object, length: i64) -> Result<()> {
        file(ctx, this)?.longest_line.set(not_negative(ctx, 1, length)?);
        Ok(())
    }

    #[php_method("getMaxLineLen(): tentative int")]
    fn get_max_line_length(ctx: &mut Ctx, this: &Object) -> Result<i64> {
        Ok(file(ctx, this)?.longest_line.get())
    }

    #[php_method("hasChildren(): tentative false")]
    fn has_children() -> bool {
        false
    }

    #[php_method("getChildren(): tentative null")]
    fn get_children() {}

    #[php_method("seek(int $line): tentative void")]
    fn seek(ctx: &mut Ctx, this: &Object, line: i64) -> Result<()> {
        let (file, line) = (file(ctx, this)?, not_negative(ctx, 1, line)?);
        rewind(ctx, this)?;
        for _ in 0..line {
            if !file.read_element(ctx, this)? {
                return Ok(());
            }
        }
        if line > 0 && !has(this, READ_AHEAD) {
            file.count_lines(1);
            file.forget_line();
        }
        Ok(())
    }

    #[php_method("getCurrentLine(): tentative string")]
    fn get_current_line(ctx: &mut Ctx, this: &Object) -> Result<Str> {
        fgets(ctx, this)
    }

    #[php_method("__toString(): string")]
    fn to_string(ctx: &mut Ctx, this: &Object) -> Result<Str> {
        let file = file(ctx, this)?;
        let line = file.line.borrow().clone();
        line.map_or_else(|| file.read(ctx, has(this, DROP_NEW_LINE), 0)?.ok_or_else(|| file.cannot_read(ctx)), Ok)
    }
}

#[php_class("class SplTempFileObject extends SplFileObject {}")]
mod spl_temp_file_object {
    #[php_method("__construct(int $maxMemory = 2097152)")]
    fn construct(ctx: &mut Ctx, this: &Object, limit: Option<i64>) -> Result<()> {
        let path = match limit {
            None => literal!("php://temp"),
            Some(..0) => literal!("php://memory"),
            Some(limit) => text!("php://temp/maxmemory:{}", limit),
        };
        File::open(ctx, this, &path, literal!("wb"), false, None)
    }
}
