package conformance_test

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/lanes/lanes"
	"github.com/lanes/lanes/internal/suite/conformance"
)

const sampleVariable = "LANES_TEST_SAMPLE"

// The strides are coprime, so each test is in the sample for some offset even if both apply.
const (
	repetitionStride = 7
	shortStride      = 5
	offsetCount      = repetitionStride * shortStride
)

// These match the tests that differ from others only in function, element type or size, and the slowest of the rest.
var (
	sweepPattern      = regexp.MustCompile(`^math/([a-z0-9]+/b?f\d+|approx/[a-z0-9]+)$`)
	repetitionPattern = regexp.MustCompile(`^copy/\w+/\d+-\d+$|^async/\d+x|^warp/(min|max|and|or|xor)/|^language/(shifts|constants|ranges)/` +
		`|^graph/(random-programs|algo/(segments|scan|sort|sort-by-key|copy-batched))$|^language/std/(bytes|cmplx|encodings|errors|math-elementary|math-special|strings)$|^copy/many-ranges$|^algo/(beyond-2\^32|only-real-input|large-elements|random/(copy/float32|segments/float\d+))$`)
	// These are slow only on the interpreter of check, where other tests run similar kernels. -short omits enough without them.
	interpreterPattern = regexp.MustCompile(`^algo/(sort/(float64|by-key)|scan/maps)$|^copy/(\w+/random-\d+|one-huge-range)$|^language/launch/under-collection$`)
)

// sampler selects tests by systematic sampling: those whose index is offset modulo a stride.
type sampler struct {
	offset                    int
	isDisabled, isShort, isCI bool
}

// newSampler takes the offset from $LANES_TEST_SAMPLE, or else from the commit, so that the sample rotates.
func newSampler() (sampler, error) {
	s := sampler{isShort: testing.Short(), isCI: os.Getenv("CI") != ""}
	switch value := strings.ToLower(strings.TrimSpace(os.Getenv(sampleVariable))); value {
	case "":
		s.offset = getCommitOffset()
	case "all":
		s.isDisabled = true
	default:
		offset, err := strconv.ParseUint(value, 10, 64)
		if err != nil {
			return s, fmt.Errorf("%s must be a non-negative integer or all, got %q", sampleVariable, value)
		}
		s.offset = int(offset % offsetCount)
	}
	return s, nil
}

// getCommitOffset derives an offset from the hash of HEAD. It returns 0 outside a Git checkout.
func getCommitOffset() int {
	hash, err := exec.Command("git", "rev-parse", "HEAD").Output()
	if err != nil {
		return 0
	}
	prefix, _ := strconv.ParseUint(fmt.Sprintf("%.8s", hash), 16, 32) // a hash is hexadecimal
	return int(prefix % offsetCount)
}

func (s sampler) String() string {
	if s.isDisabled {
		return sampleVariable + "=all"
	}
	return fmt.Sprintf("%s=%d", sampleVariable, s.offset)
}

// isSampled reports whether the named test is repetitive and slow on the device. GPUs run every test, as do cpu and check in CI.
func (s sampler) isSampled(name string, info lanes.Info) bool {
	if !info.Host || s.isCI && (info.FindsRaces || info.Kind == "cpu") {
		return false
	}
	return sweepPattern.MatchString(name) || info.Kind == "check" && !s.isShort && interpreterPattern.MatchString(name) ||
		(info.Kind != "go" || !s.isCI) && repetitionPattern.MatchString(name)
}

// isSelected reports whether the named test, at index in conformance.Tests, runs on the device.
func (s sampler) isSelected(index int, name string, info lanes.Info) bool {
	isOmittedByShort := s.isShort && !strings.HasPrefix(name, "language/") && index%shortStride != s.offset%shortStride
	isOmittedAsRepetition := s.isSampled(name, info) && index%repetitionStride != s.offset%repetitionStride
	// PoCL takes about a second to compile a kernel, and the run as for sm_75 repeats that on check.
	isHalved := info.Host && (info.Kind == "opencl" || info.Kind == "check" && !info.FindsRaces) && !s.isShort && !s.isSampled(name, info)
	return s.isDisabled || !isOmittedByShort && !isOmittedAsRepetition && (!isHalved || index%2 == s.offset%2)
}

var (
	cpuInfo   = lanes.Info{Kind: "cpu", Host: true}
	poclInfo  = lanes.Info{Kind: "opencl", Host: true}
	goInfo    = lanes.Info{Kind: "go", Host: true}
	checkInfo = lanes.Info{Kind: "check", Host: true, FindsRaces: true}
	gpuInfo   = lanes.Info{Kind: "cuda"}
)

func listTestNames() (names []string) {
	for _, test := range conformance.Tests(conformance.Quick) {
		names = append(names, test.Name)
	}
	return names
}

func selectNames(s sampler, names []string, info lanes.Info) (selected []string) {
	for index, name := range names {
		if s.isSelected(index, name, info) {
			selected = append(selected, name)
		}
	}
	return selected
}

var elementTypePattern = regexp.MustCompile(`/(?:\d+x)?(u?int(?:\d*|ptr)|B?[Ff]loat\d+|b?f\d+|bool|byte|struct)(?:/|$)`)

// listCategories returns the suites of names, and each suite's element types, as in "math" and "math f32".
// With -short, a suite may have too few tests of a type to sample, so only the types of the math sweeps count.
func listCategories(names []string, isShort bool) []string {
	categories := map[string]bool{}
	for _, name := range names {
		suite, _, _ := strings.Cut(name, "/")
		categories[suite] = true
		if match := elementTypePattern.FindStringSubmatch(name); match != nil && (!isShort || sweepPattern.MatchString(name)) {
			categories[suite+" "+match[1]] = true
		}
	}
	return slices.Sorted(maps.Keys(categories))
}

func TestSamplesCoverEveryTestSuiteAndType(t *testing.T) {
	names := listTestNames()
	for _, isShort := range []bool{false, true} {
		expected := listCategories(names, isShort)
		for _, info := range []lanes.Info{poclInfo, goInfo, checkInfo} {
			uncovered := slices.Clone(names)
			for offset := range offsetCount {
				selected := selectNames(sampler{offset: offset, isShort: isShort}, names, info)
				if info == poclInfo && !isShort { // the next offset has its other half
					selected = append(selected, selectNames(sampler{offset: offset + 1}, names, info)...)
				}
				if actual := listCategories(selected, isShort); !slices.Equal(actual, expected) {
					t.Fatalf("%s, -short=%t, offset %d: actual categories %q, expected %q", info.Kind, isShort, offset, actual, expected)
				}
				uncovered = slices.DeleteFunc(uncovered, func(name string) bool { return slices.Contains(selected, name) })
			}
			if len(uncovered) > 0 {
				t.Errorf("%s, -short=%t: no offset selects %q", info.Kind, isShort, uncovered)
			}
		}
	}
}

func TestSampledDevices(t *testing.T) {
	names := listTestNames()
	for _, c := range []struct {
		sampler    sampler
		info       lanes.Info
		isComplete bool
	}{
		{sampler{isCI: true}, cpuInfo, true}, {sampler{}, cpuInfo, false},
		{sampler{isCI: true}, poclInfo, false}, {sampler{isCI: true}, goInfo, false},
		{sampler{isCI: true}, checkInfo, true}, {sampler{}, checkInfo, false},
		{sampler{}, gpuInfo, true}, {sampler{isShort: true}, gpuInfo, false},
		{sampler{isDisabled: true, isShort: true}, poclInfo, true},
	} {
		if selected := selectNames(c.sampler, names, c.info); (len(selected) == len(names)) != c.isComplete {
			t.Errorf("%#v on %s selects %d of %d tests, expected all: %t", c.sampler, c.info.Kind, len(selected), len(names), c.isComplete)
		}
	}
}

func TestSamplerReadsEnvironment(t *testing.T) {
	t.Setenv("CI", "true")
	for value, expected := range map[string]sampler{"12": {offset: 12}, "38": {offset: 3}, "ALL": {isDisabled: true}} {
		t.Setenv(sampleVariable, value)
		expected.isShort, expected.isCI = testing.Short(), true
		if actual, err := newSampler(); err != nil || actual != expected {
			t.Errorf("%s=%s: actual %#v, %v; expected %#v", sampleVariable, value, actual, err, expected)
		}
	}
	t.Setenv(sampleVariable, "-1")
	if _, err := newSampler(); err == nil || !strings.Contains(err.Error(), `"-1"`) {
		t.Errorf("%s=-1: actual %v, expected an error with the value", sampleVariable, err)
	}
}

func TestOffsetFollowsCommit(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil && os.Getenv("CI") == "" {
		t.Skip(err)
	}
	t.Setenv(sampleVariable, "")
	gitDirectory := t.TempDir()
	t.Setenv("GIT_DIR", gitDirectory)
	expectOffset := func(expected int) {
		t.Helper()
		if s, err := newSampler(); err != nil || s.offset != expected {
			t.Errorf("actual offset %d, %v; expected %d", s.offset, err, expected)
		}
	}
	expectOffset(0)
	if output, err := exec.Command("git", "init", "--bare", "--object-format=sha1").CombinedOutput(); err != nil {
		t.Fatalf("git init: %v\n%s", err, output)
	}
	for prefix, expected := range map[string]int{"00000024": 1, "ffffffff": 10} {
		if err := os.WriteFile(gitDirectory+"/HEAD", []byte(prefix+strings.Repeat("a", 32)+"\n"), 0o600); err != nil {
			t.Fatal(err)
		}
		expectOffset(expected)
	}
}
