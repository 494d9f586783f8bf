/// Field names, which a key's bytes can be looked up in. Most keys that are absent cost no hashing.
package struct NameSet: Sendable {
  package private(set) var names: Set<String>
  /// A bit for each length of a name, modulo 64.
  private var lengths: UInt64 = 0

  package init(_ names: some Sequence<String> = []) {
    self.names = Set(names)
    for name in self.names { lengths |= 1 &<< name.utf8.count }
  }

  package mutating func insert(_ name: String) {
    names.insert(name)
    lengths |= 1 &<< name.utf8.count
  }

  @inline(__always)
  func contains(_ key: Bytes) -> Bool { lengths &>> key.count & 1 != 0 && names.contains(key.string) }
}
