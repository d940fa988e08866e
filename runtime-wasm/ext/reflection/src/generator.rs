//! `ReflectionGenerator`.

use phpc_core::builtin::FromThis;
use phpc_core::exception::trace::{self, Options};
use phpc_core::generator::Generator;
use phpc_core::prelude::*;

use crate::function::FunctionView;
use crate::refuse;
use crate::subject::{self, BEHAVIOR, ValueView};

pub const DEBUG_BACKTRACE_PROVIDE_OBJECT: i64 = 1;
const DEBUG_BACKTRACE_IGNORE_ARGS: i64 = 2;

/// What the `$options` of a `getTrace` ask for.
pub fn trace_options(options: i64) -> Options {
    let (objects, arguments) =
        (options & DEBUG_BACKTRACE_PROVIDE_OBJECT != 0, options & DEBUG_BACKTRACE_IGNORE_ARGS == 0);
    Options { arguments, objects, limit: usize::MAX }
}

/// A generator that has not finished.
struct Open {
    object: Object,
    frame: Frame,
}

impl FromThis for Open {
    fn from_this(ctx: &mut Ctx, this: &Object) -> Result<Self> {
        let object = ValueView::from_this(ctx, this)?.0.to_object(ctx)?;
        let frame = Generator::of(&object)
            .frame()
            .ok_or_else(|| refuse(ctx, "Cannot fetch information from a closed Generator"))?;
        Ok(Self { object, frame })
    }
}

impl Open {
    fn innermost(&self) -> Object {
        Generator::of(&self.object).executing_generator().unwrap_or_else(|| self.object.clone())
    }
}

#[php_class("#[NotSerializable] #[StrictProperties] final class ReflectionGenerator {}", native = &BEHAVIOR)]
mod reflection_generator {
    #[php_method("__construct(Generator $generator)")]
    fn construct(this: &Object, generator: Value) {
        subject::bind(this, ValueView(generator), &[]);
    }

    #[php_method("getExecutingLine(): int")]
    fn get_executing_line(open: Open) -> u32 {
        open.frame.line()
    }

    #[php_method("getExecutingFile(): string")]
    fn get_executing_file(open: Open) -> Option<&'static Str> {
        open.frame.function().body.unit.map(|unit| &unit.path)
    }

    #[php_method("getTrace(int $options = DEBUG_BACKTRACE_PROVIDE_OBJECT): array")]
    fn get_trace(ctx: &mut Ctx, open: Open, options: i64) -> Array {
        let (generator, innermost, caller) = (Generator::of(&open.object), open.innermost(), open.frame.previous());
        // The frame beneath all others ends the trace just after the generator's own.
        generator.link_frames(ctx.frame().chain().last());
        let trace =
            trace::capture_from(Generator::of(&innermost).frame().unwrap_or(open.frame), trace_options(options));
        generator.link_frames(caller);
        trace
    }

    #[php_method("getFunction(): ReflectionFunctionAbstract")]
    fn get_function(ctx: &mut Ctx, view: ValueView) -> Result<Object> {
        let object = view.0.to_object(ctx)?;
        let generator = Generator::of(&object);
        let closure = generator.frame().and_then(|frame| FunctionView::of_closure(frame.closure()?));
        let view = closure.unwrap_or_else(|| FunctionView::of(generator.function()));
        Ok(if view.is_method() { view.reflect_as_method() } else { view.reflect_as_function() })
    }

    #[php_method("getThis(): ?object")]
    fn get_this(open: Open) -> Option<Object> {
        open.frame.this().cloned()
    }

    #[php_method("getExecutingGenerator(): Generator")]
    fn get_executing_generator(open: Open) -> Object {
        open.innermost()
    }

    #[php_method("isClosed(): bool")]
    fn is_closed(view: ValueView) -> bool {
        view.0.as_object().is_none_or(|object| Generator::of(object).is_finished())
    }
}
