import GeoQuery
import LibC

/// The flags that several commands have for the servers that they talk to.
enum ServerOptions {
  static let mongo = Option<String>(
    "--mongo", "URI", "a MongoDB server's connection string; - takes it from $MONGODB_URI")

  static let collection = Option<String>("--collection", "NAME", "the collection, or the table, to read")

  static let timeout = Option<Duration>(
    "--timeout", "the longest wait for one answer (default for a server: 30)")

  /// The URI of `--mongo`, else of `MONGODB_URI`, which keeps a password out of the list of processes.
  static func mongoURI(_ arguments: Arguments) throws -> String {
    // The driver keeps its counters in a file in /dev/shm, which a signal would leave behind.
    setenv("MONGOC_DISABLE_SHM", "1", 0)
    if let uri = try arguments.value(of: mongo), uri != "-" { return uri }
    guard let uri = environment("MONGODB_URI") else {
      throw QueryError.usage("no MongoDB server is named", hint: "give --mongo URI, or set MONGODB_URI")
    }
    return uri
  }

  /// Fails if a URI stands anywhere but after its flag, since any other error would repeat its password.
  static func refuseStrayURI(in line: [String]) throws(QueryError) {
    let servers = [
      ("MongoDB", mongo, ["mongodb://", "mongodb+srv://"]),
      ("PostgreSQL", PostgresOptions.postgres, ["postgres://", "postgresql://"]),
    ]
    for (previous, word) in zip([""] + line, line) {
      let (flag, value) = word.hasPrefix("--") ? word.cut(at: "=") : (previous, word)
      for (name, option, schemes) in servers
      where flag != option.flag.name && schemes.contains(where: (value ?? "").hasPrefix) {
        throw .usage("a \(name) URI stands where it is not expected", hint: "write \(option.flag.name) URI")
      }
    }
  }
}
