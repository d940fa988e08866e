//! The classes of the engines.

use std::cell::{RefCell, RefMut};

use phpc_core::class::Behavior;
use phpc_core::object::Native;
use phpc_core::prelude::*;

use crate::engines::{Pcg, Secure, Twister, Xoshiro, entropy};
use crate::functions::new_twister;
use crate::source::Source;
use crate::{MT_RAND_MT19937, MT_RAND_PHP, RANDOM_BROKEN_RANDOM_ENGINE_ERROR};

php_classes! {
    "interface Random\\Engine { function generate(): string; }",
    "interface Random\\CryptoSafeEngine extends Random\\Engine {}",
}

/// An engine whose state can be copied and serialized.
trait Seeded: Clone + 'static {
    fn unseeded() -> Self;
    fn save(&self) -> Array;
    fn load(fields: &[Value]) -> Option<Self>;
}

struct State<T>(RefCell<T>);

impl<T: Seeded> Default for State<T> {
    fn default() -> Self {
        Self(T::unseeded().into())
    }
}

impl<T: Seeded> Native for State<T> {
    fn duplicate(&self, _: &mut Ctx, _: &Object) -> Result<Option<Box<dyn Native>>> {
        Ok(Some(Box::new(Self(self.0.clone()))))
    }
}

fn state_of<T: Seeded>(object: &Object) -> Option<RefMut<'_, T>> {
    object.state::<State<T>>().map(|state| state.0.borrow_mut())
}

fn own<T: Seeded>(this: &Object) -> RefMut<'_, T> {
    state_of(this).expect("an engine has its state")
}

/// Any object that implements `Random\Engine`.
pub struct Engine(pub Object);

impl Source for Engine {
    fn generate(&mut self, ctx: &mut Ctx) -> Result<(u64, usize)> {
        if let Some(mut xoshiro) = state_of::<Xoshiro>(&self.0) {
            return Ok((xoshiro.next(), 8));
        } else if let Some(mut pcg) = state_of::<Pcg>(&self.0) {
            return Ok((pcg.next(), 8));
        } else if let Some(mut twister) = state_of::<Twister>(&self.0) {
            return twister.generate(ctx);
        } else if self.0.is_a(&RANDOM_ENGINE_SECURE) {
            return Secure.generate(ctx);
        }
        let bytes = ctx.call_method(&self.0, "generate", &[])?.into_str(ctx)?;
        match &bytes[..bytes.len().min(8)] {
            [] => Err(ctx.throw(&RANDOM_BROKEN_RANDOM_ENGINE_ERROR, "A random engine must return a non-empty string")),
            bytes => Ok((little_endian(bytes), bytes.len())),
        }
    }
}

impl Engine {
    pub fn ranged(&mut self, ctx: &mut Ctx, min: i64, max: i64) -> Result<i64> {
        if let Some(mut twister) = state_of::<Twister>(&self.0).filter(|twister| twister.is_legacy) {
            return twister.ranged(ctx, min, max);
        }
        self.between(ctx, min, max)
    }
}

fn little_endian(bytes: &[u8]) -> u64 {
    bytes.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte))
}

/// The low `size` bytes of the word in hexadecimal, lowest first.
fn to_hex(word: u64, size: usize) -> Value {
    format!("{:016x}", word.swap_bytes())[..2 * size].into()
}

fn from_hex(field: &Value, size: usize) -> Option<u64> {
    let text = field.as_str().filter(|text| text.len() == 2 * size)?;
    let word = text.iter().try_fold(0, |word, &digit| Some(word << 4 | u64::from(char::from(digit).to_digit(16)?)))?;
    Some(word.swap_bytes() >> (64 - 8 * size))
}

impl Seeded for Twister {
    fn unseeded() -> Self {
        Self { state: Box::new([0; _]), used: 0, is_legacy: false }
    }

    fn save(&self) -> Array {
        let words = self.state.iter().map(|&word| to_hex(word.into(), 4));
        words.chain([self.used.into(), i64::from(self.is_legacy).into()]).collect()
    }

    fn load(fields: &[Value]) -> Option<Self> {
        let [words @ .., Value::Int(used), Value::Int(mode @ (MT_RAND_MT19937 | MT_RAND_PHP))] = fields else {
            return None;
        };
        let state: Box<[u32]> =
            words.iter().map(|word| from_hex(word, 4).map(|word| word as u32)).collect::<Option<_>>()?;
        let used = usize::try_from(*used).ok().filter(|&used| used <= Self::WORDS)?;
        Some(Self { state: state.try_into().ok()?, used, is_legacy: *mode == MT_RAND_PHP })
    }
}

impl Seeded for Pcg {
    fn unseeded() -> Self {
        Self(0)
    }

    fn save(&self) -> Array {
        Array::from_iter([to_hex((self.0 >> 64) as u64, 8), to_hex(self.0 as u64, 8)])
    }

    fn load(fields: &[Value]) -> Option<Self> {
        let [high, low] = fields else { return None };
        Some(Self(u128::from(from_hex(high, 8)?) << 64 | u128::from(from_hex(low, 8)?)))
    }
}

impl Seeded for Xoshiro {
    fn unseeded() -> Self {
        Self::new(0)
    }

    fn save(&self) -> Array {
        self.0.iter().map(|&word| to_hex(word, 8)).collect()
    }

    fn load(fields: &[Value]) -> Option<Self> {
        let words: Vec<u64> = fields.iter().map(|word| from_hex(word, 8)).collect::<Option<_>>()?;
        words.try_into().ok().filter(|words| *words != [0; 4]).map(Self)
    }
}

fn next_bytes(ctx: &mut Ctx, this: &Object) -> Result<Str> {
    Engine(this.clone()).generate(ctx).map(|(bits, size)| bits.to_le_bytes()[..size].into())
}

fn save<T: Seeded>(this: &Object) -> Array {
    Array::from_iter([Value::Array(this.stored_properties()), own::<T>(this).save().into()])
}

pub fn invalid_data(ctx: &mut Ctx, this: &Object) -> Thrown {
    ctx.throw(&EXCEPTION, text!("Invalid serialization data for {} object", this.class().name()))
}

/// The elements under the keys 0, 1, 2 and so on, if there are no others.
pub fn fields_of(array: &Array) -> Option<Vec<Value>> {
    (0..array.len() as i64).map(|index| array.get_int(index).cloned()).collect()
}

fn load<T: Seeded>(ctx: &mut Ctx, this: &Object, data: &Array) -> Result<()> {
    let state = match fields_of(data).as_deref() {
        Some([Value::Array(properties), Value::Array(state)]) if properties.is_empty() => {
            fields_of(state).and_then(|fields| T::load(&fields))
        }
        _ => None,
    };
    *own(this) = state.ok_or_else(|| invalid_data(ctx, this))?;
    Ok(())
}

fn describe<T: Seeded>(this: &Object) -> Array {
    Array::from_iter([(Key::from("__states"), own::<T>(this).save().into())])
}

/// The words of a seed that is a string, or of one from the operating system.
fn seed_words<const N: usize>(ctx: &mut Ctx, seed: &Value) -> Result<[u64; N]> {
    match seed.as_str() {
        None => Ok(std::array::from_fn(|_| u64::from_le_bytes(entropy()))),
        Some(seed) if seed.len() == 8 * N => Ok(std::array::from_fn(|index| little_endian(&seed[8 * index..][..8]))),
        Some(_) => Err(ctx.argument_value_error(1, text!("must be a {} byte ({} bit) string", 8 * N, 64 * N))),
    }
}

static TWISTER: Behavior = Behavior::with_state::<State<Twister>>();
static PCG: Behavior = Behavior::with_state::<State<Pcg>>();
static XOSHIRO: Behavior = Behavior::with_state::<State<Xoshiro>>();
static SECURE: Behavior = Behavior::NONE.not_cloneable();

#[php_class("#[StrictProperties] final class Random\\Engine\\Mt19937 implements Random\\Engine {}", native = &TWISTER)]
mod twister {
    #[php_method("__construct(?int $seed = null, int $mode = MT_RAND_MT19937)")]
    fn construct(ctx: &mut Ctx, this: &Object, seed: Option<i64>, mode: i64) -> Result<()> {
        if !matches!(mode, MT_RAND_MT19937 | MT_RAND_PHP) {
            return Err(ctx.argument_value_error(2, "must be either MT_RAND_MT19937 or MT_RAND_PHP"));
        }
        *own(this) = new_twister(ctx, seed, mode)?;
        Ok(())
    }

    #[php_method("generate(): string")]
    fn generate(ctx: &mut Ctx, this: &Object) -> Result<Str> {
        next_bytes(ctx, this)
    }

    #[php_method("__serialize(): array")]
    fn serialize(this: &Object) -> Array {
        save::<Twister>(this)
    }

    #[php_method("__unserialize(array $data): void")]
    fn unserialize(ctx: &mut Ctx, this: &Object, data: &Array) -> Result<()> {
        load::<Twister>(ctx, this, data)
    }

    #[php_method("__debugInfo(): array")]
    fn debug_info(this: &Object) -> Array {
        describe::<Twister>(this)
    }
}

#[php_class("#[StrictProperties] final class Random\\Engine\\PcgOneseq128XslRr64 implements Random\\Engine {}", native = &PCG)]
mod pcg {
    #[php_method("__construct(string|int|null $seed = null)")]
    fn construct(ctx: &mut Ctx, this: &Object, seed: &Value) -> Result<()> {
        let [high, low] = seed.as_int().map_or_else(|| seed_words(ctx, seed), |seed| Ok([0, seed as u64]))?;
        *own(this) = Pcg::new(u128::from(high) << 64 | u128::from(low));
        Ok(())
    }

    #[php_method("generate(): string")]
    fn generate(ctx: &mut Ctx, this: &Object) -> Result<Str> {
        next_bytes(ctx, this)
    }

    #[php_method("jump(int $advance): void")]
    fn jump(ctx: &mut Ctx, this: &Object, steps: i64) -> Result<()> {
        let steps =
            u64::try_from(steps).map_err(|_| ctx.argument_value_error(1, "must be greater than or equal to 0"))?;
        own::<Pcg>(this).advance(steps);
        Ok(())
    }

    #[php_method("__serialize(): array")]
    fn serialize(this: &Object) -> Array {
        save::<Pcg>(this)
    }

    #[php_method("__unserialize(array $data): void")]
    fn unserialize(ctx: &mut Ctx, this: &Object, data: &Array) -> Result<()> {
        load::<Pcg>(ctx, this, data)
    }

    #[php_method("__debugInfo(): array")]
    fn debug_info(this: &Object) -> Array {
        describe::<Pcg>(this)
    }
}

#[php_class("#[StrictProperties] final class Random\\Engine\\Xoshiro256StarStar implements Random\\Engine {}", native = &XOSHIRO)]
mod xoshiro {
    #[php_method("__construct(string|int|null $seed = null)")]
    fn construct(ctx: &mut Ctx, this: &Object, seed: &Value) -> Result<()> {
        let xoshiro =
            seed.as_int().map_or_else(|| seed_words(ctx, seed).map(Xoshiro), |seed| Ok(Xoshiro::new(seed as u64)))?;
        if xoshiro.0 == [0; 4] {
            return Err(ctx.argument_value_error(1, "must not consist entirely of NUL bytes"));
        }
        *own(this) = xoshiro;
        Ok(())
    }

    #[php_method("generate(): string")]
    fn generate(ctx: &mut Ctx, this: &Object) -> Result<Str> {
        next_bytes(ctx, this)
    }

    #[php_method("jump(): void")]
    fn jump(this: &Object) {
        own::<Xoshiro>(this).jump(Xoshiro::JUMP);
    }

    #[php_method("jumpLong(): void")]
    fn jump_long(this: &Object) {
        own::<Xoshiro>(this).jump(Xoshiro::LONG_JUMP);
    }

    #[php_method("__serialize(): array")]
    fn serialize(this: &Object) -> Array {
        save::<Xoshiro>(this)
    }

    #[php_method("__unserialize(array $data): void")]
    fn unserialize(ctx: &mut Ctx, this: &Object, data: &Array) -> Result<()> {
        load::<Xoshiro>(ctx, this, data)
    }

    #[php_method("__debugInfo(): array")]
    fn debug_info(this: &Object) -> Array {
        describe::<Xoshiro>(this)
    }
}

#[php_class(
    "#[NotSerializable] #[StrictProperties] final class Random\\Engine\\Secure implements Random\\CryptoSafeEngine {}",
    native = &SECURE
)]
mod secure {
    #[php_method("generate(): string")]
    fn generate(ctx: &mut Ctx, this: &Object) -> Result<Str> {
        next_bytes(ctx, this)
    }
}
