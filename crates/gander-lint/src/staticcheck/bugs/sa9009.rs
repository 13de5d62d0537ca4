use gander::File;
use gander::analysis::Cx;

use crate::support::quote;

rule! {
    /// A compiler directive has a space after its slashes.
    ///
    /// That makes it an ordinary comment, which no tool obeys.
    ///
    /// ```go,flagged
    /// // go:noinline
    /// func measured() {}
    /// ```
    /// ```go,mended
    /// //go:noinline
    /// func measured() {}
    /// ```
    SA9009, on files(spaced_directive)
}

fn spaced_directive<'p>(cx: &Cx<'p>, file: File<'p>) -> Option<()> {
    let text = file.text();
    for &comment in file.comments() {
        if let [b'/', b'/', b' ' | b'\t', rest @ ..] = &text[comment.range()]
            && let [b'g', b'o', b':', b'a'..=b'z', ..] = rest.trim_ascii_start()
            && matches!(text[..comment.start as usize].last(), None | Some(b'\n'))
        {
            let spelled = quote(&String::from_utf8_lossy(&text[comment.range()]).replace('\r', ""));
            cx.report(comment, format!("ineffectual compiler directive due to extraneous space: {spelled}"));
        }
    }
    Some(())
}
