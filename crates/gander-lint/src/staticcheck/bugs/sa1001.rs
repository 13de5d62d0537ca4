use gander::Call;
use gander::analysis::Cx;

use super::template::syntax_error;
use crate::support::string_value;

rule! {
    /// A constant template does not parse.
    ///
    /// `Parse` will fail each time that it runs. Only a template that comes straight from `New` is checked,
    /// since any other may have its own delimiters.
    ///
    /// ```go,flagged
    /// import "text/template"
    /// var page = template.Must(template.New("page").Parse("Hello, {{.Name}!"))
    /// ```
    /// ```go,mended
    /// import "text/template"
    /// var page = template.Must(template.New("page").Parse("Hello, {{.Name}}!"))
    /// ```
    SA1001, on calls_of(&["(*text/template.Template).Parse", "(*html/template.Template).Parse"], invalid_template)
}

fn invalid_template<'p>(cx: &Cx<'p>, call: Call<'p>) -> Option<()> {
    call.receiver()?.as_call().filter(|new| new.is("text/template.New") || new.is("html/template.New"))?;
    let text = call.args.only()?;
    cx.report(text, syntax_error(&string_value(text)?)?);
    Some(())
}
