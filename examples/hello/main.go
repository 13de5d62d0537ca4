// Hello is a small program for trying gander. Break it, and check it again.
package main

import (
	"fmt"

	"example.com/hello/stats"
)

type Grams int

type Bird struct {
	Name   string
	Weight Grams
}

func (b Bird) String() string { return fmt.Sprintf("%s (%d g)", b.Name, b.Weight) }

func main() {
	flock := []Bird{{"greylag", 3300}, {"barnacle", 1800}, {"brent", 1400}}
	weight := func(b Bird) Grams { return b.Weight }

	fmt.Printf("Hello to %d g of geese.\n", stats.Sum(stats.Map(flock, weight)))
	if heaviest, ok := stats.MaxBy(flock, weight); ok {
		fmt.Println("The heaviest is the", heaviest)
	}
}
