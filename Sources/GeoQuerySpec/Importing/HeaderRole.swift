/// What an import does with a header.
enum HeaderRole {
  /// It describes the client, the connection or this one request.
  case dropped
  /// It is kept as it is.
  case literal
  /// It may choose the app, the user or the tenant, and becomes a variable.
  case variable

  private static let literals = [
    "content-type", "accept-language", "x-parse-client-version", "x-kinvey-api-version",
  ]
  private static let names: Set = [
    "accept", "accept-encoding", "accept-charset", "baggage", "cache-control", "connect-time", "connection",
    "content-encoding", "content-length", "cookie", "cookie2", "date", "dnt", "expect", "forwarded", "host",
    "keep-alive", "newrelic", "origin", "pragma", "priority", "referer", "te", "total-route-time",
    "transfer-encoding", "upgrade", "upgrade-insecure-requests", "user-agent", "via", "x-real-ip",
    "x-requested-with", "x-parse-installation-id", "x-parse-os-version", "x-parse-revocable-session",
  ]
  private static let prefixes = [
    ":", "cdn-", "cf-", "cloudfront-", "if-", "proxy-", "sec-", "x-amzn-", "x-b3-", "x-datadog-", "x-envoy-",
    "x-forwarded-", "x-kinvey-device-", "x-parse-app-",
  ]
  private static let words = [
    "correlation", "idempotency", "nonce", "request-id", "request-start", "timestamp", "trace",
  ]

  init(_ name: String) {
    let name = name.lowercased()
    let isIncidental =
      Self.names.contains(name) || Self.prefixes.contains(where: name.hasPrefix)
      || name.withBytes { letters in Self.words.contains { letters.includes(Array($0.utf8)) } }
    let isKey = name.namesSecret && !name.hasPrefix("proxy-") || name == "cf-access-client-id"
    self = Self.literals.contains(name) ? .literal : isIncidental && !isKey ? .dropped : .variable
  }
}
