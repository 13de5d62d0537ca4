// Package stats summarizes slices of any type.
package stats

import "cmp"

// Number is satisfied by int, float64 and the types defined from them.
type Number interface{ ~int | ~float64 }

// Sum adds up the values.
func Sum[N Number](values []N) N {
	var total N
	for _, value := range values {
		total += value
	}
	return total
}

// Map applies f to each item.
func Map[T, U any](items []T, f func(T) U) []U {
	results := make([]U, len(items))
	for i, item := range items {
		results[i] = f(item)
	}
	return results
}

// MaxBy returns the first item with the greatest key, unless there are no items.
func MaxBy[T any, K cmp.Ordered](items []T, key func(T) K) (best T, ok bool) {
	for _, item := range items {
		if !ok || key(item) > key(best) {
			best, ok = item, true
		}
	}
	return best, ok
}
