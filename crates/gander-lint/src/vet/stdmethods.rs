use gander::analysis::Cx;
use gander::{Kind, Node, NodeKind, Object, Type};

use crate::vet::common::is_error;

rule! {
    /// A method has the name, but not the signature, of one that the standard library looks for.
    ///
    /// Such interfaces as `json.Marshaler` and `io.WriterTo` are tested for at run time, so a near miss compiles and
    /// is then never called.
    ///
    /// ```go,flagged
    /// type secret string
    /// func (secret) MarshalJSON() []byte { return []byte("null") }
    /// ```
    /// ```go,mended
    /// type secret string
    /// func (secret) MarshalJSON() ([]byte, error) { return []byte("null"), nil }
    /// ```
    stdmethods, on nodes(&[Kind::FuncDecl, Kind::InterfaceType], methods)
}

/// The parameters and the results.
fn standard_signature(name: &str) -> Option<(&'static [&'static str], &'static [&'static str])> {
    Some(match name {
        "As" => (&["any"], &["bool"]),
        "Format" => (&["fmt.State", "rune"], &[]),
        "GobDecode" | "UnmarshalJSON" => (&["[]byte"], &["error"]),
        "GobEncode" | "MarshalJSON" => (&[], &["[]byte", "error"]),
        "Is" => (&["error"], &["bool"]),
        "MarshalXML" => (&["*xml.Encoder", "xml.StartElement"], &["error"]),
        "ReadByte" => (&[], &["byte", "error"]),
        "ReadFrom" => (&["io.Reader"], &["int64", "error"]),
        "ReadRune" => (&[], &["rune", "int", "error"]),
        "Scan" => (&["fmt.ScanState", "rune"], &["error"]),
        "Seek" => (&["int64", "int"], &["int64", "error"]),
        "UnmarshalXML" => (&["*xml.Decoder", "xml.StartElement"], &["error"]),
        "UnreadByte" | "UnreadRune" | "Unwrap" => (&[], &["error"]),
        "WriteByte" => (&["byte"], &["error"]),
        "WriteTo" => (&["io.Writer"], &["int64", "error"]),
        _ => return None,
    })
}

fn methods<'p>(cx: &Cx<'p>, node: Node<'p>) -> Option<()> {
    match node.kind() {
        NodeKind::FuncDecl { receiver: Some(_), name, .. } => {
            near_miss(cx, name, || Some(name.definition()?.receiver()?.ty()))
        }
        NodeKind::InterfaceType(elements) => {
            for element in elements {
                if let NodeKind::Field { names, .. } = element.kind() {
                    names.first().and_then(|name| near_miss(cx, name, || node.ty()));
                }
            }
            Some(())
        }
        _ => None,
    }
}

fn near_miss<'p>(cx: &Cx<'p>, at: Node<'p>, receiver: impl Fn() -> Option<Type<'p>>) -> Option<()> {
    let name = at.name()?;
    let (params, results) = standard_signature(name)?;
    let ty = at.definition()?.ty();
    let signature = ty.signature()?;
    // Seen from no package, all packages go by their names.
    let spell_type = |ty: Type<'p>| ty.spelling(cx.package().program().universe());
    let spell = |variables: &[Object<'p>]| -> Vec<_> {
        let spelled = variables.iter().map(|variable| spell_type(variable.ty()));
        spelled.map(|ty| if ty == "interface{}" { "any".into() } else { ty }).collect()
    };
    let (its_params, its_results) = (spell(&signature.params), spell(&signature.results));

    // These names are common, so there has to be another sign that the standard method is meant.
    let starts_alike = its_params.first().map(String::as_str) == params.first().copied();
    let is_meant = match name {
        "As" | "Is" | "Unwrap" => is_error(receiver()?),
        "Format" | "ReadFrom" | "Scan" | "Seek" => starts_alike,
        "WriteTo" => starts_alike && its_params.len() == 1,
        _ => true,
    };
    if !is_meant || its_params == params && (its_results == results || name == "Unwrap" && its_results == ["[]error"]) {
        return None;
    }
    if name == "Unwrap" {
        cx.report(at, "method Unwrap() should have signature Unwrap() error or Unwrap() []error");
        return Some(());
    }
    let results = match results {
        [] => String::new(),
        [only] => format!(" {only}"),
        _ => format!(" ({})", results.join(", ")),
    };
    let (actual, params) = (spell_type(ty), params.join(", "));
    cx.report(at, format!("method {name}{} should have signature {name}({params}){results}", &actual["func".len()..]));
    Some(())
}
