//! IPTC records, which Photoshop keeps in segment 13 of a JPEG file.

use phpc_core::os::fs;
use phpc_core::prelude::*;

use crate::input::Input;
use crate::jpeg::{APPLICATION_0, END_OF_IMAGE, START_OF_SCAN};

const TAG: u8 = 0x1c;
const APPLICATION_1: u8 = APPLICATION_0 + 1;
const APPLICATION_13: u8 = APPLICATION_0 + 13;

#[php_function("iptcparse(string $iptc_block): array|false")]
fn iptcparse(block: &[u8]) -> Option<Array> {
    let mut rest = &block[block.windows(2).position(|pair| matches!(pair, [TAG, 1 | 2]))?..];
    let mut records = Array::new();
    while let Some((name, value)) = next_record(&mut rest) {
        match records.entry(&Key::Str(name)) {
            Value::Array(values) => values.push(value),
            first => first.set(Array::from(vec![value.into()]).into()),
        }
    }
    (!records.is_empty()).then_some(records)
}

fn next_record<'a>(rest: &mut &'a [u8]) -> Option<(Str, &'a [u8])> {
    let &[TAG, set, number, high, low] = rest.split_off(..5).filter(|_| !rest.is_empty())? else { return None };
    let length = match high {
        ..0x80 => u16::from_be_bytes([high, low]).into(),
        _ => u32::from_be_bytes(rest.split_off(..4).filter(|_| !rest.is_empty())?.try_into().ok()?) as usize,
    };
    let digits = Str::from_int(1000 + i64::from(number));
    Some((text!("{}#{}", u32::from(set), &digits[1..]), rest.split_off(..length)?))
}

/// With a `spool` of 1 it prints the result too, and with more it only prints it.
#[php_function("iptcembed(string $iptc_data, path $filename, int $spool = 0): string|bool")]
fn iptcembed(ctx: &mut Ctx, records: &[u8], path: &[u8], spool: i64) -> Result<Value> {
    let Some(image) = fs::read(path).ok().and_then(|image| embed(&image, records)) else { return Ok(false.into()) };
    if spool > 0 {
        ctx.echo(&image)?;
    }
    Ok(if spool < 2 { image.into() } else { true.into() })
}

/// The image without its old records, and with the new ones after its first JFIF or Exif segment.
fn embed(image: &[u8], records: &[u8]) -> Option<Str> {
    let mut rest = image.strip_prefix(b"\xff\xd8")?;
    let (mut out, mut records) = (Str::from(&image[..2]), Some(records));
    while let Some(fill) = rest.iter().position(|&byte| byte == 0xff)
        && let Some(at) = (fill..rest.len()).find(|&at| rest[at] != 0xff)
        && !matches!(rest[at], START_OF_SCAN | END_OF_IMAGE)
    {
        let (marker, length) = (rest[at], Input::new(rest).big(at + 1, 2).unwrap_or(0).max(2));
        let segment = rest.split_off(..rest.len().min(at + 1 + length as usize))?;
        if marker == APPLICATION_13 {
            break;
        }
        out.push_bytes(segment);
        if let Some(records) = records.take_if(|_| matches!(marker, APPLICATION_0 | APPLICATION_1)) {
            let length = records.len().next_multiple_of(2);
            let [whole, own] = [length + 28, length].map(|length| (length as u16).to_be_bytes());
            out.append(text!(
                "{}{}Photoshop 3.0\x008BIM\x04\x04\0\0\0\0{}{}",
                [0xff, APPLICATION_13],
                whole,
                own,
                records
            ));
            out.resize(out.len() + length - records.len(), 0);
        }
    }
    out.push_bytes(rest);
    Some(out)
}
