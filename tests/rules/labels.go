// A label is declared once, used, and reached without skipping declarations.
package p

func f() {
unused: // ERROR UnusedLabel "label unused defined and not used"
twice:
	for {
		break twice
	}
twice: // ERROR DuplicateLabel "label twice already defined"
	for {
	}
	goto missing // ERROR UndeclaredLabel "label missing not defined"
}

func g() {
	goto after // ERROR JumpOverDecl "goto after jumps over declaration of x"
	x := 1
	_ = x
after:
	goto inside // ERROR JumpIntoBlock "goto inside jumps into block starting"
	{
	inside:
	}
}

func h() {
block:
	{
		break block // ERROR MisplacedLabel "invalid break label block"
	}
choice:
	switch {
	default:
		continue choice // ERROR MisplacedLabel "invalid continue label choice"
	}
outer:
	for {
		func() { break outer }() // ERROR UndeclaredLabel "break label not defined: outer"
		continue outer
	}
}
