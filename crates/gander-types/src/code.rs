//! The codes that classify diagnostics, and their explanations.
//!
//! Where Go's own checker has a name for a mistake, the code has that name. Each code has a page,
//! `code/NAME.md`, which is both its documentation and what `gander explain` prints: a summary
//! line, some prose, and a failing and a mended file.

use std::fmt;

/// What a code means, for someone who has just met it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Explanation {
    /// One sentence, in Markdown.
    pub summary: &'static str,
    /// The rule and the usual remedy, in Markdown.
    pub text: &'static str,
    /// A whole Go file with this mistake, or empty if no small file can show it.
    pub failing: &'static str,
    /// The same file without the mistake.
    pub mended: &'static str,
}

macro_rules! codes {
    ($($name:ident)*) => {
        /// The kind of mistake that a diagnostic reports.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Code {
            $(
                #[doc = include_str!(concat!("code/", stringify!($name), ".md"))]
                $name,
            )*
            /// No compile error, but what a rule has found. The rule has the name and the explanation.
            Finding,
        }

        impl Code {
            /// Every code of a compile error.
            pub const ALL: &[Code] = &[$(Code::$name),*];

            /// The name in reports, which is that of the variant.
            pub fn name(self) -> &'static str {
                match self {
                    $(Code::$name => stringify!($name),)*
                    Code::Finding => "Finding",
                }
            }

            fn page(self) -> &'static str {
                match self {
                    $(Code::$name => include_str!(concat!("code/", stringify!($name), ".md")),)*
                    Code::Finding => "",
                }
            }
        }
    };
}

codes! {
    // Shared with go/types.
    AmbiguousSelector BadDecl BadDotDotDotSyntax BadImportPath BadOffsetofSyntax BadRecv BlankIfaceMethod
    BlankPkgName BrokenImport CannotInferTypeArgs DivByZero DuplicateCase DuplicateDecl DuplicateDefault
    DuplicateFieldAndMethod DuplicateLabel DuplicateLitField DuplicateLitKey DuplicateMethod ImportCRenamed
    ImpossibleAssert IncomparableMapKey IncompatibleAssign InvalidAppend InvalidArrayLen InvalidAssert InvalidBlank
    InvalidCall InvalidCap InvalidChanAssign InvalidClear InvalidClose InvalidComplex InvalidCond InvalidConstInit
    InvalidConstType InvalidConstVal InvalidConversion InvalidCopy InvalidDeclCycle InvalidDefer InvalidDelete
    InvalidDotDotDot InvalidExprSwitch InvalidGo InvalidIfaceAssign InvalidImag InvalidIndex InvalidIndirection
    InvalidInitCycle InvalidInitDecl InvalidInstanceCycle InvalidIota InvalidIterVar InvalidLen InvalidLit
    InvalidLitField InvalidLitIndex InvalidMainDecl InvalidMake InvalidMethodExpr InvalidMinMaxOperand
    InvalidOffsetof InvalidPkgUse InvalidPtrEmbed InvalidRangeExpr InvalidReal InvalidReceive InvalidRecv
    InvalidSelectCase InvalidSend InvalidShiftCount InvalidShiftOperand InvalidSliceExpr InvalidStructLit
    InvalidSyntaxTree InvalidTypeArg InvalidTypeCycle InvalidTypeSwitch InvalidUnion InvalidUnsafeAdd
    InvalidUnsafeSlice InvalidUnsafeSliceData InvalidUnsafeString InvalidUntypedConversion JumpIntoBlock
    JumpOverDecl MismatchedTypes MisplacedBreak MisplacedConstraintIface MisplacedContinue
    MisplacedFallthrough MisplacedLabel MisplacedTypeParam MissingFieldOrMethod MissingInitBody MissingLitField
    MissingLitKey MissingReturn MixedStructLit NoNewVar NonNumericIncDec NonSliceableOperand NonVariadicDotDotDot
    NotAGenericType NotAType NotAnExpr NumericOverflow OutOfScopeResult OversizeArrayLit RepeatedDecl
    SwappedMakeArgs SwappedSliceIndices TooManyValues TooNew TruncatedFloat TypeTooLarge UnaddressableFieldAssign
    UnaddressableOperand UnassignableOperand UncalledBuiltin UndeclaredImportedName UndeclaredLabel UndeclaredName
    UndefinedOp UnexportedLitField UnexportedName UnsupportedFeature UntypedLit UntypedNilUse UnusedExpr
    UnusedImport UnusedLabel UnusedResults UnusedVar WrongArgCount WrongAssignCount WrongResultCount
    WrongTypeArgCount

    // Mistakes that Go finds outside its type checker, and gander's own limits.
    Cgo InvalidEmbed InvalidPackage LimitExceeded MisplacedDirective MissingBody MissingMain NotInHeap Syntax
}

impl Code {
    /// The code with this name, whatever its case.
    pub fn from_name(name: &str) -> Option<Code> {
        Code::ALL.iter().copied().find(|code| code.name().eq_ignore_ascii_case(name))
    }

    /// What the code means, with examples.
    pub fn explanation(self) -> Explanation {
        let split = |text: &'static str, separator| text.split_once(separator).unwrap_or((text, ""));
        let (summary, rest) = split(self.page(), "\n\n");
        let (text, examples) = split(rest, "\nFailing:\n\n```go\n");
        let (failing, mended) = split(examples, "```\n\nMended:\n\n```go\n");
        Explanation { summary, text: text.trim_end(), failing, mended: mended.trim_end_matches("```\n") }
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

#[cfg(test)]
mod tests {
    use super::Code;

    #[test]
    fn names_lead_back_to_their_codes() {
        for &code in Code::ALL {
            assert_eq!(Code::from_name(&code.to_string()), Some(code));
        }
        assert_eq!(Code::from_name("unusedvar"), Some(Code::UnusedVar));
        assert_eq!(Code::from_name("Unused"), None);
    }

    #[test]
    fn pages_have_all_their_parts() {
        for &code in Code::ALL {
            let page = code.explanation();
            assert!(page.summary.ends_with('.') && !page.summary.contains('\n'), "{code}");
            assert!(page.text.ends_with('.') && !page.text.contains("```"), "{code}");
            if code != Code::LimitExceeded {
                assert_ne!(page.failing, page.mended, "{code}");
                for file in [page.failing, page.mended] {
                    assert!(file.contains("package ") && file.ends_with('\n') && !file.contains("```"), "{code}");
                }
            }
        }
    }
}
