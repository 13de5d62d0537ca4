package p

func _() {
	break
	//~ 2: break is not in a loop, switch, or select
	continue
	//~ 2: continue is not in a loop
	fallthrough
	//~ 2: fallthrough statement out of place
	for {
		func() { break }()
		//~ 12: break is not in a loop, switch, or select
	}
	switch {
	case a:
		continue
		//~ 3: continue is not in a loop
	case b:
		{ fallthrough }
		//~ 5: fallthrough statement out of place
	case c:
		fallthrough; ;
	default:
		fallthrough
		//~ 3: cannot fallthrough final case in switch
	}
	switch a.(type) {
	case T:
		fallthrough
		//~ 3: cannot fallthrough in type switch
	default:
	}
}

func _() {
unused:
//~ 1: label unused defined and not used
twice:
twice:
//~ 1: label twice already defined at a.go:38:1
	goto twice
	goto missing
	//~ 7: label missing not defined
_:
_:
}

func _() {
done:
	for {
	}
choice:
	switch {
	default:
		break done
		//~ 9: invalid break label done
		continue choice
		//~ 12: invalid continue label choice
		break later
		//~ 9: break label not defined: later
	}
later:
	for {
		continue later
		func() { goto later }()
		//~ 17: label later not defined
	}
}

func _() {
	goto inner
	//~ 7: goto inner jumps into block starting at a.go:73:7
	if a {
	inner:
	}
	goto inner
	//~ 7: goto inner jumps into block starting at a.go:73:7
	goto end
	//~ 7: goto end jumps over declaration of a, b at a.go:80:7
	a, b := 1, 2
	{
		goto end
	}
end:
	goto last
	//~ 7: goto last jumps over declaration of c at a.go:87:6
	var c, d int
last:
}
