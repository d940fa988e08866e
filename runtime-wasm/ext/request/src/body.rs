//! Reading a form from the request's body.

use phpc_core::ini::access::{PER_DIRECTORY, SYSTEM};
use phpc_core::ini::{self, Setting};
use phpc_core::prelude::*;
use phpc_core::{output, request};
use phpc_multipart::{BoundaryError, Part};
use phpc_url::{MAX_VARIABLES, too_many_variables, urldecode};

use crate::uploads::{self, SizeLimits};
use crate::variables::{register, split_pair};

ini_settings! {
    static READS_AT_START = "enable_post_data_reading", "1", access = PER_DIRECTORY | SYSTEM;
    static FILE_UPLOADS = "file_uploads", "1", access = SYSTEM;
    static MAX_FILES = "max_file_uploads", "20", access = PER_DIRECTORY | SYSTEM;
    static MAX_PARTS = "max_multipart_body_parts", "-1", access = PER_DIRECTORY | SYSTEM;
    static MAX_SIZE = "post_max_size", "8M", access = PER_DIRECTORY | SYSTEM;
    static MAX_FILE_SIZE = "upload_max_filesize", "2M", access = PER_DIRECTORY | SYSTEM;
}

/// Those that `request_parse_body` can override.
static LIMITS: [&Setting; 5] = [&MAX_FILES, &MAX_PARTS, &MAX_SIZE, &MAX_FILE_SIZE, &MAX_VARIABLES];

const URL_ENCODED: &str = "application/x-www-form-urlencoded";
const MULTIPART: &str = "multipart/form-data";

pub type Reader = phpc_multipart::Reader<fn(&mut [u8]) -> usize>;

#[derive(Default)]
pub struct Form {
    pub fields: Array,
    pub files: Array,
}

struct Parser {
    form: Form,
    overrides: Vec<(&'static str, i64)>,
    complain: fn(&mut Ctx, &[u8]) -> Result<()>,
}

/// How far a multipart body has come.
#[derive(Default)]
struct Progress {
    fields: i64,
    files: i64,
    unnamed_files: i64,
    /// The field `MAX_FILE_SIZE`.
    form_limit: i64,
    /// Once one file is skipped, so are the rest.
    skips_files: bool,
}

fn media_type(content_type: &Str) -> Str {
    content_type.to_lowercase().split(|byte| b";, ".contains(byte)).next().unwrap_or_default().into()
}

/// Whether the brackets in a name pair up, with nothing between or after the pairs.
fn has_sound_brackets(name: &[u8]) -> bool {
    let step = |depth: u32, (at, byte): (usize, &u8)| match byte {
        b'[' => Some(depth + 1),
        b']' => depth.checked_sub(1).filter(|_| matches!(name.get(at + 1), None | Some(b'['))),
        _ => Some(depth),
    };
    name.iter().enumerate().try_fold(0, step) == Some(0)
}

impl Parser {
    fn limit(&self, setting: &Setting) -> i64 {
        let given = self.overrides.iter().rfind(|(name, _)| *name == setting.name);
        given.map_or_else(|| ini::parse_quantity(&setting.text()).0, |(_, limit)| *limit)
    }

    fn parse(mut self, ctx: &mut Ctx, content_type: &Str) -> Result<Form> {
        let (length, most) = (request::content_length(), self.limit(&MAX_SIZE));
        if most > 0 && length > most {
            (self.complain)(
                ctx,
                &text!("POST Content-Length of {} bytes exceeds the limit of {} bytes", length, most),
            )?;
        } else if media_type(content_type) == URL_ENCODED {
            self.url_encoded(ctx)?;
        } else if media_type(content_type) == MULTIPART {
            self.multipart(ctx, content_type)?;
        }
        Ok(self.form)
    }

    fn url_encoded(&mut self, ctx: &mut Ctx) -> Result<()> {
        let (body, most) = (request::body(), self.limit(&MAX_VARIABLES));
        for (pair, number) in body.split_inclusive(|&byte| byte == b'&').zip(1..) {
            let (name, value) = split_pair(pair.strip_suffix(b"&").unwrap_or(pair));
            register(ctx, &mut self.form.fields, &urldecode(name), urldecode(value).into(), true)?;
            if number > most {
                return ctx.builtin_warning(too_many_variables(most));
            }
        }
        Ok(())
    }

    fn multipart(&mut self, ctx: &mut Ctx, content_type: &[u8]) -> Result<()> {
        let mut reader = match phpc_multipart::boundary(content_type) {
            Ok(boundary) => Reader::new(boundary, request::read),
            Err(error) => {
                let fault = match error {
                    BoundaryError::Missing => "Missing boundary",
                    BoundaryError::Unclosed => "Invalid boundary",
                    BoundaryError::TooLong => "Boundary too large",
                };
                return (self.complain)(ctx, &text!("{} in multipart/form-data POST data", fault));
            }
        };
        let by_default = self.limit(&MAX_VARIABLES).saturating_add(self.limit(&MAX_FILES));
        let most = Some(self.limit(&MAX_PARTS)).filter(|&most| most >= 0).unwrap_or(by_default);
        let (mut progress, mut count) = (Progress { skips_files: !FILE_UPLOADS.flag(), ..Progress::default() }, 0);
        while let Some(part) = reader.next_part() {
            if part.header("Content-Disposition").is_none() {
                continue;
            }
            count += 1;
            if count > most {
                let advice = "To increase the limit change max_multipart_body_parts in php.ini.";
                return (self.complain)(ctx, &text!("Multipart body parts limit exceeded {}. {}", most, advice));
            }
            match (part.disposition("name"), part.disposition("filename")) {
                (name, Some(path)) => self.file(ctx, &mut reader, &mut progress, &part, name, &path)?,
                (Some(name), None) => self.field(ctx, &mut reader, &mut progress, &name)?,
                (None, None) => return (self.complain)(ctx, b"File Upload Mime headers garbled"),
            }
        }
        Ok(())
    }

    fn field(&mut self, ctx: &mut Ctx, reader: &mut Reader, progress: &mut Progress, name: &[u8]) -> Result<()> {
        let mut value = Str::new();
        while let piece @ [_, ..] = reader.contents() {
            value.push_bytes(piece);
        }
        if name.eq_ignore_ascii_case(b"MAX_FILE_SIZE") {
            progress.form_limit = ini::leading_int(&value);
        }
        let (earlier, most) = (progress.fields, self.limit(&MAX_VARIABLES));
        progress.fields += 1;
        if earlier == most {
            (self.complain)(ctx, &too_many_variables(most))?;
        } else if earlier < most {
            register(ctx, &mut self.form.fields, name, value.into(), true)?;
        }
        Ok(())
    }

    fn file(
        &mut self,
        ctx: &mut Ctx,
        reader: &mut Reader,
        progress: &mut Progress,
        part: &Part,
        name: Option<Vec<u8>>,
        path: &[u8],
    ) -> Result<()> {
        if !progress.skips_files && progress.files >= self.limit(&MAX_FILES) {
            progress.skips_files = true;
            (self.complain)(ctx, b"Maximum number of allowable file uploads has been exceeded")?;
        }
        let name = name.map(Str::from).unwrap_or_else(|| {
            progress.unnamed_files += 1;
            Str::from_int(progress.unnamed_files - 1)
        });
        progress.skips_files |= !has_sound_brackets(&name);
        if progress.skips_files {
            return Ok(());
        }
        progress.files += i64::from(!path.is_empty());
        let limits = SizeLimits { of_setting: self.limit(&MAX_FILE_SIZE), of_form: progress.form_limit };
        // The facts about `a[b]` go in `a[name][b]` and so on.
        let (base, keys) = name.split_at(name.iter().position(|&byte| byte == b'[').unwrap_or(name.len()));
        for (fact, value) in uploads::receive(ctx, reader, part, path, limits, self.complain)? {
            register(ctx, &mut self.form.files, &text!("{}[{}]{}", base, fact, keys), value, true)?;
        }
        Ok(())
    }
}

fn content_type() -> Option<Str> {
    request::variable("CONTENT_TYPE").filter(|kind| !kind.is_empty())
}

pub fn read_at_start(ctx: &mut Ctx) -> Result<Form> {
    let is_post = request::variable("REQUEST_METHOD").is_some_and(|method| method == "POST");
    // As in PHP, a warning that has begun the response leaves the form unread.
    match content_type().filter(|_| is_post && output::origin().is_none() && READS_AT_START.flag()) {
        Some(kind) => Parser { form: Form::default(), overrides: Vec::new(), complain: warn }.parse(ctx, &kind),
        None => Ok(Form::default()),
    }
}

fn read_override(ctx: &mut Ctx, key: Key, value: Value) -> Result<(&'static str, i64)> {
    let setting = LIMITS.iter().find(|limit| key.to_str().eq_ignore_ascii_case(limit.name.as_bytes()));
    let fault = match (key, setting, value) {
        (Key::Int(_), ..) => text!("integer key"),
        (Key::Str(name), ..) if name.is_empty() => text!("empty string key"),
        (name, None, _) => text!("key \"{}\"", name),
        (_, Some(setting), Value::Int(limit)) => return Ok((setting.name, limit)),
        (_, Some(setting), Value::Str(size)) => {
            let (limit, complaint) = ini::parse_quantity(&size);
            return complaint.map_or(Ok(()), |complaint| ctx.warning(complaint)).map(|()| (setting.name, limit));
        }
        (.., other) => text!("{} value", other.type_name()),
    };
    Err(ctx.value_error(text!("Invalid {} in $options argument", fault)))
}

fn warn(ctx: &mut Ctx, message: &[u8]) -> Result<()> {
    ctx.builtin_warning(message)
}

fn refuse(ctx: &mut Ctx, message: &[u8]) -> Result<()> {
    Err(ctx.throw(&REQUEST_PARSE_BODY_EXCEPTION, message))
}

#[php_function("request_parse_body(?array $options = null): array")]
fn request_parse_body(ctx: &mut Ctx, options: Option<&Array>) -> Result<Array> {
    let overrides = options.into_iter().flatten().map(|(key, value)| read_override(ctx, key, value.to_plain()));
    let overrides = overrides.collect::<Result<_>>()?;
    let kind = content_type().unwrap_or_default();
    if kind.is_empty() {
        refuse(ctx, b"Request does not provide a content type")?;
    } else if media_type(&kind) != URL_ENCODED && media_type(&kind) != MULTIPART {
        refuse(ctx, &text!("Content-Type \"{}\" is not supported", kind))?;
    }
    let form = Parser { form: Form::default(), overrides, complain: refuse }.parse(ctx, &kind)?;
    Ok(vec![form.fields.into(), form.files.into()].into())
}
