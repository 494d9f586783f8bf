import LibC
import Synchronization

/// Why a socket call failed, in the system's words.
struct SocketError: Error {
  let reason: String

  static func system(_ code: Int32 = errno) -> SocketError {
    SocketError(reason: String(cString: strerror(code)))
  }
}

/// An open, non-blocking socket, which closes when it is released.
final class Socket: Sendable {
  fileprivate let descriptor: Int32

  fileprivate init(for address: addrinfo) throws(SocketError) {
    let descriptor = socket(address.ai_family, address.ai_socktype, address.ai_protocol)
    guard descriptor >= 0 else { throw .system() }
    self.descriptor = descriptor
    _ = fcntl(descriptor, F_SETFD, FD_CLOEXEC)
    _ = fcntl(descriptor, F_SETFL, O_NONBLOCK)
    var isOn: Int32 = 1
    setsockopt(descriptor, SOL_SOCKET, SO_KEEPALIVE, &isOn, socklen_t(MemoryLayout<Int32>.size))
  }

  deinit { close(descriptor) }

  /// Sends text that is short enough for a new socket's buffer.
  func write(_ text: String) throws(SocketError) {
    guard send(descriptor, text, text.utf8.count, Int32(MSG_NOSIGNAL)) >= 0 else { throw .system() }
  }
}

/// Blocking steps of a TCP client, which another thread can cancel.
final class TCPConnection: Sendable {
  private let cancelled = Atomic(false)

  var isCancelled: Bool { cancelled.load(ordering: .acquiring) }

  /// Makes the step in progress, and any later one, fail within a tenth of a second.
  func cancel() { cancelled.store(true, ordering: .releasing) }

  /// Connects to the first of the host's addresses that answers.
  func open(host: String, port: UInt16) throws(SocketError) -> Socket {
    var hints = addrinfo()
    #if canImport(Glibc)
      hints.ai_socktype = Int32(SOCK_STREAM.rawValue)
    #else
      hints.ai_socktype = SOCK_STREAM
    #endif
    var list: UnsafeMutablePointer<addrinfo>?
    let status = getaddrinfo(host, String(port), &hints, &list)
    guard status == 0, let first = list else {
      throw SocketError(reason: String(cString: gai_strerror(status)))
    }
    defer { freeaddrinfo(first) }
    var failure = SocketError.system(EADDRNOTAVAIL)
    for address in sequence(first: first, next: { $0.pointee.ai_next }) {
      do {
        return try open(address.pointee)
      } catch {
        failure = error
      }
    }
    throw failure
  }

  /// Waits for at least one byte.
  func receive(from socket: Socket) throws(SocketError) -> [UInt8] {
    var bytes = [UInt8](repeating: 0, count: 1 << 14)
    while true {
      try wait(for: POLLIN, on: socket)
      let count = recv(socket.descriptor, &bytes, bytes.count, 0)
      if count > 0 { return Array(bytes[..<count]) }
      if count == 0 { throw SocketError(reason: "it closed the connection") }
      guard errno == EINTR || errno == EAGAIN else { throw .system() }
    }
  }

  private func open(_ address: addrinfo) throws(SocketError) -> Socket {
    let socket = try Socket(for: address)
    guard connect(socket.descriptor, address.ai_addr, address.ai_addrlen) == 0 || errno == EINPROGRESS else {
      throw .system()
    }
    try wait(for: POLLOUT, on: socket)
    var (code, size) = (Int32(0), socklen_t(MemoryLayout<Int32>.size))
    getsockopt(socket.descriptor, SOL_SOCKET, SO_ERROR, &code, &size)
    guard code == 0 else { throw .system(code) }
    return socket
  }

  private func wait(for event: Int32, on socket: Socket) throws(SocketError) {
    var request = pollfd(fd: socket.descriptor, events: Int16(event), revents: 0)
    while !isCancelled {
      let ready = poll(&request, 1, 100)
      if ready > 0 { return }
      guard ready == 0 || errno == EINTR else { throw .system() }
    }
    throw .system(ECANCELED)
  }
}
