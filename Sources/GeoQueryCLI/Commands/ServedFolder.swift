import GeoQuery
import GeoQueryGateway

/// The folder that `serve` reads as it starts, and again on SIGHUP.
struct ServedFolder {
  private let path: String
  private let options: Gateway.Options
  private(set) var hasSchema = false

  init(path: String, options: Gateway.Options) {
    self.path = path
    self.options = options
  }

  /// - Throws: also if `_SCHEMA` has gone, as during an export, since its classes would then be open to all.
  mutating func load(_ arguments: Arguments, _ console: Console) throws -> Gateway {
    let database: QueryDatabase
    do {
      database = try GatewayOptions.load(folder: path, arguments, console)
    } catch var error as QueryError {
      // The excerpt of a bad record could put a session token in the server's log.
      (error.source, error.span) = (nil, nil)
      throw error
    }
    let isSchemaThere = try database.collection(named: "_SCHEMA") != nil
    guard isSchemaThere || !hasSchema else {
      throw QueryError(.invalidData, "\(path): _SCHEMA has gone, and with it the permissions")
    }
    let gateway = Gateway(database, options: options)
    try gateway.prepare()
    hasSchema = isSchemaThere
    return gateway
  }
}
