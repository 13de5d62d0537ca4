//! The functions whose errors may be dropped.
//!
//! An exclusion is the full name of a function or method, and may add the type of the first argument in parentheses.
//! `os.Stdout` and `os.Stderr` stand there for themselves.

use gander::analysis::Cx;
use gander::{Call, Kind, Node, Object, ObjectKind, Type, TypeKind};

use crate::support::{holder, names_any};

#[rustfmt::skip]
const USUAL: &[&str] = &[
    "fmt.Print", "fmt.Printf", "fmt.Println",
    "fmt.Fprint(os.Stderr)", "fmt.Fprintf(os.Stderr)", "fmt.Fprintln(os.Stderr)",
    // The rest never fail.
    "fmt.Fprint(*bytes.Buffer)", "fmt.Fprintf(*bytes.Buffer)", "fmt.Fprintln(*bytes.Buffer)",
    "fmt.Fprint(*strings.Builder)", "fmt.Fprintf(*strings.Builder)", "fmt.Fprintln(*strings.Builder)",
    "(*bytes.Buffer).Write", "(*bytes.Buffer).WriteByte", "(*bytes.Buffer).WriteRune", "(*bytes.Buffer).WriteString",
    "(*strings.Builder).Write", "(*strings.Builder).WriteByte", "(*strings.Builder).WriteRune", "(*strings.Builder).WriteString",
    "(hash.Hash).Write", "(*hash/maphash.Hash).Write", "(*hash/maphash.Hash).WriteByte", "(*hash/maphash.Hash).WriteString",
    "(*io.PipeReader).CloseWithError", "(*io.PipeWriter).CloseWithError",
    "crypto/rand.Read", "math/rand.Read", "(*math/rand.Rand).Read",
];

pub fn is_excluded<'p>(cx: &Cx<'p>, call: Call<'p>) -> bool {
    let Some(function) = selected_function(call) else { return false };
    let usual = if cx.flag("errcheck.disable-default-exclusions").unwrap_or(false) { &[] } else { USUAL };
    let exclusions = || {
        usual
            .iter()
            .copied()
            .chain(cx.option("errcheck.exclude-functions").unwrap_or_default().iter().map(String::as_str))
    };
    let first = || call.args.first().and_then(argument_name);
    names(call, function).iter().any(|name| {
        exclusions().filter_map(|exclusion| exclusion.strip_prefix(name)).any(|rest| {
            let wanted = rest.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
            rest.is_empty() || wanted.is_some_and(|wanted| first().is_some_and(|first| first == wanted))
        })
    })
}

/// The function or method of a call `x.f()`. Other calls have no name here.
pub fn selected_function(call: Call) -> Option<Object> {
    call.function().filter(|function| call.callee.tag() == Kind::Selector && function.kind() != ObjectKind::Builtin)
}

/// The function's full name. A method of a generic type has the type arguments of the call: `(*list[int]).Close`.
pub fn full_name<'p>(call: Call<'p>, function: Object<'p>) -> String {
    let of_instance = || {
        let (declared, used) = (function.owner()?, holder(call.callee.selection()?));
        let (star, declared) = declared.pointee().map_or(("", declared), |base| ("*", base));
        let used = used.pointee().unwrap_or(used).unalias();
        (used.object()? == declared.object()?).then(|| format!("({star}{used}).{}", function.name()))
    };
    of_instance().unwrap_or_else(|| function.full_name())
}

fn argument_name(argument: Node) -> Option<String> {
    let stream = ["os.Stdout", "os.Stderr"].into_iter().find(|stream| names_any(argument, &[stream]));
    stream.map(String::from).or_else(|| Some(argument.ty()?.to_string()))
}

/// The method of an interface goes by each interface that it is embedded through. On a `hash.Hash32`, `Write` is
/// `(hash.Hash32).Write`, `(hash.Hash).Write` and `(io.Writer).Write`.
fn names<'p>(call: Call<'p>, function: Object<'p>) -> Vec<String> {
    let holder = call.callee.selection().map(holder);
    let Some(interface) = holder.filter(|ty| ty.is_interface() && *ty == ty.unalias()) else {
        return vec![full_name(call, function)];
    };
    let provides = |ty: &Type<'p>| ty.type_set().is_some_and(|set| set.methods.contains(&function));
    let inner = |outer: &Type<'p>| match outer.underlying().kind() {
        TypeKind::Interface { methods, embedded } if !methods.contains(&function) => {
            embedded.into_iter().find(provides)
        }
        _ => None,
    };
    std::iter::successors(Some(interface), inner).map(|ty| format!("({ty}).{}", function.name())).collect()
}
