package p

var _ = 0x
//~ 11: hexadecimal literal has no digits
var _ = 0b102
//~ 13: invalid digit '2' in binary literal
var _ = 089
//~ 10: invalid digit '8' in octal literal
var _ = 0o1.5
//~ 12: invalid radix point in octal literal
var _ = 0x1.8
//~ 14: hexadecimal mantissa requires a 'p' exponent
var _ = 1e+
//~ 12: exponent has no digits
var _ = 1p3
//~ 10: 'p' exponent requires hexadecimal mantissa
var _ = 0b1e3
//~ 12: 'e' exponent requires decimal mantissa
var _ = 1__0
//~ 11: '_' must separate successive digits
var _ = 1_
//~ 10: '_' must separate successive digits
var _ = 1._5
//~ 11: '_' must separate successive digits
var _ = ''
//~ 10: empty rune literal or unescaped '
var _ = 'ab'
//~ 9: more than one character in rune literal
var _ = '\"'
//~ 11: unknown escape
var _ = 'a
//~ 11: newline in rune literal
var _ = "\'"
//~ 11: unknown escape
var _ = "\400"
//~ 14: octal escape value 256 > 255
var _ = "\x1g"
//~ 13: invalid character 'g' in hexadecimal escape
var _ = "\ud800"
//~ 16: escape is invalid Unicode code point U+D800
var _ = "open
//~ 14: newline in string
var _ = 1 # + 2
//~ 11: invalid character U+0023 '#'
var a€ int
//~ 6: invalid character U+20AC '€' in identifier
var ٣a int
//~ 5: identifier cannot begin with digit U+0663 '٣'
