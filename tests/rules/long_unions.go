// A union has at most 100 terms.
package p

type Half interface {
	[0]int | [1]int | [2]int | [3]int | [4]int | [5]int | [6]int | [7]int | [8]int | [9]int |
		[10]int | [11]int | [12]int | [13]int | [14]int | [15]int | [16]int | [17]int | [18]int | [19]int |
		[20]int | [21]int | [22]int | [23]int | [24]int | [25]int | [26]int | [27]int | [28]int | [29]int |
		[30]int | [31]int | [32]int | [33]int | [34]int | [35]int | [36]int | [37]int | [38]int | [39]int |
		[40]int | [41]int | [42]int | [43]int | [44]int | [45]int | [46]int | [47]int | [48]int | [49]int |
		[50]int | [51]int | [52]int | [53]int | [54]int | [55]int | [56]int | [57]int | [58]int | [59]int
}

type Rest interface {
	[0]bool | [1]bool | [2]bool | [3]bool | [4]bool | [5]bool | [6]bool | [7]bool | [8]bool | [9]bool |
		[10]bool | [11]bool | [12]bool | [13]bool | [14]bool | [15]bool | [16]bool | [17]bool | [18]bool | [19]bool |
		[20]bool | [21]bool | [22]bool | [23]bool | [24]bool | [25]bool | [26]bool | [27]bool | [28]bool | [29]bool |
		[30]bool | [31]bool | [32]bool | [33]bool | [34]bool | [35]bool | [36]bool | [37]bool | [38]bool | [39]bool |
		[40]bool | [41]bool | [42]bool | [43]bool | [44]bool | [45]bool | [46]bool | [47]bool | [48]bool | [49]bool |
		[50]bool | [51]bool | [52]bool | [53]bool | [54]bool | [55]bool | [56]bool | [57]bool | [58]bool | [59]bool
}

type _ interface{ Half | Rest } // ERROR InvalidUnion "cannot handle more than 100 union terms (implementation limitation)"
