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
    /// Why the status is 500, for the host's log. The body does not say, since a cause may name hosts or quote data.
    public var failure: QueryError?
  }
}

extension Gateway.Response {
  init(status: Int, headers: [(name: String, value: String)], json: Document, failure: QueryError? = nil) {
    self.init(status: status, headers: headers, body: Array(json.json.utf8), failure: failure)
  }

  /// The headers of a JSON reply that a page of any origin may read.
  static func headers(allowing allowed: [String], exposing exposed: [String]) -> [(
    name: String, value: String
  )] {
    [
      ("Content-Type", "application/json; charset=utf-8"),
      ("Access-Control-Allow-Origin", "*"),
      ("Access-Control-Allow-Methods", "GET,PUT,POST,DELETE,OPTIONS"),
      ("Access-Control-Allow-Headers", allowed.joined(separator: ", ")),
      ("Access-Control-Expose-Headers", exposed.joined(separator: ", ")),
    ]
  }

  /// What a status of 405 must carry.
  static var allowedMethods: (name: String, value: String) { ("Allow", "GET, HEAD, OPTIONS") }
}

/// The JSON of a reply, which is refused once it is too large or its time has run out.
struct ReplyText: ~Copyable {
  var json = ByteBuffer(capacity: 4096)
  let budget: Budget

  var bytes: [UInt8] { Array(json.bytes) }

  func check() throws {
    guard json.count <= RequestLimits.replyBytes else { throw Overrun.replySize }
    try budget.check()
  }

  /// Appends a JSON array.
  mutating func appendList<Item>(_ items: [Item], _ append: (Item, inout ByteBuffer) -> Void) throws {
    json.append(UInt8(ascii: "["))
    var nextCheck = 1 << 16
    for item in items {
      append(item, &json)
      json.append(UInt8(ascii: ","))
      guard json.count >= nextCheck else { continue }
      try check()
      nextCheck = json.count + 1 << 16
    }
    json.closeList(with: "]")
    try check()
  }
}
