//! Writes types as code in one file would have to, with that file's names for packages.

use std::cell::{Cell, RefCell};

use gander::{
    Basic, ChanDir, Edit, Field, File, Kind, Node, NodeKind, Object, ObjectKind, Package, Signature, Term, Type,
    TypeKind,
};

use crate::text::import_edit;

/// A type can double at each level, so only this many of its parts are written.
const MAX_PARTS: usize = 2000;

/// An offset at which no local name is in scope.
pub const TOP_LEVEL: u32 = u32::MAX;

pub struct Speller<'p> {
    file: File<'p>,
    /// The packages that the file imports, each with its name there.
    imports: Vec<(Package<'p>, &'p str)>,
    /// The declared names that have been written.
    mentioned: RefCell<Vec<Object<'p>>>,
    parts_left: Cell<usize>,
    /// Whether something has been written that is not Go, or that means something else here.
    is_spoiled: Cell<bool>,
}

impl<'p> Speller<'p> {
    pub fn new(file: File<'p>) -> Self {
        let packages: Vec<_> = file.package().imports().collect();
        let import = |spec: Node<'p>| {
            let NodeKind::ImportSpec { name, path: Some(path) } = spec.kind() else { return None };
            let package = *packages.iter().find(|package| package.path() == path.text().trim_matches(['"', '`']))?;
            Some((package, name.and_then(Node::name).unwrap_or(package.name()))).filter(|(_, name)| *name != "_")
        };
        let declarations = file.declarations().take_while(|declaration| declaration.tag() == Kind::ImportDecl);
        let imports = declarations.flat_map(Node::children).filter_map(import).collect();
        let (mentioned, parts_left, is_spoiled) = Default::default();
        Speller { file, imports, mentioned, parts_left, is_spoiled }
    }

    pub fn ty(&self, ty: Type<'p>) -> String {
        self.parts_left.set(MAX_PARTS);
        self.part(ty)
    }

    /// `[T any](a T, b ...int) error`
    pub fn signature(&self, signature: &Signature<'p>) -> String {
        self.parts_left.set(MAX_PARTS);
        self.after_func(signature)
    }

    /// Each as `name type`, or as the type alone.
    pub fn variables(&self, variables: &[Object<'p>], is_variadic: bool) -> Vec<String> {
        self.parts_left.set(MAX_PARTS);
        self.list(variables, is_variadic)
    }

    /// A package-level object's name, after that of its package if need be.
    pub fn qualified(&self, object: Object<'p>) -> String {
        self.mentioned.borrow_mut().push(object);
        let Some(package) = self.foreign_package(object) else { return object.name().into() };
        match self.import_of(package).unwrap_or(package.name()) {
            "." => object.name().into(),
            qualifier => format!("{qualifier}.{}", object.name()),
        }
    }

    /// The shortest expression for the zero value.
    pub fn zero(&self, ty: Type<'p>) -> String {
        match ty.underlying().kind() {
            TypeKind::Basic(Basic::Bool) => "false".into(),
            TypeKind::Basic(Basic::String) => "\"\"".into(),
            TypeKind::Basic(Basic::UnsafePointer) => "nil".into(),
            TypeKind::Basic(Basic::Invalid) => self.ty(ty.underlying()),
            TypeKind::Basic(_) => "0".into(),
            TypeKind::Struct(_) | TypeKind::Array { .. } => format!("{}{{}}", self.ty(ty)),
            TypeKind::Param { .. } => format!("*new({})", self.ty(ty)),
            _ => "nil".into(),
        }
    }

    /// What `write` writes, if that can stand at `offset` once [`Self::imports`] are added.
    pub fn code_at(&self, offset: u32, write: impl FnOnce() -> String) -> Option<String> {
        let known = self.mentioned.borrow().len();
        self.is_spoiled.set(false);
        let code = write();
        let is_sound =
            !self.is_spoiled.get() && self.mentioned.borrow()[known..].iter().all(|&it| self.can_name(it, offset));
        if !is_sound {
            self.mentioned.borrow_mut().truncate(known);
        }
        is_sound.then_some(code)
    }

    /// Imports the packages that have been written and that the file lacks.
    pub fn imports(&self) -> Option<Edit> {
        let mentioned = self.mentioned.borrow();
        let packages = mentioned.iter().filter_map(|&object| self.foreign_package(object));
        import_edit(self.file.text(), packages.filter(|&it| self.import_of(it).is_none()).map(Package::path).collect())
    }

    fn can_name(&self, object: Object<'p>, offset: u32) -> bool {
        let Some(package) = self.foreign_package(object) else {
            return self.file.lookup(object.name(), offset) == Some(object);
        };
        let meaning = |name| self.file.lookup(name, offset);
        let is_reachable = match self.import_of(package) {
            Some(name) => meaning(name).is_none_or(|it| it.kind() == ObjectKind::Package),
            None => {
                let is_taken =
                    meaning(package.name()).is_some() || self.imports.iter().any(|it| it.1 == package.name());
                let [from, to] = [self.file.package(), package].map(Package::unit);
                !is_taken && from.zip(to).is_some_and(|(from, to)| from.can_import(to))
            }
        };
        is_reachable && object.is_exported()
    }

    fn is_foreign(&self, package: Package<'p>) -> bool {
        package.path() != self.file.package().path()
    }

    fn foreign_package(&self, object: Object<'p>) -> Option<Package<'p>> {
        object.package().filter(|&package| self.is_foreign(package) && object.is_package_level())
    }

    fn import_of(&self, package: Package<'p>) -> Option<&'p str> {
        self.imports.iter().find(|(imported, _)| imported.path() == package.path()).map(|&(_, name)| name)
    }

    fn part(&self, ty: Type<'p>) -> String {
        let Some(left) = self.parts_left.get().checked_sub(1) else {
            self.is_spoiled.set(true);
            return "…".into();
        };
        self.parts_left.set(left);
        match ty.kind() {
            TypeKind::Basic(basic) => {
                self.is_spoiled.set(self.is_spoiled.get() || !ty.is_valid() || basic == Basic::UnsafePointer);
                ty.to_string()
            }
            TypeKind::Array { len, elem } => format!("[{len}]{}", self.part(elem)),
            TypeKind::Slice(elem) => format!("[]{}", self.part(elem)),
            TypeKind::Pointer(elem) => format!("*{}", self.part(elem)),
            TypeKind::Map { key, elem } => format!("map[{}]{}", self.part(key), self.part(elem)),
            TypeKind::Chan { dir: ChanDir::Send, elem } => format!("chan<- {}", self.part(elem)),
            TypeKind::Chan { dir: ChanDir::Receive, elem } => format!("<-chan {}", self.part(elem)),
            TypeKind::Chan { elem, .. } => match self.part(elem) {
                elem if elem.starts_with("<-") => format!("chan ({elem})"),
                elem => format!("chan {elem}"),
            },
            TypeKind::Struct(fields) => {
                format!("struct{{{}}}", join(fields.iter().map(|field| self.field(field)), "; "))
            }
            TypeKind::Func(signature) => format!("func{}", self.after_func(&signature)),
            TypeKind::Interface { methods, embedded } => self.interface(ty, &methods, &embedded),
            TypeKind::Tuple(types) => format!("({})", self.parts(&types)),
            TypeKind::Union(terms) => {
                let term = |term: &Term<'p>| format!("{}{}", if term.tilde { "~" } else { "" }, self.part(term.ty));
                join(terms.iter().map(term), " | ")
            }
            TypeKind::Named { object, args, .. } | TypeKind::Alias { object, args, .. } => self.named(object, &args),
            TypeKind::Param { object, .. } => self.named(object, &[]),
        }
    }

    fn parts(&self, types: &[Type<'p>]) -> String {
        join(types.iter().map(|&ty| self.part(ty)), ", ")
    }

    fn named(&self, object: Object<'p>, args: &[Type<'p>]) -> String {
        let name = self.qualified(object);
        if args.is_empty() { name } else { format!("{name}[{}]", self.parts(args)) }
    }

    fn field(&self, field: &Field<'p>) -> String {
        self.note_member(field.object);
        let name = if field.embedded { String::new() } else { format!("{} ", field.object.name()) };
        let tag = match String::from_utf8_lossy(field.tag) {
            tag if tag.is_empty() => String::new(),
            tag if tag.contains(['`', '\r', '\n']) => format!(" {tag:?}"),
            tag => format!(" `{tag}`"),
        };
        format!("{name}{}{tag}", self.part(field.object.ty()))
    }

    fn interface(&self, ty: Type<'p>, methods: &[Object<'p>], embedded: &[Type<'p>]) -> String {
        let method = |method: &Object<'p>| {
            self.note_member(*method);
            let signature = method.ty().signature().map(|signature| self.after_func(&signature));
            format!("{}{}", method.name(), signature.unwrap_or_default())
        };
        match (methods, embedded) {
            // These are `any`, and a constraint that is written without `interface`.
            ([], []) => ty.to_string(),
            ([], &[only]) if !only.is_interface() && !ty.to_string().starts_with("interface{") => self.part(only),
            _ => {
                let elements = methods.iter().map(method).chain(embedded.iter().map(|&element| self.part(element)));
                format!("interface{{{}}}", join(elements, "; "))
            }
        }
    }

    /// An unexported name of another package means something else when it is written here.
    fn note_member(&self, member: Object<'p>) {
        if !member.is_exported() && member.package().is_some_and(|package| self.is_foreign(package)) {
            self.is_spoiled.set(true);
        }
    }

    fn after_func(&self, signature: &Signature<'p>) -> String {
        let declared = |&param: &Type<'p>| match param.kind() {
            TypeKind::Param { object, constraint } => format!("{} {}", object.name(), self.part(constraint)),
            _ => self.part(param),
        };
        let type_params = match join(signature.type_params.iter().map(declared), ", ") {
            list if list.is_empty() => list,
            list => format!("[{list}]"),
        };
        let params = self.list(&signature.params, signature.variadic).join(", ");
        let results = self.list(&signature.results, false).join(", ");
        match &signature.results[..] {
            [] => format!("{type_params}({params})"),
            [only] if only.name().is_empty() => format!("{type_params}({params}) {results}"),
            _ => format!("{type_params}({params}) ({results})"),
        }
    }

    fn list(&self, variables: &[Object<'p>], is_variadic: bool) -> Vec<String> {
        let spell = |(variable, nth): (&Object<'p>, usize)| {
            let ty = match variable.ty().kind() {
                TypeKind::Slice(elem) if is_variadic && nth == variables.len() => format!("...{}", self.part(elem)),
                _ => self.part(variable.ty()),
            };
            if variable.name().is_empty() { ty } else { format!("{} {ty}", variable.name()) }
        };
        variables.iter().zip(1..).map(spell).collect()
    }
}

pub fn join(parts: impl Iterator<Item = String>, separator: &str) -> String {
    parts.collect::<Vec<_>>().join(separator)
}
