//! `gander facts`: all that the checker recorded, in the format that `referee/README.md` lays down.
//!
//! There are millions of facts but few different types and paths, so each of those is turned into JSON once.

use std::collections::HashMap;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;
use gander::{Category, Config, File, Object, Package, Program, SelectionKind, Span, Type};
use serde_json::json;

use super::{conclude, keep, kind_name, write_json};
use crate::report::escape;

#[derive(clap::Args)]
pub struct Facts {
    /// The output is JSON in any case
    #[arg(long, hide = true)]
    json: bool,
    /// Packages, as for the go command, or Go files of one directory
    #[arg(value_name = "PATTERN", default_value = "./...")]
    patterns: Vec<String>,
}

impl Facts {
    pub fn run(self, config: &Config, out: &mut dyn Write) -> Result<ExitCode> {
        let program = keep(Program::load(config, &self.patterns)?);
        let mut writer = Writer::default();
        for file in program.files() {
            out.write_all(writer.file(file))?;
        }
        program.packages().try_for_each(|package| write_init_order(package, out))?;
        conclude(program, out)
    }
}

fn write_init_order(package: Package, out: &mut dyn Write) -> io::Result<()> {
    let vars: Vec<_> = package.init_order().flat_map(|step| step.variables()).map(Object::name).collect();
    write_json(out, &json!({"fact": "init_order", "package": package.path(), "test": package.is_test(), "vars": vars}))
}

#[derive(Default)]
struct Writer<'p> {
    lines: Vec<u8>,
    /// The path of the file at hand, in JSON.
    file: String,
    types: HashMap<Type<'p>, String>,
    paths: HashMap<&'p std::ffi::OsStr, String>,
}

impl<'p> Writer<'p> {
    fn file(&mut self, file: File<'p>) -> &[u8] {
        self.lines.clear();
        self.file = quoted(&file.path().to_string_lossy());
        for (span, object) in file.definitions().filter_map(|object| Some((object.span()?, object))) {
            self.start("def", span).object(object).end();
        }
        for (span, object) in file.implicits() {
            self.start("implicit", span).object(object).end();
        }
        for (span, object) in file.uses() {
            self.start("use", span).object(object).declared(object.path().zip(object.offset())).end();
        }
        for expression in file.expressions() {
            let fact = match expression.category {
                Category::NoValue | Category::Builtin => continue,
                Category::Type => "type",
                _ => "expr",
            };
            self.start(fact, expression.span).raw(",\"type\":").ty(expression.ty);
            if let Some(value) = expression.value {
                self.raw(",\"value\":").raw(&quoted(&value.go_syntax()));
            }
            self.end();
        }
        for instance in file.instances() {
            self.start("instance", instance.span).raw(",\"type\":").ty(instance.ty);
            self.raw(",\"type_args\":").list(&instance.args, Self::ty).end();
        }
        for selection in file.selections() {
            self.start("selection", selection.span).raw(",\"kind\":\"").raw(selection_name(selection.kind));
            self.raw("\",\"index\":").list(selection.path, Self::number).end();
        }
        &self.lines
    }

    fn start(&mut self, fact: &str, span: Span) -> &mut Self {
        self.raw("{\"fact\":\"").raw(fact).raw("\",\"file\":");
        self.lines.extend_from_slice(self.file.as_bytes());
        self.raw(",\"start\":").number(span.start).raw(",\"end\":").number(span.end)
    }

    fn end(&mut self) {
        self.raw("}\n");
    }

    fn object(&mut self, object: Object<'p>) -> &mut Self {
        self.raw(",\"kind\":\"").raw(kind_name(object.kind())).raw("\"");
        if object.ty().is_valid() { self.raw(",\"type\":").ty(object.ty()) } else { self }
    }

    fn declared(&mut self, place: Option<(&'p Path, u32)>) -> &mut Self {
        let Some((path, offset)) = place else { return self };
        self.raw(",\"decl_file\":");
        let path = self.paths.entry(path.as_os_str()).or_insert_with(|| quoted(&path.to_string_lossy()));
        self.lines.extend_from_slice(path.as_bytes());
        self.raw(",\"decl_start\":").number(offset)
    }

    fn ty(&mut self, ty: Type<'p>) -> &mut Self {
        self.lines.extend_from_slice(self.types.entry(ty).or_insert_with(|| quoted(&ty.to_string())).as_bytes());
        self
    }

    fn list<T: Copy>(&mut self, items: &[T], write: fn(&mut Self, T) -> &mut Self) -> &mut Self {
        self.raw("[");
        for (index, &item) in items.iter().enumerate() {
            write(self.raw(if index > 0 { "," } else { "" }), item);
        }
        self.raw("]")
    }

    fn number(&mut self, number: u32) -> &mut Self {
        self.raw(itoa::Buffer::new().format(number))
    }

    fn raw(&mut self, json: &str) -> &mut Self {
        self.lines.extend_from_slice(json.as_bytes());
        self
    }
}

pub(super) fn selection_name(kind: SelectionKind) -> &'static str {
    match kind {
        SelectionKind::Field => "field",
        SelectionKind::Method => "method",
        SelectionKind::MethodExpr => "method_expr",
    }
}

fn quoted(text: &str) -> String {
    escape::json(&text.into())
}
