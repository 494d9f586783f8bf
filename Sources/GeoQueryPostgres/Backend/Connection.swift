import GeoQuery

#if PostgreSQL
  internal import CPostgres
  import LibC

  /// One connection, for one thread at a time. Dropping it closes it, upon which the server stops its work.
  final class Connection: @unchecked Sendable {
    private let libpq: LibPQ
    private let handle: OpaquePointer
    private let timeout: Duration

    /// libpq's own message could repeat the password.
    static func check(uri: String) throws(QueryError) {
      let libpq = try LibPQ.shared
      let address = uri.utf8.drop { $0 != UInt8(ascii: "/") }.dropFirst(2).prefix { $0 != UInt8(ascii: "?") }
      let host = address.drop { !"@/".utf8.contains($0) }.dropFirst()
      guard uri.hasPrefix("postgres://") || uri.hasPrefix("postgresql://"), !host.contains(UInt8(ascii: "@")),
        let options = libpq.conninfoParse(uri, nil)
      else {
        throw QueryError(
          .argument, "the PostgreSQL URI is not valid",
          hint:
            "write postgresql://USER:PASSWORD@HOST/DATABASE, with %40 for an @ and %2F for a / in the password"
        )
      }
      libpq.conninfoFree(options)
    }

    init(uri: String, timeout: Duration, budget: Budget?) throws(QueryError) {
      let libpq = try LibPQ.shared
      let seconds = Int(min(min(timeout, budget?.remaining ?? timeout) / .seconds(1), 86_400).rounded(.up))
      // What the URI says wins over what stands before it.
      let options = [
        ("connect_timeout", String(max(1, seconds))), ("fallback_application_name", "geoquery"),
        ("dbname", uri),
        ("client_encoding", "UTF8"),
      ]
      let opened = options.map(\.0).withCStrings { keys in
        options.map(\.1).withCStrings { libpq.connectdbParams(keys, $0, 1) }
      }
      guard let opened else { throw QueryError(.backend, "libpq is out of memory") }
      (self.libpq, handle, self.timeout) = (libpq, opened, timeout)
      guard libpq.status(handle) == CONNECTION_OK else { throw breakdown("cannot connect to PostgreSQL") }
      _ = libpq.setNoticeProcessor(handle, { _, _ in }, nil)
      _ = libpq.setnonblocking(handle, 1)
    }

    deinit { libpq.finish(handle) }

    /// Calls `body` with each row as it comes. After an error, the connection is of no further use.
    func run(_ text: String, values: [String] = [], budget: Budget?, _ body: ([String?]) throws -> Void)
      throws
    {
      let isSent =
        values.isEmpty
        ? libpq.sendQuery(handle, text)
        : values.withCStrings {
          libpq.sendQueryParams(handle, text, Int32(values.count), nil, $0, nil, nil, 0)
        }
      guard isSent == 1, libpq.setSingleRowMode(handle) == 1 else { throw breakdown() }
      while true {
        try waitForResult(within: budget)
        guard let result = libpq.getResult(handle) else { return }
        defer { libpq.clear(result) }
        guard libpq.resultStatus(result) != PGRES_FATAL_ERROR else {
          func field(_ code: Unicode.Scalar) -> String? {
            libpq.resultErrorField(result, Int32(code.value)).map { String(cString: $0) }
          }
          guard let state = field("C") else { throw breakdown() }
          throw ServerFailure(state: state, message: field("M") ?? "")
        }
        for row in 0..<libpq.ntuples(result) {
          try body(
            (0..<libpq.nfields(result)).map { column in
              libpq.getisnull(result, row, column) == 1
                ? nil : libpq.getvalue(result, row, column).map { String(cString: $0) }
            })
        }
      }
    }

    private func waitForResult(within budget: Budget?) throws(QueryError) {
      let start = ContinuousClock.now
      while case let unsent = libpq.flush(handle), unsent != 0 || libpq.isBusy(handle) == 1 {
        try budget?.check()
        guard start.duration(to: .now) < timeout else {
          throw QueryError(
            .backend, "PostgreSQL gave no answer within \((timeout / .seconds(1)).shortText) s",
            hint: "allow more time, or create the index that explain names")
        }
        var socket = pollfd(
          fd: libpq.socket(handle), events: Int16(unsent == 0 ? POLLIN : POLLIN | POLLOUT), revents: 0)
        poll(&socket, 1, 20)
        guard unsent >= 0, libpq.consumeInput(handle) == 1 else { throw breakdown() }
      }
    }

    private func breakdown(_ what: String = "the connection to PostgreSQL broke") -> QueryError {
      let message = libpq.errorMessage(handle).map { String(cString: $0) } ?? ""
      return QueryError(.backend, "\(what): \(message.prefix { $0 != "\n" })")
    }
  }

  extension [String] {
    /// As a list that ends in a null pointer.
    fileprivate func withCStrings<Output>(_ body: ([UnsafePointer<CChar>?]) -> Output) -> Output {
      let copies = map { strdup($0) }
      defer { for copy in copies { free(copy) } }
      return body(copies.map { UnsafePointer($0) } + [nil])
    }
  }
#else
  /// In a build without libpq, no server can be named.
  final class Connection: Sendable {
    private static let failure = QueryError(
      .backend, "this build of GeoQuery has no PostgreSQL client",
      hint: "run 'make install', or install libpq-dev and build with '--traits PostgreSQL'")

    static func check(uri: String) throws(QueryError) { throw failure }

    init(uri: String, timeout: Duration, budget: Budget?) throws(QueryError) { throw Self.failure }

    func run(_ text: String, values: [String] = [], budget: Budget?, _ body: ([String?]) throws -> Void)
      throws
    {
      throw Self.failure
    }
  }
#endif
