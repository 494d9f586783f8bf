import GeoQuery

extension Gateway {
  /// An HTTP response, for the host's framework to send.
  public struct Response: Sendable {
    /// The HTTP status.
    public var status: Int
    /// The content type and the headers of CORS. The host adds `Content-Length`.
    public var headers: [(name: String, value: String)]
    /// JSON in UTF-8.
    public var body: [UInt8]
    /// The gateway's own fault, if that declined the request, for the host's log. It may name hosts or quote data.
    public var failure: QueryError?
  }
}

extension Gateway.Response {
  init(_ failure: some RESTFailure, headers: [(name: String, value: String)], cause: QueryError? = nil) {
    self.init(
      status: failure.status,
      headers: headers + (failure.status == 405 ? [("Allow", "GET, HEAD, OPTIONS")] : []),
      body: Array(failure.body.json.utf8), failure: cause)
  }
}

/// The headers of a JSON reply, with those of CORS.
struct ReplyHeaders: Sendable {
  private let origins: [String]
  /// For the first origin, which stands last.
  private let usual: [(name: String, value: String)]

  init(allowing allowed: [String], exposing exposed: [String], options: Gateway.Options) {
    origins = options.allowedOrigins
    usual =
      [
        ("Content-Type", "application/json; charset=utf-8"),
        ("Access-Control-Allow-Methods", "GET,PUT,POST,DELETE,OPTIONS"),
        ("Access-Control-Allow-Headers", (allowed + options.allowedHeaders).joined(separator: ", ")),
        ("Access-Control-Expose-Headers", exposed.joined(separator: ", ")),
      ] + (origins.count > 1 ? [("Vary", "Origin")] : [])
      + origins.prefix(1).map { ("Access-Control-Allow-Origin", $0) }
  }

  func headers(for request: Gateway.Request) -> [(name: String, value: String)] {
    guard origins.count > 1, let sent = request.header("Origin"),
      let origin = origins.first(where: sent.isBytewiseEqual)
    else { return usual }
    return usual.dropLast() + [("Access-Control-Allow-Origin", origin)]
  }
}
