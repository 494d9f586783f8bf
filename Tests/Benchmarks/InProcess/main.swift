import GeoQuery
import GeoQueryFiles

// GeoQuery's side of `make bench`. It prints a line of `name seconds` for each thing that it times.

let arguments = Array(CommandLine.arguments.dropFirst())
switch arguments.first {
case "find" where arguments.count > 2: try timeQueries(over: arguments[1], in: arguments[2...])
case "translate" where arguments.count == 3: try timeTranslations(parse: arguments[1], kinvey: arguments[2])
case "models" where arguments.count == 2: try timeModels(in: arguments[1])
case "standing" where arguments.count == 3:
  try timeStandingQueries(watches: arguments[1], changes: arguments[2])
default:
  throw QueryError(
    .argument,
    "usage: find DATA REQUESTS... | models DATA | standing WATCHES CHANGES | translate PARSE_LINES KINVEY_LINES"
  )
}
