//! Types as they are written.
//!
//! A type that is wrong is the invalid type, which stands in for it in whatever contains it.
//!
//! Spec: <https://go.dev/ref/spec#Types>

pub mod signature;

use gander_syntax::ast::{self, BinaryOp, Expr, ExprId, Ident, UnaryOp};
use gander_syntax::{List, quote, unquote};

use crate::check::declarations::deferred::Deferred;
use crate::check::declarations::scope::{Local, LocalKind, Scopes};
use crate::check::expressions::names::Denoted;
use crate::check::report::Wanted;
use crate::check::{Checked, Checker, Operand, Reported};
use crate::facts::{Entity, EntityKind};
use crate::model::{Basic, Class, Field, Interface, MAX_TERMS, Method, ObjectKind, Struct, Term, Type, TypeId};
use crate::operand::Mode;

impl Checker<'_> {
    /// A type that needs no more type arguments.
    pub fn ty(&mut self, expr: ExprId) -> TypeId {
        let ty = self.possibly_generic_type(expr);
        let ty = self.require_not_generic(expr, ty).unwrap_or(TypeId::INVALID);
        self.record(Operand::new(Mode::Type, ty, expr));
        ty
    }

    #[inline]
    pub fn require_not_generic(&self, expr: ExprId, ty: TypeId) -> Checked<TypeId> {
        if !ty.is_basic() && self.m.is_generic(ty) {
            return Err(report!(self, expr, WrongTypeArgCount, "cannot use generic type {} without instantiation", ty));
        }
        Ok(ty)
    }

    /// A type that values can have, which a constraint is not.
    pub fn value_type(&mut self, expr: ExprId) -> TypeId {
        let ty = self.ty(expr);
        self.require_value_type(expr, ty);
        ty
    }

    #[inline(always)]
    pub fn require_value_type(&mut self, expr: ExprId, ty: TypeId) {
        let cannot_be_constraint = |under| !matches!(self.m.get(under), Type::Interface(_));
        if !ty.is_basic()
            && ty != TypeId::ERROR
            && !self.is_trusted()
            && !self.m.known_under(ty).is_some_and(cannot_be_constraint)
        {
            self.defer(Deferred::ValueType(expr, ty));
        }
    }

    pub fn possibly_generic_type(&mut self, expr: ExprId) -> TypeId {
        self.nested(|cx| cx.written_type(expr)).unwrap_or(TypeId::INVALID)
    }

    fn written_type(&mut self, expr: ExprId) -> Checked<TypeId> {
        let m = self.m;
        Ok(match self.tree[expr].kind {
            Expr::Bad => return Err(self.follow_on(expr)),
            Expr::Name(name) => self.type_name(expr, name)?,
            Expr::Selector { base, member } => self.qualified_type(expr, base, member)?,
            Expr::Index { base, indices } => {
                let generic = self.possibly_generic_type(base);
                self.instantiated_type(expr, generic, base, indices)?
            }
            Expr::Paren(inner) => self.ty(inner),
            Expr::Unary { op: UnaryOp::Star, operand } => match self.value_type(operand) {
                TypeId::INVALID => return Err(self.follow_on(expr)),
                base => m.pointer_to(base),
            },
            Expr::SliceType(elem) => m.slice_of(self.value_type(elem)),
            Expr::ArrayType { len, elem } => {
                let misplaced = || {
                    report!(self, expr, BadDotDotDotSyntax, "invalid use of [...] array (outside a composite literal)")
                };
                let len = len.ok_or_else(misplaced).and_then(|len| self.array_length(len));
                let elem = self.value_type(elem);
                self.demand_layout_of_written(expr, m.array_of(len?, elem))
            }
            Expr::MapType { key, elem } => {
                let (key_type, elem) = (self.value_type(key), self.value_type(elem));
                if !key_type.is_basic() {
                    self.defer(Deferred::MapKey(key, key_type));
                }
                m.map_of(key_type, elem)
            }
            Expr::ChanType { dir, elem } => {
                let elem = self.value_type(elem);
                self.demand_layout_of_written(expr, m.chan_of(dir, elem))
            }
            Expr::StructType(fields) => self.struct_type(fields),
            Expr::InterfaceType(elements) => self.interface_type(expr, elements),
            Expr::FuncType { .. } => self.function_type(expr),
            Expr::Variadic(_) => return Err(self.invalid_syntax(expr, "invalid use of ...")),
            _ => {
                let reported = report!(self, expr, NotAType, "{} is not a type", expr);
                return Err(self.use_and_fail(&[expr], reported));
            }
        })
    }

    /// Reports what the parser let through, although no rule allows it.
    pub fn invalid_syntax(&self, at: ExprId, what: &'static str) -> Reported {
        report!(self, at, InvalidSyntaxTree, "invalid syntax tree: {}", what)
    }

    fn qualified_type(&mut self, expr: ExprId, base: ExprId, member: Ident) -> Checked<TypeId> {
        match self.selector(expr, base, member, Wanted::Type)? {
            x if matches!(x.mode, Mode::Type) => Ok(x.ty),
            x => Err(report!(self, x, NotAType, "{} is not a type", x)),
        }
    }

    /// Spec: <https://go.dev/ref/spec#Array_types>
    fn array_length(&mut self, expr: ExprId) -> Checked<i64> {
        // `type T [N]E` may be a list of type parameters that lacks its constraint.
        if let Expr::Name(name) = self.tree[expr].kind {
            match self.lookup(name) {
                None => {
                    return Err(report!(
                        self,
                        expr,
                        InvalidArrayLen,
                        "undefined array length {} or missing type constraint",
                        name
                    ));
                }
                Some(Denoted::Local(index)) if matches!(self.scopes.locals[index].kind, LocalKind::Const(_)) => {}
                Some(Denoted::Object(_, object, _)) if object.kind == ObjectKind::Const => {}
                Some(_) => return Err(report!(self, expr, InvalidArrayLen, "invalid array length {}", name)),
            }
        }
        let x = self.single(expr)?;
        let value =
            self.value_of(x).ok_or_else(|| report!(self, x, InvalidArrayLen, "array length {} must be constant", x))?;
        let integer = self.m.is(x.ty, Class::INTEGER);
        match self.m.represent(&value, Basic::Int).and_then(|len| len.as_i64()) {
            Some(len @ 0..) if integer || x.ty.is_untyped() => Ok(len),
            _ if integer => Err(report!(self, x, InvalidArrayLen, "invalid array length {}", x)),
            _ => Err(report!(self, x, InvalidArrayLen, "array length {} must be integer", x)),
        }
    }

    /// Spec: <https://go.dev/ref/spec#Struct_types>
    fn struct_type(&mut self, written: List<ast::Field>) -> TypeId {
        let mut fields: Vec<Field> = Vec::with_capacity(written.len());
        let mut names = Scopes::default();
        for group in ast::Field::groups(&self.tree[written]) {
            let ty = self.value_type(group[0].ty);
            let tag = self.tag(group[0].tag);
            for field in group {
                let Some(name) = field.name.or_else(|| self.embedded_name(field.ty)) else {
                    report!(
                        self,
                        field.ty,
                        InvalidSyntaxTree,
                        "invalid syntax tree: invalid embedded field type {}",
                        field.ty
                    );
                    continue;
                };
                if field.name.is_none() {
                    self.defer(Deferred::EmbeddedField(field.ty, ty));
                }
                if let Some(earlier) = names.find(name.name).filter(|_| !name.name.is_blank()) {
                    error!(self, name, DuplicateDecl, "{} redeclared", name.name)
                        .other_declaration(name.name, fields[earlier].place)
                        .report();
                    continue;
                }
                names.push(Local::new(name, LocalKind::Var, ty));
                let place = self.place(name.start);
                self.record_definition(Entity::new(EntityKind::Field, name.name, ty, self.package, place));
                fields.push(Field { name: name.name, ty, place, embedded: field.name.is_none(), tag: tag.clone() });
            }
        }
        self.m.add(Type::Struct(Box::new(Struct::new(self.package, fields))))
    }

    /// The parser takes any literal for a tag.
    fn tag(&self, tag: Option<ExprId>) -> Box<[u8]> {
        match tag.map(|tag| (tag, self.tree[tag].kind)) {
            Some((tag, Expr::Literal { malformed: false, kind: ast::LiteralKind::String })) => {
                return unquote(self.text(tag)).into();
            }
            Some((tag, Expr::Literal { malformed: false, .. })) => {
                report!(
                    self,
                    tag,
                    InvalidSyntaxTree,
                    "invalid syntax tree: incorrect tag syntax: {}",
                    quote(self.text(tag))
                );
            }
            _ => {}
        }
        Box::default()
    }

    /// The name that an embedded field takes from its type.
    fn embedded_name(&self, ty: ExprId) -> Option<Ident> {
        match self.tree[ty].kind {
            Expr::Name(name) => Some(Ident { name, start: self.tree[ty].span.start }),
            Expr::Selector { member, .. } => Some(member),
            Expr::Index { base, .. } => self.embedded_name(base),
            Expr::Unary { op: UnaryOp::Star, operand } if !matches!(self.tree[operand].kind, Expr::Unary { .. }) => {
                self.embedded_name(operand)
            }
            _ => None,
        }
    }

    /// Spec: <https://go.dev/ref/spec#Interface_types>
    fn interface_type(&mut self, expr: ExprId, elements: List<ast::Field>) -> TypeId {
        if elements.is_empty() {
            return TypeId::EMPTY_INTERFACE;
        }
        let (mut methods, mut embedded) = (Vec::new(), Vec::new());
        for element in &self.tree[elements] {
            match element.name {
                None => embedded.push(self.union(element.ty)),
                Some(name) if name.name.is_blank() => {
                    _ = report!(self, name, BlankIfaceMethod, "methods must have a unique non-blank name")
                }
                Some(Ident { name, start }) => {
                    let (ty, package, place) = (self.ty(element.ty), self.package, self.place(start));
                    self.record_definition(Entity::new(EntityKind::Func, name, ty, package, place));
                    methods.extend(self.m.as_signature(ty).map(|_| Method { name, package, ty, place }));
                }
            }
        }
        self.new_interface(expr, Interface::new(methods, embedded, false))
    }

    fn new_interface(&mut self, expr: ExprId, mut interface: Interface) -> TypeId {
        interface.methods_only = self.file.version < 18;
        let ty = self.m.add_interface(interface);
        self.defer(Deferred::Interface(expr, ty));
        ty
    }

    /// Spec: <https://go.dev/ref/spec#Type_constraints>
    pub fn constraint(&mut self, expr: ExprId) -> TypeId {
        if let Expr::Unary { op: UnaryOp::Tilde, .. } | Expr::Binary { op: BinaryOp::Or, .. } = self.tree[expr].kind {
            let union = self.union(expr);
            return self.new_interface(expr, Interface::new(Vec::new(), vec![union], true));
        }
        let ty = self.ty(expr);
        if self.m.is_param(ty) {
            report!(self, expr, MisplacedTypeParam, "cannot use a type parameter as constraint");
            return TypeId::INVALID;
        }
        ty
    }

    /// An element of an interface: one type, or a union of terms.
    fn union(&mut self, expr: ExprId) -> TypeId {
        let (mut written, mut rest) = (Vec::new(), expr);
        while let Expr::Binary { op: BinaryOp::Or, left, right } = self.tree[rest].kind {
            written.push(right);
            rest = left;
        }
        written.push(rest);
        let terms: Vec<_> = written.into_iter().rev().map(|expr| (expr, self.term(expr))).collect();
        if let [(_, Term { tilde: false, ty })] = *terms {
            return ty;
        }
        if let Some(&(excess, _)) = terms.get(MAX_TERMS) {
            self.report_too_many_terms(excess);
            return TypeId::INVALID;
        }
        let union = self.m.add(Type::Union(Box::new(terms.iter().map(|&(_, term)| term).collect())));
        self.defer(Deferred::Union(terms));
        union
    }

    fn term(&mut self, expr: ExprId) -> Term {
        let (tilde, inner) = match self.tree[expr].kind {
            Expr::Unary { op: UnaryOp::Tilde, operand } => (true, operand),
            _ => (false, expr),
        };
        let ty = self.ty(inner);
        match (self.m.is_param(ty), tilde) {
            (false, _) => return Term { tilde, ty },
            (true, true) => {
                report!(self, inner, MisplacedTypeParam, "type in term {} cannot be a type parameter", expr)
            }
            (true, false) => report!(self, inner, MisplacedTypeParam, "term cannot be a type parameter"),
        };
        Term { tilde, ty: TypeId::INVALID }
    }
}
