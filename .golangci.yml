version: "2"
linters:
  default: standard
  enable: [copyloopvar, errorlint, gocritic, intrange, misspell, nilerr, nolintlint, revive, unconvert, unparam, usetesting, wastedassign]
  settings:
    errcheck:
      exclude-functions: [(*github.com/lanes/lanes.Graph).Close] # it always returns nil
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    rules:
      - {path: internal/math/reference/, linters: [revive], text: exported method \w+\.Apply} # each type's comment says it all
      - {path: '(bench/draft_.*|compiler/arrays_test)\.go', linters: [intrange]} # the form of each loop is what is tested
      - {path: '(conformance/language_fma|random/distributions)\.go', linters: [unconvert]} # a conversion prevents fusion
      - {path: conformance/language_(panics|strings)\.go, linters: [errorlint, gocritic, staticcheck, unconvert]} # unusual forms are what is tested
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
formatters:
  enable: [gofmt]
