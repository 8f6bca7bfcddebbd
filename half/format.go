package half

import "fmt"

func format(f fmt.State, verb rune, x float32) {
	if verb == 's' {
		verb = 'v'
	}
	_, _ = fmt.Fprintf(f, fmt.FormatString(f, verb), x) // the printer's own buffer cannot fail
}
