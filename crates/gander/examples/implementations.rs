//! Lists the types that implement an interface.
//!
//!     cargo run -p gander --example implementations -- io.ReadCloser std

use gander::{Config, Program};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut args = std::env::args().skip(1);
    let wanted = args.next().unwrap_or_default();
    let (path, name) = wanted.rsplit_once('.').ok_or("usage: implementations PACKAGE.INTERFACE PATTERN...")?;
    let patterns: Vec<String> = args.chain([path.to_owned()]).collect();
    let program = Program::load(&Config { tests: false, ..Config::new(".") }, &patterns)?;

    let declared = program.package(path).and_then(|package| package.lookup(name)).map(|object| object.ty());
    let interface = declared.filter(|ty| ty.is_interface()).ok_or(format!("{wanted} is not an interface"))?;

    for object in program.packages().flat_map(|package| package.types()) {
        let ty = object.ty();
        if ty.is_interface() || ty.is_generic() {
            continue;
        }
        if let Some(found) = [ty, ty.pointer()].into_iter().find(|ty| ty.implements(interface))
            && let Some(position) = object.position()
        {
            println!("{position}: {found}");
        }
    }
    Ok(())
}
