package p

func _() {
	a b
	//~ 4: syntax error: unexpected name b at end of statement
	a, b++
	//~ 6: syntax error: unexpected ++, expected := or = or comma
	go (f())
	//~ 5: expression in go must not be parenthesized
	defer (f())
	//~ 8: expression in defer must not be parenthesized
	if {}
	//~ 5: syntax error: missing condition in if statement
	if a; {}
	//~ 6: syntax error: missing condition in if statement
	if a+b = c {}
	//~ 9: syntax error: cannot use assignment (a + b) = c as value
	if a := b {}
	//~ 7: syntax error: cannot use a := b as value
	if a++ {}
	//~ 6: syntax error: cannot use a++ as value
	if var a = 1; a {}
	//~ 9: syntax error: var declaration not allowed in if initializer
	for ; ; a := b {}
	//~ 12: syntax error: cannot declare in post statement of for loop
	for a; b {}
	//~ 11: syntax error: unexpected {, expected semicolon or newline
}

func _() {
	if a
	//~ 6: syntax error: unexpected newline, expected { after if clause
	{
	}
}

func _() {
	if a {} else b
	//~ 15: syntax error: else must be followed by if or statement block
}

func _() {
	switch { a }
	//~ 11: syntax error: unexpected name a, expected case or default or }
}

func _() {
//~ 6: syntax error: unexpected name _, expected (
	switch {
	//~ 2: syntax error: unexpected keyword switch at end of statement
	case a: L:
	//~ 11: syntax error: missing statement after label
	case b:
	}
}

func _() {
	for a := range b, c {
	//~ 18: syntax error: unexpected comma, expected { after for clause
	}
}
