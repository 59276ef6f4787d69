version: "2"
linters:
  default: standard
  enable: [errorlint, gocritic, intrange, misspell, nilerr, unconvert, unparam, usestdlibvars, wastedassign]
  settings:
    staticcheck:
      # Errors here are whole sentences, shown to game masters as they are.
      checks: [all, -ST1005, -QF1008, -ST1020, -ST1021, -ST1022]
    errcheck:
      # These return the error that they were given, for adding a hint to.
      exclude-functions:
        - (*github.com/houserule/houserule/lang.Errors).Add
        - (*github.com/houserule/houserule/lang.Error).Try
        - (*github.com/houserule/houserule/lang.Error).Note
        - (*github.com/houserule/houserule/lang/check.checker).errorf
    misspell:
      ignore-rules: [sucess, misile]
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
