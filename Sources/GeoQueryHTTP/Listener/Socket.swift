import GeoQuery
import LibC

/// A TCP socket that something else closes.
struct Socket: Sendable {
  let descriptor: Int32

  /// Listens on the first address of `host`. Port 0 picks a free one.
  static func listening(on host: String, port: UInt16) throws(QueryError) -> Socket {
    func failure(_ reason: UnsafePointer<CChar>?) -> QueryError {
      let reason = reason.map { String(cString: $0) } ?? "unknown error"
      return QueryError(.backend, "cannot listen on port \(port) of \(host.quoted): \(reason)")
    }
    var (hints, found) = (addrinfo(), UnsafeMutablePointer<addrinfo>?.none)
    hints.ai_protocol = Int32(IPPROTO_TCP)
    let status = getaddrinfo(host, String(port), &hints, &found)
    guard status == 0, let address = found?.pointee else { throw failure(gai_strerror(status)) }
    defer { freeaddrinfo(found) }

    let descriptor = socket(address.ai_family, address.ai_socktype, address.ai_protocol)
    var isOn: Int32 = 1
    // A restarted server can then take its port at once.
    setsockopt(descriptor, SOL_SOCKET, SO_REUSEADDR, &isOn, socklen_t(MemoryLayout<Int32>.size))
    guard descriptor >= 0, bind(descriptor, address.ai_addr, address.ai_addrlen) == 0,
      listen(descriptor, SOMAXCONN) == 0
    else {
      let error = failure(strerror(errno))
      close(descriptor)
      throw error
    }
    return Socket(descriptor: descriptor)
  }

  var localAddress: (host: String, port: String)? { address { getsockname(descriptor, $0, $1) } }

  var peerAddress: (host: String, port: String)? { address { getpeername(descriptor, $0, $1) } }

  private func address(_ get: (UnsafeMutablePointer<sockaddr>, UnsafeMutablePointer<socklen_t>) -> Int32)
    -> (host: String, port: String)?
  {
    var (storage, size) = (sockaddr_storage(), socklen_t(MemoryLayout<sockaddr_storage>.size))
    var (host, port) = ([CChar](repeating: 0, count: 128), [CChar](repeating: 0, count: 8))
    let isKnown = withUnsafeMutablePointer(to: &storage) { storage in
      storage.withMemoryRebound(to: sockaddr.self, capacity: 1) {
        get($0, &size) == 0
          && getnameinfo($0, size, &host, 128, &port, 8, NI_NUMERICHOST | NI_NUMERICSERV) == 0
      }
    }
    func text(_ characters: [CChar]) -> String {
      String(decoding: characters.prefix { $0 != 0 }.map(UInt8.init(truncatingIfNeeded:)), as: UTF8.self)
    }
    return isKnown ? (text(host), text(port)) : nil
  }

  /// Whether the peer has closed its side, even if some of what it sent is unread.
  var hasPeerLeft: Bool {
    #if os(Linux)
      let closed: Int16 = 0x2000  // POLLRDHUP, which Glibc's module leaves out.
    #else
      let closed = Int16(POLLHUP)
    #endif
    var state = pollfd(fd: descriptor, events: closed, revents: 0)
    return poll(&state, 1, 0) > 0
  }

  /// Ends the traffic both ways, which wakes any thread that waits on the socket.
  func hangUp() { shutdown(descriptor, Int32(SHUT_RDWR)) }

  /// Discards what the peer is still sending, for a while. Closing with input unread would reset the connection,
  /// and the peer would never see its response.
  func drain(for time: Duration) {
    let end = ContinuousClock.now + time
    var (scratch, waiting) = ([UInt8](repeating: 0, count: 1 << 16), pollfd())
    (waiting.fd, waiting.events) = (descriptor, Int16(POLLIN))
    while ContinuousClock.now < end, poll(&waiting, 1, 250) > 0, recv(descriptor, &scratch, 1 << 16, 0) > 0 {}
  }

  func release() { close(descriptor) }
}
