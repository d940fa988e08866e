//! The size and metadata of an image, from the header of its file.

#![forbid(unsafe_code)]

mod boxes;
mod formats;
mod input;
mod iptc;
mod jpeg;
mod kinds;

use phpc_core::prelude::*;
use phpc_files::Opening;

use crate::input::Input;
use crate::kinds::*;

/// Zero stands for what the format does not tell.
#[derive(Clone, Copy, Default)]
struct Size {
    width: u32,
    height: u32,
    bits: u32,
    channels: u32,
}

impl Size {
    fn new(width: u32, height: u32, bits: u32, channels: u32) -> Option<Self> {
        Some(Self { width, height, bits, channels })
    }
}

#[php_function("getimagesizefromstring(string $string, &$image_info = null): array|false")]
fn getimagesizefromstring(ctx: &mut Ctx, bytes: &[u8], segments: Option<&Ref>) -> Result<Option<Array>> {
    Survey::of(bytes, bytes, segments.is_some()).report(ctx, segments)
}

#[php_function("getimagesize(path $filename, &$image_info = null): array|false")]
fn getimagesize(ctx: &mut Ctx, path: &Str, segments: Option<&Ref>) -> Result<Option<Array>> {
    segments.map_or(Ok(()), |segments| segments.assign(ctx, Array::new()))?;
    let opening = Opening::new(ctx, None, false)?;
    let Some(stream) = phpc_files::open(ctx, path, b"rb", &opening)? else { return Ok(None) };
    // Headers are short, so more of the file is read only while the header runs past what is at hand.
    let survey = stream.once(ctx, |ctx, stream| {
        let mut start = Str::new();
        loop {
            let more = stream.read_to_end(ctx, Some(3 * start.len() as i64 + 8192))?;
            start.push_bytes(&more);
            let survey = Survey::of(&start, path, segments.is_some());
            if !survey.ran_out || more.is_empty() {
                return Ok(survey);
            }
        }
    })?;
    survey.report(ctx, segments)
}

/// All that reading a header has found.
struct Survey {
    kind: i64,
    size: Option<Size>,
    /// The application segments of a JPEG file.
    segments: Array,
    complaints: Vec<Complaint>,
    ran_out: bool,
}

enum Complaint {
    Notice(Str),
    Warning(Str),
}

impl Survey {
    fn of(bytes: &[u8], name: &[u8], keeps_segments: bool) -> Self {
        let (input, mut segments) = (Input::new(bytes), Array::new());
        let kind = formats::recognize(&input).unwrap_or_else(|| {
            let name = until_nul(name);
            input.complain(Complaint::Notice(text!("Error reading from {}!", name)));
            IMAGETYPE_UNKNOWN
        });
        let size = match kind {
            IMAGETYPE_JPEG => jpeg::size(&input, keeps_segments.then_some(&mut segments)),
            _ => formats::size(&input, kind),
        };
        Self { kind, size, segments, ran_out: input.ran_out(), complaints: input.into_complaints() }
    }

    fn report(self, ctx: &mut Ctx, segments: Option<&Ref>) -> Result<Option<Array>> {
        segments.map_or(Ok(()), |segments| segments.assign(ctx, self.segments))?;
        for complaint in self.complaints {
            match complaint {
                Complaint::Notice(message) => ctx.builtin_notice(message)?,
                Complaint::Warning(message) => ctx.builtin_warning(message)?,
            }
        }
        let Some(Size { width, height, bits, channels }) = self.size else { return Ok(None) };
        let attributes = text!("width=\"{}\" height=\"{}\"", width as i32, height as i32);
        let mut report = Array::from(vec![width.into(), height.into(), self.kind.into(), attributes.into()]);
        for (name, count) in [("bits", bits), ("channels", channels)] {
            if count != 0 {
                report.insert(name, count);
            }
        }
        report.insert("mime", mime_type(self.kind));
        report.insert("width_unit", "px");
        report.insert("height_unit", "px");
        Ok(Some(report))
    }
}
