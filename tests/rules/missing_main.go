// A command has a function main.
package main // ERROR MissingMain "function main is undeclared in the main package"

func Main() {}
