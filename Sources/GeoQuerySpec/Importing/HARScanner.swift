import GeoQuery

/// Finds the `request` of each entry in an HTTP Archive. It keeps nothing else, so a response may be of any size.
struct HARScanner {
  /// The keys that lead to a request. The file's object and each entry have none.
  private static let path: [[UInt8]?] = [nil, "log", "entries", nil, "request"].map {
    $0.map { Array($0.utf8) }
  }

  /// How many objects and arrays are open, and how many of those lie on ``path``.
  private var depth = 0
  private var matchedDepth = 0
  private var isInString = false
  private var isEscaped = false
  /// The start of the last string.
  private var key: [UInt8] = []
  private var request: [UInt8] = []

  /// Whether all that was opened has been closed.
  var isComplete: Bool { depth == 0 && !isInString }

  /// Calls `body` at the end of each entry, with its request unless that cannot be read.
  mutating func take(_ bytes: Bytes, _ body: (Document?) -> Void) {
    for byte in bytes {
      if matchedDepth == Self.path.count, request.count <= Limits.maxBytes { request.append(byte) }
      if isInString {
        isInString = isEscaped || byte != UInt8(ascii: "\"")
        isEscaped = !isEscaped && byte == UInt8(ascii: "\\")
        if isInString, key.count < 8 { key.append(byte) }
        continue
      }
      switch byte {
      case "\"":
        isInString = true
        key.removeAll(keepingCapacity: true)
      case "{", "[":
        if depth == matchedDepth, depth < Self.path.count, Self.path[depth] ?? key == key {
          matchedDepth += 1
          request = matchedDepth == Self.path.count ? [byte] : []
        }
        depth += 1
      case "}", "]":
        if depth == matchedDepth, depth > 0 {
          matchedDepth -= 1
          if depth == Self.path.count - 1 {
            body(request.withUnsafeBufferPointer { try? Value(jsonBytes: $0) }?.documentValue)
          }
        }
        depth -= 1
      default: break
      }
    }
  }
}
