import GeoQuery

/// Where a gpsd daemon listens.
package struct GpsdAddress: Hashable, Sendable, CustomStringConvertible {
  let host: String
  let port: UInt16

  /// Where gpsd listens unless it is told otherwise.
  package static var standard: GpsdAddress { GpsdAddress(host: "localhost", port: 2947) }

  package var description: String { host.contains(":") ? "[\(host)]:\(port)" : "\(host):\(port)" }
}

extension GpsdAddress {
  /// Reads `HOST:PORT`, `HOST` or `:PORT`. An IPv6 address goes in brackets.
  package init?(_ text: String) {
    let colon = text.hasSuffix("]") ? nil : text.lastIndex(of: ":")
    var host = text[..<(colon ?? text.endIndex)]
    if host.hasPrefix("["), host.hasSuffix("]") {
      host = host.dropFirst().dropLast()
    } else if host.contains(":") {
      return nil
    }
    let port = colon.map { UInt16(text[$0...].dropFirst()) } ?? Self.standard.port
    guard !text.isEmpty, let port, port > 0 else { return nil }
    self.init(host: host.isEmpty ? Self.standard.host : String(host), port: port)
  }
}
