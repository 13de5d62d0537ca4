//! Meeting the [demands](super::demands) of the code that is compiled, and of each instance of generic code that this
//! leads to. The bodies of other packages' generic functions are not followed: only a compiler has those.

use gander_syntax::{Span, Symbol};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Stage;
use super::demands::{Need, OwnedDemand};
use crate::Code;
use crate::check::package::WholePackage;
use crate::check::package::job::check_part_of;
use crate::check::package::outline::Declared;
use crate::message::Message;
use crate::model::{FileId, Model, ObjectId, ObjectKind, SizeLimit, Substitution, Type, TypeId};

const CHANNEL_ELEMENT: SizeLimit = SizeLimit::Bytes((1 << 16) - 1);
const MAX_SYMBOL: i64 = 2_000_000_000;
/// The most instances that are followed, beyond one for each demand. Their number can double with each declaration.
const MAX_INSTANCES: usize = 10_000;

pub fn check(package: WholePackage) {
    let demands = std::mem::take(&mut package.findings.borrow_mut().demands);
    let mut compilation = Compilation {
        package,
        m: package.m,
        generic: FxHashMap::default(),
        instances: FxHashSet::default(),
        pending: Vec::new(),
        laid_out: FxHashSet::default(),
        instances_left: MAX_INSTANCES + demands.len(),
    };
    let mut compiled = Vec::new();
    for demand in &demands {
        match compilation.fate(demand) {
            Fate::Dropped => {}
            Fate::Compiled => compiled.push(demand),
            Fate::Generic(params) => {
                // The check of another platform needs the demand again, for the instances that are made there.
                package.findings.borrow_mut().specific.push(demand.owner);
                compilation.generic.entry(original(package.m, params[0])).or_default().push((params, demand));
            }
        }
    }
    for demand in compiled {
        check_part_of(package.m, package.findings, Some(demand.owner), false, || compilation.compile(demand));
    }
    for (declaration, index) in package.outline.declarations.iter().zip(0..) {
        if let Declared::Var { .. } | Declared::Type(_) = declaration.syntax {
            compilation.check_storage(index);
        }
    }
}

/// What the compiler does with the code that has made a demand.
enum Fate<'a> {
    Dropped,
    Compiled,
    /// It is compiled for each list of arguments that these type parameters are given.
    Generic(&'a [TypeId]),
}

struct Compilation<'a> {
    package: WholePackage<'a>,
    m: &'a Model<'a>,
    /// The demands of generic functions, and of the methods of generic types, by the first type parameter of that
    /// function or type. Each comes with the type parameters in which it is expressed.
    generic: FxHashMap<TypeId, Vec<(&'a [TypeId], &'a OwnedDemand)>>,
    /// The instances so far, each as a key of `generic` and its type arguments.
    instances: FxHashSet<(TypeId, Box<[TypeId]>)>,
    /// Those whose demands have yet to be met.
    pending: Vec<(TypeId, Box<[TypeId]>)>,
    laid_out: FxHashSet<TypeId>,
    instances_left: usize,
}

/// For the type parameter of a receiver, that of its base type.
fn original(m: &Model, param: TypeId) -> TypeId {
    m.as_param(param).and_then(|param| param.stands_for.get()).unwrap_or(param)
}

impl<'a> Compilation<'a> {
    fn fate(&self, &OwnedDemand { owner: index, ref demand }: &OwnedDemand) -> Fate<'a> {
        let (m, object) = (self.m, &self.package.members().objects[index as usize]);
        let ty = m.object_type(ObjectId { package: self.package.id, index });
        match (object.kind, m.as_signature(ty)) {
            (ObjectKind::Var, _) => Fate::Compiled,
            // Of a constant, only the type is left.
            (ObjectKind::Const, _) if matches!(demand.need, Need::Layout(needed) if needed == ty) => Fate::Compiled,
            (kind, _) if kind == ObjectKind::Const || object.name.is_blank() => Fate::Dropped,
            // An instance of a generic type leads to all that its definition has.
            (ObjectKind::Type, _) if m.is_generic(ty) || !m.type_set(ty).is_basic() => Fate::Dropped,
            (ObjectKind::Type, _) | (_, None) => Fate::Compiled,
            (_, Some(signature)) => {
                let receiver = signature.receiver.and_then(|receiver| m.named(m.strip_pointer(receiver.ty).0));
                match (receiver.map_or(&[][..], |named| &named.args), &*signature.type_params) {
                    ([], []) => Fate::Compiled,
                    (params, []) | ([], params) => Fate::Generic(params),
                    // A generic method of a generic type is not followed.
                    _ => Fate::Dropped,
                }
            }
        }
    }

    fn compile(&mut self, demand: &OwnedDemand) {
        self.meet(demand, Substitution::NONE);
        while let Some((generic, args)) = self.pending.pop() {
            for (params, demand) in self.generic[&generic].clone() {
                self.meet(demand, Substitution::new(params, &args));
            }
        }
    }

    fn instantiate(&mut self, generic: TypeId, args: Box<[TypeId]>) {
        if self.generic.contains_key(&generic)
            && self.instances_left > 0
            && self.instances.insert((generic, args.clone()))
        {
            self.instances_left -= 1;
            self.pending.push((generic, args));
        }
    }

    /// `with` has the type arguments of the instance at hand.
    fn meet(&mut self, &OwnedDemand { owner, ref demand }: &OwnedDemand, with: Substitution) {
        let (m, (file, syntax)) = (self.m, self.package.outline.declaration(owner));
        let tree = &file.parsed.syntax.tree;
        let at = (
            file.id,
            demand.blamed.unwrap_or_else(|| match syntax {
                Declared::Func(func) => Span::new(tree[func].anchor, tree[func].name.span().end),
                _ => Span::at(demand.offset),
            }),
        );
        match demand.need {
            Need::Layout(ty) => self.lay_out(m.substitute(ty, with), at, with),
            Need::Instance(generic, ref args) => {
                self.instantiate(generic, args.iter().map(|&arg| m.substitute(arg, with)).collect())
            }
            Need::Printing(ty) => {
                let ty = m.substitute(ty, with);
                if matches!(m.shape(ty), Type::Struct(_) | Type::Array { .. }) {
                    self.report(
                        Stage::Lowering,
                        at,
                        Code::InvalidCall,
                        message!("illegal types for operand: print\n\t{}", ty),
                    );
                }
            }
            Need::StaticData(ty) => {
                // The variable itself has a check of its own.
                if !m
                    .identical(m.under(ty), m.under(m.object_type(ObjectId { package: self.package.id, index: owner })))
                {
                    self.check_symbol(owner, ty);
                }
            }
            Need::Impossible(stage, ref error) => {
                self.package.findings.borrow_mut().late.push((stage, (**error).clone()))
            }
        }
    }

    fn lay_out(&mut self, root: TypeId, at: (FileId, Span), with: Substitution) {
        let m = self.m;
        // An array or channel type is reported wherever it is written.
        if matches!(m.get(root), Type::Array { .. } | Type::Chan { .. }) {
            self.laid_out.remove(&root);
        }
        // Local types of generic functions stay open, and are different in each instance.
        let mut open = FxHashSet::default();
        let mut pending = smallvec::SmallVec::<[_; 8]>::from_slice(&[(root, at)]);
        while let Some((ty, mut at)) = pending.pop() {
            let shape = m.get(ty);
            // A package-level type is laid out where it is declared.
            if ty.is_basic()
                || ty != root && m.named(ty).is_some_and(|named| named.object.is_some() && named.origin.is_none())
            {
                continue;
            }
            if !(if m.is_open(ty) { &mut open } else { &mut self.laid_out }).insert(ty) {
                continue;
            }
            match shape {
                Type::Array { .. } | Type::Chan { .. } => self.check_size(ty, at),
                Type::Named(named) | Type::Alias(named) if named.origin.is_none() || self.instances_left > 0 => {
                    if named.origin.is_some() {
                        self.instances_left -= 1;
                        self.instantiate(named.params[0], named.args.clone());
                    }
                    let declared = named.origin.and_then(|origin| m.named(origin)).unwrap_or(named);
                    if !m.is_alias(ty) && declared.package == self.package.id {
                        at = (declared.place.file, Span::at(declared.place.offset));
                    }
                    let inner = if m.is_alias(ty) { m.unalias(ty) } else { m.under(ty) };
                    pending.push((m.substitute(inner, with), at));
                }
                _ => {}
            }
            shape.for_each_part(|part| pending.push((part, at)));
        }
    }

    fn check_size(&self, ty: TypeId, at: (FileId, Span)) {
        let m = self.m;
        let outgrows = |elem, limit| m.exceeds(ty, limit) && !m.exceeds(elem, limit);
        let message = match *m.get(ty) {
            Type::Chan { elem, .. } if m.exceeds(elem, CHANNEL_ELEMENT) => {
                message!("channel element type too large (>64kB)")
            }
            Type::Array { elem, .. } if outgrows(elem, SizeLimit::AddressSpace) => {
                message!("type {} larger than address space", ty)
            }
            Type::Array { elem, .. } if outgrows(elem, SizeLimit::Type) => message!("type {} too large", ty),
            _ => return,
        };
        self.report(Stage::Layout, at, Code::TypeTooLarge, message);
    }

    /// A package-level variable must fit in an object file, and a type in memory.
    fn check_storage(&self, index: u32) {
        let (m, object) = (self.m, &self.package.members().objects[index as usize]);
        let ty = m.object_type(ObjectId { package: self.package.id, index });
        if object.name.is_blank() || m.is_generic(ty) {
            return;
        }
        if m.as_struct(ty).is_some() && m.exceeds(ty, SizeLimit::Type) {
            let message = message!("type {} too large", ty);
            self.package.reporter_for(index).report_late(
                Stage::Lowering,
                (object.place, object.name),
                Code::TypeTooLarge,
                message,
            );
        } else if object.kind == ObjectKind::Var {
            self.check_symbol(index, ty);
        }
    }

    /// The variable with this index puts a value of type `ty` in the object file.
    fn check_symbol(&self, variable: u32, ty: TypeId) {
        let (m, object) = (self.m, &self.package.members().objects[variable as usize]);
        if object.name.is_blank() || !m.exceeds(ty, SizeLimit::Bytes(MAX_SYMBOL)) {
            return;
        }
        let info = &m.package(self.package.id).info;
        let path = if info.name == Symbol::MAIN { "main".into() } else { info.path.clone() };
        let size = m.layout(ty).ok().and_then(|layout| layout.size).unwrap_or(i64::MAX);
        let message = message!("{}.{}: symbol too large ({} bytes > {} bytes)", path, object.name, size, MAX_SYMBOL);
        self.package.reporter_for(variable).report_late(
            Stage::Data,
            (object.place, object.name),
            Code::TypeTooLarge,
            message,
        );
    }

    fn report(&self, stage: Stage, at: (FileId, Span), code: Code, message: Message) {
        self.package.reporter(&self.package.outline.files[0]).report_late(stage, at, code, message);
    }
}
