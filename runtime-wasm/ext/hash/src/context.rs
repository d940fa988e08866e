//! `HashContext`: hashing piece by piece.

use std::cell::{Cell, RefCell, RefMut};

use phpc_core::class::Behavior;
use phpc_core::object::Native;
use phpc_core::prelude::*;

use crate::algorithms::Algorithm;
use crate::engine::Engine;
use crate::keyed::Hmac;
use crate::present;
use crate::saving::{Layout, WRONG_FORMAT};

php_constants! {
    const HASH_HMAC: i64 = 1;
}

#[derive(Default)]
struct Context {
    algorithm: Cell<Option<&'static Algorithm>>,
    flags: Cell<i64>,
    /// None once it is finalized.
    engine: RefCell<Option<Box<dyn Engine>>>,
}

impl Context {
    fn of(object: &Object) -> &Self {
        object.state().expect("the class is final")
    }

    fn new(algorithm: Option<&'static Algorithm>, flags: i64, engine: Box<dyn Engine>) -> Self {
        Self { algorithm: algorithm.into(), flags: flags.into(), engine: Some(engine).into() }
    }

    fn name(&self) -> &'static str {
        self.algorithm.get().map_or("", Algorithm::own_name)
    }
}

impl Native for Context {
    fn duplicate(&self, ctx: &mut Ctx, _: &Object) -> Result<Option<Box<dyn Native>>> {
        let engine = self.engine.borrow().as_ref().map(|engine| engine.duplicate());
        let engine = engine.ok_or_else(|| ctx.value_error("Cannot clone a finalized HashContext"))?;
        Ok(Some(Box::new(Self::new(self.algorithm.get(), self.flags.get(), engine))))
    }
}

fn finalized(ctx: &mut Ctx) -> Thrown {
    ctx.argument_type_error(1, "must be a valid, non-finalized HashContext")
}

/// The engine of the context that is a builtin's first argument.
pub fn engine_of<'a>(ctx: &mut Ctx, context: &'a Object) -> Result<RefMut<'a, Box<dyn Engine>>> {
    RefMut::filter_map(Context::of(context).engine.borrow_mut(), Option::as_mut).map_err(|_| finalized(ctx))
}

#[php_function(
    r#"hash_init(string $algo, int $flags = 0, #[SensitiveParameter] string $key = "", array $options = []): HashContext"#
)]
fn hash_init(ctx: &mut Ctx, name: &[u8], flags: i64, key: &[u8], options: &Array) -> Result<Object> {
    let algorithm = Algorithm::require(ctx, name)?;
    let engine = if flags & HASH_HMAC == 0 {
        algorithm.start_with(ctx, options)?
    } else if !algorithm.is_cryptographic() {
        return Err(ctx.argument_value_error(1, "must be a cryptographic hashing algorithm if HMAC is requested"));
    } else if key.is_empty() {
        return Err(ctx.argument_value_error(3, "must not be empty when HMAC is requested"));
    } else {
        Box::new(Hmac::new(algorithm, key))
    };
    Ok(Object::with_state(HASH_CONTEXT.class(), Context::new(Some(algorithm), flags, engine)))
}

#[php_function("hash_update(HashContext $context, string $data): true")]
pub fn hash_update(ctx: &mut Ctx, context: &Object, data: &[u8]) -> Result<bool> {
    engine_of(ctx, context)?.update(data);
    Ok(true)
}

#[php_function("hash_final(HashContext $context, bool $binary = false): string")]
fn hash_final(ctx: &mut Ctx, context: &Object, binary: bool) -> Result<Str> {
    let engine = Context::of(context).engine.take().ok_or_else(|| finalized(ctx))?;
    Ok(present(&engine.finish(), binary))
}

#[php_function("hash_copy(HashContext $context): HashContext")]
fn hash_copy(ctx: &mut Ctx, context: &Object) -> Result<Object> {
    let (original, engine) = (Context::of(context), engine_of(ctx, context)?.duplicate());
    Ok(Object::with_state(context.class(), Context::new(original.algorithm.get(), original.flags.get(), engine)))
}

static BEHAVIOR: Behavior = Behavior::with_state::<Context>();

#[php_class("final class HashContext {}", native = &BEHAVIOR)]
mod hash_context {
    const NOT_WITH_HMAC: &str = "HashContext with HASH_HMAC option cannot be serialized";

    #[php_method("private __construct()")]
    fn construct(ctx: &mut Ctx) -> Thrown {
        ctx.throw(&EXCEPTION, "Illegal call to private/final constructor")
    }

    #[php_method("__serialize(): array")]
    fn serialize(ctx: &mut Ctx, this: &Object) -> Result<Array> {
        let context = Context::of(this);
        if context.flags.get() & HASH_HMAC != 0 {
            return Err(ctx.throw(&EXCEPTION, NOT_WITH_HMAC));
        }
        let save = |layout: Layout| Some((layout.save(context.engine.borrow().as_deref()?)?, layout.version()));
        let Some((state, version)) = Layout::of(context.name()).and_then(save) else {
            return Err(
                ctx.throw(&EXCEPTION, text!("HashContext for algorithm \"{}\" cannot be serialized", context.name()))
            );
        };
        let properties = this.stored_properties().into();
        Ok(vec![context.name().into(), context.flags.get().into(), state.into(), version.into(), properties].into())
    }

    #[php_method("__unserialize(array $data): void")]
    fn unserialize(ctx: &mut Ctx, this: &Object, data: &Array) -> Result<()> {
        restore(this, data).map_err(|problem| ctx.throw(&EXCEPTION, problem))
    }

    fn restore(this: &Object, data: &Array) -> Result<(), Str> {
        let context = Context::of(this);
        if context.engine.borrow().is_some() {
            return Err("HashContext::__unserialize called on initialized object".into());
        }
        let [
            Some(Value::Str(name)),
            Some(&Value::Int(flags)),
            Some(state),
            Some(&Value::Int(version)),
            Some(Value::Array(properties)),
        ] = [0, 1, 2, 3, 4].map(|index| data.get_int(index))
        else {
            return Err("Incomplete or ill-formed serialization data".into());
        };
        if flags & HASH_HMAC != 0 {
            return Err(NOT_WITH_HMAC.into());
        }
        let algorithm = Algorithm::find(name).ok_or("Unknown hash algorithm")?;
        let layout = Layout::of(algorithm.own_name());
        let layout = layout.ok_or_else(|| text!("Hash algorithm \"{}\" cannot be unserialized", algorithm.name))?;
        let mut engine = algorithm.start();
        let state = state.as_array().filter(|_| version == layout.version()).ok_or(WRONG_FORMAT);
        if let Err(code) = state.and_then(|state| layout.load(&mut *engine, state)) {
            return Err(text!("Incomplete or ill-formed serialization data (\"{}\" code {})", algorithm.name, code));
        }
        context.algorithm.set(Some(algorithm));
        context.flags.set(flags);
        context.engine.replace(Some(engine));
        this.replace_dynamic(Some(properties.clone()));
        Ok(())
    }

    #[php_method("__debugInfo(): array")]
    fn debug_info(this: &Object) -> Array {
        [(Key::from("algo"), Context::of(this).name().into())].into_iter().collect()
    }
}
