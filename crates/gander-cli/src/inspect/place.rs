//! `gander inspect`: everything about one place in a file.
//!
//! The answer is gathered as JSON, and the readable form is made from that, so the two always agree.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use gander::{
    Config, Equation, EquationSource, FailedInference, File, Instance, Node, NodeKind, Object, Span, Type, TypeSet,
};
use serde_json::{Value, json};

use super::facts::selection_name;
use super::{check_file, conclude, excerpt, joined, kind_name, located, write_json, write_text};

#[derive(clap::Args)]
pub struct Inspect {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// As in a report: both numbers count from 1, and the column counts bytes
    #[arg(value_name = "FILE:LINE:COL", value_parser = parse_place)]
    place: (PathBuf, u32, u32),
}

fn parse_place(text: &str) -> Result<(PathBuf, u32, u32), &'static str> {
    let mut parts = text.trim_end_matches(':').rsplitn(3, ':');
    let mut number = || parts.next()?.parse().ok();
    let (column, line) = (number(), number());
    let place = parts.next().zip(line.zip(column)).map(|(path, (line, column))| (path.into(), line, column));
    place.ok_or("write a place such as main.go:12:5")
}

impl Inspect {
    pub fn run(self, config: &Config, out: &mut dyn Write) -> Result<ExitCode> {
        let (path, line, column) = self.place;
        let (program, file) = check_file(config, &path)?;
        let offset = file.offset(line, column).with_context(|| format!("{} has no {line}:{column}", path.display()))?;
        let node = subject(file, offset).with_context(|| format!("there is no code at {}", file.position(offset)))?;
        let answer = Describer { file, full_paths: self.json }.node(node);
        if self.json { write_json(out, &answer) } else { write_answer(node, &answer, out) }?;
        conclude(program, out)
    }
}

/// The innermost node at `offset`, except that the `f` of `x.f` stands for all of it.
fn subject(file: File<'_>, offset: u32) -> Option<Node<'_>> {
    let mut around = file.enclosing(Span::at(offset));
    let innermost = around.pop()?;
    let selects_it = |outer: &Node| matches!(outer.kind(), NodeKind::Selector { member, .. } if member == innermost);
    around.pop().filter(selects_it).or(Some(innermost))
}

struct Describer<'p> {
    file: File<'p>,
    /// Whether packages go by their paths, and not by the names that the file's reader knows.
    full_paths: bool,
}

impl<'p> Describer<'p> {
    fn node(&self, node: Node<'p>) -> Value {
        let selection = node.selection().map(|selection| {
            json!({"kind": selection_name(selection.kind), "receiver": self.ty(selection.receiver), "index": selection.path})
        });
        let ty = node.ty();
        let set = ty.and_then(Type::type_set).filter(|set| set.terms.is_some() || set.comparable);
        let methods = ty.map(Type::method_set).unwrap_or_default();
        let mut pointer_methods = ty.map(|ty| ty.pointer().method_set()).unwrap_or_default();
        pointer_methods.retain(|method| !methods.contains(method));
        let fields = json!({
            "kind": node.kind().label(),
            "text": excerpt(self.file, node.span()),
            "type": ty.map(|ty| self.ty(ty)),
            "underlying": ty.filter(|&ty| ty.underlying() != ty).map(|ty| self.ty(ty.underlying())),
            "value": node.value().map(|value| if self.full_paths { value.go_syntax() } else { value.to_string() }),
            "size": ty.filter(|ty| !ty.is_generic() && ty.signature().is_none() && set.is_none()).and_then(Type::size),
            "object": node.object().map(|object| self.object(object)),
            "selection": selection,
            "type_set": set.map(|set| self.terms(&set)),
            "method_set": self.methods(&methods),
            "pointer_methods": self.methods(&pointer_methods),
            "instance": node.instance().map(|instance| self.instance(&instance)),
            "failed_inference": node.failed_inference().map(|failure| self.failed_inference(&failure)),
        "file": self.file.path().to_string_lossy(),
        });
        located(fields, self.file, node.span())
    }

    fn object(&self, object: Object<'p>) -> Value {
        let fields = json!({
            "kind": kind_name(object.kind()),
            "name": object.name(),
            "declaration": self.declaration(object),
            "position": object.position().map(|position| position.to_string()),
            "doc": object.doc(),
            "file": object.path().map(|path| path.to_string_lossy()),
        });
        match object.file().zip(object.span()) {
            Some((file, span)) => located(fields, file, span),
            None => fields,
        }
    }

    fn instance(&self, instance: &Instance<'p>) -> Value {
        json!({
            "type_args": instance.args.iter().map(|&arg| self.ty(arg)).collect::<Vec<_>>(),
            "type": self.ty(instance.ty),
            "inference": instance.inference.iter().map(|equation| self.equation(equation)).collect::<Vec<_>>(),
        })
    }

    fn failed_inference(&self, failure: &FailedInference<'p>) -> Value {
        json!({
            "equations": failure.equations.iter().map(|equation| self.equation(equation)).collect::<Vec<_>>(),
            "failed": failure.failed.as_ref().map(|equation| self.equation(equation)),
            "reason": failure.reason,
        })
    }

    fn equation(&self, equation: &Equation<'p>) -> Value {
        let (source, of) = match equation.source {
            EquationSource::Argument(span) => ("argument", Some(excerpt(self.file, span))),
            EquationSource::Constant(span) => ("constant", Some(excerpt(self.file, span))),
            EquationSource::Constraint(param) => ("constraint", Some(self.ty(param))),
            EquationSource::Method(param) => ("method", Some(self.ty(param))),
            EquationSource::Target => ("target", None),
        };
        let solved = equation.solved.iter().map(|&(param, ty)| json!({"param": self.ty(param), "type": self.ty(ty)}));
        let (left, right) = (self.ty(equation.left), self.ty(equation.right));
        json!({"source": source, "of": of, "left": left, "right": right, "solved": solved.collect::<Vec<_>>()})
    }

    /// The set's terms. An empty list admits no type.
    fn terms(&self, set: &TypeSet<'p>) -> Vec<String> {
        let Some(terms) = &set.terms else { return vec!["comparable".into()] };
        terms.iter().map(|term| format!("{}{}", if term.tilde { "~" } else { "" }, self.ty(term.ty))).collect()
    }

    fn methods(&self, methods: &[Object<'p>]) -> Option<Vec<String>> {
        let spell = |method: &Object<'p>| self.ty(method.ty()).replacen("func", method.name(), 1);
        (!methods.is_empty()).then(|| methods.iter().map(spell).collect())
    }

    fn declaration(&self, object: Object<'p>) -> String {
        if self.full_paths { object.to_string() } else { object.describe(self.file.package()) }
    }

    fn ty(&self, ty: Type<'p>) -> String {
        if self.full_paths { ty.to_string() } else { ty.spelling(self.file.package()) }
    }
}

fn write_answer(node: Node, answer: &Value, out: &mut dyn Write) -> io::Result<()> {
    let (object, selection, instance) = (&answer["object"], &answer["selection"], &answer["instance"]);
    let terms = answer["type_set"]
        .as_array()
        .map(|terms| if terms.is_empty() { "empty".into() } else { list(&answer["type_set"], " | ") });
    let selects = selection.as_object().map(|_| {
        let (kind, receiver) = (text(&selection["kind"]).replace("_expr", " expression"), text(&selection["receiver"]));
        format!("a {kind} of {receiver}, at index {}", list(&selection["index"], "."))
    });
    let failure = &answer["failed_inference"];
    let held = [&instance["inference"], &failure["equations"]].into_iter().filter_map(Value::as_array).flatten();
    let failed = failure["failed"].is_object().then(|| format!("{} fails", equation(&failure["failed"])));
    let steps = held.map(|step| format!("{} {}", equation(step), outcome(step))).chain(failed);
    let steps = steps.zip(1..).map(|(step, n)| format!("{n}. {step}"));
    let rows = [
        ("object", text(&object["declaration"])),
        ("declared", text(&object["position"])),
        ("doc", text(&object["doc"]).split("\n\n").take(1).collect()),
        ("selects", selects.unwrap_or_default()),
        ("type", text(&answer["type"])),
        ("underlying", text(&answer["underlying"])),
        ("value", text(&answer["value"])),
        ("size", text(&answer["size"])),
        ("type set", terms.unwrap_or_default()),
        ("method set", list(&answer["method_set"], "\n")),
        ("on pointer", list(&answer["pointer_methods"], "\n")),
        ("type args", list(&instance["type_args"], ", ")),
        ("inferred", joined(steps, "\n")),
        ("failed", text(&failure["reason"])),
    ];
    write_text(out, &format!("{}: {} {}", node.position(), text(&answer["kind"]), text(&answer["text"])))?;
    for (label, lines) in rows {
        for (line, label) in lines.lines().zip(std::iter::once(label).chain(std::iter::repeat(""))) {
            write_text(out, format!("  {label:<11} {line}").trim_end())?;
        }
    }
    Ok(())
}

fn equation(step: &Value) -> String {
    let source = match (text(&step["source"]).as_str(), text(&step["of"])) {
        ("constraint", param) => format!("constraint of {param}"),
        ("method", param) => format!("method in the constraint of {param}"),
        (source, of) => format!("{source} {of}"),
    };
    format!("{}: {} ≡ {}", source.trim_end(), text(&step["left"]), text(&step["right"]))
}

fn outcome(step: &Value) -> String {
    let solutions = step["solved"].as_array().into_iter().flatten();
    let solved = joined(solutions.map(|it| format!("{} = {}", text(&it["param"]), text(&it["type"]))), ", ");
    if solved.is_empty() { "adds nothing".into() } else { format!("gives {solved}") }
}

/// A string without its quotes, and nothing for null.
fn text(value: &Value) -> String {
    value.as_str().map(String::from).or_else(|| (!value.is_null()).then(|| value.to_string())).unwrap_or_default()
}

fn list(values: &Value, separator: &str) -> String {
    joined(values.as_array().into_iter().flatten().map(text), separator)
}
