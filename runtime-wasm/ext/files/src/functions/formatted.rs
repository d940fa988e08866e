//! `printf`, `scanf` and CSV on streams.

use phpc_core::prelude::*;
use phpc_strings::csv::{self, Dialect};

use crate::Stream;

fn print(
    ctx: &mut Ctx,
    stream: &Resource,
    template: &[u8],
    values: &[Value],
    first_argument: Option<usize>,
) -> Result<usize> {
    let stream = Stream::of(ctx, stream)?;
    let text = phpc_printf::format(ctx, template, values, first_argument)?;
    stream.write(ctx, &text).map(|_| text.len())
}

#[php_function("fprintf(resource $stream, string $format, mixed ...$values): int")]
fn fprintf(ctx: &mut Ctx, stream: &Resource, template: &[u8], values: &[Value]) -> Result<usize> {
    print(ctx, stream, template, values, Some(3))
}

#[php_function("vfprintf(resource $stream, string $format, array $values): int")]
fn vfprintf(ctx: &mut Ctx, stream: &Resource, template: &[u8], values: &Array) -> Result<usize> {
    print(ctx, stream, template, &values.values().map(Value::to_plain).collect::<Vec<_>>(), None)
}

#[php_function("fscanf(resource $stream, string $format, mixed &...$vars): array|int|false|null")]
fn fscanf(ctx: &mut Ctx, stream: &Resource, format: &[u8], variables: &[Value]) -> Result<Option<Value>> {
    let Some(stream) = Stream::in_resource(stream) else {
        return Err(ctx.type_error("fscanf(): supplied resource is not a valid File-Handle resource"));
    };
    stream.read_line(ctx, None)?.map(|line| phpc_printf::scan(ctx, &line, format, variables)).transpose()
}

#[php_function(
    r#"fgetcsv(resource $stream, ?int $length = null, string $separator = ",", string $enclosure = "\"", string $escape = "\\"): array|false"#
)]
fn fgetcsv(
    ctx: &mut Ctx,
    stream: &Resource,
    length: Option<i64>,
    separator: &[u8],
    enclosure: &[u8],
    escape: Option<&[u8]>,
) -> Result<Option<Array>> {
    let (stream, dialect) = (Stream::of(ctx, stream)?, Dialect::from_arguments(ctx, 3, separator, enclosure, escape)?);
    if length.is_some_and(|length| !(0..i64::MAX).contains(&length)) {
        return Err(ctx.argument_value_error(2, text!("must be between 0 and {}", i64::MAX - 1)));
    }
    let line = stream.read_line(ctx, length.filter(|&length| length > 0))?;
    line.map(|line| csv::parse(line, dialect, &mut || stream.read_line(ctx, None))).transpose()
}

#[php_function(
    r#"fputcsv(resource $stream, array $fields, string $separator = ",", string $enclosure = "\"", string $escape = "\\", string $eol = "\n"): int|false"#
)]
fn fputcsv(
    ctx: &mut Ctx,
    stream: &Resource,
    fields: &Array,
    separator: &[u8],
    enclosure: &[u8],
    escape: Option<&[u8]>,
    eol: &[u8],
) -> Result<Option<usize>> {
    let (stream, dialect) = (Stream::of(ctx, stream)?, Dialect::from_arguments(ctx, 3, separator, enclosure, escape)?);
    let record = csv::write(ctx, fields, dialect, eol)?;
    stream.write(ctx, &record)
}
