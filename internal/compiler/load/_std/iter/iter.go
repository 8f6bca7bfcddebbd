// Package iter is what a kernel sees of the standard one: the types that range takes.
package iter

type (
	Seq[V any]     func(yield func(V) bool)
	Seq2[K, V any] func(yield func(K, V) bool)
)
