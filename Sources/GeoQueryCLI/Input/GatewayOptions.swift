import GeoQuery
import GeoQueryFiles
import GeoQueryGateway
import GeoQueryMongo

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// The flags that describe an app, which `serve` and `batch` share.
enum GatewayOptions {
  static let applicationID = Option<String>(
    "--app-id", "ID", "Parse's application id or Kinvey's app key (default: $PARSE_SERVER_APPLICATION_ID)")

  static let publicURL = Option<String>("--public-url", "URL", "the start of a File's url") { text in
    guard text.hasPrefix("http://") || text.hasPrefix("https://") else {
      throw QueryError.usage("expected a URL that starts with http:// or https://, not \(text.quoted)")
    }
    return text
  }

  static let config = Option<Document>(
    "--config", "FILE", "Parse Server's own JSON options", completion: .files
  ) {
    let text = try TextSource.file($0).text()
    do throws(QueryError) { return try Document(json: text) } catch {
      // An excerpt of the file could show the master key.
      let line = text.utf8.prefix(error.span?.lowerBound ?? 0).count { $0 == UInt8(ascii: "\n") } + 1
      throw QueryError(
        error.code, "\($0):\(line): \(error.message)",
        hint:
          "a config is plain JSON, without comments; write a script's or a .env file's options out as JSON")
    }
  }

  static let triggers = Option<[String]>(
    "--triggers", "LIST", "the classes with read triggers or business logic, which are declined: A,B or none"
  ) { text in
    let names = text.commaSeparatedItems
    guard !names.isEmpty, !names.contains("") else {
      throw QueryError.usage("expected names with commas between them, or none, not \(text.quoted)")
    }
    return text == "none" ? [] : names
  }

  static let isPublic = Switch(
    "--public", "open the collections whose permissions are unknown, but for their ACLs")
  static let mount = Option<String>("--mount", "PATH", "what stands before every route (default: /parse)")
  static let kinvey = Switch("--kinvey", "the data is a Kinvey app's: answer Kinvey's routes")
  static let userHeader = Option<String>(
    "--user-header", "NAME", "the header in which a proxy in front names the Kinvey user")
  static let timeout = Option<Duration>("--timeout", "the longest that a REST request may take (default: 10)")

  static var section: Command.Section {
    Command.Section(
      "The app",
      [
        ServerOptions.mongo, applicationID, config, triggers, isPublic, QueryOptions.policy,
        SchemaOptions.schema,
        publicURL, mount, kinvey, userHeader, timeout,
      ])
  }

  /// The app's options. As in Parse Server, a flag wins over the environment, and that over the file.
  ///
  /// The application id is empty if nothing gives one.
  static func options(_ arguments: Arguments) throws -> Gateway.Options {
    var options = Gateway.Options(applicationID: "")
    if let file = try arguments.value(of: config) {
      do { try options.apply(file) } catch { throw error.at(config.flag.name) }
    }
    if arguments.has(kinvey) { options.api = .kinvey }
    if options.api == .kinvey {
      try arguments.refuse(SchemaOptions.schema, publicURL, because: "is for a Parse app")
    } else {
      try arguments.refuse(userHeader, because: "needs --kinvey")
    }
    // With no app, as when `batch` only searches files, Parse Server's variables mean nothing.
    if arguments.has(config) || arguments.has(applicationID)
      || environment("PARSE_SERVER_APPLICATION_ID") != nil
    {
      try options.apply(environment: ProcessInfo.processInfo.environment)
    }
    options.applicationID = try arguments.value(of: applicationID) ?? options.applicationID
    if let names = try arguments.value(of: triggers) {
      options.triggerClasses = (options.triggerClasses ?? []) + names
    }
    options.isPublic = options.isPublic || arguments.has(isPublic)
    options.publicServerURL = try arguments.value(of: publicURL) ?? options.publicServerURL
    options.mountPath = try arguments.value(of: mount) ?? options.mountPath
    options.userHeader = try arguments.value(of: userHeader) ?? options.userHeader
    options.timeLimit = try arguments.value(of: timeout) ?? options.timeLimit
    options.classes = try arguments.value(of: SchemaOptions.schema) ?? []
    if let policy = try arguments.value(of: QueryOptions.policy) {
      options.policy = options.policy?.combined(with: policy) ?? policy
    }
    try options.requireConsistency()
    return options
  }

  /// The database that `--mongo` names. No server is asked yet.
  static func mongoDatabase(_ arguments: Arguments, timeout: Duration?) throws -> QueryDatabase {
    if let extra = arguments.operands.first {
      throw QueryError.usage("unexpected \(extra.quoted) beside --mongo")
    }
    for option in DataOptions.all { try arguments.refuse(option, because: "is for files, not for --mongo") }
    return QueryDatabase(try MongoDatabase(uri: ServerOptions.mongoURI(arguments), timeout: timeout))
  }

  /// Reads every collection of a folder into memory.
  static func load(folder path: String, for app: Gateway.Options, _ arguments: Arguments, _ console: Console)
    throws -> QueryDatabase
  {
    let policy = app.policies.values.reduce(app.policy) { Policy.both($0, $1) }
    return try DataOptions.concealing(by: policy) {
      try open(folder: path, for: app, arguments).load(progress: console.progress(reading:)) {
        $0.concealed(by: policy).map(console.warn)
      }
    }
  }

  /// The folder's data files. Those that a flag names as settings are left out.
  static func open(folder path: String, for app: Gateway.Options? = nil, _ arguments: Arguments) throws
    -> DataFolder
  {
    let settings = [config.flag, QueryOptions.policy.flag, SchemaOptions.schema.flag].compactMap(
      arguments.text(of:))
    let folder = try DataFolder(
      path: path, options: DataOptions.readOptions(arguments), ignoring: settings, classes: app?.classes ?? []
    )
    try DataOptions.refuseUnused(arguments, by: Array(folder.files.values))
    return folder
  }
}
