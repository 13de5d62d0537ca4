package p

func _() {
	f(a b)
	//~ 6: syntax error: unexpected name b in argument list; possibly missing comma or )
	f(a..., b)
	//~ 10: syntax error: unexpected name b, expected )
}

func _() {
	_ = a[]
	//~ 8: syntax error: unexpected ], expected operand
	_ = a[1::3]
	//~ 10: middle index required in 3-index slice
	_ = a[1:2:]
	//~ 12: final index required in 3-index slice
	_ = a[1 2]
	//~ 10: syntax error: unexpected literal 2, expected comma, : or ]
	_ = a.1
	//~ 7: syntax error: unexpected literal .1 at end of statement
	_ = a.[0]
	//~ 8: syntax error: unexpected [, expected name or (
	_ = (T){}
	//~ 9: syntax error: cannot parenthesize type in composite literal
}

func _() {
	_ = []int{
		1
		//~ 4: syntax error: unexpected newline in composite literal; possibly missing comma or }
	}
}

func _() {
	_ = 1 + )
	//~ 10: syntax error: unexpected ), expected expression
}
