use gander::Call;
use gander::analysis::Cx;

use crate::parsers::time;
use crate::ssa::{flag, string_argument};

rule! {
    /// The layout given to `time.Parse` cannot parse even itself.
    ///
    /// A layout shows how one particular moment is written: `Mon Jan 2 15:04:05 MST 2006`. No other date will do.
    ///
    /// ```go,flagged
    /// import "time"
    /// func day(s string) (time.Time, error) { return time.Parse("2020-12-31", s) }
    /// ```
    /// ```go,mended
    /// import "time"
    /// func day(s string) (time.Time, error) { return time.Parse("2006-01-02", s) }
    /// ```
    SA1002, on calls_of(&["time.Parse"], invalid_layout)
}

fn invalid_layout<'p>(cx: &Cx<'p>, call: Call<'p>) -> Option<()> {
    let (argument, layout) = string_argument(cx, call, 0)?;
    flag(cx, argument, time::check(&layout).err()?)
}
