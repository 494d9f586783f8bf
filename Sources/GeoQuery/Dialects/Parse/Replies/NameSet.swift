/// Field names, which a key's bytes can be looked up in. Most keys that are absent cost no hashing.
package struct NameSet: Sendable {
  package private(set) var names: Set<String>
  private var filter: KeySet

  package init(_ names: some Sequence<String> = []) {
    self.names = Set(names)
    filter = KeySet(self.names)
  }

  package mutating func insert(_ name: String) {
    names.insert(name)
    filter.insert(name)
  }

  @inline(__always)
  func contains(_ key: Bytes) -> Bool { filter.contains(key) && names.contains(key.string) }
}
