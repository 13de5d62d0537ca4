//! Which function's body a call runs.

use gander::{Call, Object, ObjectKind};

/// The declared function or method that a call runs. There is none for a built-in or the method of an interface.
pub fn static_callee(call: Call<'_>) -> Option<Object<'_>> {
    call.function()
        .filter(|it| it.kind() == ObjectKind::Func || (it.kind() == ObjectKind::Method && it.receiver().is_some()))
}
