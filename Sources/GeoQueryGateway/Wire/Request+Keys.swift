import GeoQuery

/// A key that is right, from an address that may not use it.
struct MisplacedKey: Error {
  let message = "the key is not accepted from this address"
}

extension Gateway.Request {
  /// Whether `sent` is `key`. With none set, or an empty one, nothing is.
  ///
  /// Behind a proxy on this machine every peer is loopback, so each address that the proxy reports must pass too.
  func presents(_ sent: String?, as key: String?, from allowed: [Gateway.AddressRange]) throws(MisplacedKey)
    -> Bool
  {
    guard let sent, let key, !key.isEmpty, sent.equalsInConstantTime(key) else { return false }
    guard let peerAddress,
      ([peerAddress] + forwardedAddresses).allSatisfy({ address in allowed.contains { $0.contains(address) } }
      )
    else { throw MisplacedKey() }
    return true
  }

  /// The client addresses that proxies report. Malformed ones are kept, and match no range.
  private var forwardedAddresses: [String] {
    headers.flatMap { name, value -> [String] in
      let items = value.utf8.filter { $0 > UInt8(ascii: " ") && !"\"[]".utf8.contains($0) }
        .split { ",;".utf8.contains($0) }.map { String(decoding: $0, as: UTF8.self).lowercased() }
      switch name.lowercased() {
      case "x-forwarded-for", "x-real-ip": return items
      case "forwarded":
        return items.filter { $0.utf8.starts(with: "for=".utf8) }.map { String($0.dropFirst("for=".count)) }
      default: return []
      }
    }
  }
}

extension String {
  /// Equality in a time that depends only on the length of this text, and not on `secret`, which is not empty.
  @inline(never)
  func equalsInConstantTime(_ secret: String) -> Bool {
    let secret = Array(secret.utf8)
    var difference = utf8.count ^ secret.count
    for (place, byte) in utf8.enumerated() { difference |= Int(byte ^ secret[place % secret.count]) }
    return difference == 0
  }
}
