version: "2"
linters:
  default: standard
  enable: [errorlint, gocritic, intrange, lll, misspell, nilerr, unconvert, unparam, usestdlibvars, wastedassign]
  settings:
    lll:
      line-length: 120
    gocritic:
      enabled-checks: [ruleguard]
      settings:
        ruleguard:
          rules: ${base-path}/docs/lint/rules.go
          failOn: all
    staticcheck:
      # Errors here are whole sentences, shown to game masters as they are.
      checks: [all, -ST1005, -QF1008, -ST1020, -ST1021, -ST1022]
    errcheck:
      # These return the error that they were given, for adding a hint to.
      exclude-functions:
        - (*github.com/houserule/houserule/lang.Errors).Add
        - (*github.com/houserule/houserule/lang.Error).Try
        - (*github.com/houserule/houserule/lang.Error).Note
        - (*github.com/houserule/houserule/interp/internal/check.checker).errorf
    misspell:
      ignore-rules: [sucess, misile]
  exclusions:
    presets: [std-error-handling]
    rules:
      # A test's case reads best whole, on one line.
      - {path: _test\.go, linters: [lll]}
formatters:
  enable: [gofmt]
