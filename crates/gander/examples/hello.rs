//! Prints the definitions and uses in a program that exists only in memory.
//!
//!     cargo run -p gander --example hello

const SOURCE: &str = r#"package main

import "fmt"

func main() {
	greeting := "Hello, world"
	fmt.Println(greeting)
}
"#;

fn main() -> Result<(), gander::Error> {
    let program = gander::Program::from_sources([("hello.go", SOURCE)])?;
    for file in program.files() {
        for node in file.walk() {
            if let Some(object) = node.definition() {
                println!("{}: defines {object}", node.position());
            }
            if let Some(object) = node.referent() {
                println!("{}: uses {object}", node.position());
            }
        }
    }
    Ok(())
}
