use gander::analysis::Cx;
use gander::{Call, Edit};

use crate::support::{is_byte_slice, is_imported, is_stringer};

rule! {
    /// A slice of bytes prints as a list of numbers. To print it as text, convert it to a string.
    ///
    /// ```go,flagged
    /// import "fmt"
    /// func f(line []byte) { fmt.Println(line) }
    /// ```
    /// ```go,mended
    /// import "fmt"
    /// func f(line []byte) { fmt.Println(string(line)) }
    /// ```
    QF1010, on calls_of(PRINTERS, prints_bytes)
}

const PRINTERS: &[&str] = &[
    "fmt.Print",
    "fmt.Println",
    "fmt.Sprint",
    "fmt.Sprintln",
    "fmt.Fprint",
    "fmt.Fprintln",
    "log.Fatal",
    "log.Fatalln",
    "log.Panic",
    "log.Panicln",
    "log.Print",
    "log.Println",
    "(*log.Logger).Fatal",
    "(*log.Logger).Fatalln",
    "(*log.Logger).Panic",
    "(*log.Logger).Panicln",
    "(*log.Logger).Print",
    "(*log.Logger).Println",
];

fn prints_bytes<'p>(cx: &Cx<'p>, call: Call<'p>) -> Option<()> {
    let printed = call.args.iter().skip(usize::from(call.function()?.name().starts_with("Fprint")));
    for bytes in printed.filter(|&it| is_byte_slice(it) && !it.ty().is_some_and(is_stringer) && is_imported(call)) {
        let edit = Edit::replace(bytes, format!("string({})", bytes.text()));
        cx.report(bytes, "could convert argument to string").unsafe_fix("Convert to string", [edit]);
    }
    Some(())
}
