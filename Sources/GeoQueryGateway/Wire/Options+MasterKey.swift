import GeoQuery

extension Gateway.Options {
  /// Whether `key` is the master key. With none set, or an empty one, no key is.
  func isMasterKey(_ key: String?) -> Bool {
    guard let key, let masterKey, !masterKey.isEmpty else { return false }
    return key.equalsInConstantTime(masterKey)
  }

  /// Whether the master key may come from where `request` did.
  ///
  /// Behind a proxy on this machine every peer is loopback, so each address that the proxy reports must pass too.
  func acceptsMasterKey(from request: Gateway.Request) -> Bool {
    guard let peer = request.peerAddress else { return false }
    let forwarded = request.headers.filter { $0.name.equalsIgnoringASCIICase("X-Forwarded-For") }
    return ([peer] + forwarded.flatMap(\.value.commaSeparatedItems)).allSatisfy { address in
      masterKeyAddresses.contains { $0.contains(address) }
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
