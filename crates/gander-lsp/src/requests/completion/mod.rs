//! What can stand at the cursor, the likeliest first.
//!
//! - `place` tells what kind of thing fits, and `names`, `keywords` and `packages` list the candidates.
//! - `rank` scores each, by the place, by `fuzzy` matching, and by the `habits` of the file.
//! - `item` puts the best into the protocol's terms.

mod fuzzy;
mod habits;
mod item;
mod keywords;
mod names;
mod packages;
mod place;
mod rank;

use gander::{Object, Span};
pub use item::resolve;
use lsp_types::{CompletionItem, CompletionList, CompletionResponse};

use super::Cursor;
use super::half_typed::Typing;
use crate::protocol::Result;
use crate::workspace::Workspace;
use place::Place;

/// The list is asked for again at each key, so more would never be seen.
const MAX_ITEMS: usize = 200;

struct Candidate<'p> {
    what: What<'p>,
    /// How near it is, before anything else is known. See `rank` for the scale.
    nearness: f32,
    /// The path of the package that has to be imported for it.
    import: Option<&'p str>,
}

#[derive(Clone, Copy)]
enum What<'p> {
    Object(Object<'p>),
    /// A field's name as the key of a struct literal.
    Key(Object<'p>),
    Keyword(&'static str),
    /// The name of a package that is not imported yet.
    Package(&'p str),
}

impl<'p> Candidate<'p> {
    fn new(what: What<'p>, nearness: f32) -> Self {
        Candidate { what, nearness, import: None }
    }

    fn name(&self) -> &'p str {
        match self.what {
            What::Object(object) | What::Key(object) => object.name(),
            What::Keyword(name) | What::Package(name) => name,
        }
    }
}

pub fn completion(cursor: &Cursor, workspace: &Workspace) -> Result<Option<CompletionResponse>> {
    workspace.home(&cursor.path)?;
    let Some(typing) = Typing::at(cursor, workspace)?.filter(|typing| !typing.follows_operand()) else {
        return Ok(None);
    };
    let items = match typing.literal {
        _ if packages::is_in_import(&typing) => packages::import_paths(&typing, cursor, workspace)?,
        Some(_) => return Ok(None),
        None => match keywords::outside_declarations(&typing, cursor, workspace) {
            Some(words) => item::of_words(words, typing.word, cursor, workspace)?,
            None => in_declaration(&typing, cursor, workspace)?,
        },
    };
    Ok(Some(CompletionList { is_incomplete: true, items, ..Default::default() }.into()))
}

fn in_declaration(typing: &Typing, cursor: &Cursor, workspace: &Workspace) -> Result<Vec<CompletionItem>> {
    let program = typing.check(cursor, workspace)?;
    let file = cursor.file(&program)?;
    let stand_in = file.enclosing(Span::new(typing.word.start, typing.word.start + 1)).pop();
    let place = Place::new(typing, file, stand_in.filter(|node| node.span().start == typing.word.start));
    let unimported = packages::Unimported::find(&place, cursor, workspace);
    let mut candidates = names::candidates(&place);
    candidates.extend(keywords::candidates(&place));
    candidates.extend(unimported.candidates(&place));
    item::of_candidates(rank::best(candidates, &place, MAX_ITEMS), &place, cursor, workspace)
}
