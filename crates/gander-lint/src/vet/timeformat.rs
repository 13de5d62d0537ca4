use gander::analysis::Cx;
use gander::{Call, Edit, Kind, Span};

use crate::support::string_value;

rule! {
    /// A layout for a time has the day before the month, in what looks like an ISO date.
    ///
    /// In a layout, `01` is the month and `02` the day. Hardly anyone writes dates as year-day-month.
    ///
    /// ```go,flagged
    /// import "time"
    /// func date(t time.Time) string { return t.Format("2006-02-01") }
    /// ```
    /// ```go,mended
    /// import "time"
    /// func date(t time.Time) string { return t.Format("2006-01-02") }
    /// ```
    timeformat, on calls_of(&["(time.Time).Format", "time.Parse"], day_before_month)
}

const WRONG: &str = "2006-02-01";
const RIGHT: &str = "2006-01-02";

fn day_before_month<'p>(cx: &Cx<'p>, call: Call<'p>) -> Option<()> {
    let layout = call.args.first()?;
    let offset = string_value(layout)?.find(WRONG)?;
    let message = format!("{WRONG} should be {RIGHT}");
    if layout.tag() != Kind::Literal {
        cx.report(layout, message);
        return Some(());
    }
    let span_at = |offset: usize| {
        let start = layout.span().start + offset as u32;
        Span::new(start, start + WRONG.len() as u32)
    };
    // Vet's position does not count the length of escapes, but the edit must.
    let finding = cx.report(span_at(offset + 1), message);
    let edit = Edit::replace(span_at(layout.text().find(WRONG)?), RIGHT);
    finding.safe_fix(format!("Replace {WRONG} with {RIGHT}"), [edit]);
    Some(())
}
