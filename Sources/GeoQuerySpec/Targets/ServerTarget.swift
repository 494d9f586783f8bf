import GeoQuery
import GeoQueryGateway
import GeoQueryHTTP
import Synchronization

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// A Parse or Kinvey backend over HTTP. It may be in production, so it is sent only reads, and no data.
package final class ServerTarget: SpecTarget, Sendable {
  /// How many requests may be under way at once.
  let concurrency: Int
  /// The URL that each path is added to.
  private let base: String
  /// The scheme, host and port, without any password.
  private let origin: String
  /// The URL's own path, without a final slash.
  private let basePath: String
  private let client: HTTPClient
  private let interval: Duration
  private let masterKeyRefusals = Cache<[String], SpecReply?>(capacity: 100)
  private let lastStart = Mutex<ContinuousClock.Instant?>(nil)

  /// - Parameters:
  ///   - url: Starts with `http://` or `https://`.
  ///   - timeout: The longest that one request may take.
  ///   - rate: The most requests to start in a second.
  ///   - concurrency: The most requests to have under way at once.
  ///   - proxy: The proxy to go through. Those of the environment are not used, since requests hold secrets.
  package init(url: String, timeout: Duration, rate: Double?, concurrency: Int, proxy: String? = nil)
    throws(QueryError)
  {
    guard let parts = URLComponents(string: url), let scheme = parts.scheme?.lowercased(),
      ["http", "https"].contains(scheme), let host = parts.host, !host.isEmpty, parts.query == nil,
      parts.fragment == nil
    else {
      throw QueryError(
        .argument, "the server's URL must be http:// or https://, a host, and at most a port and a path",
        hint: "write it as in http://127.0.0.1:1337")
    }
    base = url.hasSuffix("/") ? String(url.dropLast()) : url
    origin = "\(scheme)://\(host)\(parts.port.map { ":\($0)" } ?? "")"
    basePath = parts.path.hasSuffix("/") ? String(parts.path.dropLast()) : parts.path
    client = try HTTPClient(
      timeout: timeout, certificateFile: ProcessInfo.processInfo.environment["SSL_CERT_FILE"], proxy: proxy)
    interval = rate.map { .seconds(1 / $0) } ?? .zero
    self.concurrency = concurrency
  }

  package var name: String { "server" }

  package func reply(to question: Question, over data: DataSet) -> Answer {
    Answer(result: .failure(QueryError(.unsupported, "a server over HTTP takes only cases with a request")))
  }

  package func reply(to request: SpecRequest, over data: DataSet, keys: Document) throws(QueryError)
    -> Result<SpecReply, QueryError>
  {
    guard request.isRead else {
      return .failure(QueryError(.unsupported, "the request was not sent, because it may write"))
    }
    let wire = try request.wireForm
    // libcurl would call a body without a type a web form.
    let type =
      request.body == nil || request.header("content-type") != nil
      ? [] : [("Content-Type", "application/json")]
    let headers = request.headers.filter {
      !["content-length", "transfer-encoding"].contains($0.name.lowercased())
    }
    waitForTurn()
    do {
      let (status, body) = try client.send(
        .init(
          method: request.method, url: base + request.path.utf8.urlSafe, headers: headers + type,
          body: wire.body))
      guard status != 404 || basePath.isEmpty || !request.path.hasPrefix(basePath + "/") else {
        return .failure(
          QueryError(
            .argument,
            "the server answered 404, and both its URL and the request's path have \(basePath.quoted)",
            hint: "give the URL as \(origin)"))
      }
      return .success(SpecReply(status: status, bytes: body))
    } catch {
      throw error.at(origin)
    }
  }

  /// Parse takes a wrong master key for none, so each key is tried once on the routes that need it.
  package func refusal(ofMasterKeyIn request: SpecRequest) throws(QueryError) -> SpecReply? {
    guard request.isRead, let route = ReadRoute(request.pathParts.route),
      let key = request.credential("masterkey"),
      let application = request.credential("applicationid")
    else { return nil }
    return try masterKeyRefusals.value(for: [route.mount, application, key]) { () throws(QueryError) in
      let given = [("X-Parse-Application-Id", application), ("X-Parse-Master-Key", key)]
      let others = request.headers.filter { header in
        !given.contains { $0.0.bareName == header.name.bareName }
      }
      for path in ["/serverInfo", "/aggregate/GeoQueryKeyCheck?distinct=objectId"] {
        let probe = SpecRequest(path: route.mount + path, headers: others + given)
        guard (try? probe.checkSyntax()) != nil,
          case .success(let reply) = try reply(to: probe, over: DataSet([]), keys: [:]), reply.status != 200
        else { return nil }
        if Credential(refusedBy: reply, to: probe) == .masterKey { return reply }
      }
      return nil
    }
  }

  package func requireRecovery(from breakdown: QueryError) throws(QueryError) { throw breakdown }

  /// Ends the requests that are under way or waiting.
  func cancel() { client.cancel() }

  /// Starts are spaced evenly, so a slow spell is not made up for with a burst.
  private func waitForTurn() {
    let start = lastStart.withLock { last in
      let start = max(ContinuousClock.now, last.map { $0 + interval } ?? .now)
      last = start
      return start
    }
    while case let rest = start - .now, rest > .zero, !client.isCancelled {
      min(rest, .milliseconds(50)).sleep()
    }
  }
}
