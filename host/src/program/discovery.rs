//! Finds a program's files: those that it is given, and those that its code is seen to include.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use anyhow::Result;
use phpc_abi::module::PRELUDE_PATH;

use super::tree::{Tree, is_code, path_of};
use super::{Program, Script, in_parallel, prelude, usage};
use crate::files;
use crate::project::Project;

/// Where Composer lists the folders and files that its autoloader, in another file, includes.
const COMPOSER_MAP: &str = "composer/autoload_static.php";

pub struct Inputs<'a> {
    pub entry: &'a Path,
    pub project: &'a Project,
    pub root: &'a Path,
    /// Where the root is to be inside the module.
    pub prefix: Option<&'a Path>,
    /// The module that is being built, which must not swallow its earlier self.
    pub output: Option<&'a Path>,
}

struct Search {
    tree: Tree,
    scripts: Vec<Script>,
    /// The real path of each script, and then of those that are still to be read.
    paths: Vec<PathBuf>,
    seen: HashSet<PathBuf>,
    /// The entry script, and the files that some code includes by a constant path.
    certain: HashSet<PathBuf>,
    /// What may be on the include path.
    folders: BTreeSet<PathBuf>,
    /// Relative includes that have not been found yet, each with the folder of the file that has it.
    relative: Vec<(PathBuf, PathBuf)>,
    /// The autoloaders of libraries that other libraries bring along, until one of their classes is named.
    dormant: Vec<usize>,
    includes_others: bool,
}

pub fn discover(inputs: &Inputs<'_>) -> Result<Program> {
    let (project, mut search) = (inputs.project, Search::new(Tree::new(inputs.root, inputs.prefix)?));
    let entry = search.add(inputs.entry)?;
    search.certain.extend(entry);
    let mut add_all = |paths: &[PathBuf]| -> Result<Vec<Vec<u8>>> {
        let found = paths.iter().map(|path| search.add(path)).collect::<Result<Vec<_>>>()?;
        Ok(found.iter().flatten().map(|real| search.tree.inside(real)).collect())
    };
    add_all(&project.code)?;
    add_all(&project.mixed)?;
    let (autoloaded, preloaded) = (add_all(&project.autoloaded)?, add_all(&project.preloaded)?);
    search.run()?;
    let resources: BTreeSet<_> = project.packages.iter().flat_map(|package| search.resources_of(package)).collect();

    let Search { mut tree, scripts, relative, includes_others, .. } = search;
    let includes_others = includes_others || !relative.is_empty();
    let mut program = Program { scripts, includes_others, ..Program::default() };
    if !autoloaded.is_empty() || !preloaded.is_empty() {
        let code = prelude::write(&program.scripts, &autoloaded.iter().collect(), &preloaded);
        program.scripts.push(Script::new(PRELUDE_PATH.into(), code)?);
    }

    let output = inputs.output.and_then(|path| path.canonicalize().ok());
    let without_code = project.mixed.iter().chain(&resources).map(|path| (path, false));
    let assets = project.assets.iter().map(|path| (path, true)).chain(without_code);
    for (path, with_code) in assets {
        for real in tree.files(path, |path| with_code || !is_code(path))? {
            if Some(&real) != output.as_ref() {
                program.embedded.insert(tree.inside(&real), files::read(&real)?);
            }
        }
    }
    let with_data = program.scripts.iter().filter(|script| script.facts.has_data);
    program.embedded.extend(with_data.map(|script| (script.path.clone(), script.code.clone())));
    program.links = tree.links();
    Ok(program)
}

impl Search {
    fn new(tree: Tree) -> Self {
        Self {
            folders: [tree.root().into()].into(),
            tree,
            scripts: Vec::new(),
            paths: Vec::new(),
            seen: HashSet::new(),
            certain: HashSet::new(),
            relative: Vec::new(),
            dormant: Vec::new(),
            includes_others: false,
        }
    }

    /// Reads files until they lead to no more.
    fn run(&mut self) -> Result<()> {
        // The entry script and what it includes come in the first two waves.
        let mut waves = 0;
        while self.scripts.len() < self.paths.len() {
            let wave = self.scripts.len()..self.paths.len();
            let read = |real: &PathBuf| Script::new(self.tree.inside(real), files::read(real)?);
            self.scripts.extend(in_parallel(self.paths[wave.clone()].iter().collect(), "Reading", read)?);
            waves += 1;
            for index in wave {
                let is_library = index > 0 && self.tree.is_library(&self.paths[index]);
                (self.scripts[index].is_library, self.scripts[index].is_used) = (is_library, !is_library);
                self.follow(index, waves > 2)?;
            }
            self.look_for_relative()?;
            self.wake_autoloaders()?;
        }
        Ok(())
    }

    /// Adds a file or a folder of code, and gives the real paths of the files.
    fn add(&mut self, path: &Path) -> Result<Vec<PathBuf>> {
        let found = self.tree.files(path, is_code)?;
        self.paths.extend(found.iter().filter(|real| self.seen.insert(real.to_path_buf())).cloned());
        Ok(found)
    }

    fn add_if_present(&mut self, path: &Path) -> Result<Option<PathBuf>> {
        // Where the program is built by one user and run by another, a file may be readable only then.
        let is_readable = path.is_file() && std::fs::File::open(path).is_ok();
        Ok(if is_readable { self.add(path)?.pop() } else { None })
    }

    /// Gives whether there is such a file.
    fn include(&mut self, path: &Path) -> Result<bool> {
        Ok(self.add_if_present(path)?.map(|real| self.certain.insert(real)).is_some())
    }

    fn folder_of(&self, index: usize) -> PathBuf {
        self.paths[index].parent().unwrap_or(&self.paths[index]).into()
    }

    fn follow(&mut self, index: usize, is_distant: bool) -> Result<()> {
        for name in self.scripts[index].facts.reach.includes.clone() {
            match path_of(&name) {
                path if path.is_absolute() => self.includes_others |= !self.include(&self.tree.outside(path))?,
                path => self.relative.push((self.folder_of(index), path.into())),
            }
        }
        let facts = &self.scripts[index].facts;
        if facts.reach.functions.contains(&b"set_include_path"[..]) {
            let listed = facts.paths.iter().flat_map(|list| list.split(|&byte| byte == b':')).map(path_of);
            let on_disk = listed.filter(|path| path.is_absolute()).map(|path| self.tree.outside(path));
            self.folders.extend(on_disk.filter(|path| path.is_dir()));
        }
        self.includes_others |= facts.reach.unknown_include;
        let is_librarys_map = is_distant && !facts.mapped_classes.is_empty() && self.scripts[index].is_library;
        match facts.reach.unknown_include {
            true if is_librarys_map => self.dormant.push(index),
            false if !self.paths[index].ends_with(COMPOSER_MAP) => {}
            _ => self.guess(index)?,
        }
        Ok(())
    }

    fn wake_autoloaders(&mut self) -> Result<()> {
        for (script, real) in self.scripts.iter_mut().zip(&self.paths) {
            script.is_used |= self.certain.contains(real) || script.facts.classes.is_empty();
        }
        let named = usage::spread(&mut self.scripts);
        let is_named =
            |index: &mut usize| self.scripts[*index].facts.mapped_classes.iter().any(|name| named.contains(name));
        let woken: Vec<usize> = self.dormant.extract_if(.., is_named).collect();
        woken.into_iter().try_for_each(|index| self.guess(index))
    }

    /// Takes the strings in a file that computes includes for what autoloaders make of them: entries in a map of
    /// classes, or the starts of paths.
    fn guess(&mut self, index: usize) -> Result<()> {
        let folder = self.folder_of(index);
        let neighbourhood = folder.parent().filter(|above| above.parent().is_some()).unwrap_or(&folder);
        for name in self.scripts[index].facts.paths.clone() {
            let name = path_of(&name);
            if is_code(name) {
                let beside = folder.join(name.strip_prefix("/").unwrap_or(name));
                if self.add_if_present(&beside)?.is_none() && name.is_absolute() {
                    self.add_if_present(&self.tree.outside(name))?;
                }
            } else if let Some(place) = self.place_near(&folder, name, neighbourhood).filter(|place| place.is_dir()) {
                self.add(&place)?;
            }
        }
        Ok(())
    }

    /// The file or folder under `bound` that a string means, if it was made from `__DIR__` or is to be joined to that.
    fn place_near(&self, folder: &Path, name: &Path, bound: &Path) -> Option<PathBuf> {
        let places = [self.tree.outside(name), folder.join(name.strip_prefix("/").ok()?)];
        // A folder that holds the file itself may be anything, such as the user's home.
        let is_apart = |place: &PathBuf| place.canonicalize().is_ok_and(|real| !folder.starts_with(real));
        places.into_iter().find(|place| place.starts_with(bound) && is_apart(place))
    }

    /// The files and folders of a package that its code names, such as templates and tables.
    fn resources_of(&self, package: &Path) -> Vec<PathBuf> {
        let scripts = (0..self.scripts.len()).filter(|&index| self.paths[index].starts_with(package));
        let places = scripts.flat_map(|index| {
            let names = self.scripts[index].facts.paths.iter().map(|name| path_of(name)).filter(|name| !is_code(name));
            // The string may be joined to `dirname(__DIR__)` or to a folder further up.
            names.filter_map(move |name| {
                let folder = self.folder_of(index);
                let mut bases = folder.ancestors().take_while(|base| base.starts_with(package));
                bases.find_map(|base| self.place_near(base, name, package))
            })
        });
        places.filter(|place| place.canonicalize().is_ok_and(|real| real.starts_with(package))).collect()
    }

    /// Which of the places that have such a file PHP would take depends on how it is run, so all are compiled.
    fn look_for_relative(&mut self) -> Result<()> {
        for (beside, name) in std::mem::take(&mut self.relative) {
            let places: Vec<_> = self.folders.iter().chain([&beside]).map(|folder| folder.join(&name)).collect();
            if !places.iter().try_fold(false, |found, path| self.include(path).map(|added| found || added))? {
                self.relative.push((beside, name));
            }
        }
        Ok(())
    }
}
