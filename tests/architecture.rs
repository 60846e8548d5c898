//! The rules of docs/architecture.md that a machine can check.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use syn::visit::{self, Visit};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// The path of a module from the crate's root, such as `["editor", "tools", "draw"]`.
type ModulePath = Vec<String>;

/// What one source file declares and refers to, leaving out its tests.
#[derive(Default)]
struct SourceFile {
    text: String,
    submodules: Vec<String>,
    /// The path that each `pub use` makes available under a name.
    reexports: BTreeMap<String, Vec<String>>,
    /// Every other path that it imports or spells out.
    references: Vec<Vec<String>>,
    /// The types that it defines, and those that it has an inherent `impl` for.
    defined_types: BTreeSet<String>,
    implemented_types: BTreeSet<String>,
}

fn is_test_only(attributes: &[syn::Attribute]) -> bool {
    attributes.iter().any(|attribute| {
        attribute
            .meta
            .require_list()
            .is_ok_and(|list| list.path.is_ident("cfg") && list.tokens.to_string() == "test")
    })
}

/// Returns each name that a `use` brings into scope, with its full path.
fn flatten(tree: &syn::UseTree, prefix: &[String]) -> Vec<(String, Vec<String>)> {
    let with = |ident: &syn::Ident| [prefix, &[ident.to_string()]].concat();
    match tree {
        syn::UseTree::Path(path) => flatten(&path.tree, &with(&path.ident)),
        syn::UseTree::Name(name) => vec![(name.ident.to_string(), with(&name.ident))],
        syn::UseTree::Rename(rename) => vec![(rename.rename.to_string(), with(&rename.ident))],
        syn::UseTree::Glob(_) => vec![("*".into(), prefix.to_vec())],
        syn::UseTree::Group(group) => group.items.iter().flat_map(|tree| flatten(tree, prefix)).collect(),
    }
}

impl Visit<'_> for SourceFile {
    fn visit_item_mod(&mut self, module: &syn::ItemMod) {
        if is_test_only(&module.attrs) {
            return;
        }
        match module.content {
            Some(_) => visit::visit_item_mod(self, module),
            None => self.submodules.push(module.ident.to_string()),
        }
    }

    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        for (name, path) in flatten(&item.tree, &[]) {
            if matches!(item.vis, syn::Visibility::Inherited) {
                self.references.push(path);
            } else {
                self.reexports.insert(name, path);
            }
        }
    }

    fn visit_path(&mut self, path: &syn::Path) {
        if path.segments.len() > 1 {
            self.references.push(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        }
        visit::visit_path(self, path);
    }

    fn visit_item_struct(&mut self, item: &syn::ItemStruct) {
        self.defined_types.insert(item.ident.to_string());
        visit::visit_item_struct(self, item);
    }

    fn visit_item_enum(&mut self, item: &syn::ItemEnum) {
        self.defined_types.insert(item.ident.to_string());
        visit::visit_item_enum(self, item);
    }

    fn visit_item_macro(&mut self, item: &syn::ItemMacro) {
        let body = item.mac.tokens.to_string();
        let words: Vec<&str> = body.split_whitespace().collect();
        let definitions = words.windows(2).filter(|pair| ["struct", "enum"].contains(&pair[0]));
        self.defined_types.extend(definitions.map(|pair| pair[1].to_owned()));
    }

    fn visit_item_impl(&mut self, item: &syn::ItemImpl) {
        if let (None, syn::Type::Path(name)) = (&item.trait_, &*item.self_ty) {
            self.implemented_types.extend(name.path.segments.last().map(|segment| segment.ident.to_string()));
        }
        visit::visit_item_impl(self, item);
    }
}

struct Crate(BTreeMap<ModulePath, SourceFile>);

impl Crate {
    fn read(source_folder: &Path) -> Self {
        let mut files = BTreeMap::new();
        let mut unread = vec![ModulePath::new()];
        while let Some(module) = unread.pop() {
            let stem = source_folder.join(PathBuf::from_iter(&module));
            let candidates = [stem.join("lib.rs"), stem.join("mod.rs"), stem.with_extension("rs")];
            let text = candidates.iter().find_map(|path| fs::read_to_string(path).ok()).unwrap();
            let mut file = SourceFile::default();
            file.visit_file(&syn::parse_file(&text).unwrap());
            file.text = text.split("#[cfg(test)]\nmod tests {").next().unwrap().to_owned();
            unread.extend(
                file.submodules.iter().map(|name| [&module[..], std::slice::from_ref(name)].concat()),
            );
            files.insert(module, file);
        }
        Self(files)
    }

    fn inkfield() -> Self {
        Self::read(&Path::new(ROOT).join("src"))
    }

    /// Returns the file that defines what `path` names in `module`, following re-exports.
    fn resolve(&self, module: &[String], path: &[String]) -> ModulePath {
        let Some((first, rest)) = path.split_first() else { return module.to_vec() };
        let file = &self.0[module];
        match first.as_str() {
            "crate" => self.resolve(&[], rest),
            "self" => self.resolve(module, rest),
            "super" => self.resolve(&module[..module.len() - 1], rest),
            _ if file.submodules.contains(first) => self.resolve(&[module, &path[..1]].concat(), rest),
            _ if let Some(target) = file.reexports.get(first).filter(|target| target.len() > 1) => {
                self.resolve(module, &[target, rest].concat())
            }
            _ => module.to_vec(),
        }
    }

    /// Returns the other files that `module` uses.
    fn dependencies(&self, module: &ModulePath) -> BTreeSet<ModulePath> {
        let resolved = self.0[module].references.iter().map(|path| self.resolve(module, path));
        resolved.filter(|other| other != module).collect()
    }

    /// Returns one import cycle through each file that is in any, such as `a -> b -> a`.
    fn cycles(&self) -> Vec<String> {
        let graph: BTreeMap<_, _> = self.0.keys().map(|module| (module, self.dependencies(module))).collect();
        let shortest_cycle = |start: &ModulePath| {
            let mut seen = BTreeSet::new();
            let mut routes = std::collections::VecDeque::from([vec![start.clone()]]);
            while let Some(route) = routes.pop_front() {
                for next in &graph[route.last().unwrap()] {
                    let longer = [&route[..], std::slice::from_ref(next)].concat();
                    if next == start {
                        return Some(
                            longer.iter().map(|module| module.join("::")).collect::<Vec<_>>().join(" -> "),
                        );
                    }
                    if seen.insert(next) {
                        routes.push_back(longer);
                    }
                }
            }
            None
        };
        self.0.keys().filter_map(shortest_cycle).collect()
    }
}

/// Returns the modules in the order of the architecture page's first table.
fn documented_modules() -> Vec<String> {
    let page = fs::read_to_string(format!("{ROOT}/docs/architecture.md")).unwrap();
    let table = page.lines().take_while(|line| !line.starts_with("## "));
    table.filter_map(|line| Some(line.strip_prefix("| `")?.split_once('`')?.0.to_owned())).collect()
}

#[test]
fn each_module_uses_only_those_above_it() {
    let modules = documented_modules();
    let source = Crate::inkfield();
    assert_eq!(BTreeSet::from_iter(&modules), BTreeSet::from_iter(&source.0[&ModulePath::new()].submodules));
    let rank = |module: &ModulePath| modules.iter().position(|name| module.first() == Some(name));
    for module in source.0.keys().filter(|module| !module.is_empty()) {
        for used in source.dependencies(module) {
            assert!(rank(&used) <= rank(module), "{} uses {}", module.join("::"), used.join("::"));
        }
    }
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let cycles = Crate::inkfield().cycles();
    assert!(cycles.is_empty(), "{}", cycles.join("\n"));
}

#[test]
fn a_circle_is_found_through_a_reexport() {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [
        ("lib.rs", "mod a; mod b; mod c; pub use a::A; pub use b::B;"),
        ("a.rs", "use super::B; pub struct A(B);"),
        ("b.rs", "pub struct B; fn f() { crate::A::new(); }"),
        ("c.rs", "use crate::{A, B};"),
    ] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    assert_eq!(Crate::read(folder.path()).cycles(), ["a -> b -> a", "b -> a -> b"]);
}

#[test]
fn each_type_has_its_methods_in_the_file_that_defines_it() {
    let mut strays = Vec::new();
    for (module, file) in &Crate::inkfield().0 {
        let types = file.implemented_types.difference(&file.defined_types);
        strays.extend(types.map(|name| format!("{} has methods of {name}", module.join("::"))));
    }
    assert!(strays.is_empty(), "{}", strays.join("\n"));
}

#[test]
fn sdl_sqlite_the_clock_and_untyped_errors_stay_where_they_belong() {
    let rules: [(&str, &[&str]); 4] = [
        ("sdl2", &["platform"]),
        ("rusqlite", &["store", "library"]),
        ("::now()", &["app", "platform", "cli", "sharing"]),
        ("anyhow", &["cli"]),
    ];
    let mut strays = Vec::new();
    for (module, file) in Crate::inkfield().0.iter().filter(|(module, _)| !module.is_empty()) {
        let broken =
            rules.iter().filter(|(word, homes)| file.text.contains(word) && !homes.contains(&&module[0][..]));
        strays.extend(broken.map(|(word, _)| format!("{} has {word}", module.join("::"))));
    }
    assert!(strays.is_empty(), "{}", strays.join("\n"));
}
