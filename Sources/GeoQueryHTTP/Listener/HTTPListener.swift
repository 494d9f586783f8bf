import GeoQuery
import GeoQueryGateway
import Synchronization

#if HTTP
  import CMicroHTTPD
  import Dispatch
#endif

/// Receives HTTP requests through libmicrohttpd.
///
/// Each connection has a thread, on which its requests are answered. So a request never waits for another, or for a
/// hand-over between threads, and a stalled client costs only its own thread.
package final class HTTPListener: Sendable {
  /// Answers a request within its budget. With a ``LimitExceeded`` the request is being rejected, and lacks its body.
  package typealias Handler = @Sendable (Gateway.Request, Result<Budget, LimitExceeded>) -> Gateway.Response

  /// The request line and the headers together.
  static var headerBytes: Int { 64 << 10 }
  /// How long a connection may be silent.
  static var idleSeconds: UInt32 { 30 }

  /// `http://HOST:PORT`, with the port that was really taken.
  package let origin: String
  private let socket: Socket
  #if HTTP
    nonisolated(unsafe) private let library: MicroHTTPD
  #endif

  /// Takes the port. Clients wait until ``serve(connectionLimit:options:_:while:)`` is called.
  ///
  /// - Throws: `backend` if the address cannot be listened on, or the build or the machine has no HTTP library.
  package init(host: String, port: UInt16) throws(QueryError) {
    #if HTTP
      library = try .load()
      socket = try Socket.listening(on: host, port: port)
      let (host, port) = socket.localAddress ?? (host, String(port))
      origin = "http://\(host.contains(":") ? "[\(host)]" : host):\(port)"
    #else
      throw .builtWithoutHTTP
    #endif
  }

  /// Answers requests until `body` returns. It then takes no new ones, and waits for those in flight.
  ///
  /// A request's time and memory are those of `options`. Its body and its unsent reply count too.
  package func serve(
    connectionLimit: Int, options: Gateway.Options, _ handler: @escaping Handler, while body: () -> Void
  )
    throws(QueryError)
  {
    #if HTTP
      geoquery_return_large_blocks()
      // Some descriptors are kept for connections that are being dropped or refused, and some for the database.
      let (spare, others) = (UInt32(100), UInt32(150))
      let allowed = geoquery_allow_descriptors(
        UInt32(clamping: min(connectionLimit, 1 << 20)) + spare + others)
      let limit = max(allowed, spare + others + 1) - spare - others
      let server = ListenerState(
        handler, options: options, library: library, connections: ClientConnections(limit: Int(limit)))
      defer { withExtendedLifetime(server) {} }
      guard let daemon = server.startDaemon(on: socket, connectionLimit: limit + spare) else {
        throw QueryError(.backend, "the HTTP server could not start")
      }
      let watch = DispatchSource.makeTimerSource(queue: DispatchQueue(label: "GeoQueryHTTP.watch"))
      watch.schedule(deadline: .now(), repeating: .milliseconds(100))
      watch.setEventHandler { server.connections.cancelAbandonedRequests() }
      watch.activate()
      defer { watch.cancel() }
      body()

      server.isStopping.store(true, ordering: .relaxed)
      _ = library.quiesce_daemon(daemon)
      socket.hangUp()
      while server.connections.hasRequestsInHand {
        _ = DispatchSemaphore(value: 0).wait(timeout: .now() + .milliseconds(10))
      }
      library.stop_daemon(daemon)
      socket.release()
    #endif
  }
}

#if HTTP
  /// What the threads of one listener share.
  final class ListenerState: Sendable {
    let handler: HTTPListener.Handler
    nonisolated(unsafe) let library: MicroHTTPD
    let connections: ClientConnections
    let timeLimit: Duration?
    let memory: MemoryPool
    let isStopping = Atomic(false)

    init(
      _ handler: @escaping HTTPListener.Handler, options: Gateway.Options, library: MicroHTTPD,
      connections: ClientConnections
    ) {
      (self.handler, self.library, self.connections) = (handler, library, connections)
      (timeLimit, memory) = (options.timeLimit, MemoryPool(limit: options.memoryLimit))
    }
  }
#endif
