//! Finds a program's files: those that it is given, and those that its code is seen to include.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use anyhow::Result;
use phpc_abi::module::PRELUDE_PATH;

use super::tree::{Tree, is_code, path_of};
use super::{Program, Script, in_parallel};
use crate::files;
use crate::project::Project;

pub struct Inputs<'a> {
    pub entry: &'a Path,
    pub project: &'a Project,
    pub root: &'a Path,
    /// Where the root is to be inside the module.
    pub prefix: Option<&'a Path>,
    /// The module that is being built, which must not swallow its earlier self.
    pub output: &'a Path,
}

struct Search {
    tree: Tree,
    seen: HashSet<PathBuf>,
    /// Real paths that are still to be read.
    pending: Vec<PathBuf>,
    /// What may be on the include path.
    folders: BTreeSet<PathBuf>,
    /// Relative includes that have not been found yet, each with the folder of the file that has it.
    relative: Vec<(PathBuf, PathBuf)>,
    includes_others: bool,
}

pub fn discover(inputs: &Inputs<'_>) -> Result<Program> {
    let (project, tree) = (inputs.project, Tree::new(inputs.root, inputs.prefix)?);
    let folders = [tree.root().into()].into();
    let mut search = Search {
        tree,
        folders,
        seen: HashSet::new(),
        pending: Vec::new(),
        relative: Vec::new(),
        includes_others: false,
    };
    let mut program = Program::default();

    for path in
        [inputs.entry].into_iter().chain([&project.code, &project.mixed].into_iter().flatten().map(PathBuf::as_path))
    {
        search.add(path)?;
    }
    let mut add_all = |paths: &[PathBuf]| -> Result<Vec<Vec<u8>>> {
        let found = paths.iter().map(|path| search.add(path)).collect::<Result<Vec<_>>>()?;
        Ok(found.iter().flatten().map(|real| search.tree.inside(real)).collect())
    };
    let (autoloaded, preloaded) = (add_all(&project.autoloaded)?, add_all(&project.preloaded)?);
    while !search.pending.is_empty() {
        let wave = std::mem::take(&mut search.pending);
        let read = |real: &PathBuf| Script::new(search.tree.inside(real), files::read(real)?);
        for (real, script) in wave.iter().zip(in_parallel(wave.iter().collect(), "Reading", read)?) {
            search.follow(real, &script)?;
            program.scripts.push(script);
        }
        search.look_for_relative()?;
    }
    if !autoloaded.is_empty() || !preloaded.is_empty() {
        let code = prelude(&program.scripts, &autoloaded.iter().collect(), &preloaded);
        program.scripts.push(Script::new(PRELUDE_PATH.into(), code)?);
    }

    let output = inputs.output.canonicalize().ok();
    let assets = project.assets.iter().map(|path| (path, true)).chain(project.mixed.iter().map(|path| (path, false)));
    for (path, with_code) in assets {
        for real in search.tree.files(path, |path| with_code || !is_code(path))? {
            if Some(&real) != output.as_ref() {
                program.embedded.insert(search.tree.inside(&real), files::read(&real)?);
            }
        }
    }
    let with_data = program.scripts.iter().filter(|script| script.facts.has_data);
    program.embedded.extend(with_data.map(|script| (script.path.clone(), script.code.clone())));
    program.links = search.tree.links();
    program.includes_others = search.includes_others || !search.relative.is_empty();
    Ok(program)
}

impl Search {
    /// Adds a file or a folder of code, and gives the real paths of the files.
    fn add(&mut self, path: &Path) -> Result<Vec<PathBuf>> {
        let found = self.tree.files(path, is_code)?;
        self.pending.extend(found.iter().filter(|real| self.seen.insert(real.to_path_buf())).cloned());
        Ok(found)
    }

    fn add_if_present(&mut self, path: &Path) -> Result<bool> {
        // Where the program is built by one user and run by another, a file may be readable only then.
        let is_readable = path.is_file() && std::fs::File::open(path).is_ok();
        if is_readable { self.add(path).map(|_| true) } else { Ok(false) }
    }

    fn follow(&mut self, real: &Path, script: &Script) -> Result<()> {
        let (facts, folder) = (&script.facts, real.parent().unwrap_or(real));
        for path in facts.reach.includes.iter().map(|name| path_of(name)) {
            if path.is_absolute() {
                self.includes_others |= !self.add_if_present(&self.tree.outside(path))?;
            } else {
                self.relative.push((folder.into(), path.into()));
            }
        }
        if facts.reach.functions.contains(&b"set_include_path"[..]) {
            let listed = facts.paths.iter().flat_map(|list| list.split(|&byte| byte == b':')).map(path_of);
            self.folders.extend(
                listed
                    .filter(|path| path.is_absolute())
                    .map(|path| self.tree.outside(path))
                    .filter(|path| path.is_dir()),
            );
        }
        if facts.reach.unknown_include {
            self.includes_others = true;
            // This is how maps of classes are written.
            for name in facts.paths.iter().filter(|name| name.ends_with(b".php")).map(|name| path_of(name)) {
                let beside = folder.join(name.strip_prefix("/").unwrap_or(name));
                if !self.add_if_present(&beside)? && name.is_absolute() {
                    self.add_if_present(&self.tree.outside(name))?;
                }
            }
        }
        Ok(())
    }

    /// Which of the places that have such a file PHP would take depends on how it is run, so all are compiled.
    fn look_for_relative(&mut self) -> Result<()> {
        for (beside, name) in std::mem::take(&mut self.relative) {
            let places: Vec<_> = self.folders.iter().chain([&beside]).map(|folder| folder.join(&name)).collect();
            if !places.iter().try_fold(false, |found, path| self.add_if_present(path).map(|added| found || added))? {
                self.relative.push((beside, name));
            }
        }
        Ok(())
    }
}

/// PHP that registers an autoloader for the classes in some files, and then runs some others.
fn prelude(scripts: &[Script], autoloaded: &HashSet<&Vec<u8>>, preloaded: &[Vec<u8>]) -> Vec<u8> {
    let quoted = |text: &[u8]| -> String {
        let escape = |&byte: &u8| {
            if byte.is_ascii_alphanumeric() || byte == b'/' {
                char::from(byte).into()
            } else {
                format!("\\x{byte:02x}")
            }
        };
        format!("\"{}\"", text.iter().map(escape).collect::<String>())
    };
    let mut code = String::from(
        "<?php\nspl_autoload_register(static function (string $class): void {\n    match (strtolower($class)) {\n",
    );
    for script in scripts.iter().filter(|script| autoloaded.contains(&script.path)) {
        for class in script.facts.classes.iter().filter(|class| !class.name.contains(&0)) {
            code += &format!(
                "        {} => require_once {},\n",
                quoted(&class.name.to_ascii_lowercase()),
                quoted(&script.path)
            );
        }
    }
    code += "        default => null,\n    };\n});\n";
    code.extend(preloaded.iter().map(|path| format!("(static fn(): mixed => require_once {})();\n", quoted(path))));
    code.into_bytes()
}
