import Foundation
import GeoQuery
import GeoQueryFiles
import GeoQueryGateway
import Synchronization

let cafesFolder = URL(fileURLWithPath: #filePath + "/../../../Specs/apps/cafes").standardized.path

/// The collections of the sample app.
func cafes() throws -> [String: [Document]] {
  try DataFolder(path: cafesFolder).files.mapValues { try $0.documents() }
}

extension Gateway {
  /// A gateway with the id `app` and the master key `master`.
  init(_ collections: [String: [Document]], configure: (inout Options) -> Void = { _ in }) {
    var options = Options(applicationID: "app", masterKey: "master")
    configure(&options)
    self.init(QueryDatabase(collections.mapValues { LocalCollection($0) }), options: options)
  }

  /// The response to a Parse read of `route`, with its parameters in the body as the SDKs send them.
  func get(_ route: String, _ parameters: Document = [:], as caller: Caller? = nil) -> Response {
    var body = parameters
    body["_method"] = "GET"
    return blockingResponse(
      to: Request(
        method: "POST", path: "/parse" + route, headers: [("X-Parse-Application-Id", "app")],
        body: Array(body.json.utf8), caller: caller))
  }
}

extension Gateway.Response {
  var text: String { String(decoding: body, as: UTF8.self) }

  subscript(key: String) -> Value? { (try? Document(json: text))?[key] }
}

/// Collections that can change or fail, as a server's do, and that count their queries.
final class ChangingDatabase: Sendable {
  struct State {
    var collections: [String: [Document]]
    var queries: [String] = []
    var isDown = false
  }

  private struct Collection: QueryBackend, Sendable {
    let name: String
    let owner: ChangingDatabase

    func forEach(matching query: Query, _ body: (Document) throws -> Void) throws {
      try owner.read(name).forEach(matching: query, body)
    }

    func count(_ query: Query) throws(QueryError) -> Int { try owner.read(name).count(query) }
  }

  let state: Mutex<State>

  init(_ collections: [String: [Document]]) { state = Mutex(State(collections: collections)) }

  func gateway(configure: (inout Gateway.Options) -> Void = { _ in }) -> Gateway {
    let database = QueryDatabase(
      names: { self.state.withLock { Array($0.collections.keys) } },
      collection: { Collection(name: $0, owner: self) })
    var options = Gateway.Options(applicationID: "app")
    configure(&options)
    return Gateway(database, options: options)
  }

  private func read(_ name: String) throws(QueryError) -> LocalCollection {
    let documents: [Document]? = state.withLock { state in
      state.queries.append(name)
      return state.isDown ? nil : state.collections[name] ?? []
    }
    guard let documents else { throw QueryError(.backend, "db.internal:27017 is down") }
    return LocalCollection(documents)
  }
}
