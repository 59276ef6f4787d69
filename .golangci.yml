version: "2"
linters:
  default: standard
  enable: [errorlint, gocritic, intrange, misspell, nilerr, unconvert, unparam, usestdlibvars, wastedassign]
  settings:
    staticcheck:
      # Errors here are whole sentences, shown to game masters as they are.
      checks: [all, -ST1005, -QF1008, -ST1020, -ST1021, -ST1022]
    misspell:
      ignore-rules: [sucess, misile]
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
