//! The kinds of syntax node.
//!
//! Nodes are plain `Copy` data in the vectors of a [`Tree`](crate::Tree), and refer to each other by
//! [`Id`] and [`List`]. Index the tree with either: `tree[id]`, `&tree[list]`.

use crate::{Id, List, Span, Symbol};

pub type ExprId = Id<Node<Expr>>;
pub type StmtId = Id<Node<Stmt>>;

/// A piece of syntax and its place in the file.
#[derive(Debug)]
pub struct Node<T> {
    pub kind: T,
    pub span: Span,
    /// The offset by which the compiler knows this node: the operator of a binary expression or an
    /// assignment, the opening bracket of a call, and so on.
    pub anchor: u32,
}

impl<T: Copy> Copy for Node<T> {}

/// Deriving this would copy a vector of nodes field by field.
impl<T: Copy> Clone for Node<T> {
    fn clone(&self) -> Self {
        *self
    }
}

/// An identifier that is not an expression by itself: a declared name, a selector, a label.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ident {
    pub name: Symbol,
    pub start: u32,
}

/// An expression or a type; the grammar cannot always tell which.
#[derive(Clone, Copy, Debug)]
#[rustfmt::skip]
pub enum Expr {
    /// Stands in for something that did not parse.
    Bad,
    Name(Symbol),
    /// Its text is the source under its span. `malformed` ones have been reported.
    Literal { kind: LiteralKind, malformed: bool },
    /// The anchor is the opening brace.
    Composite { ty: Option<ExprId>, elements: List<ExprId> },
    KeyValue { key: ExprId, value: ExprId },
    /// `ty` is a `FuncType` and `body` a `Block`.
    FuncLit { ty: ExprId, body: StmtId },
    Paren(ExprId),
    Selector { base: ExprId, member: Ident },
    /// An index expression or an instantiation. There is at least one index.
    Index { base: ExprId, indices: List<ExprId> },
    Slice { base: ExprId, low: Option<ExprId>, high: Option<ExprId>, max: Option<ExprId>, full: bool },
    Assert { base: ExprId, ty: ExprId },
    /// `x.(type)` or `v := x.(type)`.
    TypeGuard { binding: Option<Ident>, base: ExprId },
    /// Also a pointer type and a `~T` term.
    Unary { op: UnaryOp, operand: ExprId },
    /// Also a union of terms.
    Binary { op: BinaryOp, left: ExprId, right: ExprId },
    /// Also a conversion. `spread` is a final `...`.
    Call { callee: ExprId, args: List<ExprId>, spread: bool },
    /// Without `len`, this is `[...]T`.
    ArrayType { len: Option<ExprId>, elem: ExprId },
    SliceType(ExprId),
    /// `...T` in a parameter list.
    Variadic(ExprId),
    StructType(List<Field>),
    /// Named fields are methods, the others embedded elements.
    InterfaceType(List<Field>),
    FuncType { params: List<Field>, results: List<Field> },
    MapType { key: ExprId, elem: ExprId },
    ChanType { dir: ChanDir, elem: ExprId },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LiteralKind {
    Int,
    Float,
    Imaginary,
    Rune,
    String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ChanDir {
    Both,
    Send,
    Receive,
}

/// Displays as it is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    Plus,
    Minus,
    Not,
    Complement,
    Star,
    Address,
    Receive,
    Tilde,
}

/// Displays as it is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOp {
    OrOr,
    AndAnd,
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
    Add,
    Sub,
    Or,
    Xor,
    Mul,
    Div,
    Rem,
    And,
    AndNot,
    Shl,
    Shr,
}

/// One struct field, parameter, type parameter or interface element.
///
/// `a, b T` gives two fields with the same `ty`.
#[derive(Clone, Copy, Debug)]
pub struct Field {
    pub name: Option<Ident>,
    pub ty: ExprId,
    pub tag: Option<ExprId>,
}

impl Field {
    /// The runs of fields that were written together, as in `a, b T`.
    #[inline]
    pub fn groups(fields: &[Field]) -> impl Iterator<Item = &[Field]> {
        fields.chunk_by(|a, b| a.ty == b.ty)
    }
}

#[derive(Clone, Copy, Debug)]
#[rustfmt::skip]
pub enum Stmt {
    Empty,
    Labeled { label: Ident, stmt: StmtId },
    /// Spans its braces.
    Block(List<StmtId>),
    Expr(ExprId),
    Send { channel: ExprId, value: ExprId },
    Decl(Decl),
    Assign { left: List<ExprId>, right: List<ExprId> },
    /// A short variable declaration.
    Define { left: List<ExprId>, right: List<ExprId> },
    /// `left op= right`.
    Compound { op: BinaryOp, left: ExprId, right: ExprId },
    /// `op` is `Add` or `Sub`.
    IncDec { op: BinaryOp, operand: ExprId },
    Branch { kind: BranchKind, label: Option<Ident> },
    Go(ExprId),
    Defer(ExprId),
    Return(List<ExprId>),
    /// `otherwise` is an `If` or a `Block`.
    If { init: Option<StmtId>, cond: ExprId, then: StmtId, otherwise: Option<StmtId> },
    For { init: Option<StmtId>, cond: Option<ExprId>, post: Option<StmtId>, body: StmtId },
    Range { left: List<ExprId>, define: bool, subject: ExprId, body: StmtId },
    /// A type switch has a `TypeGuard` as its tag.
    Switch { init: Option<StmtId>, tag: Option<ExprId>, clauses: List<CaseClause> },
    Select(List<CommClause>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BranchKind {
    Break,
    Continue,
    Goto,
    Fallthrough,
}

/// `default` has no values.
#[derive(Clone, Copy, Debug)]
pub struct CaseClause {
    pub values: List<ExprId>,
    pub body: List<StmtId>,
    pub colon: u32,
    pub span: Span,
}

/// `default` has no communication.
#[derive(Clone, Copy, Debug)]
pub struct CommClause {
    pub comm: Option<StmtId>,
    pub body: List<StmtId>,
    pub colon: u32,
    pub span: Span,
}

/// A keyword and what it declares, with or without parentheses.
#[derive(Clone, Copy, Debug)]
pub enum Decl {
    Import(List<ImportSpec>),
    Const(List<ValueSpec>),
    Var(List<ValueSpec>),
    Type(List<TypeSpec>),
    Func(Id<FuncDecl>),
}

#[derive(Clone, Copy, Debug)]
pub struct ImportSpec {
    /// May be `.` or `_`.
    pub name: Option<Ident>,
    /// A well-formed string literal, or nothing after a syntax error.
    pub path: Option<ExprId>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct ValueSpec {
    pub names: List<Ident>,
    pub ty: Option<ExprId>,
    pub values: List<ExprId>,
    pub directives: List<Directive>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct TypeSpec {
    pub name: Ident,
    pub type_params: List<Field>,
    pub alias: bool,
    pub ty: ExprId,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct FuncDecl {
    pub receiver: Option<Field>,
    pub name: Ident,
    pub type_params: List<Field>,
    /// A `FuncType`.
    pub ty: ExprId,
    pub body: Body,
    pub directives: List<Directive>,
    pub span: Span,
    /// The offset of the token after `func`.
    pub anchor: u32,
}

#[derive(Clone, Copy, Debug)]
pub enum Body {
    Missing,
    /// Left for [`parse_body`](crate::parse_body); spans its braces.
    Skipped(Span),
    Parsed(StmtId),
}

/// A `//go:` comment. The span covers the text after the slashes.
#[derive(Clone, Copy, Debug)]
pub struct Directive {
    pub span: Span,
}
