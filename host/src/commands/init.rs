//! `phpc init`.

use std::fs;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use clap::builder::PossibleValue;

use crate::{cli, files};

/// A folder of `examples/`, as the start of a project.
#[derive(Clone)]
pub struct Profile {
    name: &'static str,
    about: &'static str,
    /// What to type next, in the project's folder.
    commands: &'static [&'static str],
    files: &'static [(&'static str, &'static [u8])],
}

macro_rules! example {
    ($folder:literal: $($file:literal),* $(,)?) => {
        &[$(($file, include_bytes!(concat!("../../../examples/", $folder, "/", $file)))),*]
    };
}

const PROFILES: &[Profile] = &[
    Profile {
        name: "cli",
        about: "A command-line program that needs nothing else",
        commands: &["phpc run main.php", "phpc build --project", "phpc run app.wasm"],
        files: example!("greeter": ".gitignore", "phpc.json", "main.php", "src/Greeter.php", "assets/greeting.txt"),
    },
    Profile {
        name: "composer",
        about: "A command-line program with a Composer package",
        commands: &["composer install", "phpc build --project", "echo the cat | phpc run word-count.wasm"],
        files: example!("word-count":
            ".gitignore", "phpc.json", "composer.json", "bin/word-count", "src/Counter.php", "stop-words.txt",
            "packages/text-table/composer.json", "packages/text-table/src/Table.php",
        ),
    },
    Profile {
        name: "web-page",
        about: "A web page with a query",
        commands: &["phpc serve"],
        files: example!("web-page": ".gitignore", "phpc.json", "public/index.php"),
    },
    Profile {
        name: "static-site",
        about: "A static site, with a page for missing files",
        commands: &["phpc serve"],
        files: example!("static-site":
            ".gitignore", "phpc.json", "public/about/index.html", "public/index.html", "public/not-found.php",
            "public/style.css",
        ),
    },
    Profile {
        name: "json-api",
        about: "A stateless JSON API",
        commands: &["phpc serve"],
        files: example!("json-api": ".gitignore", "phpc.json", "public/index.php"),
    },
    Profile {
        name: "login",
        about: "A login with a session",
        commands: &["phpc serve"],
        files: example!("login": ".gitignore", "phpc.json", "public/index.php"),
    },
    Profile {
        name: "upload",
        about: "A file upload",
        commands: &["phpc serve"],
        files: example!("upload": ".gitignore", "phpc.json", "public/index.php"),
    },
    Profile {
        name: "error-page",
        about: "Pages for exceptions and fatal errors",
        commands: &["phpc serve"],
        files: example!("error-page": ".gitignore", "phpc.json", "public/index.php"),
    },
    Profile {
        name: "notes",
        about: "A small web application with routes, templates and SQLite",
        commands: &["phpc serve"],
        files: example!("notes":
            ".gitignore", "phpc.json", "public/index.php", "public/style.css", "src/Application.php",
            "src/Store.php", "templates/error.php", "templates/layout.php", "templates/login.php",
            "templates/notes.php",
        ),
    },
    Profile {
        name: "fastcgi",
        about: "A page behind nginx",
        commands: &["phpc fcgi &", "nginx -p \"$PWD\" -c nginx.conf"],
        files: example!("fastcgi": ".gitignore", "nginx.conf", "phpc.json", "public/index.php"),
    },
    Profile {
        name: "browser",
        about: "A page that runs PHP in the browser",
        commands: &["npm install", "phpc build --project", "phpc serve -t ."],
        files: example!("browser": ".gitignore", "phpc.json", "package.json", "app.php", "index.html", "page.mjs"),
    },
];

impl ValueEnum for Profile {
    fn value_variants<'a>() -> &'a [Self] {
        PROFILES
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.name).help(self.about))
    }
}

pub fn init(cli::Init { profile, force, folder }: &cli::Init) -> Result<u8> {
    let names = profile.files.iter().map(|(name, _)| *name);
    let present: Vec<_> = names.filter(|name| folder.join(name).symlink_metadata().is_ok()).collect();
    ensure!(
        *force || present.is_empty(),
        "{} already has {}, so nothing was written; --force replaces them",
        folder.display(),
        present.join(", ")
    );
    // All folders come first, so that a file in the way of one leaves no half of a project.
    let paths: Vec<_> = profile.files.iter().map(|(name, _)| folder.join(name)).collect();
    for parent in paths.iter().filter_map(|path| path.parent()) {
        fs::create_dir_all(parent).with_context(|| format!("cannot create the folder {}", parent.display()))?;
    }
    let mut report = String::new();
    for (path, (_, contents)) in paths.iter().zip(profile.files) {
        files::write_atomically(
            path,
            &[contents],
            if contents.starts_with(b"#!") { files::EXECUTABLE } else { files::DATA },
        )?;
        report += &format!("Wrote {}\n", path.display());
    }
    files::print(format!("{report}\nNext, in that folder:\n  {}\n", profile.commands.join("\n  ")))?;
    Ok(0)
}
