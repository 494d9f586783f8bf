/// Which paths occur in a collection, as a Bloom filter. One pass then rules out any number of absent fields.
struct PathSummary: RowIndex {
  private var words = [UInt64](repeating: 0, count: 2048)
  private var version: Int

  init(of rows: Rows) {
    version = rows.version
    rows.forEach(of: nil) { add($1, at: 0) }
  }

  var isEmpty: Bool { false }

  func isCurrent(for rows: Rows) -> Bool { version == rows.version }

  mutating func catchUp(with rows: Rows) {
    rows.forEach(of: rows.rows(changedSince: version)) { add($1, at: 0) }
    version = rows.version
  }

  /// False only if no document has a value at `path`.
  func mayHave(_ path: FieldPath) -> Bool {
    let digest = path.text.withBytes { text in
      text.split(separator: UInt8(ascii: ".")).reduce(0) { Self.digest($0, then: Bytes(rebasing: $1)) }
    }
    let (word, bits) = Self.place(of: digest)
    return digest == 0 || words[word] & bits == bits
  }

  private mutating func add(_ container: PackedValue, at digest: UInt64) {
    guard container.kind == .document else {
      for element in container.elements where element.isContainer { add(element, at: digest) }
      return
    }
    for (key, value) in container.fields {
      let digest = Self.digest(digest, then: key)
      let (word, bits) = Self.place(of: digest)
      words[word] |= bits
      if value.isContainer { add(value, at: digest) }
    }
  }

  /// Keys that are empty or all digits are left out, since a path may use them as positions in an array.
  @inline(__always)
  private static func digest(_ parent: UInt64, then key: Bytes) -> UInt64 {
    key.allSatisfy(\.isDigit) ? parent : parent &* 31 &+ key.digest
  }

  @inline(__always)
  private static func place(of digest: UInt64) -> (word: Int, bits: UInt64) {
    (Int(digest >> 53), 1 &<< digest | 1 &<< (digest >> 6))
  }
}
