import GeoQuery
import GeoQuerySpec

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// What the `spec` commands test, and on which specs.
enum SpecOptions {
  static let adapter = Option<String>(
    "--adapter", "CMD", "a shell command that speaks the batch protocol (default --timeout: 10)")

  static let server = Option<String>(
    "--server", "URL", "a Parse or Kinvey backend; each request goes to URL + its path, and only if it reads")

  static let rate = Option<Double>("--rate", "N", "start at most this many requests a second") { text in
    guard let rate = Double(decimal: text), (0.001...1_000_000).contains(rate) else {
      throw QueryError.usage("expected requests a second, from 0.001 to 1000000, not \(text.quoted)")
    }
    return rate
  }

  static let jobs = Option<Int>("--jobs", "the most requests under way at once (default: 4)")

  static let proxy = Option<String>(
    "--proxy", "URL", "a proxy for the requests; the environment's is never used")
  static let ignore = Option<ReplyPath>(
    "--ignore", "PATH", "a field of replies that may differ, such as updatedAt or results[*].owner.name",
    isRepeatable: true
  ) { try ReplyPath(pattern: $0) }

  static let layout = Option(
    "--layout", "LAYOUT", "on PostgreSQL: columns (the default), where a field has one type, or jsonb",
    choices: PostgresLayout.allCases.map { ($0.rawValue, $0) })

  static var targets: [any FlagProviding] { [ServerOptions.mongo, adapter, ServerOptions.timeout] }

  static var postgres: [any FlagProviding] { [PostgresOptions.postgres, layout] }

  static var requests: [any FlagProviding] { [server, rate, jobs, proxy, ignore] }

  /// Calls `body` with the server or the adapter that the arguments name, if any, and clears up after it.
  static func withTarget(
    _ arguments: Arguments, raisesWarnings: Bool = true, _ body: ((any SpecTarget)?) throws -> ExitStatus
  ) throws -> ExitStatus {
    try arguments.requireAtMostOne(of: ServerOptions.mongo, PostgresOptions.postgres, adapter, server)
    if !arguments.has(PostgresOptions.postgres) {
      try arguments.refuse(layout, because: "applies only to --postgres")
    }
    let timeout = try arguments.value(of: ServerOptions.timeout)
    if let url = try arguments.value(of: server) { return try body(server(at: url, arguments)) }
    try arguments.refuse(rate, jobs, proxy, because: "applies only to --server")
    if let command = try arguments.value(of: adapter) {
      return try AdapterTarget.with(command: command, timeout: timeout ?? .seconds(10), body)
    }
    if arguments.has(PostgresOptions.postgres) {
      return try PostgresTarget.with(
        uri: PostgresOptions.uri(arguments), layout: arguments.value(of: layout) ?? .columns,
        timeout: timeout,
        raisesWarnings: raisesWarnings, body)
    }
    guard arguments.has(ServerOptions.mongo) else { return try body(nil) }
    return try MongoTarget.with(
      uri: ServerOptions.mongoURI(arguments), timeout: timeout, raisesWarnings: raisesWarnings, body)
  }

  static func server(at url: String, _ arguments: Arguments) throws -> ServerTarget {
    let concurrency = try arguments.value(of: jobs) ?? 4
    guard (1...64).contains(concurrency) else { throw QueryError.usage("--jobs must be from 1 to 64") }
    return try ServerTarget(
      url: url, timeout: arguments.value(of: ServerOptions.timeout) ?? .seconds(30),
      rate: arguments.value(of: rate),
      concurrency: concurrency, proxy: arguments.value(of: proxy))
  }

  /// The paths to ignore, and the environment's values for the variables of `cases`.
  static func runOptions(_ arguments: Arguments, for cases: [SpecCase]) throws -> RunOptions {
    var options = RunOptions()
    options.ignoredPaths = try arguments.values(of: ignore)
    options.variables = try Variables(usedBy: cases, environment: ProcessInfo.processInfo.environment)
    return options
  }

  static func paths(_ arguments: Arguments) throws(QueryError) -> [String] {
    guard !arguments.operands.isEmpty else {
      throw .usage("no spec is named", hint: "give files or folders, such as Specs")
    }
    return arguments.operands
  }
}
