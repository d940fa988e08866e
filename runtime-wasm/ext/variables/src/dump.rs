//! `var_dump` and `debug_zval_dump`.

use phpc_core::convert::float;
use phpc_core::object::Walk;
use phpc_core::prelude::*;
use phpc_core::property::unmangle;

use crate::push_spaces;

#[php_function("var_dump(mixed $value, mixed ...$values): void")]
fn var_dump(ctx: &mut Ctx, value: &Value, values: &[Value]) -> Result<()> {
    dump_all::<false>(ctx, value, values)
}

#[php_function("debug_zval_dump(mixed $value, mixed ...$values): void")]
fn debug_zval_dump(ctx: &mut Ctx, value: &Value, values: &[Value]) -> Result<()> {
    dump_all::<true>(ctx, value, values)
}

fn dump_all<const COUNTS: bool>(ctx: &mut Ctx, first: &Value, rest: &[Value]) -> Result<()> {
    let mut dumper = Dumper::<COUNTS> { out: Str::with_capacity(64) };
    let outcome = std::iter::once(first).chain(rest).try_for_each(|value| dumper.value(ctx, value, 0));
    dumper.flush(ctx).and(outcome)
}

/// With `COUNTS` it shows reference counts too.
struct Dumper<const COUNTS: bool> {
    out: Str,
}

impl<const COUNTS: bool> Dumper<COUNTS> {
    const MOST_BUFFERED: usize = 8192;

    fn flush(&mut self, ctx: &mut Ctx) -> Result<()> {
        let outcome = ctx.echo(&self.out);
        self.out.resize(0, 0);
        outcome
    }

    fn value(&mut self, ctx: &mut Ctx, value: &Value, indent: usize) -> Result<()> {
        if self.out.len() > Self::MOST_BUFFERED {
            self.flush(ctx)?;
        }
        push_spaces(&mut self.out, indent);
        let count = value.reference_count().unwrap_or(0);
        match value {
            Value::Ref(reference) if COUNTS => {
                self.out.append(text!("reference refcount({}) {\n", count));
                self.value(ctx, &reference.get(), indent + 2)?;
                self.close(indent);
            }
            Value::Ref(reference) => {
                let mark = if reference.is_shared() { "&" } else { "" };
                self.plain(ctx, &reference.get(), mark, 0, indent)?;
            }
            _ => self.plain(ctx, value, "", count, indent)?,
        }
        self.out.push(b'\n');
        Ok(())
    }

    fn plain(&mut self, ctx: &mut Ctx, value: &Value, mark: &str, count: u32, indent: usize) -> Result<()> {
        let line = match value {
            Value::Array(array) => return self.array(ctx, array, mark, count, indent),
            Value::Object(object) => return self.object(ctx, object, mark, count, indent),
            Value::Bool(flag) => text!("bool({})", if *flag { "true" } else { "false" }),
            Value::Int(number) => text!("int({})", number),
            Value::Float(number) => text!("float({})", float::to_serialized_str(*number)),
            Value::Str(string) => text!("string({}) \"{}\"", string.len(), string),
            Value::Resource(resource) => text!("resource({}) of type ({})", resource.id(), resource.type_name()),
            _ => literal!("NULL"),
        };
        self.out.append(mark);
        self.out.append(line);
        match value {
            Value::Str(string) if COUNTS && (string.len() < 2 || string.is_interned()) => self.out.append(" interned"),
            Value::Str(_) | Value::Resource(_) if COUNTS => self.out.append(text!(" refcount({})", count)),
            _ => {}
        }
        Ok(())
    }

    fn open(&mut self, count: u32) {
        self.out.append(if COUNTS { text!(" refcount({}){\n", count) } else { literal!(" {\n") });
    }

    fn close(&mut self, indent: usize) {
        push_spaces(&mut self.out, indent);
        self.out.push(b'}');
    }

    fn array(&mut self, ctx: &mut Ctx, array: &Array, mark: &str, count: u32, indent: usize) -> Result<()> {
        let Some(_visiting) = array.guard_recursion() else {
            self.out.append("*RECURSION*");
            return Ok(());
        };
        let _depth = ctx.descend()?;
        self.out.append(text!("{}array({})", mark, array.len()));
        if COUNTS && array.ptr_eq(&Array::new()) {
            self.out.append(" interned {\n");
        } else {
            self.out.append(if COUNTS && array.as_slice().is_some() { " packed" } else { "" });
            self.open(count);
        }
        for (key, value) in array {
            self.key(&key, false, indent + 2);
            self.value(ctx, value, indent + 2)?;
        }
        self.close(indent);
        Ok(())
    }

    fn object(&mut self, ctx: &mut Ctx, object: &Object, mark: &str, count: u32, indent: usize) -> Result<()> {
        if object.is_enum() && !COUNTS {
            self.out.append(text!("{}enum({}::{})", mark, object.class().name(), object.case_name()));
            return Ok(());
        }
        let Some(_visiting) = object.enter(Walk::Debug) else {
            self.out.append("*RECURSION*");
            return Ok(());
        };
        let _depth = ctx.descend()?;
        // `__debugInfo` may print.
        self.flush(ctx)?;
        let unlisted = object.refcount();
        let entries = object.debug_entries(ctx)?;
        // A list that a builtin class makes holds counts of its own, in PHP too.
        let count =
            if object.native().is_some() { (count + object.refcount()).saturating_sub(unlisted) } else { count };
        let size = entries.iter().filter(|(_, entry)| entry.is_ok()).count();
        let (prefix, class) = (phpc_core::object::lazy::dump_prefix(object), object.class().display_name());
        self.out.append(text!("{}{}object({})#{} ({})", mark, prefix, class, object.id(), size));
        self.open(count);
        for (key, entry) in entries {
            self.key(&key, true, indent + 2);
            match entry {
                Ok(value) => self.value(ctx, &value, indent + 2)?,
                Err(ty) => {
                    push_spaces(&mut self.out, indent + 2);
                    self.out.append(text!("uninitialized({})\n", ty));
                }
            }
        }
        self.close(indent);
        Ok(())
    }

    fn key(&mut self, key: &Key, is_property: bool, indent: usize) {
        push_spaces(&mut self.out, indent);
        self.out.append(match key {
            Key::Int(index) => text!("[{}]=>\n", index),
            Key::Str(name) => match if is_property { unmangle(name) } else { (None, &name[..]) } {
                (None, name) => text!("[\"{}\"]=>\n", name),
                (Some([b'*', ..]), name) => text!("[\"{}\":protected]=>\n", name),
                (Some(class), name) => text!("[\"{}\":\"{}\":private]=>\n", name, class),
            },
        });
    }
}
