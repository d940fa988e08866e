//! Inference over a whole unit. Besides its uniform entry, a small function gets a *version* for each set of
//! argument types that it is called with directly; a version takes and returns unboxed values.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use phpc_abi::decl::{TypeDecl, flag};
use phpc_abi::types::Tags;
use phpc_frontend::builtins::Builtins;
use phpc_frontend::ir::{self, Action, FunctionId, Unit, Var};

use super::guesses::Guesses;
use super::sharing::ExposedGlobals;
use super::state::State;
use super::ty::{Repr, Ty};
use super::{Analysis, Subject};
use crate::Options;
use crate::graph::{
    Demands, FramelessFunctions, Graph, live_variables, often_reference, speculate, takes_reference, takes_shortcut,
};

/// Past this a body keeps its general form, so that the time to compile it stays in proportion to its size.
const MAX_TRACKED_TYPES: usize = 1_000_000;
/// In a larger function the call costs too little to be worth a second copy.
const MAX_VERSIONED_STEPS: usize = 120;
const MAX_VERSIONS: usize = 12;
/// How many analyses may wait for that of a callee.
const MAX_NESTING: usize = 32;

pub struct Context<'a> {
    pub unit: &'a Unit,
    pub functions: Vec<PreparedFunction<'a>>,
    pub guesses: Guesses,
    entry_script: bool,
    builtins: &'a Builtins,
    builtin_facts: RefCell<HashMap<String, BuiltinFacts>>,
    versions: RefCell<Versions>,
}

pub struct PreparedFunction<'a> {
    pub function: &'a ir::Function,
    pub body: Option<PreparedBody>,
    pub generator_body: Option<PreparedBody>,
    /// With what it demands of its parameters.
    frameless_body: Option<(PreparedBody, Demands)>,
    has_shortcut: bool,
    /// Whether it calls none of the unit's functions directly.
    pub is_leaf: bool,
    /// By variable: whether the function itself makes it a reference, so that fast paths should read through one.
    pub often_reference: Vec<bool>,
    /// The variables that other code can reach by name.
    pub shared: Vec<Var>,
    pub caches: u32,
}

pub struct PreparedBody {
    pub graph: Graph,
    /// By block and variable. Absent if the body is not optimised.
    pub live_variables: Option<Vec<Vec<bool>>>,
}

#[derive(Clone, Copy)]
pub struct BuiltinFacts {
    pub return_tags: Tags,
    pub ref_mask: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Entry {
    Uniform,
    /// With the tags of each parameter.
    Typed(Vec<Tags>),
    /// Likewise, for the attempt that [`FramelessFunctions`] allow.
    Frameless(Vec<Tags>),
    /// Stands in for the uniform entry, which it calls if the frameless body gives up.
    Shortcut,
    /// A generator's body.
    Resume,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct VersionId(pub usize);

#[derive(Clone)]
pub struct Version {
    pub function: FunctionId,
    pub entry: Entry,
    /// Only grows, so that recursive functions reach a fixed point.
    pub returns: Tags,
    pub analysis: Option<Rc<Analysis>>,
    callers: BTreeSet<VersionId>,
}

#[derive(Default)]
struct Versions {
    list: Vec<Version>,
    by_function: HashMap<FunctionId, Vec<VersionId>>,
    pending: BTreeSet<VersionId>,
    /// Each but the last is waiting for the next.
    analyzing: Vec<VersionId>,
}

impl Versions {
    fn find(&self, function: FunctionId, entry: &Entry) -> Option<VersionId> {
        self.by_function.get(&function)?.iter().copied().find(|id| self.list[id.0].entry == *entry)
    }

    fn add(&mut self, function: FunctionId, entry: Entry) -> VersionId {
        let id = VersionId(self.list.len());
        self.list.push(Version { function, entry, returns: Tags::NONE, analysis: None, callers: BTreeSet::new() });
        self.by_function.entry(function).or_default().push(id);
        self.pending.insert(id);
        id
    }
}

impl<'a> Context<'a> {
    pub fn new(unit: &'a Unit, builtins: &'a Builtins, options: Options) -> Self {
        let exposed = ExposedGlobals::of(unit, options.entry_script);
        let frameless = FramelessFunctions::of(unit, options.optimize);
        let functions = (0..unit.functions.len() as u32)
            .map(|index| prepare(unit, builtins, FunctionId(index), &exposed, &frameless, options.optimize))
            .collect();
        let (builtin_facts, versions) = Default::default();
        let context = Self {
            unit,
            functions,
            guesses: Guesses::of(unit),
            entry_script: options.entry_script,
            builtins,
            builtin_facts,
            versions,
        };
        context.analyze_all();
        context
    }

    pub fn version(&self, id: VersionId) -> Version {
        self.versions.borrow().list[id.0].clone()
    }

    pub fn versions_of(&self, function: FunctionId) -> Vec<VersionId> {
        self.versions.borrow().by_function.get(&function).cloned().unwrap_or_default()
    }

    pub fn find(&self, function: FunctionId, entry: &Entry) -> Option<VersionId> {
        self.versions.borrow().find(function, entry)
    }

    /// The version that is called through the table.
    pub fn entry_of(&self, function: FunctionId) -> Option<VersionId> {
        let shortcut = self.find(function, &Entry::Shortcut).filter(|&id| self.version(id).returns != Tags::NONE);
        shortcut.or_else(|| self.find(function, &Entry::Uniform))
    }

    pub fn subject(&'a self, version: &Version) -> Subject<'a> {
        let unit_function = &self.functions[version.function.index()];
        let body = match version.entry {
            Entry::Resume => unit_function.generator_body.as_ref(),
            Entry::Frameless(_) | Entry::Shortcut => unit_function.frameless_body.as_ref().map(|(body, _)| body),
            _ => unit_function.body.as_ref(),
        };
        Subject { context: self, unit_function, body: body.expect("only bodies have versions") }
    }

    pub fn builtin(&self, name: &str) -> BuiltinFacts {
        *self.builtin_facts.borrow_mut().entry(name.to_owned()).or_insert_with(|| {
            let decl = self.builtins.function(name.as_bytes()).expect("the frontend calls only builtins that exist");
            let return_tags = decl.signature.get().return_type.as_ref().map_or(Tags::ANY, TypeDecl::possible_tags);
            BuiltinFacts { return_tags, ref_mask: decl.ref_mask }
        })
    }

    /// The version that a direct call with these arguments goes to, if it has one.
    pub fn typed_version(&self, function: FunctionId, arguments: &[Ty]) -> Option<VersionId> {
        let PreparedFunction { function: callee, body, .. } = &self.functions[function.index()];
        let body = body.as_ref().filter(|body| body.live_variables.is_some())?;
        let unusual = flag::VARIADIC | flag::GENERATOR | flag::BY_REF;
        let count = callee.decl.param_count as usize;
        if callee.decl.flags & unusual != 0
            || callee.named_scope
            || arguments.len() > count
            || body.graph.step_count() > MAX_VERSIONED_STEPS
        {
            return None;
        }
        let argument = |index: usize| arguments.get(index).map(|&ty| typed_argument(callee, index, ty));
        let parameter = |index: usize| match argument(index) {
            None => Tags::UNDEF,
            Some(_) if takes_reference(callee.decl.ref_mask, index) => Tags::ANY_OR_REF,
            Some(ty) if ty.repr() != Repr::Slot || ty.tags.0.count_ones() <= 2 => ty.tags,
            Some(_) => Tags::ANY,
        };
        self.request(function, Entry::Typed((0..count).map(parameter).collect()))
    }

    pub fn frameless_version(&self, function: FunctionId, arguments: &[Ty]) -> Option<VersionId> {
        let PreparedFunction { function: callee, frameless_body, .. } = &self.functions[function.index()];
        let count = callee.decl.param_count;
        let (_, demands) = frameless_body.as_ref().filter(|_| arguments.len() <= count as usize)?;
        let parameter = |index: u32| match arguments.get(index as usize).map(|ty| ty.value()) {
            None => Tags::UNDEF,
            Some(ty) if ty.tags.0.is_power_of_two() => ty.tags,
            Some(ty) => self.bet(ty, demands.on_variable(Var(index))).unwrap_or(Tags::ANY),
        };
        self.request(function, Entry::Frameless((0..count).map(parameter).collect()))
    }

    /// Never, if there is no such version.
    pub fn frameless_result(&self, function: FunctionId, arguments: &[Ty]) -> Ty {
        self.frameless_version(function, arguments)
            .map_or(Ty::NEVER, |id| Ty::of(self.versions.borrow().list[id.0].returns))
    }

    /// Finds a version, or during inference makes it.
    fn request(&self, function: FunctionId, entry: Entry) -> Option<VersionId> {
        let mut versions = self.versions.borrow_mut();
        let Some(&caller) = versions.analyzing.last() else { return versions.find(function, &entry) };
        let (id, is_urgent) = match versions.find(function, &entry) {
            Some(id) => (id, false),
            None if versions.by_function[&function].len() >= MAX_VERSIONS => return None,
            None => (versions.add(function, entry), versions.analyzing.len() < MAX_NESTING),
        };
        drop(versions);
        // Otherwise the caller stops at each new callee, and is analysed as often as it has callees.
        if is_urgent {
            self.analyze_pending(id);
        }
        self.versions.borrow_mut().list[id.0].callers.insert(caller);
        Some(id)
    }

    pub fn call_result(&self, function: FunctionId, arguments: &[Ty]) -> Ty {
        let callee = &self.unit.functions[function.index()];
        let is_whole = |(index, &ty): (usize, &Ty)| typed_argument(callee, index, ty) == ty.value();
        let result = match self.typed_version(function, arguments) {
            Some(id) if arguments.iter().enumerate().all(is_whole) => Ty::of(self.versions.borrow().list[id.0].returns),
            _ => self.declared_result(function),
        };
        let usual = self.frameless_result(function, arguments).tags;
        if result.may_be(usual) { result.expecting(usual) } else { result }
    }

    pub fn declared_result(&self, function: FunctionId) -> Ty {
        let ir::Function { decl, signature, .. } = &self.unit.functions[function.index()];
        Ty::of(match &signature.return_type {
            _ if decl.flags & flag::GENERATOR != 0 => Tags::OBJECT,
            _ if decl.flags & flag::BY_REF != 0 => Tags::ANY_OR_REF,
            Some(declared) => declared.possible_tags(),
            None => Tags::ANY,
        })
    }

    fn analyze_all(&self) {
        for (index, prepared) in self.functions.iter().enumerate() {
            let bodies = [(&prepared.body, Entry::Uniform), (&prepared.generator_body, Entry::Resume)];
            for (_, entry) in bodies.into_iter().filter(|(body, _)| body.is_some()) {
                self.versions.borrow_mut().add(FunctionId(index as u32), entry);
            }
            if prepared.has_shortcut {
                self.versions.borrow_mut().add(FunctionId(index as u32), Entry::Shortcut);
            }
        }
        self.analyze_pending(VersionId(0));
    }

    /// Those from `oldest` on. Newest first, so that a caller is analysed again only once its callees have settled.
    fn analyze_pending(&self, oldest: VersionId) {
        while let Some(id) = self.begin_next(oldest) {
            let version = self.version(id);
            let analysis = self.subject(&version).analyze(self.start(&version));
            let mut versions = self.versions.borrow_mut();
            versions.analyzing.pop();
            if !analysis.returns.within(version.returns) {
                versions.list[id.0].returns = version.returns | analysis.returns;
                let callers = versions.list[id.0].callers.clone();
                versions.pending.extend(callers);
            }
            if analysis.generator_start.is_some() {
                let body = versions.find(version.function, &Entry::Resume);
                versions.pending.extend(body);
            }
            versions.list[id.0].analysis = Some(Rc::new(analysis));
        }
    }

    fn begin_next(&self, oldest: VersionId) -> Option<VersionId> {
        let mut versions = self.versions.borrow_mut();
        let id = versions.pending.last().copied().filter(|&id| id >= oldest)?;
        versions.pending.remove(&id);
        versions.analyzing.push(id);
        Some(id)
    }

    /// The types on entry.
    fn start(&self, version: &Version) -> State {
        let PreparedFunction { function, shared, .. } = &self.functions[version.function.index()];
        let count = function.signature.variables.len();
        let mut state = State { variables: vec![Ty::UNDEF; count], temps: Default::default() };
        match &version.entry {
            Entry::Typed(parameters) | Entry::Frameless(parameters) => {
                parameters.iter().zip(&mut state.variables).for_each(|(tags, ty)| *ty = Ty::of(*tags))
            }
            Entry::Shortcut => state.variables[..function.decl.param_count as usize].fill(Ty::ANY),
            Entry::Uniform => {
                for (index, ty) in state.variables.iter_mut().enumerate().take(function.decl.param_count as usize) {
                    *ty = if takes_reference(function.decl.ref_mask, index) {
                        Ty::ALL
                    } else {
                        Ty::ALL.without(Tags::REF)
                    };
                }
            }
            Entry::Resume => {
                let prologue = self.find(version.function, &Entry::Uniform).and_then(|id| self.version(id).analysis);
                let handed = prologue.and_then(|analysis| analysis.generator_start.clone());
                state.variables = handed
                    .map(|state| state.variables)
                    .filter(|types| types.len() == count)
                    .unwrap_or(vec![Ty::ALL; count]);
            }
        }
        if function.decl.flags & flag::TOP_LEVEL != 0 {
            // Before the first script, only `$argv` and `$argc` are set.
            let inherited =
                |var: &&Var| !self.entry_script || function.signature.variables[var.index()].starts_with(b"arg");
            shared.iter().filter(inherited).for_each(|&var| state.set_variable(var, Ty::ALL));
        }
        state
    }
}

/// The part of an argument's type that goes to a typed version; the rest takes the general form. That is only done
/// where the callee's declarations leave nothing to be learnt from the version's result.
fn typed_argument(callee: &ir::Function, index: usize, argument: Ty) -> Ty {
    let value = argument.value();
    let is_settled = callee.signature.return_type.as_ref().is_some_and(|ty| ty.possible_tags().0.is_power_of_two());
    let declared = callee.signature.params.get(index).and_then(|param| param.ty.as_ref()).map(TypeDecl::accepted_tags);
    match declared {
        Some(tags) if is_settled && tags.0.is_power_of_two() && value.likely(Tags::ANY).intersects(tags) => {
            value.only(tags)
        }
        _ => value,
    }
}

fn prepare<'a>(
    unit: &'a Unit,
    builtins: &Builtins,
    id: FunctionId,
    exposed: &ExposedGlobals,
    frameless: &FramelessFunctions,
    optimize: bool,
) -> PreparedFunction<'a> {
    let function = &unit.functions[id.index()];
    let is_shared = exposed.shared_variables(function);
    let shared: Vec<Var> =
        (0..is_shared.len()).filter(|&index| is_shared[index]).map(|index| Var(index as u32)).collect();
    let mut caches = 0;
    let mut prepare_body = |body: &ir::Body| {
        let mut graph = Graph::new(unit, builtins, function, body, &mut caches);
        let affordable = !graph.is_long() && graph.nodes.len() * is_shared.len() <= MAX_TRACKED_TYPES;
        let live_variables = (optimize && affordable).then(|| {
            speculate(&mut graph, function, frameless);
            let mut live = live_variables(&graph, is_shared.len());
            live.iter_mut().for_each(|block| shared.iter().for_each(|var| block[var.index()] = true));
            live
        });
        PreparedBody { graph, live_variables }
    };
    let body = function.body.as_ref().map(&mut prepare_body);
    let generator_body = function.generator_body.as_ref().map(&mut prepare_body);
    let steps = || body.iter().chain(&generator_body).flat_map(|body| &body.graph.nodes).flat_map(|node| &node.steps);
    let has_shortcut = optimize && takes_shortcut(unit, id);
    let frameless_body = body.as_ref().filter(|_| has_shortcut || frameless.contains(id)).map(|body| {
        let demands = Demands::of(function, steps());
        (PreparedBody { graph: body.graph.frameless(&demands), live_variables: body.live_variables.clone() }, demands)
    });
    let is_leaf = !steps().any(|step| matches!(step.action, Action::CallFunction(_)));
    let often_reference = often_reference(function, steps());
    PreparedFunction {
        function,
        body,
        generator_body,
        frameless_body,
        has_shortcut,
        is_leaf,
        often_reference,
        shared,
        caches,
    }
}
