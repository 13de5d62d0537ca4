//! The kinds of node, without their parts.

use crate::ast::{Decl, Expr, Node, Stmt};
use crate::{Syntax, Tree};

macro_rules! kinds {
    (exprs: $($expr:ident)*; stmts: $($stmt:ident)*; others: $($other:ident)*;) => {
        /// What a node is, without its parts.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Kind {
            $($expr,)*
            $($stmt,)*
            $($other,)*
        }

        impl Kind {
            /// Every kind. `kind as usize` is an index into this.
            pub const ALL: &[Kind] = &[$(Kind::$expr,)* $(Kind::$stmt,)* $(Kind::$other,)*];

            #[inline]
            fn of_expr(expr: &Expr) -> Kind {
                match expr {
                    $(Expr::$expr { .. } => Kind::$expr,)*
                }
            }

            #[inline]
            fn of_stmt(stmt: &Stmt) -> Kind {
                match stmt {
                    $(Stmt::$stmt { .. } => Kind::$stmt,)*
                    Stmt::Expr(_) => Kind::ExprStmt,
                    Stmt::Decl(decl) => Kind::of_decl(decl),
                }
            }
        }
    };
}

kinds! {
    exprs: Bad Name Literal Composite KeyValue FuncLit Paren Selector Index Slice Assert TypeGuard Unary Binary Call
        ArrayType SliceType Variadic StructType InterfaceType FuncType MapType ChanType;
    stmts: Empty Labeled Block Send Assign Define Compound IncDec Branch Go Defer Return If For Range Switch Select;
    others: ExprStmt CaseClause CommClause Field ImportDecl ConstDecl VarDecl TypeDecl FuncDecl ImportSpec ValueSpec
        TypeSpec;
}

impl Kind {
    #[inline(always)]
    pub(crate) fn of(node: Syntax, tree: &Tree, decls: &[Node<Decl>]) -> Kind {
        match node {
            Syntax::Decl(index) => Kind::of_decl(&decls[index as usize].kind),
            Syntax::Stmt(stmt) => Kind::of_stmt(&tree[stmt].kind),
            Syntax::Expr(expr) => Kind::of_expr(&tree[expr].kind),
            Syntax::Ident(_) => Kind::Name,
            Syntax::Fields(_) | Syntax::Receiver(_) => Kind::Field,
            Syntax::ImportSpec(_) => Kind::ImportSpec,
            Syntax::ValueSpec(_) => Kind::ValueSpec,
            Syntax::TypeSpec(_) => Kind::TypeSpec,
            Syntax::CaseClause(_) => Kind::CaseClause,
            Syntax::CommClause(_) => Kind::CommClause,
        }
    }

    fn of_decl(decl: &Decl) -> Kind {
        match decl {
            Decl::Import(_) => Kind::ImportDecl,
            Decl::Const(_) => Kind::ConstDecl,
            Decl::Var(_) => Kind::VarDecl,
            Decl::Type(_) => Kind::TypeDecl,
            Decl::Func(_) => Kind::FuncDecl,
        }
    }
}
