import GeoQuery
import GeoQueryGateway

/// The folder that `serve` reads as it starts, and again on SIGHUP.
struct ServedFolder {
  private let path: String
  private let options: Gateway.Options
  /// What any load so far has found to guard a class.
  private var (defined, hooked) = (Set<String>(), Set<String>())

  init(path: String, options: Gateway.Options) {
    self.path = path
    self.options = options
  }

  /// - Throws: also if a collection has lost its definition or its triggers, as during an export.
  mutating func load(_ arguments: Arguments, _ console: Console) throws -> (gateway: Gateway, notes: [String])
  {
    let database: QueryDatabase
    do {
      database = try GatewayOptions.load(folder: path, for: options, arguments, console)
    } catch var error as QueryError {
      // The excerpt of a bad record could put a session token in the server's log.
      (error.source, error.span) = (nil, nil)
      throw error
    }
    console.progress(beginning: "checking the collections")
    defer { console.clearProgress() }
    let gateway = Gateway(database, options: options)
    try gateway.checkOptions()
    let survey = try gateway.survey()
    for (file, before, now) in [("_SCHEMA", defined, survey.defined), ("_Hooks", hooked, survey.hooked)] {
      guard let lost = before.subtracting(now).intersection(survey.collections).min() else { continue }
      throw QueryError(
        .invalidData, "\(path): \(file) no longer has the class \(lost.quoted)",
        hint: "reload when the export is complete, or restart if that is meant")
    }
    defined.formUnion(survey.defined)
    hooked.formUnion(survey.hooked)
    return (gateway, survey.notes)
  }
}
