package executable

import (
	"os"
	"os/exec"
	"reflect"
	"strings"
	"testing"
)

func TestIDIsTheBuildID(t *testing.T) {
	path, _ := os.Executable()
	expected, err := exec.CommandContext(t.Context(), "go", "run", "cmd/buildid", path).Output() // go tool ignores $GOFLAGS, and so may rebuild the standard library
	if err != nil {
		t.Skip("it needs the go command:", err)
	}
	if id := GetID(); len(expected) < 80 || !strings.HasSuffix(id+"\n", string(expected)) {
		t.Errorf("GetID() = %q, expected the build ID %q", id, expected)
	}
}

func TestFileWithoutContentIDIsHashed(t *testing.T) {
	for _, note := range []string{"", "Go\x00\x00redacted"} {
		prefix := note + strings.Repeat("\x00", 1<<16)
		identify := func(suffix string) string { return identifyFile(strings.NewReader(prefix + suffix)) }
		if first, again, other := identify("a"), identify("a"), identify("b"); first != again || first == other {
			t.Errorf("note %q: equal files have the IDs %q and %q, and a different one %q", note, first, again, other)
		}
	}
}

func TestTypeIDsDistinguishTypesWithEqualNames(t *testing.T) {
	type local int32
	first := reflect.TypeFor[local]()
	{
		type local int32
		seen := map[string]bool{GetTypeID(nil): true}
		for _, named := range []reflect.Type{first, reflect.TypeFor[local]()} {
			for _, typ := range []reflect.Type{named, reflect.ArrayOf(3, named), reflect.StructOf([]reflect.StructField{{Name: "F", Type: named}})} {
				id := GetTypeID(typ)
				if seen[id] {
					t.Errorf("%v has the ID of another type: %q", typ, id)
				}
				seen[id] = true
			}
		}
	}
}
