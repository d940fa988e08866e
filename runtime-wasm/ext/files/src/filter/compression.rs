//! `zlib.deflate` and `zlib.inflate`.

use std::ops::RangeInclusive;
use std::rc::Rc;

use phpc_core::prelude::*;
use phpc_zlib::{Compression, Compressor, Decompressor, RAW};

use super::{Filter, Flush, transform};
use crate::report::{notice, warn};

pub(super) fn create(ctx: &mut Ctx, name: &Str, parameters: Option<&Value>) -> Result<Option<Rc<dyn Filter>>> {
    let options = match parameters {
        Some(options @ (Value::Array(_) | Value::Object(_))) => options.to_array(ctx)?,
        Some(level @ (Value::Int(_) | Value::Float(_) | Value::Str(_))) => {
            [(Key::Str("level".into()), level.clone())].into_iter().collect()
        }
        _ => Array::new(),
    };
    let mut option = |name: &str, range: RangeInclusive<i64>, default: i64, complaint: &str| {
        let number = options.get_bytes(name).map_or(Ok(default), |number| number.to_plain().to_int(ctx))?;
        if range.contains(&number) {
            Ok(number)
        } else {
            warn(ctx, text!("{} ({})", complaint, number)).map(|()| default)
        }
    };
    const BAD_WINDOW: &str = "Invalid parameter given for window size";
    Ok(match &name.to_ascii_lowercase()[..] {
        b"zlib.inflate" => Some(option("window", RAW..=47, RAW, BAD_WINDOW)?)
            .filter(|&window| Decompressor::takes(window))
            .map(inflater),
        b"zlib.deflate" => {
            let memory = option("memory", 1..=9, 9, "Invalid parameter given for memory level")?;
            let window = option("window", RAW..=31, RAW, BAD_WINDOW)?;
            let level = option("level", -1..=9, -1, "Invalid compression level specified.")?;
            Compressor::takes(window).then(|| deflater(Compression { level, window, memory, ..Compression::DEFAULT }))
        }
        _ => None,
    })
}

fn inflater(window: i64) -> Rc<dyn Filter> {
    let mut decompressor = Some(Decompressor::new(window));
    transform(move |ctx, input, _| {
        let mut output = Str::new();
        match decompressor.as_mut().map(|decompressor| decompressor.run(input, &mut output, usize::MAX)) {
            Some(Err(fault)) => return notice(ctx, text!("zlib: {}", fault.message())).map(|()| None),
            Some(Ok(progress)) if progress.has_ended => decompressor = None,
            _ => {}
        }
        Ok(Some(output))
    })
}

fn deflater(how: Compression) -> Rc<dyn Filter> {
    let (mut compressor, mut is_dirty) = (Compressor::new(how), false);
    transform(move |_, input, flush| {
        is_dirty |= !input.is_empty();
        let flush = match flush {
            Flush::Final => phpc_zlib::Flush::Finish,
            Flush::Partial if std::mem::take(&mut is_dirty) => phpc_zlib::Flush::Sync,
            _ if input.is_empty() => return Ok(Some(Str::new())),
            _ => phpc_zlib::Flush::None,
        };
        Ok(Some(compressor.run(input, flush).into()))
    })
}
