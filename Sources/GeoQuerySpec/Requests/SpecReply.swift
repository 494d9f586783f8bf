import GeoQuery

/// The status and the body that came back for a request.
package struct SpecReply: Sendable {
  let status: Int
  /// The JSON, or the text if it is no JSON.
  var body: Value

  /// Parse's error code, or Kinvey's error name.
  var code: Value? {
    guard status >= 400, let error = body.documentValue else { return nil }
    if let number = error["code"]?.intValue { return Value(number) }
    let name = error["error"]?.stringValue
    return name?.wholeMatch(of: /[A-Z][A-Za-z]+/) != nil ? error["error"] : nil
  }
}

extension SpecReply {
  init(status: Int, bytes: [UInt8]) {
    let json = bytes.withUnsafeBufferPointer { try? Value(jsonBytes: $0, maxBytes: .max) }
    self.init(status: status, body: json ?? .string(String(decoding: bytes, as: UTF8.self)))
  }

  /// Why this is no answer of the backend's to `request`, but that of something on the way.
  func detour(for request: RequestOutline) -> String? {
    switch status {
    case 300..<400: "the server answered \(status), a redirect, which is not followed"
    case _ where isBusy: "the server answered \(status), which says that it is busy or down"
    case 404 where code == nil: "the server answered 404 without a code, so it may not know the path"
    case 200 where request.route != nil && body.stringValue?.drop(while: \.isWhitespace).first == "<":
      "the server answered with a web page"
    case 100...599: nil
    default: "the server answered \(status), which is no HTTP status"
    }
  }

  /// Whether the server failed, declined or gave up, which says nothing of its data. The codes are Parse's for a
  /// lost connection, a time-out and its two limits on requests.
  var isFailure: Bool {
    status >= 500 || status == 405 || isBusy || [100, 124, 155, 159].contains(code)
  }

  private var isBusy: Bool { [408, 429, 502, 503, 504].contains(status) }
}

extension ExpectedReply {
  /// What another reply to `request` must share with this one. An error's wording is free.
  init(_ reply: SpecReply, to request: SpecRequest) {
    self.init(status: reply.status, code: reply.code)
    guard reply.status < 400 else { return }
    body = reply.body
    anyOrder =
      reply.body.results != nil && (request.batch ?? [request]).contains { !RequestOutline($0).definesOrder }
  }
}

extension Value {
  /// The list in a reply: Parse's `results`, or Kinvey's whole body.
  var results: [Value]? { (documentValue?["results"] ?? self).arrayValue }
}
