package math64_test

import (
	"fmt"

	"github.com/lanes/lanes/math64"
)

func Example() {
	fmt.Println(math64.Sinpi(1e15+0.5), math64.Log(0x1p-1024), math64.Gamma(10))
	// Output: 1 -709.782712893384 362880
}
