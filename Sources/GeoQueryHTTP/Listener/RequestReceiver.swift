#if HTTP
  import CMicroHTTPD
  import GeoQuery
  import GeoQueryGateway

  extension ListenerState {
    /// Starts libmicrohttpd, with a ``RequestReceiver`` for each connection. The caller keeps `self` alive.
    func startDaemon(on socket: Socket, connectionLimit: UInt32) -> OpaquePointer? {
      geoquery_start_daemon(
        library, socket.descriptor, connectionLimit, HTTPListener.idleSeconds, HTTPListener.headerBytes,
        Unmanaged.passUnretained(self).toOpaque(),
        { server, connection, context, event in
          guard let server = ListenerState.at(server), let context else { return }
          if event == geoquery_connection_started {
            let receiver = RequestReceiver(
              Socket(descriptor: geoquery_connection_socket(server.library, connection)), server: server)
            context.pointee = Unmanaged.passRetained(receiver).toOpaque()
          } else if let receiver = context.pointee {
            Unmanaged<RequestReceiver>.fromOpaque(receiver).takeRetainedValue().close()
          }
        },
        { server, target, connection in
          guard let server = ListenerState.at(server) else { return nil }
          let context = geoquery_connection_context(server.library, connection)
          RequestReceiver.at(context)?.begin(target: target.map { String(cString: $0) } ?? "")
          return context
        },
        { _, connection, _, method, _, upload, uploadSize, context in
          guard let receiver = RequestReceiver.at(context?.pointee), let method, let uploadSize else {
            return geoquery_no
          }
          let piece = UnsafeRawBufferPointer(start: upload, count: uploadSize.pointee)
          uploadSize.pointee = 0
          return receiver.receive(piece, method: method, on: connection)
        },
        { _, _, context, _ in RequestReceiver.at(context?.pointee)?.finish() })
    }

    private static func at(_ context: UnsafeMutableRawPointer?) -> ListenerState? {
      context.map { Unmanaged<ListenerState>.fromOpaque($0).takeUnretainedValue() }
    }
  }

  /// Gathers the requests of one connection, one after another, on that connection's thread.
  private final class RequestReceiver {
    private let server: ListenerState
    private let client: ClientConnection
    private let isAdmitted: Bool
    private var request: Gateway.Request
    private var hasHeaders = false
    private var bodySize = 0
    private var wasRefusedEarly = false
    /// Held from a request's first byte to its reply's last. It is `nil` if the body exceeded the pool.
    private var memory: MemoryLease?

    init(_ socket: Socket, server: ListenerState) {
      self.server = server
      client = ClientConnection(socket)
      isAdmitted = server.connections.admit(client)
      request = Gateway.Request(path: "", peerAddress: client.peerAddress)
    }

    static func at(_ context: UnsafeMutableRawPointer?) -> RequestReceiver? {
      context.map { Unmanaged<RequestReceiver>.fromOpaque($0).takeUnretainedValue() }
    }

    func begin(target: String) {
      request.path = target
      request.headers.removeAll(keepingCapacity: true)
      (hasHeaders, bodySize, memory) = (false, 0, MemoryLease(from: server.memory))
    }

    /// Called once with the headers, then with each piece of the body, and last with nothing.
    func receive(_ piece: UnsafeRawBufferPointer, method: UnsafePointer<CChar>, on connection: OpaquePointer?)
      -> MHD_Result
    {
      guard hasHeaders else {
        hasHeaders = true
        request.method = String(cString: method)
        readHeaders(of: connection)
        let length = server.library.lookup_connection_value(
          connection, geoquery_header_kind, "Content-Length")
        let isTooLarge = length.map { Int(String(cString: $0)) ?? .max > RequestLimits.bytes } == true
        wasRefusedEarly = isTooLarge || !isAdmitted
        return wasRefusedEarly
          ? respond(on: connection, to: isAdmitted ? .requestSize : .busy) : geoquery_yes
      }
      guard !piece.isEmpty else {
        return respond(on: connection, to: bodySize > RequestLimits.bytes ? .requestSize : nil)
      }
      bodySize += piece.count
      if bodySize <= RequestLimits.bytes, (try? memory?.grow(by: 2 * piece.count)) != nil {
        request.body += piece
      } else {
        (request.body, memory) = ([], nil)
      }
      // No response can be sent in the middle of a chunked body, so one that goes on and on is cut off.
      return bodySize <= 32 * RequestLimits.bytes ? geoquery_yes : geoquery_no
    }

    func finish() {
      (request.body, memory) = ([], nil)
      client.enter(.reading)
      if wasRefusedEarly { client.socket.drain(for: .seconds(2)) }
    }

    func close() { server.connections.remove(client) }

    private func readHeaders(of connection: OpaquePointer?) {
      _ = server.library.get_connection_values(
        connection, geoquery_header_kind,
        { context, _, name, value in
          guard let name, let value else { return geoquery_yes }
          RequestReceiver.at(context)?.request.headers.append((String(cString: name), String(cString: value)))
          return geoquery_yes
        }, Unmanaged.passUnretained(self).toOpaque())
    }

    private func respond(on connection: OpaquePointer?, to overrun: LimitExceeded?) -> MHD_Result {
      let budget = Budget(server.timeLimit, memory: memory)
      let overrun = overrun ?? (memory == nil ? .busy : nil)
      client.enter(.working(budget))
      let answer = server.handler(request, overrun.map(Result.failure) ?? .success(budget))
      client.enter(.writing)
      request.body = []
      defer { memory?.shrink(to: answer.body.count) }
      let response = answer.body.withUnsafeBytes { body in
        server.library.create_response_from_buffer(
          body.count, .init(mutating: body.baseAddress), geoquery_must_copy)
      }
      guard let response else { return geoquery_no }
      defer { server.library.destroy_response(response) }
      for (name, value) in answer.headers { _ = server.library.add_response_header(response, name, value) }
      if server.isStopping.load(ordering: .relaxed) {
        _ = server.library.add_response_header(response, "Connection", "close")
      }
      return server.library.queue_response(connection, UInt32(answer.status), response)
    }
  }
#endif
