//! A function's code, and its instances in class scopes.

use std::cell::{Cell, OnceCell, RefCell};
use std::mem::offset_of;

use phpc_abi::codec::{Codec, Lazy, Text};
use phpc_abi::decl::{FunctionDecl, Signature, flag};
use phpc_abi::layout;
use phpc_abi::layout::function::LAST_MASK_BIT;

use crate::prelude::*;
use crate::unit::Unit;

/// The uniform entry. It releases the arguments, and writes the result only if it returns zero.
pub type Entry = unsafe extern "C" fn(frame: Frame, result: *mut Value) -> u32;

pub type Func = &'static Function;

/// An inline cache: four words that start as zero.
#[derive(Default)]
#[repr(C)]
pub struct Cache(pub [Cell<u32>; 4]);

impl Cache {
    /// Whether the word is the address of `item`.
    #[inline(always)]
    pub fn holds<T>(&self, word: usize, item: &T) -> bool {
        self.0[word].get() == std::ptr::from_ref(item) as u32
    }

    #[inline(always)]
    pub fn store<T>(&self, word: usize, item: &'static T) {
        self.0[word].set(std::ptr::from_ref(item) as u32);
    }

    /// # Safety
    /// The word is zero, or was stored from a `T`.
    #[inline(always)]
    pub unsafe fn load<T>(&self, word: usize) -> Option<&'static T> {
        // SAFETY: as the caller promises.
        unsafe { (self.0[word].get() as *const T).as_ref() }
    }
}

/// What all instances of a function share.
pub struct Body {
    pub name: Str,
    pub flags: u32,
    /// Absent for a builtin.
    pub unit: Option<&'static Unit>,
    param_count: u32,
    required_count: u32,
    ref_mask: u32,
    entry: Entry,
    frame_size: u32,
    cache_count: u32,
    pub(crate) resume_entry: u32,
    encoded_signature: Lazy<Signature>,
    signature: OnceCell<Signature>,
    variables: OnceCell<Vec<Str>>,
    /// The instances that closures, initialisers and included code share, one for each scope.
    shared: RefCell<Vec<Func>>,
    proxy: OnceCell<Func>,
}

impl Body {
    /// A builtin brings its `entry`; a user's function finds its own in the unit.
    pub fn new(decl: FunctionDecl, unit: Option<&'static Unit>, entry: Option<Entry>) -> &'static Self {
        let compiled = unit.zip(decl.code.as_ref());
        let code = compiled.map(|(_, code)| code.clone()).unwrap_or_default();
        Box::leak(Box::new(Self {
            name: Str::intern(&decl.name),
            flags: decl.flags,
            unit,
            param_count: decl.param_count,
            required_count: decl.required_count,
            ref_mask: decl.ref_mask,
            entry: entry.or(compiled.map(|(unit, code)| unit.entry(code.entry))).unwrap_or(abstract_entry),
            frame_size: code.frame_size,
            cache_count: code.caches,
            resume_entry: unit.map_or(0, |unit| unit.table_base + code.resume_entry),
            encoded_signature: decl.signature,
            signature: OnceCell::new(),
            variables: OnceCell::new(),
            shared: RefCell::default(),
            proxy: OnceCell::new(),
        }))
    }

    #[inline]
    pub fn signature(&self) -> &Signature {
        self.signature.get_or_init(|| self.encoded_signature.get())
    }

    /// The name of each variable's slot; empty for the compiler's own.
    pub fn variables(&self) -> &[Str] {
        self.variables.get_or_init(|| self.signature().variables.iter().map(|name| Str::intern(name)).collect())
    }

    /// A new instance, with its own caches and static variables.
    pub fn instantiate(&'static self, scope: Option<Class>) -> Func {
        self.instantiate_as(scope, self.name.clone(), self.flags)
    }

    /// The same under another name or visibility, as a trait's alias has.
    pub fn instantiate_as(&'static self, scope: Option<Class>, name: Str, flags: u32) -> Func {
        let caches: Vec<Cache> = (0..self.cache_count).map(|_| Cache::default()).collect();
        Box::leak(Box::new(Function {
            entry: self.entry,
            ref_mask: self.ref_mask,
            caches: caches.leak().as_ptr(),
            scope,
            flags,
            frame_size: self.frame_size,
            param_count: self.param_count,
            required_count: self.required_count,
            name,
            body: self,
            prototype: Cell::new(None),
            statics: RefCell::default(),
        }))
    }

    /// A builtin method of `class` that has the same parameters. A body has only one.
    pub(crate) fn proxy(&self, class: Class, name: &'static [u8], entry: Entry) -> Func {
        self.proxy.get_or_init(|| {
            let Self { param_count, required_count, ref_mask, .. } = *self;
            let (name, flags) = (Text(name.into()), flag::PUBLIC | self.flags & (flag::VARIADIC | flag::BY_REF));
            let signature = self.encoded_signature.clone();
            let decl = FunctionDecl { name, flags, param_count, required_count, ref_mask, code: None, signature };
            Function::builtin(decl, Some(entry), Some(class))
        })
    }

    /// The one instance for this scope.
    #[inline]
    pub fn shared_instance(&'static self, scope: Option<Class>) -> Func {
        let address = |class: Option<Class>| class.map(std::ptr::from_ref);
        let known = self.shared.borrow().iter().copied().find(|function| address(function.scope) == address(scope));
        known.unwrap_or_else(|| {
            let function = self.instantiate(scope);
            self.shared.borrow_mut().push(function);
            function
        })
    }
}

/// Unlike `FunctionDecl::default`, it keeps the encoder out of modules.
pub(crate) fn bare_declaration(name: &'static [u8], flags: u32) -> FunctionDecl {
    // A length, then a `Signature` in which every field is empty.
    let signature = Lazy::decode(&mut &[8, 0, 0, 0, 0, 0, 0, 0, 0][..]);
    FunctionDecl {
        name: Text(name.into()),
        flags,
        param_count: 0,
        required_count: 0,
        ref_mask: 0,
        code: None,
        signature,
    }
}

#[inline(never)]
#[unsafe(export_name = only_with!("objects"))]
unsafe extern "C" fn abstract_entry(frame: Frame, _: *mut Value) -> u32 {
    frame.release_slots(0..frame.argument_count());
    drop(frame.take_extra());
    frame.previous().unwrap_or(frame).make_current();
    let Thrown = Ctx::enter().error(text!("Cannot call abstract method {}()", frame.function().qualified_name()));
    1
}

/// One body in one class scope. Instances are never freed.
#[repr(C)]
pub struct Function {
    pub entry: Entry,
    pub ref_mask: u32,
    caches: *const Cache,
    /// The class that `self` means.
    pub scope: Option<Class>,
    pub flags: u32,
    /// Zero for a builtin.
    pub(crate) frame_size: u32,
    /// Not counting a variadic parameter.
    pub param_count: u32,
    pub required_count: u32,
    pub name: Str,
    pub body: &'static Body,
    /// The topmost method that this one overrides or implements.
    pub prototype: Cell<Option<Func>>,
    /// The static variables that have been initialised. A closure keeps its own.
    pub statics: RefCell<Vec<Option<Ref>>>,
}

const _: () = {
    assert!(offset_of!(Function, entry) == layout::function::ENTRY as usize);
    assert!(offset_of!(Function, ref_mask) == layout::function::REF_MASK as usize);
    assert!(offset_of!(Function, caches) == layout::function::CACHES as usize);
    assert!(offset_of!(Function, scope) == layout::function::SCOPE as usize);
    assert!(offset_of!(Function, flags) == layout::function::FLAGS as usize);
    assert!(offset_of!(Function, frame_size) == layout::function::FRAME_SIZE as usize);
    assert!(size_of::<Cache>() == layout::CACHE_SIZE as usize);
};

impl Function {
    /// A builtin function or method. One with no entry is abstract.
    pub fn builtin(decl: FunctionDecl, entry: Option<Entry>, scope: Option<Class>) -> Func {
        Body::new(decl, None, entry).instantiate(scope)
    }

    /// A function of the runtime's own, which has no parameters.
    pub(crate) fn internal(name: &'static [u8], flags: u32, entry: Option<Entry>) -> Func {
        Self::builtin(bare_declaration(name, flags), entry, None)
    }

    /// Whether any of these [`flag`]s is set.
    #[inline(always)]
    pub fn is(&self, flags: u32) -> bool {
        self.flags & flags != 0
    }

    #[inline(always)]
    pub fn is_builtin(&self) -> bool {
        self.body.unit.is_none()
    }

    #[inline]
    pub fn signature(&self) -> &'static Signature {
        self.body.signature()
    }

    /// `name` or `Class::name`, as messages give it.
    pub fn qualified_name(&self) -> Str {
        match self.scope {
            Some(class) => text!("{}::{}", class.display_name(), self.name),
            None => self.name.clone(),
        }
    }

    #[inline(always)]
    pub fn takes_reference(&self, position: usize) -> bool {
        self.ref_mask >> position.min(LAST_MASK_BIT) & 1 != 0
            && (position < LAST_MASK_BIT || self.parameter_is(position, flag::BY_REF))
    }

    /// Whether the parameter that takes this argument has one of these flags.
    pub fn parameter_is(&self, position: usize, flags: u32) -> bool {
        let parameter = self.signature().params.get(position.min(self.param_count as usize));
        parameter.is_some_and(|parameter| parameter.flags & flags != 0)
    }

    /// Whether this is the instance that a builtin function has for calls through a value, which those that reach
    /// their caller's variables refuse.
    pub fn is_called_dynamically(&self) -> bool {
        self.is_builtin() && self.body.shared.borrow().iter().any(|alias| std::ptr::eq(*alias, self))
    }
}

impl PartialEq for Function {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}
