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
    return ([peer] + request.forwardedAddresses).allSatisfy { address in
      masterKeyAddresses.contains { $0.contains(address) }
    }
  }
}

extension Gateway.Request {
  /// The clients that proxies say they are acting for.
  fileprivate var forwardedAddresses: [String] {
    headers.flatMap { name, value -> [String] in
      switch name.lowercased() {
      case "x-forwarded-for", "x-real-ip": return value.commaSeparatedItems
      case "forwarded":
        let pairs = value.lowercased().filter { !" \"[]".contains($0) }.split { $0 == "," || $0 == ";" }
        return pairs.filter { $0.hasPrefix("for=") }.map { String($0.dropFirst("for=".count)) }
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
