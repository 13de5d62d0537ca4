use gander::analysis::Cx;
use gander::{Call, TypeKind};

use crate::ssa::{boxed_argument, flag};
use crate::support::spell_relative;

rule! {
    /// The key of a context value has a built-in type, so another package may use the same key by chance. Or it cannot be
    /// compared, and `WithValue` panics. Declare an unexported type for your keys.
    ///
    /// ```go,flagged
    /// import "context"
    /// func withUser(ctx context.Context, name string) context.Context {
    ///     return context.WithValue(ctx, "user", name)
    /// }
    /// ```
    /// ```go,mended
    /// import "context"
    /// type userKey struct{}
    /// func withUser(ctx context.Context, name string) context.Context {
    ///     return context.WithValue(ctx, userKey{}, name)
    /// }
    /// ```
    SA1029, on calls_of(&["context.WithValue"], poor_context_key)
}

fn poor_context_key<'p>(cx: &Cx<'p>, call: Call<'p>) -> Option<()> {
    let (key, ty) = boxed_argument(cx, call, 1)?;
    let avoid =
        |what: String| format!("should not use {what} as key for value; define your own type to avoid collisions");
    flag(
        cx,
        key,
        match (ty.kind(), ty.unalias().kind()) {
            (TypeKind::Alias { .. }, TypeKind::Basic(_)) if ty.object()?.package().is_some() => {
                avoid(format!("built-in type {} (via alias {})", ty.unalias(), spell_relative(ty, cx.package())))
            }
            (_, TypeKind::Basic(_)) => avoid(format!("built-in type {ty}")),
            (TypeKind::Struct(fields), _) if fields.is_empty() => avoid("empty anonymous struct".into()),
            _ if ty.is_comparable() => return None,
            _ => format!("keys used with context.WithValue must be comparable, but type {ty} is not comparable"),
        },
    )
}
