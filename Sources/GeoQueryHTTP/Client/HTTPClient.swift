import GeoQuery
import Synchronization

/// Sends HTTP requests from any number of threads, and keeps their connections open between requests.
///
/// It verifies TLS, and follows no redirect.
package final class HTTPClient: Sendable {
  package struct Request: Sendable {
    let method: String
    let url: String
    let headers: [(name: String, value: String)]
    let body: [UInt8]

    package init(method: String, url: String, headers: [(name: String, value: String)], body: [UInt8]) {
      (self.method, self.url, self.headers, self.body) = (method, url, headers, body)
    }
  }

  static let maxReplyBytes = 128 << 20

  let timeout: Duration
  let certificateFile: String?
  let proxy: String?
  private let cancellation = Atomic(false)
  #if HTTP
    private let idle = Mutex<[CurlHandle]>([])
  #endif

  /// - Parameters:
  ///   - timeout: The longest that one request may take, from connecting to the reply's last byte.
  ///   - certificateFile: The certificates to trust, in place of the system's.
  ///   - proxy: The proxy to go through. The environment's is never used.
  /// - Throws: `backend` in a build without the trait `HTTP`.
  package init(timeout: Duration, certificateFile: String? = nil, proxy: String? = nil) throws(QueryError) {
    self.timeout = timeout
    self.certificateFile = certificateFile
    self.proxy = proxy
    #if !HTTP
      throw .builtWithoutHTTP
    #endif
  }

  package var isCancelled: Bool { cancellation.load(ordering: .relaxed) }

  /// Ends the requests that are under way within about a second, and refuses any more.
  package func cancel() { cancellation.store(true, ordering: .relaxed) }

  /// Blocks until the whole reply is there.
  ///
  /// - Throws: `backend` if none comes. The message holds nothing of the request.
  package func send(_ request: Request) throws(QueryError) -> (status: Int, body: [UInt8]) {
    #if HTTP
      guard !isCancelled else { throw QueryError(.backend, "cancelled") }
      let handle = if let handle = idle.withLock({ $0.popLast() }) { handle } else { try CurlHandle() }
      defer { idle.withLock { $0.append(handle) } }
      return try handle.perform(request, for: self)
    #else
      throw .builtWithoutHTTP
    #endif
  }
}
